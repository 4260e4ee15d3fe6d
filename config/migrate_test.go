package config

import (
	"strings"
	"testing"

	"gridstar/costmap"
	"gridstar/planner"
)

// Version 0.1 wrote these files. They must never be made anew: users' own have to go on opening.
const firstVersion = "testdata/version-1/"

func TestSettingsAndZonesOfTheFirstVersionOpenWhole(t *testing.T) {
	for _, name := range []string{"gridstar.yaml", "car.yaml"} {
		c, err := LoadWithSite(Layers{Files: []string{firstVersion + name}, Sets: []string{"zones=" + firstVersion + "zones.geojson"}})
		if err != nil || len(c.Ignored)+len(c.Warnings) > 0 {
			t.Fatalf("%s: ignored %v, warnings %q, error %v", name, c.Ignored, c.Warnings, err)
		}
		for line := range strings.Lines(contents(t, firstVersion+name)) {
			if key, _, isSetting := strings.Cut(line, ":"); isSetting && line[0] != '#' && key != "zones" && !strings.HasPrefix(c.sources[key], firstVersion) {
				t.Errorf("%s: %s is from %q", name, key, c.sources[key])
			}
		}
		zones := c.Costmap.Site.Zones
		if len(zones) != 2 || !zones[0].KeepOut || zones[1].Cost != 120 || zones[1].Name != "walkway" || c.Planner.DirectionChangePenalty != 0.5 {
			t.Errorf("%s: got %+v", name, c.Settings)
		}
	}
}

func TestSavedSettingsKeepTheMeaningOfTheirVersion(t *testing.T) {
	open := func(text string) Config {
		saved, err := Saved("bag", []byte(text), "")
		if err != nil {
			t.Fatal(err)
		}
		return load(t, Layers{Base: saved})
	}
	first := open(contents(t, firstVersion+"gridstar.yaml"))
	for _, c := range []Config{first, open(first.YAML())} {
		if c.Costmap.FootprintPadding != costmap.HalfCell || c.Planner.Reversing != planner.ReversingNever || c.PlannerPatience != 0 {
			t.Errorf("the first version's are %+v", c.Settings)
		}
	}
	for _, text := range []string{Defaults().YAML(), "footprint_padding: auto"} {
		if c := open(text); c.Costmap.FootprintPadding != costmap.AutoPadding || c.Planner.Reversing != planner.ReversingNeeded {
			t.Errorf("today's are %+v", c.Settings)
		}
	}
}
