package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Layer is a set of values from one place, not yet checked against the schema.
type Layer []assignment

// tier is a kind of source. A higher one wins, wherever in its tree a key stands.
type tier int

const (
	tierDefaults tier = iota
	tierSaved
	tierFiles
	tierParams
	tierSets
)

// assignment is one leaf of a tree of values.
type assignment struct {
	key    string // its sections and its name, joined by slashes as on the parameter server
	raw    any
	tier   tier
	file   string // empty unless it is from one
	source string // where the user can find it
	remove string // how the user gets rid of it
}

// name returns the key without its sections.
func (a assignment) name() string { return a.key[strings.LastIndex(a.key, "/")+1:] }

// leaves returns a itself or, if it holds a section, every value below it.
func (a assignment) leaves() Layer {
	section, isSection := a.raw.(map[string]any)
	if !isSection {
		return Layer{a}
	}
	var layer Layer
	for _, key := range slices.Sorted(maps.Keys(section)) {
		child := a
		child.key, child.raw = strings.TrimPrefix(a.key+"/"+key, "/"), section[key]
		layer = append(layer, child.leaves()...)
	}
	return layer
}

// TextMap returns the defaults for mazes and Moving AI maps: a point robot, and no padding,
// inflation or smoothing.
func TextMap() Layer {
	const source = "default for text maps"
	return Layer{
		{key: "robot_radius", raw: 0, source: source},
		{key: "footprint_padding", raw: 0, source: source},
		{key: "inflation_radius", raw: 0, source: source},
		{key: "smooth", raw: false, source: source},
	}
}

// Params returns the layer of a node's private ROS parameters: the tree found at namespace.
func Params(namespace string, tree map[string]any) Layer {
	layer := assignment{raw: tree, tier: tierParams}.leaves()
	for i, a := range layer {
		param := namespace + "/" + a.key
		// The master keeps a parameter after the command line that set it has been corrected.
		layer[i].source, layer[i].remove = "ROS parameter "+param, "remove it with: rosparam delete "+param
	}
	return layer
}

// commandLine returns the layer of KEY=VALUE arguments. Every kind of value reads its own text.
func commandLine(arguments []string) (Layer, error) {
	var layer Layer
	for _, argument := range arguments {
		key, text, found := strings.Cut(argument, "=")
		if !found {
			return nil, fmt.Errorf("--set %q has no value; write --set KEY=VALUE", argument)
		}
		layer = append(layer, assignment{key: strings.TrimSpace(key), raw: text, tier: tierSets, source: "--set", remove: "leave it out"})
	}
	return layer, nil
}
