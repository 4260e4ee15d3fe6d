package bridge

import (
	"errors"
	"fmt"
	"log/slog"
	"time"

	"gridstar/planner/navigator"
	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

var errNoPoseYet = errors.New("no pose has arrived yet")

// poseReading is a message from pose_topic. The zero value means that none has come.
type poseReading struct {
	stampedPose
	streaming bool  // its source publishes even while the robot rests
	err       error // why the message is of no use
}

func (b *Bridge) receivePose(f Frame) {
	m, err := decodePose(f)
	if b.predatesJump(m.Header.Stamp) {
		return
	}
	b.pose = poseReading{streaming: f.Type == odometryType.Name}
	if err == nil {
		b.pose.stampedPose, err = b.readPose(m)
	}
	if err != nil {
		b.pose.err = fmt.Errorf("the pose on %s is refused: %w", b.settings.PoseTopic, err)
		b.refuse(slog.LevelError, b.pose.err.Error())
	}
	if b.pose.stamp.After(b.now) { // a sender's fast clock must not keep its last pose fresh
		b.pose.stamp = b.now
	}
}

func decodePose(f Frame) (msg.PoseStamped, error) {
	switch f.Type {
	case poseStampedType.Name:
		var m msg.PoseStamped
		err := f.decode(&m)
		return m, err
	case poseWithCovarianceType.Name:
		var m msg.PoseWithCovarianceStamped
		err := f.decode(&m)
		return msg.PoseStamped{Header: m.Header, Pose: m.Pose.Pose}, err
	case odometryType.Name:
		var m msg.Odometry
		err := f.decode(&m)
		return msg.PoseStamped{Header: m.Header, Pose: m.Pose.Pose}, err
	}
	return msg.PoseStamped{}, fmt.Errorf("its type is %s, not %s, %s or %s",
		f.Type, poseStampedType.Name, poseWithCovarianceType.Name, odometryType.Name)
}

// trackRobot tells the navigator where the robot is, or why that is not known.
func (b *Bridge) trackRobot() {
	pose, expiry, err := b.locateRobot()
	switch {
	case err == nil:
		b.wakeBy(expiry)
		b.navigator.SetPose(PoseOf(pose.Pose()))
		b.feedBack(pose)
	case errors.Is(err, errNoPoseYet):
		b.navigator.ClearPose(navigator.StatusWaiting, err.Error())
	default:
		b.navigator.ClearPose(b.missingTransformStatus(), "the robot's pose is not known: "+err.Error())
	}
}

// locateRobot returns the robot's pose in the map's frame, and when that goes stale: zero if never.
func (b *Bridge) locateRobot() (pose tf.Transform, expiry time.Time, err error) {
	topic, reading := b.settings.PoseTopic, &b.pose
	switch {
	case topic == "":
		return b.currentTransform(b.settings.RobotBaseFrame)
	case reading.err != nil:
		return pose, expiry, reading.err
	case reading.frame == "":
		return pose, expiry, fmt.Errorf("%w on %s", errNoPoseYet, topic)
	}
	transform, expiry, err := b.currentTransform(reading.frame)
	if timeout := b.poseTimeout(reading.streaming); timeout > 0 {
		own := reading.stamp.Add(timeout)
		if !b.now.Before(own) {
			err = fmt.Errorf("the pose on %s is older than pose_timeout (%v)", topic, timeout)
		}
		expiry = earliest(expiry, own)
	}
	return transform.Apply(reading.pose), expiry, err
}
