package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Layers says where settings come from. Each field wins over those above it, and all win over Defaults.
type Layers struct {
	Base   Layer    // other defaults, such as TextMap or Saved
	Files  []string // paths of YAML files; a later one wins
	Params Layer    // ROS parameters
	Sets   []string // KEY=VALUE; a later one wins

	InCells bool // the map has no scale; see [costmap.Options]
}

// Config is checked settings that remember where each value came from.
type Config struct {
	Settings
	// Ignored lists the keys that were given and have no effect here, such as a local planner's.
	Ignored []Value
	// Warnings names the risky values, one line each.
	Warnings []string

	sources map[string]string
}

// Value is one setting as a person reads it.
type Value struct {
	Key    string
	Text   string // YAML
	Source string // "default", FILE:LINE, the ROS parameter or "--set"
}

// Values lists every setting in the order of the reference.
func (c Config) Values() []Value {
	var values []Value
	for _, s := range settingsOf(&c.Settings) {
		values = append(values, Value{s.key, s.value.String(), cmp.Or(c.sources[s.key], "default")})
	}
	return values
}

// Load merges the layers and checks the result. An error is one line that names the source, the key,
// the cause and the fix. It opens no mask and no zones: to plan, use [LoadWithSite].
func Load(layers Layers) (Config, error) {
	c, t, err := layers.merge()
	if err != nil {
		return Config{}, err
	}
	if err := t.review(&c); err != nil {
		return Config{}, err
	}
	if err := cmp.Or(c.Costmap.Validate(), c.Planner.ValidateWith(c.Costmap)); err != nil {
		return Config{}, c.withSources(err)
	}
	return c, nil
}

// Preload reports the faults that show before every layer is known: all but those of combinations.
// It moves the files' values into Base, so that a later Load does not read them again.
func (l *Layers) Preload() error {
	_, _, err := l.merge()
	return err
}

// readFiles moves the files' values into Base.
func (l *Layers) readFiles() error {
	for ; len(l.Files) > 0; l.Files = l.Files[1:] {
		file, err := readFile(l.Files[0])
		if err != nil {
			return err
		}
		if len(file) == 0 {
			return fmt.Errorf("%s holds no settings; check that it was saved whole, or leave it out to use the defaults", l.Files[0])
		}
		l.Base = slices.Concat(l.Base, file)
	}
	return nil
}

func (l *Layers) merge() (Config, *tree, error) {
	if err := l.readFiles(); err != nil {
		return Config{}, nil, err
	}
	sets, err := commandLine(l.Sets)
	if err != nil {
		return Config{}, nil, err
	}
	c := Config{Settings: Defaults(), sources: map[string]string{}}
	c.Costmap.InCells = l.InCells
	layer, err := c.translateNav2(slices.Concat(l.Base, l.Params, sets))
	if err != nil {
		return Config{}, nil, err
	}
	t := newTree(layer)
	err = c.apply(t.settings())
	return c, t, cmp.Or(t.misspelling(), err)
}

// apply stores the last value of each key. As with rosparam, one that is replaced is never read.
func (c *Config) apply(layer Layer) error {
	last := map[string]int{}
	for i, a := range layer {
		last[a.key] = i
	}
	settings := settingsOf(&c.Settings)
	for i, a := range layer {
		if last[a.key] != i {
			continue
		}
		at := slices.IndexFunc(settings, func(s setting) bool { return s.key == a.key })
		if at < 0 {
			return fmt.Errorf("%s: %w", a.source, unknownKey(a, settings))
		}
		if strings.Contains(word(a.raw), "$(") {
			return fmt.Errorf("%s: %s is %.80q, and only a launch file fills in $(...); write the value itself, or give it with --set", a.source, a.key, fmt.Sprint(a.raw))
		}
		if v := settings[at].value; !v.set(a.raw) {
			return fmt.Errorf("%s: %s %w", a.source, a.key, refusal(v, a.raw))
		}
		if path, ok := settings[at].value.(interface{ startFrom(folder string) }); ok && a.file != "" {
			path.startFrom(filepath.Dir(a.file))
		}
		c.sources[a.key] = a.source
	}
	return nil
}

// withSources adds to err where the keys that it names were set.
func (c *Config) withSources(err error) error {
	words := strings.FieldsFunc(err.Error(), func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') })
	for _, v := range c.Values() {
		if c.sources[v.Key] != "" && slices.Contains(words, v.Key) {
			err = fmt.Errorf("%w (%s is from %s)", err, v.Key, v.Source)
		}
	}
	return err
}

func unknownKey(a assignment, settings []setting) error {
	problem := fmt.Sprintf("%.80q is not a setting; ", a.key)
	if a.name() != a.key && slices.Contains(keysOf(settings), a.name()) {
		return errors.New(problem + "move it out of its section to the top level, or " + a.remove)
	}
	if key := suggestion(a.name(), keysOf(settings)); key != "" {
		return errors.New(problem + "did you mean " + key + "? Correct it or " + a.remove)
	}
	return errors.New(problem + "see docs/settings.md for the keys, and " + a.remove)
}
