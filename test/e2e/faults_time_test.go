package e2e_test

import (
	"testing"

	"gridstar/test/realros"
)

func TestStaleAndLostTransformsStopTheFollower(t *testing.T) {
	core := start(t)
	core.Spawn(binary(), "node")
	robot := newPuppet(t, core).do("listen", "room", "anchor", "goal 9 1")
	robot.awaitStatus("tf_error: the robot's pose is not known")
	odometer := newPuppet(t, core).do("stream_odometry 1 1")
	robot.awaitDetour()

	odometer.do("silence")
	robot.awaitStop()
	robot.awaitStatus("older than pose_timeout")

	// The goal is kept, and the new path starts where the robot turns up.
	odometer.do("stream_odometry 2 3")
	robot.awaitPath("one from the new place", startsAt(2, 3)).joins(t, [2]float64{2, 3}, [2]float64{9, 1})

	odometer.Kill()
	robot.awaitStop()
	robot.awaitStatus("older than pose_timeout")
}

func startsAt(x, y float64) func(stampedPath) bool {
	return func(p stampedPath) bool { return len(p.Poses) > 0 && p.Poses[0] == [2]float64{x, y} }
}

func simulation(t *testing.T) (node *realros.Process, robot *puppet) {
	t.Helper()
	core := start(t)
	core.Run("rosparam", "set", "/use_sim_time", "true")
	return core.Spawn(binary(), "node"), newPuppet(t, core).do("listen", "room")
}

func (s stampedPath) isStamped(t *testing.T, seconds float64) {
	t.Helper()
	if s.Stamp != seconds {
		t.Errorf("the path is stamped %v, want %v", s.Stamp, seconds)
	}
}

func TestSimTimeAtZero(t *testing.T) {
	node, robot := simulation(t)
	robot.do("stand 1 1", "goal 9 1").awaitDetour().isStamped(t, 0)
	robot.stopsCleanly(node)
}

func TestSimTimePausesAndJumpsBack(t *testing.T) {
	node, robot := simulation(t)
	stamped := func(seconds float64) func(stampedPath) bool {
		return func(p stampedPath) bool { return len(p.Poses) > 0 && p.Stamp == seconds }
	}
	robot.do("anchor", "clock 100", "odometry 1 1 100", "goal 9 1").awaitDetour()
	robot.do("odometry 2 2 110", "clock 110").awaitPath("one at 110 s", stamped(110))

	// Paused, the node still answers goals.
	robot.do("goal 9 2").awaitPathTo(9, 2).isStamped(t, 110)
	robot.do("clock 110", "goal 9 1").awaitPathTo(9, 1).isStamped(t, 110)

	robot.do("clock 100").awaitStop().isStamped(t, 100)
	node.Await("time jumped back")

	// /tf and /clock are separate connections, so the old run's last transform can come after the jump.
	// The map, the goal and the static transform are not sent again.
	robot.do("odometry 2 2 110", "odometry 1 1 100")
	robot.awaitDetour().isStamped(t, 100)

	// The replanning timer and the pose's age follow the new time.
	robot.do("odometry 1.5 1.5 101", "clock 101").awaitPath("one at 101 s", stamped(101)).
		joins(t, [2]float64{1.5, 1.5}, [2]float64{9, 1})
	robot.do("clock 103").awaitStop().isStamped(t, 103)
	robot.do("odometry 1 1 103").awaitDetour()
	robot.stopsCleanly(node)
}
