package main

import (
	"errors"
	"sync"
	"time"

	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

const (
	baseFrame   = "base_link"
	poseTimeout = 500 * time.Millisecond // of ROS time
)

// follower holds the newest path and transforms. Its methods may be called concurrently.
type follower struct {
	mu         sync.Mutex
	pathFrame  string
	frames     tf.Buffer
	controller controller
	last       time.Time // of the previous command
}

func (f *follower) setPath(path *msg.Path) {
	poses := make([]pose, len(path.Poses))
	for i, p := range path.Poses {
		poses[i] = poseOf(p.Pose)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.pathFrame = tf.FrameName(path.Header.FrameID)
	f.controller.setPath(poses)
}

func (f *follower) addTransforms(m *msg.TFMessage, static bool, now time.Time) (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, transform := range m.Transforms {
		err = errors.Join(err, f.frames.Receive(transform, static, now))
	}
	return err
}

// command returns the velocity to drive at. It is zero without a path or a fresh pose.
func (f *follower) command(now time.Time) msg.Twist {
	f.mu.Lock()
	defer f.mu.Unlock()
	if now.Before(f.last) { // the simulation was reset
		f.frames.ClearDynamic()
	}
	f.last = now
	robot, oldest, err := f.frames.Latest(f.pathFrame, baseFrame)
	if err != nil || now.Sub(oldest.Stamp) > poseTimeout {
		return msg.Twist{}
	}
	v := f.controller.steer(poseOf(robot.Pose()))
	return msg.Twist{Linear: msg.Vector3{X: v.speed}, Angular: msg.Vector3{Z: v.turnRate}}
}
