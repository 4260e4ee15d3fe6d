package config

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// nodeParameters parts a node's name from its parameters, in the keys of a ROS 2 parameter file.
const nodeParameters = "/ros__parameters/"

// nav2Radius is the robot_radius of a Nav2 costmap that is given no size.
const nav2Radius = 0.1

// translateNav2 replaces the keys of Nav2's parameter files with the settings that they stand for.
// It notes what the planner's section and the global costmap hold besides, and drops the other nodes' keys.
func (c *Config) translateNav2(layer Layer) (Layer, error) {
	isNav2 := func(a assignment) bool { return strings.Contains(a.key, nodeParameters) }
	first := slices.IndexFunc(layer, isNav2)
	if first < 0 {
		return layer, nil
	}
	server, serverErr := parametersOf(layer, "planner_server")
	costs, costsErr := parametersOf(layer, "global_costmap")
	if err := cmp.Or(serverErr, costsErr); err != nil {
		return nil, err
	}
	if len(server)+len(costs) == 0 {
		return nil, fmt.Errorf("%s: these ROS 2 parameters have no planner_server and no global_costmap; give Nav2's parameter file", layer[first].source)
	}
	settings, ignored, err := pluginSettings(server.section(plannerName(server)))
	if err != nil {
		return nil, err
	}
	costSettings, unread := c.costmapSettings(costs)
	for _, a := range slices.Concat(ignored, unread) {
		c.Ignored = append(c.Ignored, Value{a.key, fmt.Sprint(a.raw), a.source})
	}
	others := slices.DeleteFunc(slices.Clone(layer[first:]), isNav2)
	return slices.Concat(layer[:first], Nav2.defaults(), costSettings, settings, others), nil
}

// parametersOf returns the parameters of one node, whatever its namespace, with slashes for the dots in their names.
func parametersOf(layer Layer, node string) (Layer, error) {
	var parameters Layer
	var owner string
	for _, a := range layer {
		name, key, found := strings.Cut(a.key, nodeParameters)
		if !found || path.Base(name) != node && path.Base(name) != "**" {
			continue
		}
		if !strings.Contains(name, "*") {
			if owner != "" && owner != name {
				return nil, fmt.Errorf("%s: both %.80q and %.80q are given; keep one robot's parameters", a.source, owner, name)
			}
			owner = name
		}
		a.key = strings.ReplaceAll(key, ".", "/")
		parameters = append(parameters, a)
	}
	return parameters, nil
}

// plannerName returns the section of the planner that is gridstar or, failing that, of the first.
func plannerName(server Layer) string {
	names := server.names("planner_plugins", "GridBased")
	for _, name := range names {
		if class, _ := server.last(name + "/plugin"); strings.Contains(word(class.raw), "gridstar") {
			return name
		}
	}
	return append(names, "")[0]
}

// costmapSettings returns the settings that Nav2's global costmap gives, and its other keys.
func (c *Config) costmapSettings(costs Layer) (settings, unread Layer) {
	places := map[string]string{} // the setting that each key gives
	for _, key := range []string{"robot_radius", "footprint", "footprint_padding", "robot_base_frame", "lethal_cost_threshold", "trinary_costmap"} {
		places[key] = key
	}
	var unapplied []string
	for _, name := range slices.Concat(costs.names("plugins", "static_layer", "obstacle_layer", "inflation_layer"), costs.names("filters")) {
		class, hasClass := costs.last(name + "/plugin")
		if !hasClass {
			class.raw = strings.ReplaceAll(name, "_", "")
		}
		switch enabled, _ := costs.last(name + "/enabled"); {
		case word(enabled.raw) == "false", strings.HasSuffix(word(class.raw), "staticlayer"):
		case strings.HasSuffix(word(class.raw), "inflationlayer"):
			for _, key := range inflationKeys {
				places[name+"/"+key] = key
			}
		default:
			unapplied = append(unapplied, name)
		}
	}
	if len(unapplied) > 0 {
		c.warn("the costmap layers %.80q are not applied: paths avoid only what is on the map; see docs/nav2.md", unapplied)
	}
	_, hasRadius := costs.last("robot_radius")
	if _, hasFootprint := costs.last("footprint"); !hasRadius && !hasFootprint {
		c.warn("global_costmap has no footprint or robot_radius; Nav2 would take a radius of %v m", nav2Radius)
	}
	for _, a := range costs {
		if places[a.key] == "" {
			a.key = globalCostmap + a.key
			unread = append(unread, a)
			continue
		}
		a.key = places[a.key]
		settings = append(settings, a)
		if a.key == "footprint_padding" {
			a.key, a.raw, a.source = "padding_at_least_auto", true, a.source+", since that padding is Nav2's"
			settings = append(settings, a)
		}
	}
	return settings, unread
}

// last returns the value of a key.
func (l Layer) last(key string) (assignment, bool) {
	for _, a := range slices.Backward(l) {
		if a.key == key {
			return a, true
		}
	}
	return assignment{}, false
}

// names returns the list that a key holds, or else a default.
func (l Layer) names(key string, names ...string) []string {
	a, _ := l.last(key)
	if list, isList := a.raw.([]any); isList {
		names = make([]string, len(list))
		for i, item := range list {
			names[i] = fmt.Sprint(item)
		}
	}
	return names
}

// section returns the keys below one, without it.
func (l Layer) section(name string) Layer {
	var below Layer
	for _, a := range l {
		if key, found := strings.CutPrefix(a.key, name+"/"); found {
			a.key = key
			below = append(below, a)
		}
	}
	return below
}
