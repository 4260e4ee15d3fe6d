package bridge

import (
	"errors"
	"fmt"
	"log/slog"
	"time"

	"gridstar/config"
	"gridstar/planner"
	"gridstar/planner/navigator"
	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

// stampedPose is a valid pose in a named frame at a known time.
type stampedPose struct {
	pose  tf.Transform
	frame string
	stamp time.Time
}

// readPose checks a pose. As rostopic pub leaves them, a stamp of zero means now and a quaternion of zeros no rotation.
func (b *Bridge) readPose(m msg.PoseStamped) (p stampedPose, err error) {
	p.frame, p.stamp = tf.FrameName(m.Header.FrameID), m.Header.Stamp.Time()
	if p.frame == "" {
		return p, fmt.Errorf("its header.frame_id is empty; name a frame, such as %q", b.planningFrame())
	}
	if m.Header.Stamp == (msg.Time{}) {
		p.stamp = b.now
	}
	if m.Pose.Orientation == (msg.Quaternion{}) {
		m.Pose.Orientation.W = 1
	}
	p.pose, err = tf.NewTransform(m.Pose)
	return p, err
}

// mostAhead is how far a localiser may date its transform forward without a warning.
const mostAhead = 5 * time.Second

func (b *Bridge) receiveTransforms(f Frame, static bool) {
	var m msg.TFMessage
	if err := f.decode(&m); err != nil {
		b.refuse(slog.LevelWarn, err.Error())
		return
	}
	for _, transform := range m.Transforms {
		if !static && b.predatesJump(transform.Header.Stamp) {
			continue
		}
		if err := b.transforms.Receive(transform, static, b.now); err != nil {
			b.refuse(slog.LevelWarn, err.Error())
		} else if ahead := transform.Header.Stamp.Time().Sub(b.now); !static && ahead > mostAhead && b.now.Unix() > 0 && b.log.isNews(b.now, "skew") {
			b.log.add(slog.LevelWarn, fmt.Sprintf("the transform from %q to %q is stamped %.0f s ahead of this node's clock; check that the clocks agree",
				transform.Header.FrameID, transform.ChildFrameID, ahead.Seconds()))
		}
	}
}

// toMapFrame transforms a pose as of its stamp or, if tf does not cover that time, as of now.
func (b *Bridge) toMapFrame(p stampedPose) (tf.Transform, error) {
	transform, err := b.transforms.Lookup(b.mapFrame, p.frame, p.stamp, seconds(b.settings.TransformTolerance))
	if errors.Is(err, tf.ErrOutsideHistory) {
		uncovered := err
		if transform, _, err = b.currentTransform(p.frame); err == nil {
			b.log.throttled(b.now, slog.LevelWarn, "using the latest transform for a stamped pose: "+uncovered.Error())
		}
	}
	return transform.Apply(p.pose), err
}

// currentTransform returns where a frame is now in the map's frame, and when that goes stale: zero if never.
func (b *Bridge) currentTransform(frame string) (transform tf.Transform, expiry time.Time, err error) {
	transform, oldest, err := b.transforms.Latest(b.mapFrame, frame)
	timeout := b.poseTimeout(true)
	if err != nil || timeout == 0 || oldest.Stamp.IsZero() {
		return transform, time.Time{}, err
	}
	if expiry = oldest.Stamp.Add(timeout); !b.now.Before(expiry) {
		err = fmt.Errorf("the transform from %q to %q is older than pose_timeout (%v)", oldest.Parent, oldest.Child, timeout)
	}
	return transform, expiry, err
}

// poseTimeout returns the age at which a source is stale, or 0 for no limit.
// A streaming source publishes even while the robot rests.
func (b *Bridge) poseTimeout(streaming bool) time.Duration {
	switch {
	case b.settings.PoseTimeout != config.AutoPoseTimeout:
		return seconds(b.settings.PoseTimeout)
	case streaming:
		return max(time.Second, seconds(b.settings.TransformTolerance))
	}
	return 0
}

func (b *Bridge) renewPatience() { b.patience = b.now.Add(seconds(b.settings.TransformTolerance)) }

// missingTransformStatus is waiting while the transform may still be on its way, and an error after that.
func (b *Bridge) missingTransformStatus() planner.Status {
	if b.now.Before(b.patience) {
		b.wakeBy(b.patience)
		return navigator.StatusWaiting
	}
	return navigator.StatusTFError
}
