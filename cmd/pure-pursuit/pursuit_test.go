package main

import (
	"math"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"gridstar/ros/msg"
)

func pose(x, y, yaw float64) msg.Pose {
	return msg.Pose{Position: msg.Point{X: x, Y: y}, Orientation: msg.QuaternionOf(yaw)}
}

// corner runs east and then north, with one pose repeated, and ends facing west.
var corner = []msg.PoseStamped{{Pose: pose(0, 0, 0)}, {Pose: pose(2, 0, 0)}, {Pose: pose(2, 0, 0)}, {Pose: pose(2, 2, math.Pi)}}

func TestSteer(t *testing.T) {
	// From 0.1 m beside the path, the target is 0.3 m ahead: the arc's curvature is 2 * 0.1 / (0.1² + 0.3²).
	arcSpeed := maxSpeed * (1 - math.Atan2(0.1, 0.3))
	for name, c := range map[string]struct {
		path            []msg.PoseStamped
		robot           msg.Pose
		speed, turnRate float64
	}{
		"on the path":        {corner, pose(1, 0, 0), maxSpeed, 0},
		"right of the path":  {corner, pose(1, -0.1, 0), arcSpeed, 2 * arcSpeed},
		"left of the path":   {corner, pose(1, 0.1, 0), arcSpeed, -2 * arcSpeed},
		"path behind, left":  {corner, pose(1, 0, -3), 0, maxTurnRate},
		"path behind, right": {corner, pose(1, 0, 3), 0, -maxTurnRate},
		"near the goal":      {corner, pose(2, 1.9, math.Pi/2), 0.1 * speedGain, 0},
		"at the goal":        {corner, pose(2, 1.98, math.Pi/2), 0, maxTurnRate},
		"across the seam":    {corner, pose(2, 2, 0.1-math.Pi), 0, -0.1 * turnGain},
		"one pose":           {corner[1:2], pose(1, 0, 0), maxSpeed, 0},
		"empty path":         {nil, pose(1, 0, 0), 0, 0},
		"not a number":       {[]msg.PoseStamped{{Pose: pose(math.NaN(), 0, 0)}}, pose(1, 0, 0), 0, 0},
	} {
		got := new(pursuit).steer(c.path, c.robot)
		if miss := math.Hypot(got.Linear.X-c.speed, got.Angular.Z-c.turnRate); miss > 1e-9 || math.IsNaN(miss) {
			t.Errorf("%s: got %v m/s and %v rad/s, want %v and %v", name, got.Linear.X, got.Angular.Z, c.speed, c.turnRate)
		}
	}
}

func TestSlipDoesNotInterruptTheLastTurn(t *testing.T) {
	var law pursuit
	law.steer(corner, pose(2, 1.97, math.Pi/2))
	if got := law.steer(corner, pose(2, 1.95, math.Pi/2)); got != velocity(0, maxTurnRate) {
		t.Errorf("after a slip: %v", got)
	}
	if got := law.steer(corner, pose(2, 1.8, math.Pi/2)); got.Linear.X <= 0 {
		t.Errorf("after a push: %v", got)
	}
}

func TestReachesTheGoalFromAnyHeading(t *testing.T) {
	for start := -3.0; start <= 3; start += 0.5 {
		var law pursuit
		var here r2.Vec
		yaw, stray, dt := start, 0.0, period.Seconds()
		for range 1000 {
			v := law.steer(corner, pose(here.X, here.Y, yaw))
			here = r2.Add(here, r2.Scale(v.Linear.X*dt, r2.Vec{X: math.Cos(yaw), Y: math.Sin(yaw)}))
			yaw += v.Angular.Z * dt
			stray = max(stray, min(math.Abs(here.Y), math.Abs(here.X-2)))
		}
		if math.Hypot(here.X-2, here.Y-2) > goalRadius || math.Abs(wrap(yaw-math.Pi)) > 0.01 || stray > 0.1 {
			t.Errorf("from heading %v: ended at %v facing %v, and strayed %v m", start, here, yaw, stray)
		}
	}
}

func TestStopsWithoutAPathOrAFreshPose(t *testing.T) {
	var f follower
	start := time.Unix(100, 0)
	locate := func(at time.Time) {
		err := f.addTransforms(&msg.TFMessage{Transforms: []msg.TransformStamped{{
			Header: msg.Header{Stamp: msg.TimeOf(at), FrameID: "map"}, ChildFrameID: baseFrame,
			Transform: msg.Transform{Rotation: msg.QuaternionOf(0)},
		}}}, false)
		if err != nil {
			t.Fatal(err)
		}
	}
	expect := func(when string, now time.Time, speed float64) {
		if got := f.command(now); got != velocity(speed, 0) {
			t.Errorf("%s: got %v, want %v m/s", when, got, speed)
		}
	}
	header := msg.Header{FrameID: "/map"}
	f.setPath(&msg.Path{Header: header, Poses: corner})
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
