package main

import (
	"testing"
	"time"

	"gridstar/ros/msg"
)

func TestStopsWithoutAPathOrAFreshPose(t *testing.T) {
	var f follower
	start := time.Unix(100, 0)
	locate := func(at time.Time) {
		err := f.addTransforms(&msg.TFMessage{Transforms: []msg.TransformStamped{{
			Header: msg.Header{Stamp: msg.TimeOf(at), FrameID: "map"}, ChildFrameID: baseFrame,
			Transform: msg.Transform{Rotation: msg.QuaternionOf(0)},
		}}}, false, at)
		if err != nil {
			t.Fatal(err)
		}
	}
	expect := func(when string, now time.Time, speed float64) {
		if got := f.command(now); got != (msg.Twist{Linear: msg.Vector3{X: speed}}) {
			t.Errorf("%s: got %v, want %v m/s", when, got, speed)
		}
	}
	header := msg.Header{FrameID: "/map"}
	f.setPath(&msg.Path{Header: header, Poses: []msg.PoseStamped{
		{Pose: msg.Pose{Orientation: msg.QuaternionOf(0)}},
		{Pose: msg.Pose{Position: msg.Point{X: 2}, Orientation: msg.QuaternionOf(0)}},
	}})
	expect("no pose", start, 0)
	locate(start)
	expect("fresh pose", start.Add(poseTimeout), maxSpeed)
	expect("stale pose", start.Add(poseTimeout+time.Millisecond), 0)
	earlier := start.Add(-time.Minute)
	expect("time jumped back", earlier, 0)
	locate(earlier)
	expect("pose after the jump", earlier, maxSpeed)
	f.setPath(&msg.Path{Header: header})
	expect("empty path", earlier, 0)
}
