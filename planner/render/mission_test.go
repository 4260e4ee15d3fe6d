package render

import (
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/paulmach/orb"

	"gridstar/costmap"
	"gridstar/planner"
)

func legendOf(s Scene) (names []string) {
	for _, entry := range slices.Concat(s.view().legendRows...) {
		names = append(names, entry.name)
	}
	return names
}

func TestViaPointsGoalsAndTheApproachAreDrawn(t *testing.T) {
	costs := pointRobot(t, 60, 40, func(int, int) int8 { return 0 })
	pose := func(x, y int) costmap.Pose {
		p := costs.Geometry().Centre(costmap.Cell{X: x, Y: y})
		return costmap.Pose{X: p.X, Y: p.Y, Yaw: 1}
	}
	request := planner.Request{
		Start: pose(5, 5), Goal: pose(5, 35), OtherGoals: []costmap.Pose{pose(55, 5)},
		Via: []planner.Via{{Pose: pose(20, 20)}, {Pose: pose(40, 20), HasHeading: true}},
	}
	s := Plan(costs, request, planner.Path{GoalIndex: 1, Poses: []costmap.Pose{pose(5, 5), pose(45, 5), pose(55, 5)}})
	s.Approach = -1
	picture, v := mustDraw(t, s), s.view()
	at := func(x, y int) costmap.Point { return v.pixel(pose(x, y).Point()) }
	ahead := costmap.Point{X: 10}
	for pixel, want := range map[costmap.Point]color.RGBA{
		at(5, 35): otherGoalColour, at(55, 5): goalColour, at(44, 5): pathColour, at(46, 5): approachColour,
		at(20, 20): viaColour, at(20, 20).Add(ahead): freeColour, at(40, 20).Add(ahead): viaColour,
	} {
		if got := picture.RGBAAt(int(pixel.X), int(pixel.Y)); got != want {
			t.Errorf("pixel %v is %v, want %v", pixel, got, want)
		}
	}
	if got := legendOf(s); !slices.Equal(got[4:], []string{"path", "approach", "via point", "other goal"}) {
		t.Errorf("the legend is %q", got)
	}
}

func TestAOneWayZoneHasATintAndArrowsAndIsNoKeepOut(t *testing.T) {
	grid := &costmap.Grid{Geometry: costmap.Geometry{Width: 20, Height: 20, Resolution: 1}, Data: make([]int8, 400)}
	north := costmap.Zone{OneWay: true, Heading: math.Pi / 2, Area: orb.MultiPolygon{{{{4.1, 2.1}, {4.9, 2.1}, {4.9, 17.9}, {4.1, 17.9}}}}}
	costs, err := costmap.New(grid, costmap.Options{LethalCostThreshold: 65, Site: costmap.Site{Zones: []costmap.Zone{north}}})
	if err != nil {
		t.Fatal(err)
	}
	for textMap, down := range map[bool]float64{false: -1, true: 1} {
		s := Scene{Costmap: costs, TextMap: textMap}
		picture, v := mustDraw(t, s), s.view()
		middle, tint := v.pixel(costmap.Point{X: 4.5, Y: 9.5}), colourOf(costmap.Free, isOneWay)
		for offset, want := range map[costmap.Point]color.RGBA{
			{}: arrowColour, {X: 3.5, Y: 6.5 * down}: arrowColour, {X: 3.5, Y: -6.5 * down}: tint, {X: 25}: tint, {X: 35}: freeColour,
		} {
			if got := picture.RGBAAt(int(middle.X+offset.X), int(middle.Y+offset.Y)); got != want {
				t.Errorf("text map %v: the pixel %v from an arrow's middle is %v, want %v", textMap, offset, got, want)
			}
		}
		if got := legendOf(s); !slices.Contains(got, "one-way") || slices.Contains(got, "keep-out") {
			t.Errorf("the legend is %q", got)
		}
	}
}
