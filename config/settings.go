// Package config turns YAML files, ROS parameters and command-line assignments into typed settings.
// One schema defines every setting, whichever way it is given. It reads move_base's and Nav2's own files too.
package config

import (
	"context"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
)

// AutoPoseTimeout is PoseTimeout's default: one second, or TransformTolerance if that is more, for tf and odometry, and no limit for pose
// topics, since a localiser may be silent while the robot rests.
const AutoPoseTimeout = -1.0

// AutoSensorTimeout is SensorTimeout's default: one second for scans, and three for obstacle grids.
const AutoSensorTimeout = -1.0

// Settings holds a value for every setting. Units are metres, radians, seconds and hertz;
// docs/settings.md describes each field under its key.
type Settings struct {
	Costmap costmap.Options
	Planner planner.Options

	MapTopic     string
	KeepoutMask  string // a map file, which LoadWithSite reads; empty for none
	Zones        string // a GeoJSON file, likewise
	KeepoutTopic string // empty for none

	ScanTopic, ObstacleTopic string // empty for none
	ScanRange                float64
	ObstacleLifetime         float64
	SensorTimeout            float64 // 0 is no limit; see AutoSensorTimeout
	DetourPatience           float64
	PlannerPatience          float64 // 0 is for ever

	DefaultTolerance float64
	ReplanMargin     float64
	PlannerFrequency float64
	MaxPlanningTime  float64 // 0 is no limit
	XYGoalTolerance  float64
	YawGoalTolerance float64

	TransformTolerance float64
	PoseTimeout        float64 // 0 is no limit; see AutoPoseTimeout
	RobotBaseFrame     string
	PoseTopic          string // empty: the robot's pose comes from tf

	FailureFolder   string // where the node saves failed plans; empty for nowhere
	FailureFolderMB float64
}

// Defaults returns the settings that apply when nothing is configured.
func Defaults() Settings {
	return Settings{
		Costmap:            costmap.DefaultOptions(),
		Planner:            planner.DefaultOptions(),
		MapTopic:           "map",
		ScanRange:          10,
		ObstacleLifetime:   30,
		SensorTimeout:      AutoSensorTimeout,
		DetourPatience:     10,
		PlannerPatience:    30,
		ReplanMargin:       0.05,
		PlannerFrequency:   1,
		MaxPlanningTime:    5,
		XYGoalTolerance:    0.1,
		YawGoalTolerance:   0.1,
		TransformTolerance: 0.3,
		PoseTimeout:        AutoPoseTimeout,
		RobotBaseFrame:     "base_link",
		FailureFolderMB:    100,
	}
}

// WithPlanningTime returns the context for one search: it ends after MaxPlanningTime.
func (s Settings) WithPlanningTime(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.MaxPlanningTime == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(s.MaxPlanningTime*float64(time.Second)))
}
