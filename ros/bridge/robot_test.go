package bridge_test

import (
	"testing"
	"time"

	"gridstar/config"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

func TestStaleTransformStopsTheFollower(t *testing.T) {
	r := driving(t, func(s *config.Settings) { s.PoseTimeout = config.AutoPoseTimeout })
	r.run(999 * time.Millisecond)
	r.expectSilence()
	r.run(time.Millisecond)
	r.expectStop("tf_error", `"map" to "base_link"`, "pose_timeout")
	r.run(time.Minute)
	r.sendMap(room(), "map")
	r.expectSilence()
	r.sendRobot(2, 1, 0)
	r.expectPath(2, 1, 4, 1)
}

func TestPoseTopic(t *testing.T) {
	pose := stamped("odom", 1, 0, 0)
	withCovariance := msg.PoseWithCovariance{Pose: pose.Pose}
	future := msg.Header{Stamp: msg.Time{Sec: 9999}, FrameID: "odom"}
	for _, c := range []struct {
		message   msg.Message
		timeout   float64
		goesStale bool
	}{
		{&pose, config.AutoPoseTimeout, false},
		{&pose, 1, true},
		{&msg.PoseWithCovarianceStamped{Header: pose.Header, Pose: withCovariance}, config.AutoPoseTimeout, false},
		{&msg.Odometry{Header: pose.Header, Pose: withCovariance}, config.AutoPoseTimeout, true},
		{&msg.Odometry{Header: future, Pose: withCovariance}, config.AutoPoseTimeout, true},
		{&msg.Odometry{Header: pose.Header, Pose: withCovariance}, 0, false},
	} {
		r := newRig(t, func(s *config.Settings) { s.PoseTopic, s.PoseTimeout = "pose", c.timeout })
		r.sendMap(room(), "map")
		r.sendRobot(3, 3, 0)
		r.sendTransform(bridge.InputStaticTF, "map", "odom", 0, 1, 0)
		r.sendGoal("map", 4, 1, 0)
		r.expectStatus("waiting: no pose has arrived yet on pose")
		r.send(bridge.InputPose, c.message)
		r.expectPath(1, 1, 4, 1)
		r.run(time.Second)
		if c.goesStale {
			r.expectStop("tf_error", "the pose on pose is older")
			continue
		}
		r.run(time.Hour)
		r.expectSilence()
		r.send(bridge.InputPose, new(msg.Clock))
		r.expectStop("tf_error", "its type is rosgraph_msgs/Clock")
	}
}

func TestTimeJumpingBackKeepsMapGoalAndStaticFrames(t *testing.T) {
	r := newRig(t, func(s *config.Settings) { s.PlannerFrequency = 1 })
	r.sendMap(room(), "map")
	r.sendTransform(bridge.InputStaticTF, "map", "odom", 1, 1, 0)
	r.run(10 * time.Second)
	r.sendTransform(bridge.InputTF, "odom", "base_link", 2, 0, 0)
	r.sendGoal("map", 4, 1, 0)
	r.expectPath(3, 1, 4, 1)

	r.now = r.now.Add(-10 * time.Second)
	r.collect(r.bridge.Step(t.Context(), r.now))
	r.expectStop("waiting", `"base_link"`)
	r.sendTransform(bridge.InputTF, "odom", "base_link", 0, 0, 0)
	r.expectPath(1, 1, 4, 1)
	r.run(time.Second)
	r.expectPath(1, 1, 4, 1)
}

func TestRepeatedFaultIsLoggedOnce(t *testing.T) {
	r := driving(t, nil)
	for range 100 {
		r.sendTransform(bridge.InputTF, "base_link", "map", 0, 0, 0)
		r.run(10 * time.Millisecond)
	}
	r.expectSilence()
	r.expectLog("would close a loop")
}
