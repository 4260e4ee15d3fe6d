package bridge_test

import (
	"errors"
	"image"
	"math"
	"testing"
	"time"

	"github.com/paulmach/orb"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/navigator"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
	"gridstar/test/workload"
)

var tugger = []costmap.Point{{X: 0.65, Y: 0.2}, {X: -0.15, Y: 0.2}, {X: -0.15, Y: -0.2}, {X: 0.65, Y: -0.2}}

func (r *rig) sendCell(x, y int) {
	r.send(bridge.InputMapUpdate, &msg.OccupancyGridUpdate{X: int32(x), Y: int32(y), Width: 1, Height: 1, Data: []int8{costmap.OccupancyFull}})
}

func TestWatchAloneWithdrawsAPathThatTheBodyCanNoLongerDrive(t *testing.T) {
	coarse := emptyGrid(50, 50)
	coarse.Resolution = 0.1
	for name, c := range map[string]struct {
		change       func(*config.Settings)
		grid         *costmap.Grid
		start        costmap.Pose
		far, blocker image.Point
	}{
		"the first turn's sweep": {func(s *config.Settings) { s.Costmap.Footprint = tugger }, room(), costmap.Pose{X: 1, Y: 2, Yaw: 1.5}, image.Pt(5, 90), image.Pt(29, 49)},
		"a disc's side":          {func(s *config.Settings) { s.Costmap.RobotRadius = 0.235 }, coarse, costmap.Pose{X: 1, Y: 2}, image.Pt(3, 45), image.Pt(25, 22)},
		"a keep-out that it leaves": {func(s *config.Settings) {
			s.Planner.KeepoutEscapeDistance = 2
			s.Costmap.Site.Zones = []costmap.Zone{{KeepOut: true, Area: orb.MultiPolygon{orb.Bound{Max: orb.Point{2.5, 5}}.ToPolygon()}}}
		}, room(), costmap.Pose{X: 1.8, Y: 2}, image.Pt(90, 90), image.Pt(46, 40)},
	} {
		r := newRig(t, c.change)
		r.begin(c.grid, 0, 0, 4, 2)
		r.sendRobot(c.start.X, c.start.Y, c.start.Yaw)
		r.expectPath(c.start.X, c.start.Y, 4, 2)
		for want, cell := range []image.Point{c.far, c.blocker} {
			r.sendCell(cell.X, cell.Y)
			if r.collect(r.bridge.Watch(r.now)); r.withdrawals != want {
				t.Errorf("%s: %d withdrawals after an obstacle at %v", name, r.withdrawals, cell)
			}
		}
	}
}

// during sends a goal, and lets something happen between its search and the result.
func (r *rig) during(event func()) {
	r.Helper()
	r.sendGoal("map", 4, 3, 0)
	var job *navigator.Job
	for job == nil {
		r.collect(r.bridge.Watch(r.now))
		job = r.bridge.Start()
	}
	event()
	job.Run(r.Context())
	r.collect(r.bridge.Watch(r.now))
	r.collect(r.bridge.Finish(job))
}

func TestResultIsCheckedAgainstThePresent(t *testing.T) {
	r := driving(t, nil)
	r.during(func() { r.sendCell(50, 40) }) // on the new path only
	plans := r.expect(2, "ok")
	r.checkEmpty(plans[0])
	for _, pose := range bridge.PosesOf(plans[1]) {
		if math.Hypot(pose.X-2.525, pose.Y-2.025) < 0.27 {
			t.Fatalf("the path passes %v", pose)
		}
	}

	r = driving(t, nil)
	r.during(func() { r.sendRobot(1.4, 1, 0) })
	r.expectPath(1.4, 1, 4, 3)

	r = driving(t, nil)
	r.during(func() { r.send(bridge.InputCancel, &msg.Empty{}) })
	r.expectStop("cancelled")

	r = driving(t, nil)
	r.sendMap(walledRoom(5), "map")
	r.during(func() { r.sendMap(room(), "map") })
	if r.expectPath(1, 1, 4, 3); r.failure != nil {
		t.Error("a failure went out that no longer held")
	}

	question := r.bridge.Ask(r.now, &msg.GetPlanRequest{Goal: stamped("map", 4, 1, 0)})
	r.sendCell(50, 20)
	question.Run(t.Context())
	if response, err := r.bridge.Answer(question); !errors.Is(err, navigator.ErrOutdated) || len(response.Plan.Poses) > 0 {
		t.Errorf("make_plan gave %d poses and %v", len(response.Plan.Poses), err)
	}
}

// searches takes the steps that are due, and counts those that start a job.
func (r *rig) searches() (count int) {
	for at, ok := r.bridge.NextStep(); ok && !at.After(r.now); at, ok = r.bridge.NextStep() {
		r.collect(r.bridge.Watch(r.now))
		if job := r.bridge.Start(); job != nil {
			job.Run(r.Context())
			r.collect(r.bridge.Finish(job))
			count++
		}
	}
	return count
}

func TestHopelessSearchIsBoundedAndNotRepeatedWhileNothingMatters(t *testing.T) {
	r := newRig(t, func(s *config.Settings) {
		s.Costmap.Footprint, s.Planner.MaxSearchMB, s.PlannerFrequency = tugger, 8, 10
	})
	r.begin(workload.DogLegs(), 5, 25, 48, 25)
	r.expectStop("timeout", "max_search_mb")
	for i := range 100 {
		r.now = r.now.Add(100 * time.Millisecond)
		r.sendRobot(5+0.01*float64(i%3), 25, 0)
		r.sendCell(10, i)
		if i == 50 {
			r.sendGoal("map", 48, 25, 0)
		}
		if r.searches() > 0 {
			t.Fatalf("searched again in round %d", i)
		}
	}
	r.expect(1, "timeout", "max_search_mb")

	request := &msg.GetPlanRequest{Goal: stamped("map", 47, 25, 0)}
	_, first := r.bridge.MakePlan(t.Context(), r.now, request)
	if _, again := r.bridge.Answer(r.bridge.Ask(r.now, request)); !errors.Is(first, planner.ErrOutOfMemory) || !errors.Is(again, first) {
		t.Errorf("make_plan gave %v and, with no search, %v", first, again)
	}
	r.sendMap(emptyGrid(1060, 1000), "map")
	r.expectPath(5, 25, 48, 25)
}

func TestMakePlanGivesTheWholePathOfACarThatDrivesOneDirectionAtATime(t *testing.T) {
	r := newRig(t, func(s *config.Settings) {
		s.Planner.MotionModel, s.Planner.OneDirectionAtATime = planner.MotionReedsShepp, true
	})
	r.begin(filled(room(), image.Rect(0, 30, 100, 31), image.Rect(0, 10, 100, 11)), 1, 1, 0, 0)
	r.sendGoal("map", 1.2, 1, math.Pi)
	part := r.expect(1, "ok", "first change of direction")[0]
	response, err := r.bridge.MakePlan(t.Context(), r.now, &msg.GetPlanRequest{Goal: stamped("map", 1.2, 1, math.Pi)})
	if err != nil || len(response.Plan.Poses) <= len(part.Poses) {
		t.Fatalf("%d poses, and %v", len(response.Plan.Poses), err)
	}
	r.checkPath(&response.Plan, 1, 1, 1.2, 1)
}

func TestToleranceDoesNotReachThroughADoorThatCloses(t *testing.T) {
	r := newRig(t, func(s *config.Settings) { s.DefaultTolerance = 1.3 })
	r.begin(twoDoors(), 1, 1, 3.3, 1)
	r.expectPath(1, 1, 3.3, 1)
	r.sendRobot(2.2, 1, 0)
	r.sendMap(filled(twoDoors(), image.Rect(50, 0, 51, 200)), "map")
	r.expectStop("no_path")

	r.sendMap(filled(room(), crate), "map")
	r.sendRobot(1, 1, 0)
	r.sendGoal("map", 2.45, 1, 0)
	poses := bridge.PosesOf(r.expect(1, "ok")[0])
	offset := r.value("goal_offset")
	r.sendRobot(poses[len(poses)-1].X, poses[len(poses)-1].Y, 0)
	r.expectStop("arrived")
	if r.expectValue("goal_offset", offset); offset < "0.3" {
		t.Errorf("the offset is %s", offset)
	}
}

// sendRobotStamped sends the robot at (1, 1).
func (r *rig) sendRobotStamped(stamp msg.Time) {
	r.send(bridge.InputTF, &msg.TFMessage{Transforms: []msg.TransformStamped{{
		Header: msg.Header{Stamp: stamp, FrameID: "map"}, ChildFrameID: "base_link",
		Transform: msg.Transform{Translation: msg.Vector3{X: 1, Y: 1}, Rotation: msg.QuaternionOf(0)},
	}}})
}

func TestTransformIsNoFresherThanItsArrivalAndMayBeAsLateAsTheTolerance(t *testing.T) {
	for name, c := range map[string]struct {
		stamp     msg.Time
		tolerance float64
		lasts     time.Duration
	}{
		"ahead": {msg.Time{Sec: 160}, 0.3, time.Second},
		"zero":  {msg.Time{}, 0.3, time.Second},
		"late":  {msg.Time{Sec: 98, Nsec: 5e8}, 5, 3500 * time.Millisecond},
	} {
		r := newRig(t, func(s *config.Settings) { s.PoseTimeout, s.TransformTolerance = config.AutoPoseTimeout, c.tolerance })
		r.sendMap(room(), "map")
		r.sendRobotStamped(c.stamp)
		r.sendGoal("map", 4, 1, 0)
		r.expectPath(1, 1, 4, 1)
		r.run(c.lasts - 1)
		r.expectSilence()
		r.run(1)
		r.expectStop("", "older than pose_timeout")
		if name == "ahead" {
			r.expectLog("stamped 60 s ahead")
		}
	}
}

func TestTransformThatOvertakesASimulatorsClockIsFresh(t *testing.T) {
	r := driving(t, func(s *config.Settings) { s.PoseTimeout = 1 })
	r.sendRobotStamped(msg.Time{Sec: 103})
	r.expectSilence()
	r.now = r.now.Add(3 * time.Second)
	r.expectSilence()
	r.run(time.Second)
	r.expectStop("tf_error")
}
