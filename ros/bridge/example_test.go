package bridge_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

func Example() {
	settings := config.Defaults()
	settings.PoseTopic = "pose"
	b, err := bridge.New(settings, bridge.Options{Name: "/gridstar"})
	if err != nil {
		log.Fatal(err)
	}
	now, header := time.Unix(100, 0), msg.Header{FrameID: "map"}
	receive := func(input bridge.Input, m msg.Message) {
		b.Receive(now, bridge.Frame{Input: input, Type: m.Type().Name, Data: m.Encode(nil)})
	}
	grid := costmap.Grid{Geometry: costmap.Geometry{Width: 50, Height: 50, Resolution: 0.1}, Data: make([]int8, 2500)}
	receive(bridge.InputMap, bridge.GridMessage(&grid, "map", now))
	receive(bridge.InputPose, &msg.PoseStamped{Header: header, Pose: bridge.PoseMessage(costmap.Pose{X: 1, Y: 1})})
	receive(bridge.InputGoal, &msg.PoseStamped{Header: header, Pose: bridge.PoseMessage(costmap.Pose{X: 4, Y: 2})})

	poses := b.Step(context.Background(), now).Plan.Poses
	next, _ := b.NextStep()
	fmt.Println("to", bridge.PoseOf(poses[len(poses)-1].Pose).Point(), "and again in", next.Sub(now))
	// Output: to (4.00, 2.00) and again in 1s
}
