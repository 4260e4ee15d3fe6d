package render

import (
	"image/color"
	"testing"

	"gridstar/costmap"
	"gridstar/planner"
)

func TestImageShowsGapNearestPointAndKeepOut(t *testing.T) {
	geometry := costmap.Geometry{Width: 20, Height: 20, Resolution: 1}
	grid, mask := &costmap.Grid{Geometry: geometry, Data: make([]int8, 400)}, &costmap.Grid{Geometry: geometry, Data: make([]int8, 400)}
	grid.Data[0], mask.Data[0], mask.Data[1] = 100, 100, 100
	costs, err := costmap.New(grid, costmap.Options{LethalCostThreshold: 65, Site: costmap.Site{Masks: []*costmap.Grid{mask}}})
	if err != nil {
		t.Fatal(err)
	}
	s := Scene{Costmap: costs, Why: planner.Explanation{
		Cause: planner.CauseGap, HasPlace: true, Place: costmap.Point{X: 10, Y: 10}, Gap: [2]costmap.Point{{X: 9, Y: 10}, {X: 11, Y: 10}},
		HasNearest: true, Nearest: costmap.Point{X: 4, Y: 15},
	}}
	picture, err := s.Image()
	if err != nil {
		t.Fatal(err)
	}
	v := s.view()
	for at, want := range map[costmap.Point]color.RGBA{
		v.pixel(s.Why.Place):                              causeColour,
		v.pixel(s.Why.Nearest).Add(costmap.Point{X: 4.5}): nearestColour,
		v.pixel(costmap.Point{X: 0.5, Y: 0.5}):            lethalColour,
		v.pixel(costmap.Point{X: 1.5, Y: 0.5}):            keepOutColour,
	} {
		if got := picture.RGBAAt(int(at.X), int(at.Y)); got != want {
			t.Errorf("pixel %v is %v, want %v", at, got, want)
		}
	}
}
