package config

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// Kind is the type of a setting that can change while the node runs.
type Kind int

// The kinds of a [Tunable]. A footprint is text.
const (
	KindText Kind = iota
	KindBool
	KindInt
	KindFloat
)

// Tunable describes a setting that can change while the node runs.
type Tunable struct {
	Key, Doc string
	Section  string
	Kind     Kind
	Text     string   // the value, as [Settings.Tuned] takes it
	Min, Max float64  // of a number
	Auto     bool     // the number also takes the word auto
	Choices  []string // all that it takes, if that is a list
}

// tunable is a value that may be able to change while the node runs. Files and topics cannot.
type tunable interface {
	describe(t *Tunable) (live bool)
}

func kindOf[T comparable](v T) Kind {
	switch any(v).(type) {
	case int:
		return KindInt
	case float64:
		return KindFloat
	}
	return KindText
}

func (n number[T]) describe(t *Tunable) bool {
	t.Kind, t.Min, t.Max, t.Auto = kindOf(n.low), float64(n.low), float64(n.high), n.auto != nil
	return true
}

func (c choice[T]) describe(t *Tunable) bool {
	t.Kind = kindOf(*c.field)
	for _, option := range c.choices {
		t.Choices = append(t.Choices, word(option))
	}
	if t.Kind == KindInt {
		t.Min, _ = strconv.ParseFloat(word(slices.Min(c.choices)), 64)
		t.Max, _ = strconv.ParseFloat(word(slices.Max(c.choices)), 64)
	}
	return true
}

func (boolean) describe(t *Tunable) bool {
	t.Kind = KindBool
	return true
}

func (unknownRule) describe(t *Tunable) bool {
	t.Choices = []string{"auto", "true", "false"}
	return true
}

func (polygon) describe(*Tunable) bool { return true }

func (n name) describe(t *Tunable) bool {
	t.Text = *n.field
	return n.pattern == framePattern
}

func (s setting) tunable(section string) (Tunable, bool) {
	t := Tunable{Key: s.key, Doc: s.doc, Section: section, Text: s.value.String()}
	v, ok := s.value.(tunable)
	live := ok && v.describe(&t)
	return t, live
}

// Tunables lists the settings that can change while the node runs, in the order of the reference.
func (s Settings) Tunables() []Tunable {
	var all []Tunable
	for _, section := range schema(&s) {
		for _, entry := range section.settings {
			if t, live := entry.tunable(section.title); live {
				all = append(all, t)
			}
		}
	}
	return all
}

// Tuned returns the settings with new values, by key, for some tunables. It checks each value, but not
// their combination.
func (s Settings) Tuned(changes map[string]string) (Settings, error) {
	settings := settingsOf(&s)
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		at := slices.IndexFunc(settings, func(entry setting) bool {
			_, live := entry.tunable("")
			return live && entry.key == key
		})
		if at < 0 {
			return Settings{}, fmt.Errorf("%.80q is not a setting that can change while the node runs", key)
		}
		if v := settings[at].value; !v.set(changes[key]) {
			return Settings{}, fmt.Errorf("%s %w", key, refusal(v, changes[key]))
		}
	}
	return s, nil
}
