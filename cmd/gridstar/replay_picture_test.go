package main

import (
	"slices"
	"testing"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/render"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
	"gridstar/ros/replay"
)

func TestReplayPictureMarksViaPointsAndOtherGoals(t *testing.T) {
	via, near, far := costmap.Pose{X: 1}, costmap.Pose{X: 2}, costmap.Pose{X: 9}
	trip := planner.Request{Goal: near, Via: []planner.Via{{Pose: via}}}
	var picture replayPicture
	add := func(goal, index string, request planner.Request) {
		status := &msg.DiagnosticStatus{Message: "ok", Values: []msg.KeyValue{{Key: "goal_number", Value: goal}, {Key: "goal_index", Value: index}}}
		plan := &msg.Path{Poses: []msg.PoseStamped{{Pose: bridge.PoseMessage(near)}}}
		if err := picture.add(&replay.Event{Status: status, Plan: plan, Trip: request}); err != nil {
			t.Fatal(err)
		}
	}
	add("1", "", trip)
	add("1", "", trip) // a replan adds nothing
	add("2", "1", planner.Request{Goal: far, OtherGoals: []costmap.Pose{near}})
	want := []render.Mark{
		{Pose: via, Kind: render.Via, Label: "via 1"},
		{Pose: near, Kind: render.Goal, Label: "goal 1"},
		{Pose: far, Kind: render.OtherGoal},
		{Pose: near, Kind: render.Goal, Label: "goal 2"},
	}
	if !slices.Equal(picture.marks, want) {
		t.Errorf("got the marks %v, want %v", picture.marks, want)
	}
}
