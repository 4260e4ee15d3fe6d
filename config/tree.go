package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// tree is every layer merged as on a parameter server. It finds the settings wherever move_base
// would look for them, so the order of files matters only between equal keys.
type tree struct {
	leaves   Layer
	index    map[string]int  // of each key's last leaf
	keys     []string        // of the schema
	moveBase map[origin]bool // the sources that hold a key of move_base's

	chosen    map[string]assignment // the leaf behind each setting that is given
	used      map[string]bool       // keys that steered the reading, such as plugins
	sections  map[string][]string   // the settings that each section in use supplies
	layers    []string              // the names in the plugins list
	unapplied []string              // those that have no counterpart here
}

// origin is one file, the ROS parameters or the command line.
type origin struct {
	tier tier
	file string
}

func newTree(layer Layer) *tree {
	t := &tree{
		index: map[string]int{}, keys: keysOf(settingsOf(new(Settings))), moveBase: map[origin]bool{},
		chosen: map[string]assignment{}, used: map[string]bool{}, sections: map[string][]string{},
	}
	for _, a := range layer {
		if below := moveBaseNode.FindString(a.key); below != "" && a.tier != tierSets {
			a.key = a.key[len(below):]
			t.moveBase[origin{a.tier, a.file}] = true
		}
		if at, repeated := t.index[a.key]; repeated {
			t.leaves[at] = a
		} else {
			t.index[a.key], t.leaves = len(t.leaves), append(t.leaves, a)
		}
		if a.tier != tierSets && (moveBaseSection.MatchString(a.key) || slices.Contains(moveBaseKeys, a.name())) {
			t.moveBase[origin{a.tier, a.file}] = true
		}
	}
	return t
}

func (t *tree) fromMoveBase(a assignment) bool { return t.moveBase[origin{a.tier, a.file}] }

// find returns the leaf of the highest tier among keys and, of equal ones, the first.
func (t *tree) find(keys ...string) (best assignment, found bool) {
	for _, key := range keys {
		if at, given := t.index[key]; given && (!found || t.leaves[at].tier > best.tier) {
			best, found = t.leaves[at], true
		}
	}
	return best, found
}

// inCostmap finds a key of the global costmap: under global_costmap, or else flat.
func (t *tree) inCostmap(key string) (assignment, bool) { return t.find(globalCostmap+key, key) }

// isSetTo reports whether a boolean key of the global costmap is given, with that value.
func (t *tree) isSetTo(key string, want bool) (assignment, bool) {
	a, _ := t.inCostmap(key)
	var v bool
	isBoolean := boolean{&v}.set(a.raw)
	return a, isBoolean && v == want
}

// plannerSection returns the section of the plugin that key names: navfn/NavfnROS reads NavfnROS.
func (t *tree) plannerSection(key, fallback string) string {
	a, _ := t.find(key)
	class, _ := a.raw.(string)
	return cmp.Or(class[strings.LastIndexAny(class, "/:")+1:], fallback)
}

// costmapLayers returns the names of the global costmap's enabled layers, by their type.
func (t *tree) costmapLayers() (static, inflation []string) {
	plugins, found := t.inCostmap("plugins")
	if !found {
		return []string{"static_layer"}, []string{"inflation_layer"}
	}
	t.used[plugins.key] = true
	list, _ := plugins.raw.([]any)
	for _, item := range list {
		plugin, _ := item.(map[string]any)
		name, kind := fmt.Sprint(plugin["name"]), word(plugin["type"])
		t.layers = append(t.layers, name)
		switch _, disabled := t.isSetTo(name+"/enabled", false); {
		case disabled:
		case strings.HasSuffix(kind, "staticlayer"):
			static = append(static, name)
		case strings.HasSuffix(kind, "inflationlayer"):
			inflation = append(inflation, name)
		default:
			t.unapplied = append(t.unapplied, name)
		}
	}
	return static, inflation
}

// settings returns the winning leaf of each setting, under the setting's own key.
func (t *tree) settings() Layer {
	places := map[string][]string{} // of each setting, the strongest first
	supply := func(section string, keys []string) {
		t.sections[section] = keys
		for _, key := range keys {
			places[key] = append(places[key], section+key)
		}
	}
	static, inflation := t.costmapLayers()
	// The layer on the usual topic is the map. Another one holds keep-outs, which must not be lost.
	if at := slices.IndexFunc(static, t.readsUsualMap); at > 0 {
		static[0], static[at] = static[at], static[0]
	}
	if len(static) > 1 {
		places["keepout_topic"] = []string{"keepout_topic", globalCostmap + static[1] + "/map_topic", static[1] + "/map_topic"}
		t.unapplied = append(t.unapplied, static[2:]...)
	}
	supply(t.plannerSection("base_global_planner", defaultGlobalPlanner)+"/", plannerKeys)
	t.used["base_global_planner"] = true
	for _, prefix := range []string{globalCostmap, ""} {
		if len(static) > 0 {
			supply(prefix+static[0]+"/", staticKeys)
		}
		if len(inflation) > 0 {
			supply(prefix+inflation[len(inflation)-1]+"/", inflationKeys)
		}
	}
	supply(globalCostmap, t.keys)
	supply("", t.keys)
	for _, key := range copiedToLayers {
		if flat, _ := t.find(key); t.fromMoveBase(flat) {
			places[key] = slices.Insert(places[key], 0, key)
		}
		places[key] = slices.Insert(places[key], 0, globalCostmap+key)
	}

	var layer Layer
	for _, key := range t.keys {
		// An empty keepout_topic, as in a file of defaults, does not hide a keep-out layer.
		if own, _ := t.find(key); key == "keepout_topic" && own.raw == "" && own.tier != tierSets {
			places[key] = append(slices.DeleteFunc(places[key], func(place string) bool { return place == key }), key)
		}
		if a, found := t.find(places[key]...); found {
			t.chosen[key], t.used[a.key] = a, true
			a.key = key
			layer = append(layer, t.translate(a))
		}
	}
	// move_base leaves a wall cell's own width, and any error, to its local planner.
	if a, given := t.chosen["footprint_padding"]; given && t.fromMoveBase(a) && t.chosen["padding_at_least_auto"].tier <= a.tier {
		a.key, a.raw, a.source = "padding_at_least_auto", true, a.source+", since that padding is move_base's"
		layer = append(layer, a)
	}
	return layer
}

func (t *tree) namesLayer(name string) bool { return slices.Contains(t.layers, name) }

func (t *tree) readsUsualMap(layer string) bool {
	a, found := t.inCostmap(layer + "/map_topic")
	return !found || strings.TrimPrefix(word(a.raw), "/") == "map"
}

// translate converts the values that move_base takes differently.
func (t *tree) translate(a assignment) assignment {
	switch v, isNumber := toFloat(a.raw); {
	case !isNumber || !t.fromMoveBase(a):
	case a.key == "lethal_cost_threshold" && v > 100:
		a.raw, a.source = 100, a.source+", lowered from "+decimal(v)
	}
	return a
}

// supplied returns the settings that a's section supplies; none if it is not in use.
func (t *tree) supplied(a assignment) []string {
	return t.sections[strings.TrimSuffix(a.key, a.name())]
}

// misspelling reports the first key that was meant for gridstar and is no setting.
func (t *tree) misspelling() error {
	for _, a := range t.leaves {
		if t.mistaken(a) {
			return fmt.Errorf("%s: %w", a.source, unknownKey(a, settingsOf(new(Settings))))
		}
	}
	return nil
}

func (t *tree) mistaken(a assignment) bool {
	name, supplied := a.name(), t.supplied(a)
	switch {
	case a.tier == tierSets:
		return !slices.Contains(t.keys, a.key)
	case t.used[a.key] || slices.Contains(supplied, name):
		return false
	case wrapperSection.MatchString(a.key):
		return true
	case name != a.key && supplied == nil:
		return false // a later source may yet name it as a layer; review looks again
	}
	meant := closest(name, slices.Concat(t.keys, moveBaseKeys, commonWords))
	return slices.Contains(supplied, meant) || (name == a.key && !t.fromMoveBase(a))
}
