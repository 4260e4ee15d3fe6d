package bridge_test

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"gridstar/config"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

func TestGoalFrames(t *testing.T) {
	r := newRig(t, func(s *config.Settings) { s.PlannerFrequency = 1 })
	r.sendMap(emptyGrid(200, 100), "/map")
	r.sendTransform(bridge.InputTF, "/map", "odom", 5, 0, 0)
	r.sendTransform(bridge.InputTF, "odom", "/base_link", -4, 1, math.Pi/2)
	r.sendGoal("/map", 2, 3, 0)
	r.expectPath(1, 1, 2, 3)
	r.sendGoal("odom", 2, 3, 0)
	r.expectPath(1, 1, 7, 3)
	r.sendGoal("base_link", 2, -1, 0)
	plan := r.expectPath(1, 1, 2, 3)
	if yaw := plan.Poses[len(plan.Poses)-1].Pose.Orientation.Yaw(); math.Abs(yaw-math.Pi/2) > 1e-9 {
		t.Errorf("the last yaw is %v", yaw)
	}

	// The goal stays where it was placed while the robot drives on.
	r.sendTransform(bridge.InputTF, "odom", "base_link", -4, 2, 0)
	r.run(time.Second)
	r.expectPath(1, 2, 2, 3)

	r.sendGoal("nowhere", 2, 3, 0)
	r.expectStop("waiting", `"nowhere"`)
	r.run(300 * time.Millisecond)
	r.expectStop("tf_error", `tf has no frame "nowhere"`)
	r.sendTransform(bridge.InputTF, "odom", "base_link", -4, 2, 0)
	r.run(time.Minute)
	r.expectSilence()
	r.sendTransform(bridge.InputStaticTF, "map", "nowhere", 1, 1, 0)
	r.expectSilence() // the goal is gone
	r.sendGoal("nowhere", 2, 3, 0)
	r.expectPath(1, 2, 3, 4)
}

func TestGoalIsTransformedAsOfItsStamp(t *testing.T) {
	r := driving(t, nil)
	r.run(2 * time.Second)
	r.sendRobot(3, 1, 0)
	goal := stamped("base_link", 0, 2, 0)
	goal.Header.Stamp.Sec = 101
	r.send(bridge.InputGoal, &goal)
	r.expectPath(3, 1, 2, 3)

	goal.Header.Stamp.Sec = 50
	r.send(bridge.InputGoal, &goal)
	r.expectPath(3, 1, 3, 3)
	r.expectLog("WARN using the latest transform")
}

func TestEarlyGoalSaysWhatItAwaits(t *testing.T) {
	r := newRig(t, nil)
	r.sendGoal("map", 4, 1, 0)
	r.run(time.Hour)
	r.expectStatus("waiting", "no map")
	r.sendMap(room(), "map")
	r.expectStatus("waiting", `"base_link"`)
	r.sendRobot(1, 1, 0)
	r.expectPath(1, 1, 4, 1)
}

func TestGoalAsRostopicSendsIt(t *testing.T) {
	r := driving(t, nil)
	r.send(bridge.InputGoal, &msg.PoseStamped{Header: msg.Header{FrameID: "map"}, Pose: msg.Pose{Position: msg.Point{X: 2, Y: 4}}})
	r.expectPath(1, 1, 2, 4)
	for key, want := range map[string]string{"goal_number": "2", "goal_x": "2.000000", "goal_y": "4.000000", "goal_frame": "map", "search_ms": ""} {
		if got := r.value(key); got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
}

func TestBadGoalEndsTheOldOne(t *testing.T) {
	for reason, bad := range map[string]msg.Message{
		"not finite":        new(stamped("map", math.NaN(), 1, 0)),
		"frame_id is empty": new(stamped("", 2, 2, 0)),
		"cut short":         new(msg.Clock),
	} {
		r := driving(t, nil)
		r.send(bridge.InputGoal, bad)
		r.expectStop("bad_goal", reason)
		r.sendMap(walledRoom(3), "map")
		r.expectSilence()
	}
}

func TestCancel(t *testing.T) {
	r := driving(t, func(s *config.Settings) { s.PlannerFrequency = 1 })
	r.send(bridge.InputCancel, new(msg.Empty))
	r.expectStop("cancelled")
	r.sendGoal("later", 1, 2, 0)
	r.send(bridge.InputCancel, new(msg.Empty))
	r.expectStop("cancelled")
	r.sendTransform(bridge.InputStaticTF, "map", "later", 0, 0, 0)
	r.sendMap(walledRoom(3), "map")
	r.run(time.Minute)
	r.expectSilence()
	r.send(bridge.InputCancel, new(msg.Empty))
	r.sendGoal("map", 1, 2, 0)
	r.expectPath(1, 1, 1, 2)
}

func TestArrivalEndsTheGoal(t *testing.T) {
	r := driving(t, func(s *config.Settings) { s.PlannerFrequency, s.PoseTimeout = 1, 1 })
	r.sendRobot(3.95, 1, 0.05)
	r.expectStop("arrived")
	r.sendRobot(1, 1, 0)
	r.sendMap(room(), "other")
	r.run(time.Minute)
	r.expectSilence()
}

func TestShutdownStopsTheFollower(t *testing.T) {
	r := driving(t, nil)
	out := r.bridge.Shutdown(r.now)
	r.checkEmpty(out.Plan)
	if got := out.Status.Message; got != "cancelled: the node is shutting down" {
		t.Errorf("the status is %q", got)
	}
}

func TestPreemptedSearchIsRedone(t *testing.T) {
	r := newRig(t, nil)
	r.sendMap(room(), "map")
	r.sendRobot(1, 1, 0)
	r.sendGoal("map", 4, 1, 0)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	r.collect(r.bridge.Step(ctx, r.now))
	if len(r.plans) > 0 {
		t.Fatal("the pre-empted search published a plan")
	}
	r.expectPath(1, 1, 4, 1)
}

func TestMakePlanHasNoSideEffects(t *testing.T) {
	r := driving(t, func(s *config.Settings) { s.PlannerFrequency = 1 })
	r.sendMap(walledRoom(3), "map")
	held, costs := r.expectPath(1, 1, 4, 1), r.bridge.Costmap(r.now)
	r.costmapChanged = false
	for i := range 100 {
		y := 0.5 + float64(i)/50
		request := msg.GetPlanRequest{Start: stamped("map", 2.2, y, 0), Goal: stamped("/map", 2.85, y, 0)}
		response, err := r.bridge.MakePlan(t.Context(), r.now, &request)
		if err != nil {
			t.Fatal(err)
		}
		r.checkPath(&response.Plan, 2.2, y, 2.85, y)
		r.checkDetour(&response.Plan)

		request.Goal = stamped("map", 2.52, y, 0)
		if response, err = r.bridge.MakePlan(t.Context(), r.now, &request); err == nil {
			t.Fatal("a goal in the wall is reached")
		}
		r.checkEmpty(&response.Plan)
	}
	r.expectSilence()
	if r.costmapChanged || !cmp.Equal(costs, r.bridge.Costmap(r.now)) {
		t.Error("the costmap changed")
	}
	r.run(time.Second)
	if again := r.expectPath(1, 1, 4, 1); len(again.Poses) != len(held.Poses) {
		t.Errorf("the path of %d poses now has %d", len(held.Poses), len(again.Poses))
	}
}

func TestMakePlanRetriesAreLoggedOnce(t *testing.T) {
	r := driving(t, nil)
	r.sendMap(walledRoom(3), "map")
	retry := func(start msg.PoseStamped, goalY float64) {
		t.Helper()
		r.logs = ""
		for range 20 {
			start.Pose.Position.X -= 0.01
			if _, err := r.bridge.MakePlan(t.Context(), r.now, &msg.GetPlanRequest{Start: start, Goal: stamped("map", 2.52, goalY, 0)}); err == nil {
				t.Fatal("got a path")
			}
			r.run(0)
		}
		r.expectLog("make_plan has no path")
	}
	retry(stamped("map", 1, 1, 0), 1)
	retry(stamped("map", 1, 1, 0), 2)  // another goal
	retry(stamped("map", -1, 1, 0), 2) // another cause, whose text changes with the start
	r.now = r.now.Add(time.Minute)
	retry(stamped("map", 1, 1, 0), 1)
}

func TestMakePlanRequests(t *testing.T) {
	request, r := msg.GetPlanRequest{Goal: stamped("base_link", 0, 2, 0)}, newRig(t, nil)
	refused := func(request msg.GetPlanRequest, want string) {
		t.Helper()
		response, err := r.bridge.MakePlan(t.Context(), r.now, &request)
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
		r.checkEmpty(&response.Plan)
	}
	refused(request, "no map has arrived yet")
	r.sendMap(room(), "map")
	refused(request, `the start: no transform from "map" to "base_link": tf has no frame "base_link"`)
	r.sendRobot(1, 1, 0)
	refused(msg.GetPlanRequest{Goal: stamped("x", 0, 0, 0)}, `the goal: no transform from "map" to "x": tf has no frame "x"`)
	refused(msg.GetPlanRequest{Goal: request.Goal, Tolerance: -0.1}, "the tolerance is -0.1; it must be a distance of 0 or more")
	r.expectStatus("waiting: no goal")
	response, err := r.bridge.MakePlan(t.Context(), r.now, &request)
	if err != nil {
		t.Fatal(err)
	}
	r.checkPath(&response.Plan, 1, 1, 1, 3)
}
