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
		fmt.Fprintf(&text, "\n# On this map, cells within %.4g %s of an obstacle's centre are blocked.\n", w.costs.Radius(), loaded.Costmap.Unit())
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
	return nil
}

// load reads all that the node or a plan would. The world is nil without --map.
func (c *configCommand) load() (config.Config, *world, error) {
	if c.Map == "" {
		loaded, err := loadSettings(c.layers())
		return loaded, nil, err
	}
	w, err := mapFlags{Map: c.Map, settingsFlags: c.settingsFlags}.load()
	if err != nil {
		return config.Config{}, nil, err
	}
	return w.settings, w, nil
}
