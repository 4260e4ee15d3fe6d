package config

import (
	"fmt"
	"slices"
	"strings"

	"gridstar/costmap"
)

// review completes c once every layer is known: the robot's size, the ignored keys and the warnings.
func (t *tree) review(c *Config) error {
	var unread Layer
	for _, a := range t.leaves {
		if t.used[a.key] {
			continue
		}
		section, _, nested := strings.Cut(strings.TrimPrefix(a.key, globalCostmap), "/")
		if nested && slices.Contains(t.keys, section) && t.supplied(a) == nil && !t.namesLayer(section) {
			return fmt.Errorf("%s: %s takes a value, not keys such as %.80q; see docs/settings.md", a.source, section, a.name())
		}
		if len(t.moveBase) == 0 && t.supplied(a) == nil {
			return fmt.Errorf("%s: %w", a.source, unknownKey(a, settingsOf(&c.Settings)))
		}
		if replaced := a.tier <= tierSaved && slices.Contains(t.keys, a.key); !replaced {
			unread = append(unread, a)
			c.Ignored = append(c.Ignored, Value{a.key, fmt.Sprint(a.raw), a.source})
		}
	}
	if err := t.settleSize(c, unread); err != nil {
		return err
	}
	c.raisePadding()
	for _, a := range unread {
		t.warnOfUnread(c, a)
	}
	t.warnOfValues(c)
	t.warnOfCostmap(c)
	return nil
}

func (c *Config) warn(format string, values ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, values...))
}

// width returns a body's extent along its y axis.
func width(o costmap.Options) float64 {
	if len(o.Footprint) == 0 {
		return 2 * o.RobotRadius
	}
	low, high := costmap.Outline(o.Footprint).Bounds()
	return high.Y - low.Y
}

// statedSize returns the width of the body that a key describes, if it describes one.
func statedSize(a assignment) (size float64, stated bool) {
	var body costmap.Options
	switch name := a.name(); {
	case strings.Contains(name, "footprint") || name == "vertices":
		polygon{&body.Footprint}.set(a.raw)
	case slices.Contains([]string{"robot_radius", "radius", "inscribed_radius", "circumscribed_radius"}, name):
		body.RobotRadius, _ = toFloat(a.raw)
	}
	size = width(body)
	return size, size > 0
}

// settleSize keeps a robot from being taken for a smaller one because its size went unread.
func (t *tree) settleSize(c *Config, unread Layer) error {
	radius, hasRadius := t.chosen["robot_radius"]
	sized := hasRadius || len(c.Costmap.Footprint) > 0
	planned := width(c.Costmap)
	for _, a := range unread {
		switch size, stated := statedSize(a); {
		case !stated:
		case !sized:
			return fmt.Errorf("%s: the robot's size is given only as %.80q, which is not read; "+
				"set footprint or robot_radius at the top level or under global_costmap", a.source, a.key)
		// A running move_base fills in its default radius beside a footprint.
		case size > planned && (a.name() != "robot_radius" || len(c.Costmap.Footprint) == 0):
			c.warn("%s: %.80q is not read, and makes the robot %.3g %s wide; paths are planned for %.3g %[4]s", a.source, a.key, size, c.Costmap.Unit(), planned)
		}
	}
	switch footprint := t.chosen["footprint"]; {
	case !sized && len(t.moveBase) > 0:
		c.Costmap.RobotRadius, c.sources["robot_radius"] = moveBaseRadius, "move_base's default"
		c.warn("no footprint or robot_radius is given, so move_base's default radius of %v m applies; is the common costmap file missing?", moveBaseRadius)
	case len(c.Costmap.Footprint) > 0 && radius.tier > footprint.tier:
		c.warn("%s: robot_radius has no effect beside the footprint from %s; set footprint to [] to use it", radius.source, footprint.source)
	}
	return nil
}

// raisePadding writes auto for a padding that would be raised to it on any map.
func (c *Config) raisePadding() {
	auto := c.Costmap
	auto.FootprintPadding = costmap.AutoPadding
	if padding := c.Costmap.FootprintPadding; c.Costmap.PaddingAtLeastAuto && padding >= 0 && auto.Validate() == nil && padding <= auto.Body(1).Margin {
		c.Costmap = auto
		c.sources["footprint_padding"] += ", raised from " + decimal(padding)
	}
}

// warnOfUnread names an ignored key that its author probably expects to count.
func (t *tree) warnOfUnread(c *Config, a assignment) {
	name, inCostmap := a.name(), strings.TrimPrefix(a.key, globalCostmap)
	switch {
	case strings.HasPrefix(a.key, t.plannerSection("base_local_planner", defaultLocalPlanner)+"/"):
		ours, isTolerance := map[string]float64{"xy_goal_tolerance": c.XYGoalTolerance, "yaw_goal_tolerance": c.YawGoalTolerance}[name]
		if theirs, _ := toFloat(a.raw); isTolerance && theirs > ours {
			c.warn("%s: the local planner stops within %v and gridstar's own %s is %v, so it may never report arrival; set it to match", a.source, theirs, name, ours)
		}
	case a.key == inCostmap && moveBaseSection.MatchString(a.key), slices.Contains(t.supplied(a), name):
	case name == inCostmap:
		if a.raw != nil && closest(name, slices.Concat(moveBaseKeys, commonWords)) == "" {
			c.warn("%s: %.80q is a key of neither gridstar nor move_base; see docs/settings.md for the keys", a.source, a.key)
		}
	case slices.Contains(t.keys, name) && c.sources[name] == "" && !slices.Contains([]string{"robot_radius", "footprint"}, name):
		c.warn("%s: %.80q is not read, so %s keeps its default; load the file whose plugins list names that layer, or set the key at the top level", a.source, a.key, name)
	}
}

// leastPadding is half a cell of the usual 5 cm map, in metres.
const leastPadding = 0.025

// warnOfValues names the settings that let a path come nearer to danger than the defaults do.
func (t *tree) warnOfValues(c *Config) {
	if c.Planner.AllowUnknown {
		c.warn("%s: allow_unknown lets paths cross unmapped space, which may hold walls or stairs", c.sources["allow_unknown"])
	}
	if usual := Defaults().Costmap.LethalCostThreshold; c.Costmap.LethalCostThreshold > usual && !c.Costmap.MapIsCostmap {
		c.warn("%s: lethal_cost_threshold %d lets paths cross cells that are probably walls on a SLAM map; the default is %d",
			c.sources["lethal_cost_threshold"], c.Costmap.LethalCostThreshold, usual)
	}
	if padding := c.Costmap.FootprintPadding; padding >= 0 && padding < leastPadding && !c.Costmap.PaddingAtLeastAuto && t.chosen["footprint_padding"].tier != tierDefaults {
		c.warn("%s: footprint_padding %v is under half of a 5 cm cell, so the body may touch a wall; auto fits any map", c.sources["footprint_padding"], padding)
	}
}

// warnOfCostmap names what move_base's global costmap does and gridstar's does not.
func (t *tree) warnOfCostmap(c *Config) {
	if len(t.unapplied) > 0 && !c.Costmap.MapIsCostmap {
		c.warn("the costmap layers %.80q are not applied: paths avoid only what is on the map; see docs/move-base-plugin.md", t.unapplied)
	} else if a, found := t.inCostmap("observation_sources"); found && !c.Costmap.MapIsCostmap {
		c.warn("%s: sensors are not read: paths avoid only what is on the map; see docs/move-base-plugin.md", a.source)
	}
	if a, is := t.isSetTo("rolling_window", true); is {
		c.warn("%s: rolling_window is true, but gridstar needs a map; if this is the local costmap's file, leave it out", a.source)
	}
	if a, is := t.isSetTo("track_unknown_space", false); is && !c.Planner.AllowUnknown {
		c.warn("%s: track_unknown_space false makes unknown cells free in move_base; here they stay blocked unless allow_unknown is true", a.source)
	}
}
