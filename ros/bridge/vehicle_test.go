package bridge_test

import (
	"math"
	"strings"
	"testing"

	"gridstar/config"
	"gridstar/planner"
	"gridstar/ros/bridge"
)

func TestCarIsGivenOneDirectionAtATimeUntilItArrives(t *testing.T) {
	r := newRig(t, func(s *config.Settings) {
		s.Planner.MotionModel, s.Planner.MinimumTurningRadius, s.Planner.OneDirectionAtATime = planner.MotionReedsShepp, 1.5, true
	})
	r.sendMap(emptyGrid(200, 50), "map") // a lane too narrow for a U-turn
	r.sendRobot(5, 0.5, 0)
	r.sendGoal("map", 3, 2, math.Pi)
	parts := 0
	for r.run(0); len(r.plans[len(r.plans)-1].Poses) > 0; r.run(0) {
		poses := r.plans[len(r.plans)-1].Poses
		if parts++; parts > 4 {
			t.Fatalf("the parts never end; the status is %q", r.status.Message)
		}
		end := bridge.PoseOf(poses[len(poses)-1].Pose)
		r.sendRobot(end.X, end.Y, end.Yaw)
	}
	if parts < 2 {
		t.Errorf("the turn came in %d parts", parts)
	}
	if !strings.HasPrefix(r.status.Message, "arrived") {
		t.Errorf("the last status is %q", r.status.Message)
	}
}
