package costmap

import (
	"image"
	"math"
	"strings"
	"testing"
)

func box(front, back, left, right float64) []Point {
	return []Point{{front, left}, {front, -right}, {-back, -right}, {-back, left}}
}

func TestCoreIsTheLargestCircleNearestToTheBase(t *testing.T) {
	for name, c := range map[string]struct {
		footprint []Point
		core      Point
		radius    float64
	}{
		"long nose":  {box(1.3, 0.3, 0.3, 0.3), Point{}, 0.3},
		"short nose": {box(0.077, 0.205, 0.12, 0.12), Point{X: -0.043}, 0.12},
		"off-centre": {box(0.4, 0.4, 0.1, 0.5), Point{Y: -0.2}, 0.3},
		"triangle":   {[]Point{{0, 0}, {4, 0}, {0, 3}}, Point{1, 1}, 1},
	} {
		body := Options{Footprint: c.footprint}.Body(0.05)
		if body.Core.Distance(c.core) > 1e-4 || math.Abs(body.CoreRadius-c.radius) > 1e-6 {
			t.Errorf("%s: a core of %v m at %+v, want %v m at %v", name, body.CoreRadius, body.Core, c.radius, c.core)
		}
	}
}

func TestPaddingIsSpentOnTheSquareAndThenOnTheMargin(t *testing.T) {
	for _, c := range []struct {
		options                  Options
		resolution, half, margin float64
	}{
		{Options{RobotRadius: 0.22, FootprintPadding: AutoPadding}, 0.5, 0.25, 0.05},
		{Options{Footprint: box(1, 1, 0.1, 0.06), FootprintPadding: AutoPadding}, 0.05, 0.025, 0.02},
		{Options{RobotRadius: 0.22, FootprintPadding: HalfCell}, 0.05, 0.025, 0},
		{Options{RobotRadius: 0.22, FootprintPadding: 0.01}, 0.05, 0.01, 0},
		{Options{RobotRadius: 0.22, FootprintPadding: 0.04}, 0.05, 0.025, 0.015},
		{Options{RobotRadius: 0.22, FootprintPadding: 0.08, PaddingAtLeastAuto: true}, 0.1, 0.05, 0.05},
		{Options{RobotRadius: 0.22, FootprintPadding: 0.08, PaddingAtLeastAuto: true}, 0.02, 0.01, 0.07},
	} {
		if body := c.options.Body(c.resolution); math.Abs(body.HalfSquare-c.half)+math.Abs(body.Margin-c.margin) > 1e-12 {
			t.Errorf("%+v on %v m cells: got %v and %v, want %v and %v", c.options, c.resolution, body.HalfSquare, body.Margin, c.half, c.margin)
		}
	}
}

func TestOutlineThatCrossesItselfIsRefused(t *testing.T) {
	options := DefaultOptions()
	options.Footprint = []Point{{0.3, 0.2}, {0.3, -0.2}, {-0.3, 0.2}, {-0.3, -0.2}}
	if err := options.Validate(); err == nil || !strings.Contains(err.Error(), "crosses itself") {
		t.Errorf("an hourglass gave error %v", err)
	}
	options.Footprint = []Point{{0.3, 0.2}, {0.3, 0.2}, {0.1, 0}, {0.3, -0.2}, {0, -0.2}, {-0.3, -0.2}, {-0.3, 0.2}, {0.3, 0.2}}
	if err := options.Validate(); err != nil {
		t.Errorf("a closed, concave outline with a repeated corner: %v", err)
	}
}

func TestAutoInflationGrowsWithTheRobot(t *testing.T) {
	for radius, want := range map[float64]float64{0.22: 0.595, 0.5: 1.075, 2: 3.075} {
		options := DefaultOptions()
		options.RobotRadius = radius
		if c := mustNew(t, blank(1, 1, 0.05), options); math.Abs(c.InflationRadius()-want) > 1e-9 || len(c.Warnings()) > 0 {
			t.Errorf("radius %v: inflation %v, want %v; warnings %q", radius, c.InflationRadius(), want, c.Warnings())
		}
	}
}

func TestChangeThatInflationHidesIsStillReported(t *testing.T) {
	grid, options := blank(40, 40, 0.05), DefaultOptions()
	options.InflateUnknownAreas = false
	grid.Data[20*40+20] = OccupancyFull
	c := mustNew(t, grid, options)
	version, cell := c.Version(), image.Pt(21, 20)
	if err := c.Patch(image.Rect(21, 20, 22, 21), []int8{OccupancyUnknown}); err != nil || c.At(cell) != Inscribed || !cell.In(c.ChangesSince(version).Area) {
		t.Errorf("cost %d, change %+v, error %v", c.At(cell), c.ChangesSince(version), err)
	}
}
