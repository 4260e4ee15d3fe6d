package planner

import (
	"context"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gridstar/costmap"
	"gridstar/planner/internal/searchtest"
)

func TestMazesTakeEightMoves(t *testing.T) {
	for _, maze := range []string{"00000 01110 00000 11101 00000", "00000 00100 00110 00010 00000", "00000 01100 00000 01110 00000"} {
		grid := blank(5, 5, 1)
		for i, digit := range strings.ReplaceAll(maze, " ", "") {
			grid.Data[i] = int8(digit-'0') * 100
		}
		for _, algorithm := range []Algorithm{AlgorithmAuto, AlgorithmTiled, AlgorithmClassic} {
			for _, heuristic := range Heuristics() {
				p := build(t, grid, unpadded(0, 0), func(o *Options) { o.Algorithm, o.Heuristic, o.Connectivity = algorithm, heuristic, 4 })
				if path := mustPlan(t, p, between(0.5, 0.5, 4.5, 4.5)); len(path.Cells) != 9 || path.Cost != 8 {
					t.Errorf("%s by %s and %s: %d cells cost %v", maze, algorithm, heuristic, len(path.Cells), path.Cost)
				}
			}
		}
	}
}

func TestPathsDoNotClipCorners(t *testing.T) {
	diagonal := blank(10, 10, 1)
	for i := range 10 {
		wall(diagonal, i, i, i+1, i+1)
	}
	for _, algorithm := range Algorithms() {
		_ = mustFail(t, build(t, diagonal, unpadded(0, 0), func(o *Options) { o.Algorithm = algorithm }), between(7.5, 2.5, 2.5, 7.5), ErrNoPath)
	}

	grazed := blank(10, 10, 1)
	wall(grazed, 5, 4, 6, 5) // the direct line passes through its corner
	p := build(t, grazed, unpadded(0, 0))
	for point := range samples(mustPlan(t, p, between(1.5, 1.5, 8.5, 8.5)).Poses) {
		if max(math.Abs(point.X-5.5), math.Abs(point.Y-4.5)) < 0.55 {
			t.Fatalf("the path touches the lethal cell at %v", point)
		}
	}
	if err := p.Check([]costmap.Pose{{X: 1.5, Y: 1.5}, {X: 8.5, Y: 8.5}}); !errors.Is(err, ErrNoPath) {
		t.Errorf("the direct line passes the check: %v", err)
	}
}

func TestPathsRunThroughCellCentres(t *testing.T) {
	grid := blank(7, 3, 1)
	wall(grid, 0, 0, 7, 1)
	wall(grid, 0, 2, 7, 3)
	p := build(t, grid, unpadded(0, 0))
	for _, pose := range mustPlan(t, p, between(0.5, 1.5, 6.5, 1.5)).Poses {
		if pose.Y != 1.5 {
			t.Errorf("pose %v is off the corridor's middle", pose)
		}
	}
	if err := mustFail(t, p, between(0.5, 1.5, -0.01, 1.5), ErrGoalOutside); !strings.Contains(err.Error(), "(0.00, 0.00) to (7.00, 3.00)") {
		t.Errorf("%q does not give the map's bounds", err)
	}
	_ = mustFail(t, p, between(math.NaN(), 1.5, 1, 1.5), ErrStartOutside)
	_ = mustFail(t, p, between(0.5, 0.5, 1, 1.5), ErrStartBlocked)
	_ = mustFail(t, p, between(0.5, 1.5, 1, 2.5), ErrGoalBlocked)
}

func TestRotatedOriginMovesThePathWithIt(t *testing.T) {
	grid := blank(100, 80, 0.05)
	wall(grid, 48, 0, 52, 50)
	request := Request{Start: costmap.Pose{X: 1.01, Y: 1.02, Yaw: 0.3}, Goal: costmap.Pose{X: 4.03, Y: 0.84, Yaw: -1}}
	upright := mustPlan(t, build(t, grid, costmap.DefaultOptions()), request)

	grid.Origin = costmap.Pose{X: 3, Y: -2, Yaw: 1}
	move := func(p costmap.Pose) costmap.Pose {
		sin, cos := math.Sincos(1)
		return costmap.Pose{X: 3 + p.X*cos - p.Y*sin, Y: -2 + p.X*sin + p.Y*cos, Yaw: p.Yaw + 1}
	}
	rotated := mustPlan(t, build(t, grid, costmap.DefaultOptions()), Request{Start: move(request.Start), Goal: move(request.Goal)})
	if len(rotated.Poses) != len(upright.Poses) {
		t.Fatalf("%d poses, want %d", len(rotated.Poses), len(upright.Poses))
	}
	for i, got := range rotated.Poses {
		if want := move(upright.Poses[i]); got.Point().Distance(want.Point()) > 1e-6 || angleBetween(got.Yaw, want.Yaw) > 1e-6 {
			t.Fatalf("pose %d is %v, want %v", i, got, want)
		}
	}
}

func TestNarrowDoorStaysShutWhateverTheInflation(t *testing.T) {
	grid := blank(80, 60, 0.05)
	wall(grid, 40, 0, 41, 26)
	wall(grid, 40, 34, 41, 60)
	for _, inflation := range []float64{0, 0.1} {
		p := build(t, grid, unpadded(0.3, inflation))
		_ = mustFail(t, p, between(0.5, 1.5, 3.5, 1.5), ErrNoPath)
		if warnings := p.costs.Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "inflation_radius") {
			t.Errorf("inflation %v: warnings %q", inflation, warnings)
		}
	}
}

func TestHighestGradedCostIsPassable(t *testing.T) {
	grid := blank(20, 1, 1)
	fill(grid, grid.Bounds(), 98)
	body := unpadded(0, 0)
	body.MapIsCostmap = true
	p := build(t, grid, body)
	if path := mustPlan(t, p, between(0.5, 0.5, 19.5, 0.5)); p.costs.At(image.Pt(3, 0)) != 252 || path.Cost != 19*3 {
		t.Errorf("a corridor of cost %d costs %v, want 57", p.costs.At(image.Pt(3, 0)), path.Cost)
	}
}

// flood returns the cells that can be reached from a passable one. Diagonal steps join nothing more.
func flood(p *Planner, from costmap.Cell) map[costmap.Cell]bool {
	seen := map[costmap.Cell]bool{from: true}
	for stack := []costmap.Cell{from}; len(stack) > 0; stack = stack[1:] {
		for _, move := range p.router.model.Moves()[:4] {
			if next := stack[0].Add(move); !seen[next] && p.router.model.Open(next) {
				seen[next], stack = true, append(stack, next)
			}
		}
	}
	return seen
}

func TestTightBendsAgreeWithAFloodFill(t *testing.T) {
	grid := blank(60, 31, 0.05) // lanes seven cells wide leave one free after inflation
	wall(grid, 0, 0, 60, 31)
	for _, lane := range []image.Rectangle{
		image.Rect(1, 1, 45, 8), image.Rect(38, 1, 45, 18), image.Rect(1, 11, 45, 18), image.Rect(1, 11, 8, 28), image.Rect(1, 21, 45, 28),
		image.Rect(48, 1, 55, 28), // joined to nothing
	} {
		fill(grid, lane, 0)
	}
	p := build(t, grid, unpadded(0.15, 0.5))
	random := rand.New(rand.NewPCG(10, 0))
	pick := func() (costmap.Cell, costmap.Point) {
		for {
			if cell := searchtest.Cell(random, grid.Geometry); p.router.model.Open(cell) {
				return cell, grid.Centre(cell)
			}
		}
	}
	for range 1000 {
		start, from := pick()
		goal, to := pick()
		if request := between(from.X, from.Y, to.X, to.Y); flood(p, start)[goal] {
			mustPlan(t, p, request)
		} else {
			_ = mustFail(t, p, request, ErrNoPath)
		}
	}
}

func TestProbabilisticWallsBlockAndLowerValuesCost(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 0))
	noisy := blank(60, 40, 0.05)
	for i := range noisy.Data {
		noisy.Data[i] = int8(random.IntN(31))
		if i%60 == 30 {
			noisy.Data[i] = int8(70 + random.IntN(30))
		}
	}
	p := build(t, noisy, costmap.DefaultOptions())
	mustPlan(t, p, between(0.3, 0.3, 1, 1.7))
	_ = mustFail(t, p, between(0.3, 1, 2.7, 1), ErrNoPath)

	muddy, patch := blank(60, 40, 0.05), image.Rect(20, 15, 40, 25)
	fill(muddy, patch, 40)
	for _, cell := range mustPlan(t, build(t, muddy, costmap.DefaultOptions()), between(0.3, 1, 2.7, 1)).Cells {
		if cell.In(patch) {
			t.Fatalf("the route crosses the dear patch at %v", cell)
		}
	}
}

func TestUnknownHasOnePolicy(t *testing.T) {
	allow := func(o *Options) { o.AllowUnknown = true }
	across, into := between(0.5, 1, 4.5, 1), between(0.5, 1, 2.5, 1)
	grid := blank(100, 120, 0.05)
	wall(grid, 45, 0, 55, 120)
	fill(grid, image.Rect(45, 8, 55, 32), -1)
	strict := build(t, grid, costmap.DefaultOptions())
	_ = mustFail(t, strict, across, ErrNoPath)
	_ = mustFail(t, strict, into, ErrGoalBlocked)
	lost := blank(100, 120, 0.05)
	fill(lost, image.Rect(40, 0, 60, 120), -1)
	_ = mustFail(t, build(t, lost, costmap.DefaultOptions()), Request{Start: into.Goal, Goal: into.Start}, ErrStartBlocked)
	for _, request := range []Request{across, into, {Start: into.Goal, Goal: into.Start}} {
		mustPlan(t, build(t, grid, costmap.DefaultOptions(), allow), request)
	}

	fill(grid, image.Rect(45, 85, 55, 110), 0)
	if path := mustPlan(t, build(t, grid, costmap.DefaultOptions()), across); path.Length < 8 {
		t.Errorf("a path of %v m did not take the known detour", path.Length)
	}

	speck := blank(100, 60, 0.05)
	fill(speck, image.Rect(50, 20, 51, 21), -1)
	wary := costmap.DefaultOptions()
	wary.InflateAroundUnknown = true
	p := build(t, speck, wary)
	for point := range samples(mustPlan(t, p, across).Poses) {
		if gap := point.Distance(speck.Centre(image.Pt(50, 20))); gap < p.costs.Radius() {
			t.Fatalf("the body is %v m from an unknown cell at %v", gap, point)
		}
	}
	if _, err := New(p.costs, Options{AllowUnknown: true}); err == nil || !strings.Contains(err.Error(), "inflate_around_unknown") {
		t.Errorf("opposite policies gave error %v", err)
	}
}

func TestPlansFollowTheCostmap(t *testing.T) {
	grid := blank(60, 40, 0.05)
	p := build(t, grid, costmap.DefaultOptions())
	request := between(0.3, 1, 2.7, 1)
	before := mustPlan(t, p, request)
	for _, width := range []int{60, 75} {
		grid = blank(width, 40, 0.05)
		wall(grid, 30, 0, 31, 40)
		if err := p.costs.Update(grid); err != nil {
			t.Fatal(err)
		}
		if err := p.Check(before.Poses); !errors.Is(err, ErrNoPath) {
			t.Errorf("the old path passes through a new wall: %v", err)
		}
		_ = mustFail(t, p, request, ErrNoPath)
	}
}

func TestSearchesCanBeStopped(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	for _, algorithm := range Algorithms() {
		p := build(t, searchtest.Serpent(100, 99), unpadded(0, 0), func(o *Options) { o.Algorithm = algorithm })
		request := between(0.5, 0.5, 0.5, 98.5)
		for ctx, want := range map[context.Context]Status{cancelled: StatusCancelled, late: StatusTimeout} {
			if _, err := p.Plan(ctx, request); StatusOf(err) != want {
				t.Errorf("%s: got error %v, want status %s", algorithm, err, want)
			}
		}
		mustPlan(t, p, request)
		request = between(0.5, 98.5, 0.5, 0.5)
		request.MaxWork = 20
		_ = mustFail(t, p, request, ErrTimeout)
	}
}

func TestRoutesPastTheTileSearchsRangeAreExact(t *testing.T) {
	grid := searchtest.Serpent(500, 201)
	for i, value := range grid.Data {
		grid.Data[i] = max(value, 64)
	}
	for _, multiplier := range []float64{22, 1000} {
		p := build(t, grid, unpadded(0, 0), func(o *Options) { o.CostTravelMultiplier = multiplier })
		const steps = 100*501 + 499
		path := mustPlan(t, p, between(0.5, 0.5, 499.5, 200.5))
		if want := steps * (1 + multiplier*250/252); math.Abs(path.Cost-want) > want*1e-9 {
			t.Errorf("multiplier %v: cost %v, want %v", multiplier, path.Cost, want)
		}
	}
}

func TestOptionsThatLoseOptimalityAreRefused(t *testing.T) {
	o := DefaultOptions()
	o.Heuristic = HeuristicManhattan
	if err := o.Validate(); err == nil || !strings.Contains(err.Error(), "overestimates") {
		t.Errorf("manhattan with 8 neighbours gave error %v", err)
	}
}
