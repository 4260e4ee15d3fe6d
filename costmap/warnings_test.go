package costmap

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
)

func TestAnOriginWithAYawGetsAWarning(t *testing.T) {
	for yaw, want := range map[float64]int{0: 0, 0.5: 1} {
		costs, err := New(&Grid{Geometry: Geometry{Width: 1, Height: 1, Resolution: 0.05, Origin: Pose{Yaw: yaw}}, Data: []int8{0}}, DefaultOptions())
		if err != nil || strings.Count(strings.Join(costs.Warnings(), ""), "AMCL and costmap_2d ignore it") != want {
			t.Errorf("a yaw of %v gives %q and error %v", yaw, costs.Warnings(), err)
		}
	}
}

func TestTheMemoryOfOverlappingKeepOutsFollowsTheMap(t *testing.T) {
	const side = 500
	everywhere := Zone{Name: "all", KeepOut: true, Area: orb.MultiPolygon{orb.Bound{Max: orb.Point{side, side}}.ToPolygon()}}
	options := Options{LethalCostThreshold: 65, Site: Site{Zones: slices.Repeat([]Zone{everywhere}, 1000)}}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	costs, err := New(&Grid{Geometry: Geometry{Width: side, Height: side, Resolution: 1}, Data: make([]int8, side*side)}, options)
	runtime.ReadMemStats(&after)
	if err != nil {
		t.Fatal(err)
	}
	if name, _ := costs.KeepOutAt(Cell{X: 7, Y: 7}); !strings.Contains(name, `"all"`) || after.TotalAlloc-before.TotalAlloc > 8*side*side {
		t.Errorf("it takes %d bytes, and a cell is in %s", after.TotalAlloc-before.TotalAlloc, name)
	}
}
