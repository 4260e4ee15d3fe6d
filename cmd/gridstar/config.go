package main

import (
	"fmt"
	"os"
	"strings"

	"gridstar/config"
)

type configCommand struct {
	Map string `placeholder:"FILE" help:"Check the settings against this map too."`
	settingsFlags
}

// Run prints YAML that loads back as the same settings; all else in it is a comment.
func (c *configCommand) Run() error {
	loaded, w, err := c.load()
	if err != nil {
		return err
	}
	var text strings.Builder
	line := func(left, source string) {
		fmt.Fprintln(&text, lineBreaks.Replace(fmt.Sprintf("%-40s # %s", left, source)))
	}
	for _, v := range loaded.Values() {
		line(v.Key+": "+v.Text, v.Source)
	}
	if w != nil {
		fmt.Fprintf(&text, "\n# On this map, cells within %.4g m of an obstacle's centre are blocked.\n", w.costs.Radius())
	}
	if len(loaded.Ignored) > 0 {
		text.WriteString("\n# Keys that are ignored:\n")
	}
	for _, v := range loaded.Ignored {
		line("#   "+v.Key, v.Source)
	}
	if _, err := os.Stdout.WriteString(text.String()); err != nil {
		return failure{err}
	}
	warn(loaded.Warnings)
	return nil
}

// load reads all that the node or a plan would, and prints the warnings of those files.
// The world is nil without --map.
func (c *configCommand) load() (config.Config, *world, error) {
	layers := c.layers()
	if c.Map == "" {
		loaded, err := config.Load(layers)
		if err != nil {
			return loaded, nil, err
		}
		warnings, err := loaded.LoadSite()
		warn(warnings)
		return loaded, nil, err
	}
	file, err := loadMap(c.Map)
	if err != nil {
		return config.Config{}, nil, err
	}
	if file.Text {
		layers.Base = config.TextMap()
	}
	if err := layers.Preload(); err != nil { // a pipe can be read only once
		return config.Config{}, nil, err
	}
	loaded, err := config.Load(layers)
	if err != nil {
		return loaded, nil, err
	}
	w, err := newWorld(c.Map, file, layers)
	return loaded, w, err
}
