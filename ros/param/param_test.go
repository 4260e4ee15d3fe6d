package param_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gridstar/ros/param"
)

func Example() {
	tree := param.Dict{}.With("robot/radius", param.Parse("1")).With("robot/footprint", param.Parse("[[0, 0.5]]"))
	fmt.Println(tree.Get("/robot/radius"))
	fmt.Println(tree.Plain())
	// Output:
	// 1
	// map[robot:map[footprint:[[0 0.5]] radius:1]]
}

func TestParse(t *testing.T) {
	for text, want := range map[string]param.Value{
		"1": param.Int(1), "1e-3": param.Float(0.001), "true": param.Bool(true), "'1'": param.String("1"),
		"{a: [b]}": param.Dict{"a": param.Strings("b")}, "": param.String(""), "[1,": param.String("[1,"),
		"[null]": param.String("[null]"), "2024-01-02": param.String("2024-01-02"),
		"maps/floor #2.yaml": param.String("maps/floor #2.yaml"), "room: east": param.String("room: east"),
	} {
		if diff := cmp.Diff(want, param.Parse(text)); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

func TestWithLeavesTheOriginalAlone(t *testing.T) {
	original := func() param.Dict { return param.Dict{"a": param.Dict{"b": param.Int(1)}} }
	tree := original()
	for i, c := range []struct{ got, want param.Dict }{
		{tree.With("a/b/c", param.Int(2)), param.Dict{"a": param.Dict{"b": param.Dict{"c": param.Int(2)}}}},
		{tree.With("a/b", nil), param.Dict{"a": param.Dict{}}},
		{tree.With("a/b/c", nil), original()},
		{tree.With("/", param.Dict{}), param.Dict{}},
		{tree, original()},
	} {
		if diff := cmp.Diff(c.want, c.got); diff != "" {
			t.Errorf("%d: %s", i, diff)
		}
	}
}
