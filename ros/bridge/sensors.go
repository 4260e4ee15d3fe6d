package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"gridstar/config"
	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

// tfWait is how long a sensor's message waits for tf to reach its stamp, before the nearest transforms stand in.
const tfWait = 300 * time.Millisecond

// sensor is what is known of one sensor's topic.
type sensor struct {
	usedAt  time.Time // when a message could last be used; zero if never
	problem error     // with the latest message
}

// sensors holds the messages that are not on the costmap yet.
type sensors struct {
	scan, grid sensor
	scans      []heldScan // oldest first
	scanStamp  time.Time  // of the latest that was placed
	obstacles  heldGrid
}

// sense lays the sensors' messages on the costmap, and stops the robot if one is silent.
func (b *Bridge) sense() {
	if b.mapFrame == "" {
		return
	}
	b.placeScans()
	b.placeObstacles()
	expiry, err := b.checkSensors()
	if err == nil {
		b.navigator.SetBlind("")
	} else {
		b.navigator.SetBlind(err.Error())
	}
	if b.goalIsActive() {
		b.wakeBy(expiry)
	}
}

// checkSensors returns when the first configured sensor will have been silent too long, or why one cannot be relied on now.
func (b *Bridge) checkSensors() (expiry time.Time, err error) {
	for _, s := range [...]struct {
		*sensor
		what, topic string
		auto        time.Duration
	}{
		{&b.sensors.scan, "scan", b.settings.ScanTopic, time.Second},
		{&b.sensors.grid, "obstacle grid", b.settings.ObstacleTopic, 3 * time.Second},
	} {
		timeout := seconds(b.settings.SensorTimeout)
		if b.settings.SensorTimeout == config.AutoSensorTimeout {
			timeout = s.auto
		}
		silent := timeout > 0 && !b.now.Before(s.usedAt.Add(timeout))
		switch {
		case s.topic == "":
		case s.problem != nil && (silent || s.usedAt.IsZero()):
			return time.Time{}, s.problem
		case s.usedAt.IsZero():
			return time.Time{}, fmt.Errorf("no %s has arrived yet on %s", s.what, s.topic)
		case silent:
			return time.Time{}, fmt.Errorf("no %s has arrived on %s for sensor_timeout (%v)", s.what, s.topic, timeout)
		case timeout > 0:
			expiry = earliest(expiry, s.usedAt.Add(timeout))
		}
	}
	return expiry, nil
}

// noteUse records whether a sensor's message could be used.
func (b *Bridge) noteUse(s *sensor, topic string, err error) {
	if err == nil {
		s.usedAt, s.problem = b.now, nil
		return
	}
	s.problem = fmt.Errorf("a message on %s is refused: %w", topic, err)
	b.refuse(slog.LevelWarn, s.problem.Error())
}

// reading says where and when a sensor's message was taken, and when it came.
type reading struct {
	frame         string
	stamp, cameAt time.Time
}

// readingOf reads a header. A stamp of zero means now.
func (b *Bridge) readingOf(header msg.Header, defaultFrame string) (reading, error) {
	r := reading{cmp.Or(tf.FrameName(header.FrameID), defaultFrame), header.Stamp.Time(), b.now}
	if header.Stamp == (msg.Time{}) {
		r.stamp = b.now
	}
	if r.frame == "" {
		return r, errors.New("its header.frame_id is empty")
	}
	return r, tf.CheckName(r.frame)
}

// lookup returns where a frame was in another when a reading was taken. If tf does not cover that time, the nearest
// transforms stand in after tfWait, but only those at rest: a turning robot would smear the walls across the room.
func (b *Bridge) lookup(target, source string, r reading) (tf.Transform, error) {
	var tolerance time.Duration
	if !b.now.Before(r.cameAt.Add(tfWait)) && b.transforms.Steady(target, source, r.stamp) {
		tolerance = b.longestWait()
	}
	return b.transforms.Lookup(target, source, r.stamp, tolerance)
}

func (b *Bridge) longestWait() time.Duration {
	return max(seconds(b.settings.TransformTolerance), b.poseTimeout(true), tfWait)
}

// waitsForTF reports whether a reading that cannot be placed may wait, and if so asks for a step when that changes.
func (b *Bridge) waitsForTF(r reading) bool {
	for _, wait := range [...]time.Duration{tfWait, b.longestWait()} {
		if until := r.cameAt.Add(wait); b.now.Before(until) {
			b.wakeBy(until)
			return true
		}
	}
	return false
}
