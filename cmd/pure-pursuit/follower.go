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
	mu     sync.Mutex
	path   msg.Path
	frames tf.Buffer
	law    pursuit
	last   time.Time // of the previous command
}

func (f *follower) setPath(path *msg.Path) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.path = *path
}

func (f *follower) addTransforms(m *msg.TFMessage, static bool) (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, transform := range m.Transforms {
		err = errors.Join(err, f.frames.Add(transform, static))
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
	robot, oldest, err := f.frames.Latest(tf.FrameName(f.path.Header.FrameID), baseFrame)
	if err != nil || now.Sub(oldest.Stamp) > poseTimeout {
		return msg.Twist{}
	}
	return f.law.steer(f.path.Poses, robot.Pose())
}
