package bridge_test

import (
	"context"
	"image"
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
	"gridstar/test/workload"
)

func periodic(s *config.Settings) { s.PlannerFrequency = 1 }

var filled = workload.Fill

// begin sends a map, a robot and a goal.
func (r *rig) begin(grid *costmap.Grid, x, y, goalX, goalY float64) {
	r.sendMap(grid, "map")
	r.sendRobot(x, y, 0)
	r.sendGoal("map", goalX, goalY, 0)
}

func (r *rig) expectValue(key, want string) {
	r.Helper()
	if got := r.value(key); got != want {
		r.Fatalf("%s is %q, want %q", key, got, want)
	}
}

func (r *rig) expectBetween(key string, low, high float64) {
	r.Helper()
	if got, err := strconv.ParseFloat(r.value(key), 64); err != nil || got < low || got > high {
		r.Fatalf("%s is %q, want %v to %v", key, r.value(key), low, high)
	}
}

func end(plan *msg.Path) costmap.Pose { return bridge.PoseOf(plan.Poses[len(plan.Poses)-1].Pose) }

func TestRouteDoesNotFlapRoundAPillar(t *testing.T) {
	pillar := image.Rect(45, 45, 55, 55)
	above := func(plan *msg.Path) bool { return plan.Poses[len(plan.Poses)/2].Pose.Position.Y > 2.5 }
	jitter := func(margin float64) (r *rig, side bool, switches int) {
		r = newRig(t, func(s *config.Settings) { s.PlannerFrequency, s.ReplanMargin = 1, margin })
		r.begin(filled(room(), pillar), 0.5, 2.53, 4.5, 2.5)
		side = above(r.expectPath(0.5, 2.53, 4.5, 2.5))
		for i := range 100 {
			y := []float64{2.47, 2.53}[i%2]
			r.sendRobot(0.5, y, 0)
			r.run(time.Second)
			if above(r.expectPath(0.5, y, 4.5, 2.5)) != side {
				side, switches = !side, switches+1
			}
		}
		return r, side, switches
	}
	if _, _, switches := jitter(0); switches == 0 {
		t.Fatal("the route does not flap even without a margin")
	}
	r, side, switches := jitter(config.Defaults().ReplanMargin)
	if switches > 0 {
		t.Fatalf("the route switched %d times", switches)
	}
	r.expectValue("kept", "true")
	r.sendGoal("map", 4.5, 2.5, 0)
	r.expectPath(0.5, 2.53, 4.5, 2.5)
	r.expectValue("kept", "true")

	r.sendMap(filled(room(), pillar, map[bool]image.Rectangle{true: image.Rect(50, 50, 51, 100), false: image.Rect(50, 0, 51, 50)}[side]), "map")
	if above(r.expectPath(0.5, 2.53, 4.5, 2.5)) == side {
		t.Error("the route stays on the blocked side")
	}
	r.expectValue("kept", "false")
}

func TestObstacleBehindTheRobotOnlyTrimsThePath(t *testing.T) {
	r := driving(t, nil)
	r.sendRobot(3, 1, 0)
	r.sendMap(filled(room(), image.Rect(30, 15, 31, 25)), "map")
	r.expectPath(3, 1, 4, 1)
	r.expectValue("kept", "true")
}

func TestEscapeOutlastsMapsThatLeaveItAlone(t *testing.T) {
	r := newRig(t, nil)
	r.begin(walledRoom(3), 2.41, 1, 4, 1)
	r.checkDetour(r.expectPath(2.41, 1, 4, 1))
	r.expectBetween("escape_length", 0.1, 0.3)
	for x := range 5 {
		r.sendMap(filled(walledRoom(3), image.Rect(x, 99, x+1, 100)), "map")
		r.expectSilence()
	}
	r.sendMap(filled(walledRoom(3), image.Rect(48, 19, 49, 21)), "map")
	r.expectStop("start_blocked")
}

func TestArrivalAtARelocatedGoal(t *testing.T) {
	box := []image.Rectangle{image.Rect(48, 18, 53, 19), image.Rect(48, 22, 53, 23), image.Rect(48, 18, 49, 23), image.Rect(52, 18, 53, 23)}
	for _, c := range []struct {
		grid             *costmap.Grid
		goalX, tolerance float64
	}{{walledRoom(5), 2.4, 0.3}, {filled(room(), box...), 2.525, 0.5}} {
		r := newRig(t, nil)
		r.begin(c.grid, 1, 1, c.goalX, 1.025)
		r.expectStop("goal_blocked")

		r = newRig(t, func(s *config.Settings) { s.DefaultTolerance = c.tolerance })
		r.begin(c.grid, 1, 1, c.goalX, 1.025)
		at := end(r.expect(1, "ok", "from the goal")[0])
		r.expectBetween("goal_offset", 0.1, c.tolerance)
		r.sendRobot(at.X, at.Y, 1)
		r.expectSilence()
		r.sendRobot(at.X, at.Y, 0)
		r.expectStop("arrived", "from the goal")
		r.sendGoal("map", c.goalX, 1.025, 0)
		r.checkEmpty(r.expect(2, "arrived")[1])
	}
}

func TestArrivalWithTheHeadingOfTheApproach(t *testing.T) {
	r := newRig(t, func(s *config.Settings) { s.PlannerFrequency, s.Planner.UseFinalApproachOrientation = 1, true })
	r.begin(room(), 1, 1, 1, 4)
	r.expectPath(1, 1, 1, 4)
	r.sendRobot(1.03, 4.03, 0) // past the goal, and with the goal's own heading
	r.run(time.Second)
	if yaw := end(r.expect(1, "ok")[0]).Yaw; math.Abs(yaw-math.Pi/2) > 0.05 {
		t.Fatalf("the last heading is %v", yaw)
	}
	r.sendRobot(1.03, 4.03, math.Pi/2)
	r.expectStop("arrived")
	r.sendGoal("map", 1, 4, 0)
	r.expectStop("arrived")
}

// mask covers x from 2 to 3 m and y from -1 m up to a height, in cells unlike the map's.
func mask(height int) *costmap.Grid {
	grid := emptyGrid(15, 70)
	grid.Resolution, grid.Origin = 0.1, costmap.Pose{X: 1.5, Y: -1}
	return filled(grid, image.Rect(5, 0, 15, 10*(height+1)))
}

func (r *rig) sendMask(grid *costmap.Grid, frame string) {
	r.send(bridge.InputMask, bridge.GridMessage(grid, frame, r.now))
}

func masked(s *config.Settings) { s.KeepoutTopic = "keepout" }

func TestNothingIsPlannedBeforeTheMask(t *testing.T) {
	r := newRig(t, masked)
	r.begin(room(), 1, 1, 4, 1)
	r.expectStatus("waiting: no keep-out mask has arrived yet on keepout")
	request := msg.GetPlanRequest{Goal: stamped("map", 4, 1, 0)}
	if response, err := r.bridge.MakePlan(t.Context(), r.now, &request); err == nil || len(response.Plan.Poses) > 0 {
		t.Fatal("make_plan does not wait for the mask")
	}
	r.send(bridge.InputMask, new(msg.Clock))
	r.expectStatus("waiting", "refused", "cut short")
	r.sendMask(mask(3), "odom")
	r.expectStatus("waiting", "refused", `"odom"`)

	r.costmapChanged = false
	r.sendMask(mask(3), "/map")
	for _, pose := range r.expectPath(1, 1, 4, 1).Poses {
		if p := pose.Pose.Position; math.Hypot(max(0, 2-p.X, p.X-3), max(0, p.Y-3)) < 0.21 {
			t.Fatalf("at %v the body is over the keep-out", p)
		}
	}
	if !r.costmapChanged {
		t.Error("the costmap is not published again")
	}
	r.sendMask(mask(3), "map")
	r.sendMask(mask(5), "odom")
	r.expectSilence()
	r.sendMask(mask(5), "map")
	r.expectStop("no_path", "keep-out mask")
}

func TestMaskAddsToTheConfiguredSiteAndFollowsTheMapsFrame(t *testing.T) {
	r := newRig(t, func(s *config.Settings) {
		masked(s)
		s.Costmap.Site.Masks = []*costmap.Grid{filled(room(), image.Rect(0, 90, 10, 100))}
	})
	r.sendMask(mask(3), "map")
	r.begin(room(), 1, 1, 4, 1)
	r.checkDetour(r.expectPath(1, 1, 4, 1))
	if r.bridge.Costmap(r.now).Data[95*100+5] != costmap.OccupancyFull {
		t.Error("the configured mask is gone")
	}
	r.sendTransform(bridge.InputStaticTF, "floor2", "map", 0, 0, 0)
	r.sendMap(room(), "floor2")
	r.expectStop("waiting", "keep-out mask", `"floor2"`)
	r.sendMask(mask(3), "floor2")
	r.checkDetour(r.expectPath(1, 1, 4, 1))
}

func TestLeavingAMaskIsOptIn(t *testing.T) {
	r := newRig(t, masked)
	r.sendMask(mask(3), "map")
	r.begin(room(), 2.1, 1, 1, 1)
	r.expectStop("start_blocked", "keep-out mask")

	r = newRig(t, func(s *config.Settings) { s.KeepoutTopic, s.Planner.KeepoutEscapeDistance = "keepout", 0.2 })
	r.sendMask(mask(3), "map")
	r.begin(room(), 2.1, 1, 1, 1)
	r.expectPath(2.1, 1, 1, 1)
	r.expectBetween("escape_length", 0.3, 0.4)
}

// narrowDoor returns a room split at x = 2.5 but for a door of 0.35 m.
func narrowDoor() *costmap.Grid {
	return filled(room(), image.Rect(50, 0, 51, 47), image.Rect(50, 54, 51, 100))
}

// expectMarkers requires one new array, which clears and then draws these namespaces.
func (r *rig) expectMarkers(want ...string) {
	r.Helper()
	if len(r.markers) != 1 || r.markers[0].Markers[0].Action != msg.MarkerDeleteAll {
		r.Fatalf("got the markers %+v", r.markers)
	}
	var got []string
	for _, marker := range r.markers[0].Markers[1:] {
		got = append(got, marker.NS)
	}
	if r.markers = nil; !slices.Equal(got, want) {
		r.Fatalf("got the markers %q, want %q", got, want)
	}
}

func TestFailureIsExplainedOnceAfterTheStop(t *testing.T) {
	r := newRig(t, periodic)
	r.begin(narrowDoor(), 1, 1, 4, 1)
	first := r.bridge.Step(t.Context(), r.now)
	if r.checkEmpty(first.Plan); first.Markers != nil {
		t.Fatal("the explanation did not wait for the empty path")
	}
	preempted, cancel := context.WithCancel(t.Context())
	cancel()
	if out := r.bridge.Step(preempted, r.now); out.Status != nil {
		t.Fatalf("a pre-empted step said %q", out.Status.Message)
	}
	r.expectStatus("no_path: the gap at", "0.35 m")
	r.expectValue("cause", "gap")
	r.expectMarkers("gap", "nearest", "label")

	for i := range 20 {
		r.sendRobot(1+0.03*float64(i%3), 1, 0)
		r.sendMap(filled(narrowDoor(), image.Rect(0, 99, i/10, 100)), "map")
		r.run(time.Second)
		r.expectSilence()
	}
	r.sendGoal("map", 4, 1, 0)
	r.collect(r.bridge.Step(t.Context(), r.now))
	if len(r.statuses) != 1 || r.value("cause") != "gap" || len(r.markers) > 0 {
		t.Fatalf("the same goal again gave %q and %d markers", r.status.Message, len(r.markers))
	}
	r.expectStop("no_path: the gap at")
	r.sendMap(filled(narrowDoor(), image.Rect(50, 47, 51, 49)), "map")
	r.expectStatus("no_path: the gap at", "0.25 m")
}

func TestMarkersAreCleared(t *testing.T) {
	for _, event := range []func(*rig){
		func(r *rig) { r.sendMap(room(), "map") },
		func(r *rig) { r.send(bridge.InputCancel, new(msg.Empty)) },
		func(r *rig) { r.sendGoal("map", 4, 2, 0) },
	} {
		r := newRig(t, nil)
		r.begin(narrowDoor(), 1, 1, 4, 1)
		r.expectStop("no_path")
		r.expectMarkers("gap", "nearest", "label")
		event(r)
		r.collect(r.bridge.Step(t.Context(), r.now))
		r.expectMarkers()
	}
}

func TestJitterDoesNotRepeatAFailure(t *testing.T) {
	for x, status := range map[float64]string{2.51: "start_blocked", -1: "start_outside"} {
		r := newRig(t, periodic)
		r.begin(walledRoom(5), x, 1, 4, 1)
		r.expectStop(status)
		for i := range 20 {
			r.sendRobot(x+0.01*float64(i%3), 1+0.03*float64(i%2), 0)
			r.run(time.Second)
			r.expectSilence()
		}
		r.sendRobot(x, 2, 0)
		r.run(time.Second)
		r.expectStatus(status, "2.00")
	}
}
