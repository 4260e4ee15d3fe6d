package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gridstar/costmap"
	"gridstar/planner"
)

// Host is a program that plans with gridstar as its plugin, on its own costmap and with its own footprint.
type Host string

// The hosts.
const (
	Nav2     Host = "nav2"
	MoveBase Host = "move_base"
)

// pluginKeys are the settings that a plugin takes. The others are the host's own affair.
var pluginKeys = strings.Fields(`
	footprint_padding inflation_radius cost_scaling_factor allow_unknown unknown_cost inflate_around_unknown
	keepout_mask zones keepout_escape_distance
	algorithm connectivity heuristic cost_travel_multiplier landmarks default_tolerance max_planning_time max_search_mb
	smooth pose_spacing use_final_approach_orientation approach_distance escape
	motion_model reversing minimum_turning_radius reverse_penalty direction_change_penalty max_reverse_distance replan_margin`)

// nav2Tolerance is Nav2's name for default_tolerance.
const nav2Tolerance = "tolerance"

// smacModels gives the motion_model for each motion_model_for_search of Nav2's Smac planners.
var smacModels = map[string]planner.MotionModel{
	"dubin": planner.MotionDubins, "reeds_shepp": planner.MotionReedsShepp, "moore": planner.MotionGrid, "von_neumann": planner.MotionGrid,
}

// Load reads a plugin's settings: NavFn's defaults, then files, then the plugin's parameters as KEY=VALUE.
// From move_base those may include NavfnROS/KEY and GlobalPlanner/KEY. A key of another planner's is ignored with a warning.
func (h Host) Load(files, parameters []string) (Config, error) {
	if h != Nav2 && h != MoveBase {
		return Config{}, fmt.Errorf("the host is %.80q; give %s or %s", h, Nav2, MoveBase)
	}
	var own Layer
	layers, forbidden := Layers{Base: h.defaults(), Files: files}, Layer{}
	for _, parameter := range parameters {
		key, text, _ := strings.Cut(parameter, "=")
		a := assignment{key: key, raw: text, tier: tierParams, source: "parameter " + key, remove: "remove it"}
		if !moveBaseSection.MatchString(key) {
			own = append(own, a)
			continue
		}
		a.key, a.tier = a.name(), tierDefaults
		layers.Base = append(layers.Base, a)
		if allowed := true; a.key == "allow_unknown" && (boolean{&allowed}).set(a.raw) && !allowed {
			a.tier = tierParams
			forbidden = append(forbidden, a)
		}
	}
	settings, ignored, err := pluginSettings(own)
	if err != nil {
		return Config{}, err
	}
	layers.Params = slices.Concat(settings, forbidden)
	if err := layers.readFiles(); err != nil {
		return Config{}, err
	}
	for i, a := range layers.Base { // a file may be written as the parameters are
		layers.Base[i].key = strings.TrimPrefix(a.key, "GridstarPlanner/")
	}
	c, err := LoadWithSite(layers)
	c.Warnings = slices.DeleteFunc(c.Warnings, func(warning string) bool { return strings.HasPrefix(warning, pluginDefault) })
	for _, a := range ignored {
		c.warn("%.80s is not a setting of gridstar's plugin, and has no effect", a.source)
	}
	return c, err
}

const pluginDefault = "the plugin's default"

func (h Host) defaults() Layer {
	layer := Layer{{key: "allow_unknown", raw: true, source: pluginDefault}}
	if h == Nav2 {
		layer = append(layer, assignment{key: "default_tolerance", raw: 0.5, source: pluginDefault})
	}
	return layer
}

// pluginSettings sorts the keys of a planner's section, which may have been written for another planner.
func pluginSettings(section Layer) (settings, ignored Layer, err error) {
	var translated Layer // they yield to gridstar's own keys
	for _, a := range section {
		meant := closest(a.key, slices.Concat(pluginKeys, []string{nav2Tolerance}, peerKeys))
		switch {
		case a.key == "plugin":
		case slices.Contains(pluginKeys, a.key):
			settings = append(settings, a)
		case a.key == nav2Tolerance:
			a.key = "default_tolerance"
			settings = append(settings, a)
		case a.key == "motion_model_for_search":
			a.key, a.raw = "motion_model", cmp.Or(string(smacModels[word(a.raw)]), word(a.raw))
			translated = append(translated, a)
		case meant == nav2Tolerance || slices.Contains(pluginKeys, meant):
			return nil, nil, fmt.Errorf("%s: %.80q is not a setting; did you mean %s? Correct it or %s", a.source, a.key, meant, a.remove)
		default:
			ignored = append(ignored, a)
		}
	}
	settings = append(translated, settings...)
	radius, isCar := settings.last("minimum_turning_radius")
	if _, hasModel := settings.last("motion_model"); isCar && !hasModel {
		return nil, nil, fmt.Errorf("%s: minimum_turning_radius is a car's, but motion_model is not set; give dubins or reeds_shepp, or another model", radius.source)
	}
	return settings, ignored, nil
}

// peerKeys are keys of other planners, and of the costmap, that would pass for misspelt settings.
var peerKeys = strings.Fields(`change_penalty cost_penalty rotation_penalty smoother smooth_path allow_reverse_expansion footprint`)

// Parameters describes the settings that the plugin takes, under the host's names for them.
func (h Host) Parameters(s Settings) []Tunable {
	var all []Tunable
	for _, entry := range settingsOf(&s) {
		t, _ := entry.tunable("")
		if path, isPath := entry.value.(filePath); isPath {
			t.Text = *path.field
		}
		if h == Nav2 && t.Key == "default_tolerance" {
			t.Key = nav2Tolerance
		}
		if slices.Contains(pluginKeys, entry.key) {
			t.Doc = cmp.Or(pluginDocs[entry.key], t.Doc) + " It takes " + entry.value.accepts() + "."
			all = append(all, t)
		}
	}
	return all
}

// pluginDocs describes the settings that mean something else in a plugin.
var pluginDocs = map[string]string{
	"footprint_padding": "Metres from the costmap's padded footprint to an obstacle cell's centre; auto is half a cell, which covers the cell's square.",
	"inflation_radius":  "How far from an obstacle gridstar's own cost reaches, in metres, where that is above the costmap's; auto grows with the robot.",
	"pose_spacing":      "Distance between smoothed poses, in metres; 0 is half a cell.",
}

// InPlugin returns the settings as they apply on a host's costmap, with its padded footprint, which has three corners or more.
func (s Settings) InPlugin(footprint []costmap.Point, resolution float64) Settings {
	c, p := &s.Costmap, &s.Planner
	c.Footprint, c.MapIsCostmap, c.PaddingAtLeastAuto = footprint, false, false
	// A host draws a round robot as a polygon. The disc around that is planned for much faster.
	inner, outer := -costmap.Outline(footprint).SignedDistance(costmap.Point{}), 0.0
	for _, corner := range footprint {
		outer = max(outer, corner.Distance(costmap.Point{}))
	}
	if outer-inner <= min(resolution/2, outer/10) {
		c.Footprint, c.RobotRadius = nil, outer
	}
	if c.FootprintPadding == costmap.AutoPadding {
		c.FootprintPadding = costmap.HalfCell
	}
	if p.Algorithm == planner.AlgorithmAuto {
		p.Algorithm = planner.AlgorithmTiled // a request could not interrupt the building of a jump table
	}
	p.PoseSpacing = cmp.Or(p.PoseSpacing, max(resolution/2, planner.MinPoseSpacing))
	p.OneDirectionAtATime = false // the host takes a path's last pose for the goal
	return s
}
