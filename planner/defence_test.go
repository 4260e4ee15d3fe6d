package planner

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/drive"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/searchtest"
)

// reckless is a drive that goes by way of one pose, whatever is there.
type reckless struct{ via curves.Pose }

func (r reckless) Shape(_ context.Context, trip drive.Trip) (drive.Shaped, error) {
	return drive.Shaped{Poses: []curves.Pose{trip.Start, r.via, trip.Goals[0].Pose}}, nil
}

func (reckless) Cost([]curves.Pose) float64 { return 0 }

func (r reckless) Rejoin(_ *safety.Rule, robot curves.Pose, rest []curves.Pose) ([]curves.Pose, int, bool) {
	return []curves.Pose{robot, r.via, rest[len(rest)-1]}, len(rest) - 1, true
}

func TestNoPathLeavesWithoutTheCheck(t *testing.T) {
	grid := walled(8, 6, 0.05, [4]float64{3.9, 4, 4.1, 4.2})
	paint(grid, [4]float64{3.9, 1.8, 4.1, 2}, costmap.OccupancyUnknown)
	paint(grid, [4]float64{4, 3.2, 4.05, 3.25}, costmap.OccupancyUnknown)
	long := rectangle(0.9, 0.2, 0.2, 0.2)
	for name, c := range map[string]struct {
		body costmap.Options
		via  costmap.Pose
		says string // nothing if it is safe
	}{
		"a safe detour":           {disc(0.22), costmap.Pose{X: 4, Y: 3.6}, ""},
		"through a wall":          {disc(0.22), costmap.Pose{X: 4, Y: 4.1}, "the path at"},
		"a hair under the margin": {disc(0.22), costmap.Pose{X: 4, Y: 3.735}, "body too close to an obstacle"},
		"near an unknown area":    {disc(0.22), costmap.Pose{X: 4, Y: 2.265}, "body too close to unknown space"},
		"over a speck":            {disc(0.22), costmap.Pose{X: 4.02, Y: 3.22}, "is in unknown space"},
		"near the edge":           {long, costmap.Pose{X: 1, Y: 0.24}, "body too close to the map's edge"},
		"a safe turn":             {long, costmap.Pose{X: 4, Y: 3, Yaw: 0.5}, ""},
		"a turn that swings wide": {long, costmap.Pose{X: 4, Y: 3.05, Yaw: 2.5}, "body too close to an obstacle"},
	} {
		p, request := build(t, grid, c.body), between(1, 3, 6.5, 3)
		held := mustPlan(t, p, request)
		p.robot.drive = reckless{p.scale.toGrid(c.via)}
		path, err := p.Plan(t.Context(), request)
		if c.says == "" && err != nil || c.says != "" && (!errors.Is(err, ErrNoPath) || !strings.Contains(err.Error(), c.says) || len(path.Poses) > 0) {
			t.Errorf("%s: got %d poses and error %v, want %q", name, len(path.Poses), err, c.says)
		}
		if kept, _ := p.Replan(t.Context(), request, held, 1); (len(kept.Poses) == 3) != (c.says == "") {
			t.Errorf("%s: rejoining gave %d poses", name, len(kept.Poses))
		}
	}
}

func TestAllowanceOfAnEndReachesABodysLengthAndNoTighter(t *testing.T) {
	p := build(t, walled(8, 4, 0.05, [4]float64{0, 0, 8, 1}), disc(0.22))
	for name, c := range map[string]struct {
		poses []costmap.Pose
		safe  bool
	}{
		"as tight, close by":   {[]costmap.Pose{{X: 2, Y: 1.24}, {X: 2.3, Y: 1.24}, {X: 2.3, Y: 2}}, true},
		"as tight, further on": {[]costmap.Pose{{X: 2, Y: 1.24}, {X: 2.5, Y: 1.24}, {X: 2.5, Y: 2}}, false},
		"tighter":              {[]costmap.Pose{{X: 2, Y: 1.24}, {X: 2.1, Y: 1.238}, {X: 2.1, Y: 2}}, false},
		"an escape":            {[]costmap.Pose{{X: 2, Y: 1.2}, {X: 2, Y: 2}}, false},
	} {
		backward := []costmap.Pose{c.poses[len(c.poses)-1], c.poses[1], c.poses[0]}
		if there, back := p.Check(c.poses), p.Check(backward); (there == nil) != c.safe || (back == nil) != c.safe {
			t.Errorf("%s: got error %v from a start, and %v to a goal", name, there, back)
		}
	}
}

func TestTrackerFindsAnObstacleThatAppearsBesideAnEscapeOrAnEnd(t *testing.T) {
	inKeepOut := disc(0.22)
	inKeepOut.Site.Zones = []costmap.Zone{keepOutBox("dock", 0, 1, 8, 2)}
	for name, c := range map[string]struct {
		body     costmap.Options
		request  Request
		obstacle [4]float64
	}{
		"nearer to an escape than the wall":  {disc(0.22), between(2.025, 1.18, 6, 3), [4]float64{2.15, 1.25, 2.2, 1.3}},
		"inside the keep-out that it leaves": {inKeepOut, between(2.025, 1.6, 6, 3), [4]float64{2.2, 1.85, 2.25, 1.9}},
		"within the margin of the goal":      {disc(0.22), between(2, 3, 6, 3), [4]float64{6.25, 3, 6.3, 3.05}},
		"in the sweep of the first turn":     {rectangle(0.9, 0.2, 0.2, 0.2), trip(2, 2.5, math.Pi/2, 6, 2.5, 0), [4]float64{2.55, 3.05, 2.6, 3.1}},
	} {
		grid := walled(8, 5, 0.05, [4]float64{0, 0, 8, 1})
		p := build(t, grid, c.body, func(o *Options) { o.KeepoutEscapeDistance = 1 })
		path, err := p.Plan(t.Context(), c.request)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		tracker := p.Track(path)
		for _, obstacle := range [][4]float64{{7, 4, 7.1, 4.1}, c.obstacle} {
			paint(grid, obstacle, costmap.OccupancyFull)
			if err := p.costs.Update(grid); err != nil {
				t.Fatal(err)
			}
			if err := tracker.Check(); (err != nil) != (obstacle == c.obstacle) {
				t.Errorf("%s: with an obstacle at %v, got error %v", name, obstacle, err)
			}
		}
	}
}

func TestTrackerKeepsItsAllowancesWhenTheMapGrows(t *testing.T) {
	p := build(t, walled(8, 4, 0.05, [4]float64{0, 0, 8, 1}), disc(0.22))
	tracker := p.Track(mustPlan(t, p, between(2, 1.24, 6, 1.23)))
	grown := walled(10, 6, 0.025, [4]float64{0, 0, 10, 2})
	grown.Origin = costmap.Pose{X: -1, Y: -1}
	if err := errors.Join(p.costs.Update(grown), tracker.Check()); err != nil {
		t.Error(err)
	}
}

func TestTrackersProgressOnlyGoesForward(t *testing.T) {
	deadEnd := carved(8, 4, [4]float64{0.1, 1.7, 5, 2.3}, [4]float64{5, 0.1, 7.9, 3.9})
	v, request := newVehicle(t, deadEnd, MotionGrid, 0, box(0.1, 0.6, 0.15), neverReversing), trip(2, 2, 0, 1.5, 2, math.Pi)
	path := mustPlan(t, v.Planner, request)
	tracker := v.Track(path)
	for _, pose := range path.Poses[:len(path.Poses)-20] {
		tracker.Advance(pose)
	}
	tracker.Advance(request.Start)
	paint(deadEnd, [4]float64{4, 0, 4.1, 4}, costmap.OccupancyFull) // it has passed here twice
	if err := errors.Join(v.costs.Update(deadEnd), tracker.Check()); err != nil || v.Track(path).Check() == nil {
		t.Errorf("a wall behind the robot gave error %v", err)
	}
}

func TestReplanTrustsNothingAboutTheHeldPath(t *testing.T) {
	grid := walled(10, 6, 0.05)
	paint(grid, [4]float64{4, 0, 5, 4}, costmap.OccupancyUnknown)
	body, request := disc(0.22), between(1, 1, 9, 1)
	body.InflateUnknownAreas = false
	strict := build(t, grid, body)
	options := strict.options
	options.AllowUnknown, options.UnknownCost = true, 0
	bold, err := New(strict.costs, options)
	if err != nil {
		t.Fatal(err)
	}
	across := mustPlan(t, bold, request)
	if path, err := strict.Replan(t.Context(), request, across, 0.05); err != nil || path.Kept || path.Length < 9 {
		t.Errorf("another planner's path: got %v m and error %v", path.Length, err)
	}

	across.Poses = across.Poses[len(across.Poses)/2:]
	request.Start = across.Poses[0]
	if path, err := bold.Replan(t.Context(), request, across, 0.05); err != nil || !path.Kept || math.Abs(path.Length-4) > 0.03 || math.Abs(path.Cost-4) > 0.03 {
		t.Errorf("passed poses dropped: got %v m that cost %v, and error %v", path.Length, path.Cost, err)
	}
	across.Poses = across.Poses[:10]
	if path, err := bold.Replan(t.Context(), request, across, 0.05); err != nil || path.Poses[len(path.Poses)-1] != request.Goal {
		t.Errorf("the end dropped: got %v and error %v", path.Poses, err)
	}
}

func TestHeldPathThatHasLeftTheMapOrIsNoNumberIsDropped(t *testing.T) {
	for _, body := range []costmap.Options{disc(0.22), rectangle(0.4, 0.2, 0.2, 0.2)} {
		p, request := build(t, walled(10, 8, 0.05, [4]float64{2, 0, 2.1, 5}), body), trip(1, 3.5, 1e300, 3, 3, -1e18)
		held := mustPlan(t, p, request)
		spoilt := held
		spoilt.Poses = slices.Clone(held.Poses)
		spoilt.Poses[30].Yaw = math.NaN()
		if path, err := p.Replan(t.Context(), request, spoilt, 1); err != nil || path.Kept || p.Check(spoilt.Poses) == nil {
			t.Errorf("a yaw that is no number: kept is %v, with error %v", path.Kept, err)
		}
		if err := p.costs.Update(walled(10, 4, 0.05)); err != nil {
			t.Fatal(err)
		}
		if path, err := p.Replan(t.Context(), request, held, 1); err != nil || path.Kept || p.Track(held).Check() == nil {
			t.Errorf("a smaller map: kept is %v, with error %v", path.Kept, err)
		}
	}
}

func TestPlannersWithOppositeRulesForUnknownSpaceShareACostmap(t *testing.T) {
	grid := walled(10, 6, 0.05)
	strict, options := build(t, grid, disc(0.22)), DefaultOptions()
	options.AllowUnknown = true
	bold, err := New(strict.costs, options)
	paint(grid, [4]float64{4, 0, 5, 6}, costmap.OccupancyUnknown)
	if err := errors.Join(err, strict.costs.Update(grid)); err != nil {
		t.Fatal(err)
	}
	_ = mustFail(t, strict, between(1, 1, 9, 1), ErrNoPath)
	if path := mustPlan(t, bold, between(1, 1, 9, 1)); path.Cost < 9.9 {
		t.Errorf("a metre of unknown space costs only %v", path.Cost-7)
	}
}

func (reckless) Blend(_ *safety.Rule, in, out []curves.Pose) (_, _ []curves.Pose) { return in, out }

func TestCheckingOnlyWhatHasChangedFindsWhatAWholeCheckDoes(t *testing.T) {
	blocked := 0
	searchtest.Seeds(t, 150, func(t *testing.T, random *rand.Rand) {
		v, pose := randomVehicle(t, random, func(o *Options) { o.PoseSpacing = []float64{0, 0, 1}[random.IntN(3)] })
		path, err := v.Plan(t.Context(), Request{Start: pose(), Goal: pose(), MaxWork: 200_000})
		if err != nil {
			return
		}
		for tracker := v.Track(path); err == nil; {
			v.costs.Sense([]costmap.Cell{searchtest.Cell(random, v.grid.Geometry)}, nil)
			err = v.Track(path).Check()
			if part := tracker.Check(); (part == nil) != (err == nil) {
				t.Fatalf("it finds %v, and a whole check %v", part, err)
			}
		}
		blocked++
	})
	if blocked < 50 {
		t.Errorf("only %d paths were blocked", blocked)
	}
}
