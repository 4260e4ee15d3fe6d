package bridge

import (
	"log/slog"
	"time"
)

// Health is what a bridge knows of its inputs. Times are ROS time.
type Health struct {
	Maps, Patches int       // how many were applied
	MapAt         time.Time // when the latest of either was

	PoseAt     time.Time // the stamp of the robot's pose, or of its oldest tf link; zero if none, or if all are static
	PoseExpiry time.Time // when it goes stale; zero if never
	PoseErr    error     // why there is no pose to plan from

	SensorErr error // why a configured sensor cannot be relied on

	GoalActive bool

	Refused        int    // messages of any input
	RefusedPatches int    // the patches among them
	LastRefusal    string // the latest reason
}

// Health returns the state of the inputs as of the latest call that took a time.
func (b *Bridge) Health() Health {
	h := b.health
	h.GoalActive = b.goalIsActive()
	_, h.SensorErr = b.checkSensors()
	if h.Maps == 0 {
		return h
	}
	_, h.PoseExpiry, h.PoseErr = b.locateRobot()
	if b.settings.PoseTopic != "" {
		h.PoseAt = b.pose.stamp
	} else if _, oldest, err := b.transforms.Latest(b.mapFrame, b.settings.RobotBaseFrame); err == nil {
		h.PoseAt = oldest.Stamp
	}
	return h
}

// refuse counts a message that is of no use, and logs why.
func (b *Bridge) refuse(level slog.Level, reason string) {
	b.countRefusal(reason)
	b.log.throttled(b.now, level, reason)
}

func (b *Bridge) countRefusal(reason string) {
	b.health.Refused++
	b.health.LastRefusal = reason
}
