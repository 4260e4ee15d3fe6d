package planner

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paulmach/orb"

	"gridstar/costmap"
	"gridstar/planner/internal/searchtest"
	"gridstar/test/safetytest"
)

func TestBodyAlongsideAWallLeavesAndArrivesWithOneCellToSpare(t *testing.T) {
	grid := walled(8, 4, 0.05, [4]float64{0, 1, 8, 1.05})
	for _, half := range []costmap.Point{{X: 0.45, Y: 0.3}, {X: 1, Y: 0.4}} {
		body, beside, away := rectangle(half.X, half.X, half.Y, half.Y), costmap.Pose{X: 1.5, Y: 1.15 + half.Y}, costmap.Pose{X: 6.2, Y: 2.55}
		pivoting(t, grid, body).mustDrive(t, Request{Start: beside, Goal: away})
		pivoting(t, grid, body).mustDrive(t, Request{Start: away, Goal: beside})
		asCar := build(t, grid, body, func(o *Options) { o.MotionModel = MotionReedsShepp })
		vehicle{asCar, judge{grid, body, asCar.options.MinimumTurningRadius, true, false}}.mustDrive(t, Request{Start: beside, Goal: away})
	}
}

func TestEndInTheMiddleOfATightSlotIsReachedAndLeft(t *testing.T) {
	for _, slot := range []struct {
		body        costmap.Options
		half, depth float64
	}{{disc(0.22), 0.25, 2.1}, {rectangle(0.45, 0.45, 0.31, 0.31), 0.35, 2.3}} {
		v := pivoting(t, walled(5, 6, 0.05, [4]float64{2, 0, 5, 3 - slot.half}, [4]float64{2, 3 + slot.half, 5, 6}), slot.body)
		for _, request := range []Request{between(1, 3, slot.depth, 3), between(slot.depth, 3, 1, 3)} {
			if path, _ := v.mustDrive(t, request); path.Length > 1.5 || path.EscapeLength > 0 {
				t.Errorf("%+v: %s, of %v m", request, path.Message, path.Length)
			}
		}
	}
}

func TestPathWithinTheToleranceHasOneRoute(t *testing.T) {
	grid := walled(6, 3, 0.05, [4]float64{4, 1.2, 6, 1.25}, [4]float64{4, 1.75, 6, 1.8}, [4]float64{5, 1.2, 5.05, 1.8})
	p := build(t, grid, rectangle(0.3, 0.3, 0.1, 0.1), func(o *Options) { o.Reversing = ReversingNever })
	request := Request{Start: costmap.Pose{X: 1, Y: 1.5}, Goal: costmap.Pose{X: 4.3, Y: 1.5, Yaw: math.Pi}, Tolerance: 1}
	path := mustPlan(t, p, request)
	if path.GoalOffset == 0 || math.IsInf(path.Cost, 0) || path.Length > 5 || len(path.Cells) > 80 {
		t.Errorf("a path of %v m and cost %v over %d cells, %v m from the goal", path.Length, path.Cost, len(path.Cells), path.GoalOffset)
	}
}

func TestEveryDriveLeavesAKeepOutByTheNearSideAndWithinTheDistance(t *testing.T) {
	body := rectangle(0.65, 0.15, 0.2, 0.2)
	body.Site.Zones = []costmap.Zone{{Name: "k", KeepOut: true, Area: orb.MultiPolygon{orb.Bound{Min: orb.Point{3, 1}, Max: orb.Point{5, 5}}.ToPolygon()}}}
	for _, model := range []MotionModel{MotionGrid, MotionDubins, MotionReedsShepp} {
		within := func(distance float64) *Planner {
			return build(t, blank(160, 140, 0.05), body, func(o *Options) { o.MotionModel, o.KeepoutEscapeDistance = model, distance })
		}
		request := between(3.3, 3, 7, 3)
		_ = mustFail(t, within(0.01), request, ErrStartBlocked)
		path, err := within(3).Plan(t.Context(), request)
		if err != nil || slices.ContainsFunc(path.Poses, func(p costmap.Pose) bool { return p.X > 4.5 && p.X < 5 && p.Y > 1 && p.Y < 5 }) {
			t.Errorf("%s: the path crosses the keep-out, or %v", model, err)
		}
	}
}

func TestOneBadPoseDoesNotSkipAHairpin(t *testing.T) {
	grid := walled(8, 3, 0.05, [4]float64{0, 1.5, 6, 1.55})
	p := build(t, grid, disc(0.1), func(o *Options) { o.CostTravelMultiplier = 0 })
	tracker := p.Track(mustPlan(t, p, between(1, 1.3, 0.5, 1.75)))
	tracker.Advance(costmap.Pose{X: 1, Y: 1.65})
	tracker.Advance(costmap.Pose{X: 1, Y: 1.3})
	paint(grid, [4]float64{4, 0, 4.1, 1.5}, costmap.OccupancyFull)
	if err := errors.Join(p.costs.Update(grid), tracker.Check()); !errors.Is(err, ErrNoPath) {
		t.Errorf("a wall across the path gives %v", err)
	}
}

func TestThinBodyThatTouchesAWallGoesNoDeeper(t *testing.T) {
	body, start := rectangle(0.5, 0.5, 0.05, 0.05), costmap.Pose{X: 2.03, Y: 3, Yaw: 1.4}
	leftmost := func(p costmap.Pose) float64 {
		return p.X - 0.5*math.Abs(math.Cos(p.Yaw)) - 0.05*math.Abs(math.Sin(p.Yaw))
	}
	path := mustPlan(t, build(t, walled(6, 6, 0.05, [4]float64{1.95, 0, 2, 6}), body), Request{Start: start, Goal: costmap.Pose{X: 3, Y: 5}})
	for _, pose := range path.Poses {
		if leftmost(pose) < leftmost(start)-0.01 {
			t.Fatalf("at %v the body is %v m deeper in the wall", pose, leftmost(start)-leftmost(pose))
		}
	}
}

func TestBodyThatOverhangsTheEdgeAlwaysPassesItsOwnCheck(t *testing.T) {
	p, solved := build(t, blank(120, 120, 0.05), rectangle(0.15, 0.15, 0.5, 0.5)), 0
	searchtest.Seeds(t, 60, func(t *testing.T, random *rand.Rand) {
		start := costmap.Pose{X: 0.2 + 0.1*random.Float64(), Y: 3, Yaw: -1.1 - 0.4*random.Float64()}
		_, err := p.Plan(t.Context(), Request{Start: start, Goal: costmap.Pose{X: 4, Y: 3}})
		if _, unsafe := errors.AsType[*unsafeError](err); unsafe {
			t.Errorf("from %v: %v", start, err)
		}
		if err == nil {
			solved++
		}
	})
	if solved < 20 {
		t.Errorf("only %d starts were left", solved)
	}
}

func TestNearestPointOfAnExplanationCanBeSentAsTheGoal(t *testing.T) {
	grid := walled(8, 6, 0.05, [4]float64{5, 0, 8, 6})
	for _, outline := range [][]costmap.Point{safetytest.Box(0.45, 0.45, 0.3, 0.3), safetytest.Box(0.65, 0.15, 0.2, 0.2)} {
		body := costmap.DefaultOptions()
		body.Footprint = outline
		v, request := pivoting(t, grid, body), between(1, 3, 4.7, 3)
		why, _ := v.Explain(t.Context(), request, mustFail(t, v.Planner, request, ErrGoalBlocked))
		if !why.HasNearest || why.Nearest.X < 4.2 {
			t.Fatal(why.Message)
		}
		v.mustDrive(t, between(1, 3, why.Nearest.X, why.Nearest.Y))
	}
}

func TestOffCentreBodyTurnsWhereItStands(t *testing.T) {
	v := pivoting(t, blank(160, 120, 0.05), rectangle(0.65, 0.15, 0.2, 0.2), func(o *Options) { o.Smooth = false })
	if path, _ := v.mustDrive(t, Request{Start: costmap.Pose{X: 4, Y: 3}, Goal: costmap.Pose{X: 4, Y: 3, Yaw: 2}}); path.Length > 0 {
		t.Errorf("it moves %v m", path.Length)
	}
}
