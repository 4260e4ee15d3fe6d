package bridge_test

import (
	"testing"
	"time"

	"gridstar/config"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

func TestPoseFromBeforeAJumpBackIsIgnored(t *testing.T) {
	r := newRig(t, func(s *config.Settings) { s.PoseTopic = "pose" })
	r.sendMap(room(), "map")
	r.run(10 * time.Second)
	old := stamped("map", 3, 1, 0)
	old.Header.Stamp = msg.TimeOf(r.now)
	r.send(bridge.InputPose, &old)
	r.sendGoal("map", 4, 1, 0)
	r.expectPath(3, 1, 4, 1)

	r.now = r.now.Add(-10 * time.Second)
	r.send(bridge.InputPose, &old)
	r.expectStop("waiting", "no pose")
	r.send(bridge.InputPose, new(stamped("map", 1, 1, 0)))
	r.expectPath(1, 1, 4, 1)
}
