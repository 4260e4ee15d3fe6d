package bridge_test

import (
	"testing"

	"gridstar/config"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

// FuzzFrames sends any two messages to a bridge that holds a path.
func FuzzFrames(f *testing.F) {
	grid := bridge.GridMessage(emptyGrid(6, 6), "map", msg.Time{Sec: 1}.Time())
	grid.Info.Resolution, grid.Data[2] = 1, 100
	goal := new(stamped("map", 4, 4, 1))
	transforms := &msg.TFMessage{Transforms: []msg.TransformStamped{{
		Header: msg.Header{FrameID: "map"}, ChildFrameID: "base_link",
		Transform: msg.Transform{Translation: msg.Vector3{X: 2, Y: 2}, Rotation: msg.QuaternionOf(0)},
	}}}
	action := &msg.MoveBaseActionGoal{}
	action.Goal.TargetPose = *goal
	seeds := []msg.Message{
		bridge.InputMap: grid, bridge.InputGoal: goal, bridge.InputCancel: &msg.Empty{}, bridge.InputPose: goal,
		bridge.InputTF: transforms, bridge.InputStaticTF: transforms, bridge.InputMask: grid,
		bridge.InputMapUpdate:  &msg.OccupancyGridUpdate{X: 3, Y: 1, Width: 2, Height: 1, Data: []int8{100, -1}},
		bridge.InputActionGoal: action, bridge.InputActionCancel: &msg.GoalID{}, bridge.InputObstacles: grid,
		bridge.InputScan:           &msg.LaserScan{Header: msg.Header{FrameID: "base_link"}, AngleIncrement: 0.4, RangeMax: 9, Ranges: []float32{2, 3, 2}},
		bridge.InputObstacleUpdate: &msg.OccupancyGridUpdate{X: 3, Y: 1, Width: 2, Height: 1, Data: []int8{100, -1}},
		bridge.InputWaypoints:      &msg.Path{Poses: []msg.PoseStamped{stamped("map", 2, 4, 0), *goal}},
		bridge.InputGoals:          &msg.PoseArray{Header: goal.Header, Poses: []msg.Pose{stamped("map", 2, 4, 0).Pose, goal.Pose}},
	}
	for input, m := range seeds {
		f.Add(uint8(input), m.Encode(nil), uint8(bridge.InputGoal), goal.Encode(nil))
	}
	f.Fuzz(func(t *testing.T, firstInput uint8, first []byte, secondInput uint8, second []byte) {
		r := newRig(t, func(s *config.Settings) { s.DefaultTolerance = 0.5 })
		r.send(bridge.InputMap, grid)
		r.sendRobot(1, 1, 0)
		r.send(bridge.InputGoal, goal)
		r.expectPath(1, 1, 4, 4)
		for i, data := range [][]byte{first, second} {
			input := int([]uint8{firstInput, secondInput}[i]) % len(seeds)
			r.bridge.Receive(r.now, bridge.Frame{Input: bridge.Input(input), Type: seeds[input].Type().Name, Data: data})
			r.run(0)
		}
		live := r.withdrawals == 0
		for _, plan := range r.plans {
			live = len(plan.Poses) > 0
			for _, pose := range plan.Poses {
				if !bridge.PoseOf(pose.Pose).Finite() {
					t.Fatalf("a path holds %v", pose.Pose)
				}
			}
		}
		if live != (r.value("status") == "ok") {
			t.Fatalf("the status is %q, and a path is live: %v", r.status.Message, live)
		}
	})
}
