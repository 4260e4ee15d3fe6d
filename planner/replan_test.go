package planner

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"gridstar/costmap"
	"gridstar/planner/internal/searchtest"
)

func TestRouteIsKeptUntilBlockedOrBeaten(t *testing.T) {
	grid := blank(200, 120, 0.05)
	wall(grid, 90, 50, 110, 70)
	p := build(t, grid, costmap.DefaultOptions())
	var held Path
	passesAbove := func(y float64) bool {
		t.Helper()
		var err error
		if held, err = p.Replan(t.Context(), between(1, y, 9, 3), held, 0.05); err != nil || held.Poses[0].Point() != (costmap.Point{X: 1, Y: y}) {
			t.Fatalf("got %+v and error %v", held, err)
		}
		return held.Poses[len(held.Poses)/2].Y > 3
	}
	redraw := func(occupancy int8) {
		t.Helper()
		fill(grid, image.Rect(90, 70, 110, 120), occupancy)
		if err := p.costs.Update(grid); err != nil {
			t.Fatal(err)
		}
	}
	for i := range 100 {
		if !passesAbove(3+0.03*math.Cos(float64(i)*math.Pi)) || held.Kept != (i > 0) {
			t.Fatalf("replan %d changed sides; kept is %v", i, held.Kept)
		}
	}
	redraw(100)
	if passesAbove(3.03) {
		t.Fatal("the blocked side was kept")
	}
	redraw(0)
	if passesAbove(3.03) {
		t.Fatal("a route that is barely cheaper took over")
	}
	if !passesAbove(5.5) {
		t.Fatal("a route that is much cheaper did not take over")
	}
}

func TestKeptPathIsTrimmedWithoutASearch(t *testing.T) {
	grid := blank(300, 200, 0.05)
	wall(grid, 148, 0, 152, 150)
	p, request := build(t, grid, costmap.DefaultOptions()), between(2, 2, 13, 2)
	held := mustPlan(t, p, request)
	for range 8 {
		ahead := held.Poses[20]
		request.Start = costmap.Pose{X: ahead.X + 0.01, Y: ahead.Y - 0.02}
		path, err := p.Replan(t.Context(), request, held, 0.05)
		if err != nil || !path.Kept || path.Work > 0 || math.Abs(held.Length-path.Length-1) > 0.06 || sharpestTurn(path.Poses) > 0.4 {
			t.Fatalf("from %v m to %v m with work %d, turning %v: %v", held.Length, path.Length, path.Work, sharpestTurn(path.Poses), err)
		}
		held = path
	}
}

func TestReplansAreSafeAndWithinTheMarginOfFreshPlans(t *testing.T) {
	kept := 0
	searchtest.Seeds(t, 600, func(t *testing.T, random *rand.Rand) {
		grid, body := randomWorld(random)
		p := build(t, grid, body)
		request := Request{Start: randomPose(random, grid.Geometry), Goal: randomPose(random, grid.Geometry), Tolerance: float64(random.IntN(2))}
		var held Path
		for range 12 {
			switch random.IntN(8) {
			case 0:
				request.Goal = randomPose(random, grid.Geometry)
			case 1, 2:
				corner := searchtest.Cell(random, grid.Geometry)
				fill(grid, image.Rectangle{corner, corner.Add(image.Pt(random.IntN(9), random.IntN(9)))}, int8(100*random.IntN(2)))
				if err := p.costs.Update(grid); err != nil {
					t.Fatal(err)
				}
			}
			if len(held.Poses) > 0 {
				request.Start = held.Poses[random.IntN(1+len(held.Poses)/3)]
			}
			request.Start.X, request.Start.Y = request.Start.X+random.NormFloat64()*0.02, request.Start.Y+random.NormFloat64()*0.02
			fresh, want := build(t, grid, body).Plan(t.Context(), request)
			var err error
			if held, err = p.Replan(t.Context(), request, held, 0.05); StatusOf(err) != StatusOf(want) {
				t.Fatalf("got error %v, want %v", err, want)
			}
			if !held.Kept || held.EscapeLength > 0 {
				continue
			}
			kept++
			if err := p.Check(held.Poses); err != nil || held.Poses[0].Point() != request.Start.Point() || held.GoalOffset > fresh.GoalOffset+1e-9 {
				t.Fatalf("kept a path that ends %v from the goal, and not %v, with error %v", held.GoalOffset, fresh.GoalOffset, err)
			}
			if clearance := min(wallsOf(p).clearance(held.Poses...), float64(p.costs.Reach())*0.05); math.Abs(clearance-held.MinClearance) > 1e-5 ||
				math.Abs(sampledCost(p, held.Poses)-held.Cost) > 0.01*held.Cost+0.003 {
				t.Fatalf("clearance %v and cost %v, want %v and %v", held.MinClearance, held.Cost, clearance, sampledCost(p, held.Poses))
			}
			// Smoothing is not optimal, so a fresh path can be luckier than its route, which is what the bound is on.
			if got, best := sampledCost(p, held.Poses), max(fresh.Cost, sampledCost(p, fresh.Poses)); got > best*1.05+0.07 {
				t.Fatalf("kept a path of cost %v over one of %v", got, best)
			}
		}
	})
	if kept < 500 {
		t.Errorf("only %d paths were kept", kept)
	}
}
