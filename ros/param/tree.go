package param

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// Get returns the value at a path such as "/robot/radius", or nil.
func (v Dict) Get(path string) Value {
	var at Value = v
	for _, key := range splitPath(path) {
		dict, _ := at.(Dict)
		at = dict[key]
	}
	return at
}

// With returns a tree in which path holds value, or nothing if value is nil. The receiver does not
// change. The root can only be a Dict: any other value empties it.
func (v Dict) With(path string, value Value) Dict {
	if value == nil && v.Get(path) == nil {
		return v
	}
	root, _ := replace(v, splitPath(path), value).(Dict)
	return root
}

func replace(at Value, keys []string, value Value) Value {
	if len(keys) == 0 {
		return value
	}
	old, _ := at.(Dict)
	dict := make(Dict, len(old)+1)
	maps.Copy(dict, old)
	if member := replace(old[keys[0]], keys[1:], value); member != nil {
		dict[keys[0]] = member
	} else {
		delete(dict, keys[0])
	}
	return dict
}

// Leaves yields every value that is not a Dict, with its path from "/", in order of the keys.
func (v Dict) Leaves() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) { walk("", v, yield) }
}

func walk(path string, at Value, yield func(string, Value) bool) bool {
	dict, ok := at.(Dict)
	if !ok {
		return yield(path, at)
	}
	for _, key := range slices.Sorted(maps.Keys(dict)) {
		if !walk(path+"/"+key, dict[key], yield) {
			return false
		}
	}
	return true
}

func splitPath(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}
