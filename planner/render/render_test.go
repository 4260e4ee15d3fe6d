package render

import (
	"image"
	"image/color"
	"slices"
	"testing"

	"gridstar/costmap"
)

// pointRobot returns the costs of a rotated map whose cells are given by occupancy.
func pointRobot(t *testing.T, width, height int, occupancy func(x, y int) int8) *costmap.Costmap {
	t.Helper()
	grid := &costmap.Grid{Geometry: costmap.Geometry{Width: width, Height: height, Resolution: 0.1, Origin: costmap.Pose{X: 3, Y: -2, Yaw: 1}}}
	for i := range width * height {
		grid.Data = append(grid.Data, occupancy(i%width, i/width))
	}
	options := costmap.DefaultOptions()
	options.RobotRadius, options.FootprintPadding, options.InflationRadius = 0, 0, 0
	costs, err := costmap.New(grid, options)
	if err != nil {
		t.Fatal(err)
	}
	return costs
}

func when(condition bool, value int8) int8 {
	if condition {
		return value
	}
	return 0
}

func mustDraw(t *testing.T, s Scene) *image.RGBA {
	t.Helper()
	picture, err := s.Image()
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestEverythingIsDrawnInItsCell(t *testing.T) {
	costs := pointRobot(t, 9, 7, func(x, y int) int8 { return when(x == 0 && y == 0, 100) + when(x == 8 && y == 0, -1) })
	pose := func(x, y int) costmap.Pose {
		p := costs.Geometry().Centre(costmap.Cell{X: x, Y: y})
		return costmap.Pose{X: p.X, Y: p.Y}
	}
	for _, textMap := range []bool{false, true} {
		s := Scene{
			Costmap: costs, TextMap: textMap,
			Explored: []image.Rectangle{image.Rect(-5, 6, 2, 20)},
			Paths:    [][]costmap.Pose{{pose(1, 2), pose(7, 2)}},
			Marks:    []Mark{{pose(1, 2), Start, "start"}, {pose(7, 2), Goal, "goal"}, {pose(1e6, 0), Goal, "off the map"}},
		}
		picture, v := mustDraw(t, s), s.view()
		for cell, want := range map[costmap.Cell]color.RGBA{
			{X: 0, Y: 0}: lethalColour, {X: 8, Y: 0}: unknownColour, {X: 1, Y: 6}: colourOf(costmap.Free, isExplored), {X: 2, Y: 6}: freeColour,
			{X: 1, Y: 2}: startColour, {X: 4, Y: 2}: pathColour, {X: 7, Y: 2}: goalColour,
		} {
			row := 6 - cell.Y
			if textMap {
				row = cell.Y
			}
			at := image.Pt(cell.X*v.zoom+v.zoom/2, row*v.zoom+v.zoom/2).Add(v.area.Min)
			if got := picture.RGBAAt(at.X, at.Y); got != want {
				t.Errorf("text map %v: cell %v is %v, want %v", textMap, cell, got, want)
			}
		}
	}
}

func TestShrinkingKeepsThinWalls(t *testing.T) {
	walls := []int{0, 1001, 2002, 3003, 7000}
	s := Scene{Costmap: pointRobot(t, 7001, 9, func(x, _ int) int8 {
		return when(slices.Contains(walls, x), 100) + when(x == 1002, -1)
	})}
	picture, v := mustDraw(t, s), s.view()
	if v.area.Dx() > largestSide {
		t.Fatalf("the map is %d pixels wide", v.area.Dx())
	}
	for y := v.area.Min.Y; y < v.area.Max.Y; y++ {
		found := 0
		for x := v.area.Min.X; x < v.area.Max.X; x++ {
			if picture.RGBAAt(x, y) == lethalColour {
				found++
			}
		}
		if found != len(walls) {
			t.Errorf("pixel row %d shows %d walls, want %d", y, found, len(walls))
		}
	}
}

func TestUnknownBorderIsTrimmed(t *testing.T) {
	room := image.Rect(100, 50, 120, 60)
	s := Scene{Costmap: pointRobot(t, 300, 300, func(x, y int) int8 { return when(!image.Pt(x, y).In(room), -1) })}
	if got := s.shownCells(); got != room.Inset(-2) {
		t.Errorf("shown = %v, want the room %v and a rim", got, room)
	}
	far := costmap.Cell{X: 290, Y: 290}
	p := s.Costmap.Geometry().Centre(far)
	s.Marks = []Mark{{Pose: costmap.Pose{X: p.X, Y: p.Y}}}
	if got := s.shownCells(); !far.In(got) || !room.In(got) {
		t.Errorf("shown = %v leaves out the mark or the room", got)
	}
	s = Scene{Costmap: pointRobot(t, 5, 4, func(int, int) int8 { return -1 })}
	if got := s.shownCells(); got != image.Rect(0, 0, 5, 4) {
		t.Errorf("shown = %v, want all of an unknown map", got)
	}
}

func TestLargeMazesAreNotDrawn(t *testing.T) {
	if text := Maze(pointRobot(t, mazeWidth+1, 2, func(int, int) int8 { return 0 }), nil); text != "" {
		t.Errorf("drew %q", text)
	}
}

func TestExpectedPathHasItsOwnColourAndLegendEntry(t *testing.T) {
	costs := pointRobot(t, 9, 7, func(int, int) int8 { return 0 })
	from, to := costs.Geometry().Centre(costmap.Cell{X: 1, Y: 2}), costs.Geometry().Centre(costmap.Cell{X: 7, Y: 2})
	line := [][]costmap.Pose{{{X: from.X, Y: from.Y}, {X: to.X, Y: to.Y}}}
	for _, expected := range [][][]costmap.Pose{nil, line} { // it must show even below an equal path
		s := Scene{Costmap: costs, Paths: line, Expected: expected}
		picture, area := mustDraw(t, s), s.view().area
		shown := map[bool]bool{} // by whether the pixel is on the map
		for y := range picture.Rect.Dy() {
			for x := range picture.Rect.Dx() {
				if picture.RGBAAt(x, y) == expectedColour {
					shown[image.Pt(x, y).In(area)] = true
				}
			}
		}
		if want := expected != nil; shown[true] != want || shown[false] != want {
			t.Errorf("the colour is on the map: %v, in the legend: %v; want %v", shown[true], shown[false], want)
		}
	}
}
