package planner

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"gridstar/costmap"
	"gridstar/planner/internal/searchtest"
)

// checkEscape fails unless a path begins at the start, and never loses clearance or meets a wall until it is out of the band.
func checkEscape(t *testing.T, p *Planner, request Request, path Path) {
	t.Helper()
	walls := wallsOf(p)
	if path.Poses[0].Point() != request.Start.Point() || path.EscapeLength > 1.05 || !strings.Contains(path.Message, "escape") {
		t.Fatalf("%+v: an escape of %v m from %v: %s", request, path.EscapeLength, path.Poses[0], path.Message)
	}
	for i := 1; i < len(path.Poses); i++ {
		before, during := walls.clearance(path.Poses[i-1]), walls.clearance(path.Poses[i-1:i+1]...)
		if during < min(before, p.costs.Radius()-0.036)-0.002 {
			t.Fatalf("%+v: clearance falls from %v to %v at pose %d", request, before, during, i)
		}
	}
	for point := range samples(path.Poses) {
		cell, _ := p.costs.Geometry().CellAt(point)
		underBody := p.costs.Geometry().Centre(cell).Distance(request.Start.Point()) < p.costs.Body().Reach+0.036
		if p.costs.At(cell) == costmap.Lethal || p.costs.OwnCost(cell) == costmap.Unknown && !underBody {
			t.Fatalf("%+v: the path crosses %v", request, cell)
		}
	}
}

func TestStartBesideAWallEscapesOnItsOwnSide(t *testing.T) {
	grid := blank(80, 120, 0.05)
	wall(grid, 40, 0, 41, 80)
	p, request := build(t, grid, unpadded(0.3, 0.55)), between(1.875, 1.01, 2.6, 1)
	path, err := p.Plan(t.Context(), request)
	if err != nil || path.Length < 6 || path.EscapeLength < 0.15 || path.EscapeLength > 0.25 || math.Abs(path.MinClearance-0.15) > 0.002 {
		t.Fatalf("got %+v and error %v", path, err)
	}
	checkEscape(t, p, request, path)
	_ = mustFail(t, build(t, grid, unpadded(0.3, 0.55), func(o *Options) { o.Escape = false }), request, ErrStartBlocked)
}

func TestEscapeDoesNotSqueezeThroughANarrowDoor(t *testing.T) {
	grid := blank(80, 60, 0.05)
	wall(grid, 40, 0, 41, 26)
	wall(grid, 40, 35, 41, 60)
	p := build(t, grid, unpadded(0.3, 0.55))
	_ = mustFail(t, p, between(1.9, 1.35, 3.5, 1.5), ErrNoPath)
	for _, x := range []float64{0.5, 3.5} { // from the very middle, either way is out
		request := between(2.025, 1.525, x, 1.5)
		path, err := p.Plan(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		checkEscape(t, p, request, path)
	}
}

func TestRandomEscapesAreSafe(t *testing.T) {
	escapes := 0
	searchtest.Seeds(t, 1500, func(t *testing.T, random *rand.Rand) {
		grid, body := randomWorld(random)
		p := build(t, grid, body)
		for range 10 {
			request := Request{Start: randomPose(random, grid.Geometry), Goal: randomPose(random, grid.Geometry), Tolerance: 10}
			if cell, ok := grid.CellAt(request.Start.Point()); ok && p.costs.At(cell) == costmap.Inscribed && wallsOf(p).clearance(request.Start) < body.RobotRadius {
				path, err := p.Plan(t.Context(), request)
				if err == nil {
					escapes++
					checkEscape(t, p, request, path)
				} else if _, refused := errors.AsType[*unsafeError](err); refused {
					t.Fatalf("%+v: %v", request, err)
				}
			}
		}
	})
	if escapes < 500 {
		t.Errorf("only %d escapes were tried", escapes)
	}
}

func TestLeavingAKeepOutIsOptInAndShortest(t *testing.T) {
	body := unpadded(0.2, 0.5)
	body.Site.Zones = []costmap.Zone{{Name: "dock", KeepOut: true, Area: orb.MultiPolygon{orb.Bound{Min: orb.Point{1, 1}, Max: orb.Point{3, 3}}.ToPolygon()}}}
	grid, request := blank(100, 100, 0.05), between(1.1, 2.025, 4.5, 2)
	if err := mustFail(t, build(t, grid, body), request, ErrStartBlocked); !strings.Contains(err.Error(), `"dock"`) {
		t.Errorf("%q does not name the zone", err)
	}
	allow := func(o *Options) { o.KeepoutEscapeDistance = 0.5 }
	path, err := build(t, grid, body, allow).Plan(t.Context(), request)
	if err != nil || math.Abs(path.EscapeLength-0.325) > 1e-6 || !strings.Contains(path.Message, "escape") {
		t.Fatalf("an escape of %v m: %q, error %v", path.EscapeLength, path.Message, err)
	}
	_ = mustFail(t, build(t, grid, body, allow), between(2, 2, 4.5, 2), ErrStartBlocked)
	wall(grid, 17, 0, 18, 100) // a real wall beside the zone is not crossed
	_ = mustFail(t, build(t, grid, body, allow), request, ErrStartBlocked)
}

func TestToleranceMovesTheGoalToTheNearestReachablePoint(t *testing.T) {
	grid := blank(120, 80, 0.05)
	wall(grid, 60, 20, 80, 40)
	fill(grid, image.Rect(61, 21, 79, 39), 0) // a sealed box, with free cells in its middle
	p := build(t, grid, unpadded(0.2, 0.5))
	for name, test := range map[string]struct {
		goal      costmap.Point
		tolerance float64
		refusal   error
		end       costmap.Point
	}{
		"in the band":             {costmap.Point{X: 2.9, Y: 1.525}, 0.3, ErrGoalBlocked, costmap.Point{X: 2.775, Y: 1.525}},
		"in the band, walled off": {costmap.Point{X: 3.2, Y: 1.525}, 0.5, ErrGoalBlocked, costmap.Point{X: 2.775, Y: 1.525}},
	} {
		request := between(5.5, 3, test.goal.X, test.goal.Y)
		offset := test.goal.Distance(test.end)
		for _, request.Tolerance = range []float64{0, offset - 0.01} {
			_ = mustFail(t, p, request, test.refusal)
		}
		request.Tolerance = test.tolerance
		path := mustPlan(t, p, request)
		if end := path.Poses[len(path.Poses)-1].Point(); end.Distance(test.end) > 1e-9 || math.Abs(path.GoalOffset-offset) > 1e-9 ||
			!strings.Contains(path.Message, "m from the goal") {
			t.Errorf("%s: ends at %v, %v m off: %s", name, end, path.GoalOffset, path.Message)
		}
	}
	inside := between(5.5, 3, 3.5, 1.5) // where the robot fits, the box is a room
	inside.Tolerance = 1
	_ = mustFail(t, p, inside, ErrNoPath)
}
