// Package param holds the values of the ROS parameter server, which are also those of XML-RPC.
// Values are shared between goroutines: never change a List or Dict that was passed on or received.
package param

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// Value is one of Bool, Int, Float, String, Bytes, List and Dict. Nil means that nothing is set.
type Value interface {
	// Plain returns the value as the bool, int, float64, string, []byte, []any or map[string]any
	// that YAML and JSON libraries take.
	Plain() any
}

type (
	// Bool is a truth value.
	Bool bool
	// Int is a whole number. ROS has 32 bits for it, so a larger one travels as a Float.
	Int int
	// Float is a real number, possibly infinite or NaN.
	Float float64
	// String is text.
	String string
	// Bytes is binary data.
	Bytes []byte
	// List is a sequence whose items may differ in kind.
	List []Value
	// Dict is a namespace of parameters.
	Dict map[string]Value
)

// Plain returns a bool.
func (v Bool) Plain() any { return bool(v) }

// Plain returns an int.
func (v Int) Plain() any { return int(v) }

// Plain returns a float64.
func (v Float) Plain() any { return float64(v) }

// Plain returns a string.
func (v String) Plain() any { return string(v) }

// Plain returns a []byte.
func (v Bytes) Plain() any { return []byte(v) }

// Plain returns a []any.
func (v List) Plain() any {
	items := make([]any, len(v))
	for i, item := range v {
		items[i] = item.Plain()
	}
	return items
}

// Plain returns a map[string]any.
func (v Dict) Plain() any {
	members := make(map[string]any, len(v))
	for key, member := range v {
		members[key] = member.Plain()
	}
	return members
}

// Strings makes a List of texts.
func Strings(texts ...string) List {
	list := make(List, len(texts))
	for i, text := range texts {
		list[i] = String(text)
	}
	return list
}

// Parse reads the value of a `_name:=value` argument: a number, a truth value, or YAML in brackets,
// braces or quotes. Anything else is a String exactly as typed, so a path keeps its '#' or ':'.
func Parse(text string) Value {
	var plain any
	if yaml.Unmarshal([]byte(text), &plain) != nil {
		return String(text)
	}
	v := fromPlain(plain)
	_, isString := v.(String)
	bare := strings.IndexAny(strings.TrimSpace(text), `[{"'`) != 0
	if v == nil || bare && (isString || strings.Contains(strings.TrimSpace(text), " ")) {
		return String(text)
	}
	return v
}

// fromPlain returns nil if any part has no counterpart in ROS.
func fromPlain(plain any) Value {
	switch plain := plain.(type) {
	case bool:
		return Bool(plain)
	case int:
		return Int(plain)
	case float64:
		return Float(plain)
	case string:
		return String(plain)
	case []any:
		list := make(List, len(plain))
		for i, item := range plain {
			if list[i] = fromPlain(item); list[i] == nil {
				return nil
			}
		}
		return list
	case map[string]any:
		dict := make(Dict, len(plain))
		for key, member := range plain {
			if dict[key] = fromPlain(member); dict[key] == nil {
				return nil
			}
		}
		return dict
	}
	return nil
}
