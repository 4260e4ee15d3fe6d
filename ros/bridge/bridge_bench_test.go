package bridge_test

import (
	"fmt"
	"testing"
	"time"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
	"gridstar/test/workload"
)

// BenchmarkGoalToPath times the way from a goal's bytes to its Path's bytes. Two far goals take turns.
func BenchmarkGoalToPath(b *testing.B) {
	workload.Rooms(b, "rooms", func(b *testing.B, grid *costmap.Grid) {
		settings := config.Defaults()
		settings.PoseTopic = "pose"
		node, now := workload.Must(bridge.New(settings, bridge.Options{Name: "/gridstar"})), time.Unix(100, 0)
		frame := func(input bridge.Input, m msg.Message) bridge.Frame {
			return bridge.Frame{Input: input, Type: m.Type().Name, Data: m.Encode(nil)}
		}
		start, far := workload.Across(grid).Start, workload.Across(grid).Goal
		node.Receive(now, frame(bridge.InputMap, bridge.GridMessage(grid, "map", now)))
		node.Receive(now, frame(bridge.InputPose, new(stamped("map", start.X, start.Y, 0))))
		node.Step(b.Context(), now)
		goal := frame(bridge.InputGoal, new(stamped("map", far.X, far.Y, 0)))
		other := frame(bridge.InputGoal, new(stamped("map", far.X-0.5, far.Y, 0)))
		var wire []byte
		workload.Time(b, len(grid.Data), "cell", func() error {
			goal, other = other, goal
			node.Receive(now, goal)
			out := node.Step(b.Context(), now)
			if out.Plan == nil || len(out.Plan.Poses) == 0 {
				return fmt.Errorf("no path: %v", out.Status)
			}
			wire = out.Plan.Encode(wire[:0])
			return nil
		})
	})
}
