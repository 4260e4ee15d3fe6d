package planner

import (
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gridstar/costmap"
	"gridstar/costmap/mapfile"
	"gridstar/test/prereq"
	"gridstar/test/safetytest"
)

// walled returns a free map with walls, all given in metres.
func walled(width, height, resolution float64, walls ...[4]float64) *costmap.Grid {
	grid := blank(int(math.Round(width/resolution)), int(math.Round(height/resolution)), resolution)
	for _, w := range walls {
		paint(grid, w, costmap.OccupancyFull)
	}
	return grid
}

func paint(grid *costmap.Grid, box [4]float64, occupancy int8) {
	cells := func(metres float64) int { return int(math.Round(metres / grid.Resolution)) }
	fill(grid, image.Rect(cells(box[0]), cells(box[1]), cells(box[2]), cells(box[3])), occupancy)
}

func disc(radius float64) costmap.Options {
	body := costmap.DefaultOptions()
	body.RobotRadius = radius
	return body
}

// pivoting returns a robot that turns on the spot, with its judge.
func pivoting(tb testing.TB, grid *costmap.Grid, body costmap.Options, changes ...func(*Options)) vehicle {
	tb.Helper()
	return vehicle{build(tb, grid, body, changes...), judge{grid, body, 0, true, false}}
}

func rectangle(front, back, left, right float64) costmap.Options {
	body := costmap.DefaultOptions()
	body.Footprint = safetytest.Box(front, back, left, right)
	return body
}

func TestGoalThatOverlapsAWallIsBlockedAndOneThatIsMerelyTightIsReached(t *testing.T) {
	for resolution, x := range map[float64]float64{0.5: 8.95, 0.05: 8.799, 1: 8.9} {
		v := pivoting(t, walled(12, 8, resolution, [4]float64{9, 0, 12, 8}), disc(0.22))
		_ = mustFail(t, v.Planner, between(2, 4, x, 4.1), ErrGoalBlocked)
		if path, _ := v.mustDrive(t, between(2, 2, 8.77, 4.1)); math.Abs(path.BodyClearance-0.01) > 1e-3 {
			t.Errorf("on %v m cells, a goal 0.01 m from the wall has a clearance of %v", resolution, path.BodyClearance)
		}
	}
}

func TestSmoothingKeepsTheMarginFromTheCornerOfALargeCell(t *testing.T) {
	corridor := walled(8, 8, 1, [4]float64{0, 0, 8, 8})
	paint(corridor, [4]float64{1, 1, 7, 2}, 0)
	paint(corridor, [4]float64{6, 1, 7, 7}, 0)
	pivoting(t, corridor, disc(0.45)).mustDrive(t, between(1.5, 1.5, 6.5, 6.5))
}

func TestTightGoalLowersTheClearanceNowhereElse(t *testing.T) {
	grid := walled(12, 6, 0.05, [4]float64{4, 0, 4.1, 2.8}, [4]float64{4, 3.25, 4.1, 6}, [4]float64{9, 0, 12, 6})
	body, random := disc(0.19), rand.New(rand.NewPCG(28, 0))
	body.FootprintPadding = 0.05 // a margin of 0.025
	p := build(t, grid, body, func(o *Options) { o.MotionModel = MotionReedsShepp })
	for range 20 {
		path := mustPlan(t, p, trip(1+2*random.Float64(), 1+4*random.Float64(), 6*random.Float64(), 8.8, 3, math.Pi/2))
		for i, pose := range path.Poses[1:] {
			for _, sample := range safetytest.Samples(body, path.Poses[i], pose, 0.005) {
				if gap := safetytest.Walls(grid).Gap(body, sample, 0.1); gap < 0.0249 && sample.X < 8 || gap < 0.0099 {
					t.Fatalf("the body has %v m at %v", gap, sample)
				}
			}
		}
	}
}

func TestHalfTurnShowsTheClearWayRound(t *testing.T) {
	for side, wall := range map[float64][4]float64{1: {3.5, 1, 4.5, 1.05}, -1: {3.5, 1.95, 4.5, 2}} {
		v := pivoting(t, walled(6, 3, 0.05, wall), rectangle(0.65, 0.15, 0.2, 0.2))
		if path, found := v.mustDrive(t, trip(4, 1.5, 0, 1, 1.5, math.Pi)); side*path.Poses[0].Yaw < 1 || found.reversed > 0 {
			t.Errorf("with the wall at %v the path begins %v, and reverses %v m", wall, path.Poses[:2], found.reversed)
		}
	}
	pivoting(t, walled(6, 3, 0.05), disc(0.22)).mustDrive(t, trip(4, 1.5, 0, 1, 1.5, 0))
}

func TestShortNoseDocks(t *testing.T) {
	v := pivoting(t, walled(6, 4, 0.05, [4]float64{5, 0, 6, 4}), rectangle(0.15, 0.45, 0.28, 0.28))
	if path, _ := v.mustDrive(t, trip(2, 2, 0, 4.75, 2, 0)); math.Abs(path.Length-2.75) > 1e-3 || math.Abs(path.BodyClearance-0.1) > 1e-3 {
		t.Errorf("%v m, with a clearance of %v", path.Length, path.BodyClearance)
	}
}

func TestOffCentreBodyPassesADoor(t *testing.T) {
	v := pivoting(t, walled(10, 6, 0.05, [4]float64{4.9, 0, 5.1, 2.4}, [4]float64{4.9, 3.25, 5.1, 6}), rectangle(0.4, 0.4, 0.1, 0.5))
	if path, _ := v.mustDrive(t, trip(2, 3.025, 0, 8, 3.025, 0)); path.Length > 6.01 || path.BodyClearance < 0.11 {
		t.Errorf("%v m, with a clearance of %v of a possible 0.125", path.Length, path.BodyClearance)
	}
}

func TestRobotBacksOutOfAndIntoAPlaceWithNoRoomToTurn(t *testing.T) {
	grid, body := walled(6, 4, 0.05, [4]float64{5, 0, 6, 4}), rectangle(0.45, 0.45, 0.3, 0.3)
	for _, request := range []Request{trip(4.48, 2, 0, 2, 2, math.Pi), trip(2, 2, 0, 4.48, 2, math.Pi)} {
		if _, found := pivoting(t, grid, body).mustDrive(t, request); found.cusps != 1 || found.reversed < 0.07 || found.reversed > 0.4 {
			t.Errorf("%+v: %+v", request, found)
		}
		_ = mustFail(t, build(t, grid, body, neverReversing), request, ErrNoPath)
	}
}

func TestRobotWithRoomToTurnReversesOnlyIfItMayFreely(t *testing.T) {
	for _, body := range []costmap.Options{disc(0.22), rectangle(0.45, 0.45, 0.3, 0.3)} {
		for reversing, want := range map[Reversing]float64{ReversingNeeded: 0, ReversingFreely: 0.4} {
			v := pivoting(t, walled(6, 4, 0.05), body, func(o *Options) { o.Reversing = reversing })
			if _, found := v.mustDrive(t, trip(3, 2, 0, 2.6, 2, 0)); math.Abs(found.reversed-want) > 1e-3 {
				t.Errorf("%s: it reverses %v m, want %v", reversing, found.reversed, want)
			}
		}
	}
}

func TestLongRobotSquaresUpToADoor(t *testing.T) {
	v := pivoting(t, walled(10, 6, 0.05, [4]float64{4.9, 0, 5.1, 2.5}, [4]float64{4.9, 3.45, 5.1, 6}), rectangle(0.5, 0.5, 0.3, 0.3))
	if path, _ := v.mustDrive(t, trip(4, 0.7, math.Pi/2, 6, 5.3, math.Pi/2)); path.BodyClearance < 0.12 {
		t.Errorf("a clearance of %v m of a possible 0.175", path.BodyClearance)
	}
}

func TestForkliftSwingsWideOfARack(t *testing.T) {
	v := newVehicle(t, walled(20, 12, 0.05, [4]float64{0, 5.5, 12, 6.6}), MotionReedsShepp, 1.2, safetytest.Box(1.6, 1.2, 0.55, 0.55))
	if path, _ := v.mustDrive(t, trip(5, 3, 0, 5, 9, math.Pi)); path.BodyClearance < 0.2 {
		t.Errorf("it passes the rack at %v m", path.BodyClearance)
	}
}

func TestUnknownAreasAndTheEdgeAreObstaclesAndSpecksAreNot(t *testing.T) {
	grid := walled(8, 4, 0.05)
	paint(grid, [4]float64{4, 0.7, 4.15, 4}, costmap.OccupancyUnknown) // a wall that the map shows as unknown
	if path, _ := pivoting(t, grid, disc(0.22)).mustDrive(t, between(1, 3, 7, 3)); path.BodyClearance < 0.09 {
		t.Errorf("a clearance of %v m of a possible 0.13", path.BodyClearance)
	}
	paint(grid, [4]float64{4, 0.5, 4.15, 4}, costmap.OccupancyUnknown)
	_ = mustFail(t, build(t, grid, disc(0.22)), between(1, 3, 7, 3), ErrNoPath)

	paint(grid, [4]float64{4.1, 0, 4.15, 4}, 0)
	paint(grid, [4]float64{4, 2.95, 4.1, 3.05}, 0) // now a sliver, with a chink for the base
	if path, _ := pivoting(t, grid, disc(0.22)).mustDrive(t, between(1, 3, 7, 3)); path.Length > 6.01 || path.Cost <= path.Length {
		t.Errorf("across a sliver, %v m cost %v", path.Length, path.Cost)
	}
}

func TestPathKeepsTheMarginFromWillowsUnknownWalls(t *testing.T) {
	willow, err := mapfile.Load(prereq.Data(t, "maps/willow/willow-2010-02-18-0.10.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	if _, found := pivoting(t, willow.Grid, disc(0.18)).mustDrive(t, between(20.15, 32.73, 8.25, 27.1)); found.leastGap < 0.045 {
		t.Errorf("a gap of %v m", found.leastGap)
	}
}

func TestPathKeepsAsFarFromAWallOverUnknownFloorAsOverKnown(t *testing.T) {
	clearance := func(floor int8) float64 {
		grid, body := walled(10, 8, 0.05), disc(0.22)
		paint(grid, [4]float64{3, 0, 10, 8}, floor)
		paint(grid, [4]float64{5, 0, 5.1, 5}, costmap.OccupancyFull)
		body.InflationRadius = 1
		return mustPlan(t, build(t, grid, body, func(o *Options) { o.AllowUnknown = true }), between(2, 2, 8, 2)).BodyClearance
	}
	if known, unknown := clearance(0), clearance(costmap.OccupancyUnknown); unknown < known-0.03 || known < 0.2 {
		t.Errorf("%v m over unknown floor, and %v m over known", unknown, known)
	}
}

func TestUnknownCellsUnderTheRobotAreFloor(t *testing.T) {
	for name, unknown := range map[string][4]float64{
		"a cell": {2, 1, 2.05, 1.05}, "a patch": {1.85, 0.85, 2.15, 1.15}, "a patch under the front": {1.95, 0.9, 2.15, 1.1}, "all behind": {0, 0, 2.15, 2},
	} {
		for _, body := range []costmap.Options{disc(0.22), rectangle(0.3, 0.3, 0.2, 0.2)} {
			corridor := walled(6, 2, 0.05, [4]float64{0, 0, 6, 0.65}, [4]float64{0, 1.35, 6, 2})
			paint(corridor, unknown, costmap.OccupancyUnknown)
			if path, _ := pivoting(t, corridor, body).mustDrive(t, between(2.01, 1.01, 5, 1)); path.Length > 3.1 {
				t.Errorf("%s: a path of %v m", name, path.Length)
			}
		}
	}
}

func TestGoalMayOverhangUnknownSpaceOrTheEdge(t *testing.T) {
	grid := walled(6, 4, 0.05)
	paint(grid, [4]float64{5, 0, 6, 4}, costmap.OccupancyUnknown)
	for _, body := range []costmap.Options{disc(0.22), rectangle(0.3, 0.3, 0.2, 0.2)} {
		v := pivoting(t, grid, body)
		v.mustDrive(t, trip(2, 2, 0, 4.95, 2, 0))
		v.mustDrive(t, trip(2, 2, 0, 3, 3.95, math.Pi/2))
		_ = mustFail(t, v.Planner, trip(2, 2, 0, 5.05, 2, 0), ErrGoalBlocked)
	}
}

func TestExplanationsGiveTrueWidthsAndSpeakOfTheBody(t *testing.T) {
	door := func(resolution, from, to float64) *costmap.Grid {
		return walled(10, 6, resolution, [4]float64{5, 0, 5.5, from}, [4]float64{5, to, 5.5, 6})
	}
	corner := carved(8, 8, [4]float64{0.2, 0.55, 6.45, 1.45}, [4]float64{5.55, 1, 6.45, 7.8})
	for says, c := range map[string]struct {
		grid    *costmap.Grid
		body    costmap.Options
		request Request
	}{
		"is 1.00 m; the robot needs 1.00 m with its margin, but the map's cells of 0.5 m are too coarse":               {door(0.5, 2.5, 3.5), disc(0.45), between(2, 3, 8, 3)},
		"is 1.00 m; the robot needs 0.70 m with its margin, but the map's cells of 0.5 m are too coarse":               {door(0.5, 2.5, 3.5), disc(0.3), between(2, 3, 8, 3)},
		"is 0.65 m; the robot needs 0.70 m with its margin; its body is 0.60 m wide, so only the margin is in the way": {door(0.05, 2.5, 3.15), rectangle(0.4, 0.4, 0.1, 0.5), between(2, 3, 8, 3)},
		"with heading 0.00 it overlaps an obstacle at (5.0":                                                            {door(0.05, 2.5, 3.5), rectangle(0.6, 0.2, 0.2, 0.2), between(2, 3, 4.5, 1)},
		"; only the margin of 0.05 m is in the way":                                                                    {corner, rectangle(0.8, 0.8, 0.2, 0.2), trip(1.2, 1, 0, 6, 6, math.Pi/2)},
		"there is no room for the margin of 0.05 m within a body's length":                                             {walled(10, 6, 0.05, [4]float64{5, 0, 10, 2.5}, [4]float64{5, 3, 10, 6}), disc(0.22), between(2, 3, 8, 2.75)},
	} {
		if why := mustExplain(t, build(t, c.grid, c.body), c.request); !strings.Contains(why.Message, says) {
			t.Errorf("got  %s\nwant %s", why.Message, says)
		}
	}
}

func TestBodyThatBeginsAHairFromAPostNeverComesNearer(t *testing.T) {
	grid, body := walled(6, 4, 0.05, [4]float64{3, 2, 3.05, 2.05}), rectangle(0.4, 0.4, 0.25, 0.25)
	for _, start := range []costmap.Pose{{X: 2.5997, Y: 2}, {X: 2.9, Y: 1.7497}, {X: 3.4503, Y: 2.1}} {
		for _, goal := range []costmap.Pose{{X: 5, Y: 2}, {X: 1, Y: 3, Yaw: 2}} {
			if path, _ := pivoting(t, grid, body).mustDrive(t, Request{Start: start, Goal: goal}); path.BodyClearance < 0.0002 {
				t.Errorf("from %v to %v the clearance falls to %v m", start, goal, path.BodyClearance)
			}
		}
	}
}

func TestToleranceThatJustReachesAnOpenCellGivesARoundCarAPath(t *testing.T) {
	p := build(t, walled(8, 4, 0.05, [4]float64{5, 0, 8, 4}), disc(0.22), func(o *Options) { o.MotionModel = MotionReedsShepp })
	for _, x := range []float64{4.8, 4.925, 5.013, 5.3} {
		request := between(2, 2, x, 2.025)
		request.Tolerance = x - 4.725
		if path := mustPlan(t, p, request); math.Abs(path.GoalOffset-request.Tolerance) > 1e-9 {
			t.Errorf("it ends %v m from the goal, want %v", path.GoalOffset, request.Tolerance)
		}
	}
}
