package planner

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gridstar/costmap"
	"gridstar/planner/internal/searchtest"
)

func through(points ...float64) (via []Via) {
	for xy := range slices.Chunk(points, 2) {
		via = append(via, Via{Pose: costmap.Pose{X: xy[0], Y: xy[1]}})
	}
	return via
}

func mustPassVia(tb testing.TB, request Request, path Path) {
	tb.Helper()
	if len(path.ViaIndices) != len(request.Via) || !slices.IsSorted(path.ViaIndices) {
		tb.Fatalf("%+v: the via points are at %v", request, path.ViaIndices)
	}
	for i, via := range request.Via {
		if at := path.Poses[path.ViaIndices[i]]; at.Point().Distance(via.Point()) > 1e-5 || via.HasHeading && angleBetween(at.Yaw, via.Yaw) > 1e-9 {
			tb.Fatalf("%+v: via point %d is passed at %+v", request, i+1, at)
		}
	}
}

func TestViaPointsAndGoalsCostWhatPlainSearchesDo(t *testing.T) {
	solved, others := 0, 0
	searchtest.Seeds(t, 300, func(t *testing.T, random *rand.Rand) {
		r := newPointRobot(t, random, random.IntN(2) == 0)
		request, toLast := Request{Start: r.place(), Goal: r.place()}, 0.0
		from := request.Start
		for range random.IntN(3) {
			via := Via{r.place(), random.IntN(3) == 0}
			request.Via, toLast, from = append(request.Via, via), toLast+r.optimum(from, via.Pose), via.Pose
		}
		least := r.optimum(from, request.Goal)
		for range random.IntN(6) {
			goal := r.place()
			request.OtherGoals, least = append(request.OtherGoals, goal), min(least, r.optimum(from, goal))
		}
		path, found := r.mustCost(t, request, toLast+least)
		if !found {
			return
		}
		mustPassVia(t, request, path)
		if end := path.Poses[len(path.Poses)-1]; end != request.GoalAt(path.GoalIndex) {
			t.Fatalf("%+v: it ends at %v, which is not goal %d", request, end, path.GoalIndex)
		}
		solved, others = solved+1, others+min(1, path.GoalIndex)
	})
	if min(solved, others) < 50 {
		t.Errorf("only %d were solved, and %d by another goal than the first", solved, others)
	}
}

func TestAMatrixHoldsTheCostsOfPlainSearches(t *testing.T) {
	lopsided := 0
	searchtest.Seeds(t, 100, func(t *testing.T, random *rand.Rand) {
		r := newPointRobot(t, random, random.IntN(2) == 0)
		stations := []costmap.Point{{X: -3}}
		for range 6 {
			stations = append(stations, r.place().Point())
		}
		done := 0
		m, err := r.Matrix(t.Context(), stations, func(count int) { done = count })
		if err != nil || !errors.Is(m.Faults[0], ErrGoalOutside) || done != len(stations) && done != 0 {
			t.Fatalf("%d done, with faults %v and error %v", done, m.Faults, err)
		}
		for i, from := range stations[1:] {
			for j, to := range stations[1:] {
				got, want := m.Costs[i+1][j+1], r.optimum(costmap.Pose{X: from.X, Y: from.Y}, costmap.Pose{X: to.X, Y: to.Y})
				if got != want && !(math.Abs(got-want) <= min(got, want)/1000) || !math.IsInf(m.Costs[0][j], 1) {
					t.Fatalf("from %v to %v costs %v, want %v", from, to, got, want)
				}
				if got > m.Costs[j+1][i+1] {
					lopsided++
				}
			}
		}
	})
	if lopsided < 100 {
		t.Errorf("only %d costs differ by direction", lopsided)
	}
}

func TestEveryRobotCanDriveThroughViaPoints(t *testing.T) {
	solved := map[MotionModel]int{}
	searchtest.Seeds(t, 120, func(t *testing.T, random *rand.Rand) {
		v, pose := randomVehicle(t, random)
		request := Request{Start: pose(), Via: []Via{{pose(), false}, {pose(), random.IntN(2) == 0}}, Goal: pose(), OtherGoals: []costmap.Pose{pose()}}
		if slices.ContainsFunc(request.Via, func(via Via) bool { return !v.robot.body.Fits(v.scale.endToGrid(via.Pose)) }) {
			return
		}
		if path, found := v.mayDrive(t, request); found {
			mustPassVia(t, request, path)
			solved[v.options.MotionModel]++
			if err := v.Track(path).Check(); err != nil {
				t.Fatal(err)
			}
		}
	})
	if min(solved[MotionGrid], solved[MotionDubins], solved[MotionReedsShepp], solved[MotionOmni]) < 4 {
		t.Errorf("too few cases were solved: %v", solved)
	}
}

// patrol is a round trip with a right angle, a hairpin and a slight bend.
func patrol() Request {
	request := trip(2, 2, 0, 2, 2, 0)
	request.Via = through(11, 2, 11, 7.5, 11, 4, 6, 3)
	return request
}

func TestThereIsNoStopOrKinkAtAViaPointWithNoHeading(t *testing.T) {
	everyDrive(t, walled(14, 10, 0.05, [4]float64{4, 4.5, 8, 7}), func(t *testing.T, v vehicle) {
		path, _ := v.mustDrive(t, patrol())
		mustPassVia(t, patrol(), path)
		for _, at := range path.ViaIndices {
			for i := at - 8; i <= at+8; i++ {
				in, out := path.Poses[i].Point().Sub(path.Poses[i-1].Point()), path.Poses[i+1].Point().Sub(path.Poses[i].Point())
				if turn := math.Abs(math.Atan2(in.Cross(out), in.Dot(out))); turn > 0.25 || out.Dot(out) < 1e-6 {
					t.Errorf("it turns by %v at %+v, in a step of %v", turn, path.Poses[i], out)
				}
			}
		}
		if path.Length > 34 {
			t.Errorf("it takes %v m", path.Length)
		}
	})
}

func TestAReplanDropsTheViaPointsThatArePassed(t *testing.T) {
	everyDrive(t, walled(14, 10, 0.05, [4]float64{4, 4.5, 8, 7}), func(t *testing.T, v vehicle) {
		request, random := patrol(), rand.New(rand.NewPCG(1, 1))
		request.Via[2].Yaw, request.Via[2].HasHeading = -math.Pi/2, true
		held, _ := v.mustDrive(t, request)
		whole, nearest := held, slices.Repeat([]float64{math.Inf(1)}, len(request.Via))
		for step := 0; step < len(whole.Poses)-3; step += 3 {
			request.Start = whole.Poses[step]
			request.Start.X, request.Start.Y = request.Start.X+0.01*random.NormFloat64(), request.Start.Y+0.01*random.NormFloat64()
			for i, via := range request.Via[:min(held.ViaPassed+1, len(nearest))] {
				nearest[i] = min(nearest[i], via.Point().Distance(request.Start.Point()))
			}
			path, err := v.Replan(t.Context(), request, held, 0.1)
			if err != nil || path.ViaPassed < held.ViaPassed || path.ViaPassed+len(path.ViaIndices) != len(request.Via) || path.Length > held.Length+0.5 {
				t.Fatalf("at pose %d: %d passed, the rest at %v, %v m after %v, error %v", step, path.ViaPassed, path.ViaIndices, path.Length, held.Length, err)
			}
			for i, at := range path.ViaIndices {
				if miss := path.Poses[at].Point().Distance(request.Via[path.ViaPassed+i].Point()); miss > 0.1 {
					t.Fatalf("at pose %d a via point is missed by %v m", step, miss)
				}
			}
			if path.ViaPassed > 0 && nearest[path.ViaPassed-1] > 0.2 {
				t.Fatalf("via point %d counts as passed from %v m", path.ViaPassed, nearest[path.ViaPassed-1])
			}
			held = path
		}
		if held.ViaPassed != len(request.Via) || held.Length > 0.5 {
			t.Errorf("at the end %d are passed, and %v m are left", held.ViaPassed, held.Length)
		}
	})
}

func TestAFailureNamesItsLeg(t *testing.T) {
	p := build(t, walled(14, 10, 0.05, [4]float64{4, 4.5, 8, 7}, [4]float64{12, 0, 12.1, 10}), disc(0.2))
	request := trip(2, 2, 0, 2, 8, 0)
	request.Via = through(11, 2, 6, 4.6)
	if err := mustFail(t, p, request, ErrGoalBlocked); !strings.HasPrefix(err.Error(), "leg 2 of 3, from via point 1 to via point 2: ") {
		t.Error(err)
	}
	request.Tolerance = 0.5
	if path := mustPlan(t, p, request); !strings.Contains(path.Message, "it misses via point 2 by 0.3") {
		t.Error(path.Message)
	}
	request.Via[1].X, request.ViaPassed = 13, 1
	if why := mustExplain(t, p, request); why.Cause != CauseWalled || !strings.HasPrefix(why.Message, "leg 2 of 3, from the start to via point 2: walls") {
		t.Errorf("%+v", why)
	}
	request = trip(2, 2, 0, 13, 2, 0)
	request.OtherGoals = []costmap.Pose{{X: 6, Y: 6}, {X: math.NaN()}}
	if why := mustExplain(t, p, request); !strings.HasPrefix(why.Message, "none of the 3 goals can be reached; the first: walls") {
		t.Errorf("%+v", why)
	}
	request.Via = make([]Via, MaxPoints+1)
	_ = mustFail(t, p, request, ErrBadRequest)
}

func TestAViaPointMayBeAsTightAsAGoal(t *testing.T) {
	everyDrive(t, walled(8, 6, 0.05, [4]float64{6, 0, 8, 6}), func(t *testing.T, v vehicle) {
		nose := v.body.RobotRadius
		if len(v.body.Footprint) > 0 {
			_, high := costmap.Outline(v.body.Footprint).Bounds()
			nose = high.X
		}
		request := trip(2, 2, 0, 2, 4, 0)
		request.Via = []Via{{costmap.Pose{X: 5.99 - nose, Y: 3}, true}}
		path, err := v.Plan(t.Context(), request)
		if err != nil || path.BodyClearance > 0.011 || path.BodyClearance < 0.009 || v.Track(path).Check() != nil {
			t.Errorf("a clearance of %v, with error %v", path.BodyClearance, err)
		}
	})
}

func TestACarTakesTheGoalThatIsCheapestToDriveTo(t *testing.T) {
	v := newVehicle(t, walled(20, 12, 0.05), MotionDubins, 2, car)
	request := trip(8, 6, 0, 6, 6, 0)
	request.OtherGoals = []costmap.Pose{{X: 13, Y: 6}}
	if path := mustPlan(t, v.Planner, request); path.GoalIndex != 1 || path.Length > 5.01 {
		t.Errorf("it drives %v m to goal %d", path.Length, path.GoalIndex)
	}
}

func TestARobotLinesUpAndDrivesStraightIntoADock(t *testing.T) {
	for _, direction := range []float64{1, -1} {
		everyDrive(t, walled(10, 8, 0.05, [4]float64{8, 0, 10, 8}, [4]float64{3, 3, 4, 5}), func(t *testing.T, v vehicle) {
			random, dock := rand.New(rand.NewPCG(2, 2)), costmap.Pose{X: 7.32, Y: 4, Yaw: math.Acos(direction)}
			for range 10 {
				request := Request{Start: costmap.Pose{X: 5.2 + 2*random.Float64(), Y: 1 + 6*random.Float64(), Yaw: 6 * random.Float64()}, Goal: dock}
				path, _ := v.mustDrive(t, request)
				last := len(path.Poses) - 1
				for i := last - 20; i < last; i++ {
					if at := path.Poses[i]; at.Point().Distance(costmap.Point{X: dock.X - 0.05*float64(last-i), Y: 4}) > 1e-5 || angleBetween(at.Yaw, dock.Yaw) > 1e-6 {
						t.Fatalf("%d poses from the dock it is at %+v", last-i, at)
					}
				}
			}
			linedUp := Request{Start: costmap.Pose{X: 6.6, Y: 4.01, Yaw: dock.Yaw + 0.02}, Goal: dock}
			if path, _ := v.mustDrive(t, linedUp); path.Length > 0.73 {
				t.Errorf("a robot that is lined up drives %v m", path.Length)
			}
			dock.X = 5
			if why := mustExplain(t, v.Planner, Request{Start: linedUp.Start, Goal: dock}); !strings.Contains(why.Message, "has no straight approach of 1.00 m: an obstacle") {
				t.Errorf("%+v", why)
			}
		}, func(o *Options) { o.ApproachDistance = direction })
	}
}

func TestAToleranceReachesAGoalBeyondTheMapsEdge(t *testing.T) {
	grid := walled(10, 8, 0.05)
	paint(grid, [4]float64{9, 0, 10, 8}, costmap.OccupancyUnknown)
	everyDrive(t, grid, func(t *testing.T, v vehicle) {
		for _, goal := range []costmap.Pose{{X: 14, Y: 4}, {X: 5, Y: -4}, {X: 5, Y: 12}} {
			request := Request{Start: costmap.Pose{X: 2, Y: 4}, Goal: goal, Tolerance: 3}
			_ = mustFail(t, v.Planner, request, ErrGoalOutside)
			request.Tolerance = 7
			path, _ := v.mustDrive(t, request)
			if end := path.Poses[len(path.Poses)-1]; min(9-end.X, end.Y, 8-end.Y) > 1.1 || !strings.Contains(path.Message, "which is off the map") {
				t.Errorf("it ends at %v: %s", end, path.Message)
			}
		}
	})
}

func TestALeapOfThePoseSkipsNoViaPoint(t *testing.T) {
	p, request := build(t, walled(5, 5, 0.05), disc(0.2)), trip(1, 1, 0, 1, 1, 0)
	request.Via = through(4, 1, 4, 4)
	path := mustPlan(t, p, request)
	tracker := p.Track(path)
	for _, pose := range path.Poses[:path.ViaIndices[0]+2] {
		tracker.Advance(pose)
	}
	tracker.Advance(costmap.Pose{X: 2.6, Y: 3})
	if tracker.ViaPassed() != 1 {
		t.Errorf("%d via points count as passed", tracker.ViaPassed())
	}
}

func TestACarThatPassesNearItsCuspSkipsNoViaPoint(t *testing.T) {
	v := newVehicle(t, walled(12, 8, 0.05), MotionReedsShepp, 0.8, car, func(o *Options) { o.OneDirectionAtATime, o.ApproachDistance = true, -1 })
	request := trip(3, 4, math.Pi/2, 3, 3, math.Pi/2)
	request.Via, request.CuspTolerance = []Via{{costmap.Pose{X: 9, Y: 4, Yaw: -math.Pi / 2}, true}}, 0.1
	held := mustPlan(t, v.Planner, request)
	if !held.Partial || held.Length < 12 {
		t.Fatalf("the first part has %v m", held.Length)
	}
	if path, err := v.Replan(t.Context(), request, held, 0.1); err != nil || path.WholeLength() < 12 {
		t.Errorf("%v m are left, with error %v", path.WholeLength(), err)
	}
}

func TestACarRejoinsItsPathBeforeAViaPoint(t *testing.T) {
	v, random := newVehicle(t, walled(10, 10, 0.05), MotionReedsShepp, 0.8, car), rand.New(rand.NewPCG(3, 3))
	pose := func() costmap.Pose {
		return costmap.Pose{X: 4 + 2*random.Float64(), Y: 4 + 2*random.Float64(), Yaw: 6 * random.Float64()}
	}
	for range 20 {
		request := Request{Start: pose(), Via: []Via{{Pose: pose()}}, Goal: pose()}
		held := mustPlan(t, v.Planner, request)
		tracker := v.Track(held)
		for _, at := range held.Poses[:held.ViaIndices[0]] {
			request.Start = costmap.Pose{X: at.X + 0.04*random.NormFloat64(), Y: at.Y + 0.04*random.NormFloat64(), Yaw: at.Yaw + 0.1*random.NormFloat64()}
			tracker.Advance(request.Start)
			path, _ := tracker.Rejoin(t.Context(), request)
			for _, i := range path.ViaIndices {
				if miss := path.Poses[i].Point().Distance(request.Via[0].Point()); miss > trackingDistance {
					t.Fatalf("%+v: the via point is missed by %v m", request, miss)
				}
			}
		}
	}
}

func TestARobotThatIsLinedUpWithOneOfSeveralDocksDrivesOn(t *testing.T) {
	everyDrive(t, walled(10, 8, 0.05), func(t *testing.T, v vehicle) {
		request := trip(6.8, 4.01, 0.02, 3, 2, 0)
		request.OtherGoals = []costmap.Pose{{X: 7.3, Y: 4}}
		if path := mustPlan(t, v.Planner, request); path.GoalIndex != 1 || path.Length > 0.51 {
			t.Errorf("it drives %v m to goal %d", path.Length, path.GoalIndex)
		}
	}, func(o *Options) { o.ApproachDistance = 1 })
}

func TestAToleranceReachesAnyOfSeveralGoalsThatAreCutOff(t *testing.T) {
	grid := walled(10, 8, 0.05)
	paint(grid, [4]float64{6, 0, 6.3, 8}, costmap.OccupancyUnknown)
	everyDrive(t, grid, func(t *testing.T, v vehicle) {
		request := trip(1, 4, 0, 9, 4, 0)
		request.OtherGoals, request.Tolerance = []costmap.Pose{{X: 7.2, Y: 4}}, 2.2
		if path := mustPlan(t, v.Planner, request); path.GoalIndex != 1 || !strings.Contains(path.Message, "; it ends 1.") {
			t.Errorf("it leads to goal %d: %s", path.GoalIndex, path.Message)
		}
	})
}

func TestGoalsFarOffTheMapKeepTheDeadline(t *testing.T) {
	v := newVehicle(t, walled(10, 8, 0.05), MotionGrid, 0, box(0.5, 0.5, 0.33))
	request := trip(1, 4, 0, 9e4, 4, 0)
	request.Tolerance = 1e5
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	if _, err := v.Plan(ctx, request); err != nil {
		t.Fatal(err)
	}
	cancel()
	request.OtherGoals = slices.Repeat([]costmap.Pose{request.Goal}, MaxPoints-1)
	c := v.begin(ctx, request)
	start, _ := c.start(request, nil)
	if choices, _ := c.choices(&start); len(choices) > 0 {
		t.Errorf("%d goals are looked at after the end", len(choices))
	}
}

func TestACarsWayBackToItsPathLeavesTheApproachStraight(t *testing.T) {
	v := newVehicle(t, walled(10, 10, 0.05), MotionReedsShepp, 0.8, car, func(o *Options) { o.ApproachDistance = 1 })
	request, random := trip(3, 7, -math.Pi/2, 6, 4, 0), rand.New(rand.NewPCG(4, 4))
	held := mustPlan(t, v.Planner, request)
	for _, at := range held.Poses[:len(held.Poses)-20] {
		request.Start = costmap.Pose{X: at.X + 0.04*random.NormFloat64(), Y: at.Y + 0.04*random.NormFloat64(), Yaw: at.Yaw + 0.1*random.NormFloat64()}
		path, _ := v.Track(held).Rejoin(t.Context(), request)
		for _, pose := range path.Poses {
			if pose.X > 5.01 && math.Abs(pose.Yaw) > 1e-6 {
				t.Fatalf("from %+v it passes %+v", request.Start, pose)
			}
		}
	}
}

func TestAFollowerThatCutsACornerPassesItsViaPoint(t *testing.T) {
	const lookahead = 0.4
	p, request := build(t, walled(8, 6, 0.05), disc(0.2)), trip(1, 2, 0, 1, 3, math.Pi)
	request.Via = through(6, 2.5)
	path := mustPlan(t, p, request)
	tracker, robot := p.Track(path), request.Start
	for _, carrot := range path.Poses {
		if distance := robot.Point().Distance(carrot.Point()); distance > lookahead {
			at := carrot.Point().Lerp(robot.Point(), lookahead/distance)
			robot.X, robot.Y = at.X, at.Y
		}
		tracker.Advance(robot)
	}
	if tracker.ViaPassed() != 1 {
		t.Error("the via point is still ahead at the path's end")
	}
}
