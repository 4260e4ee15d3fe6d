package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/ros/replay"
)

// settingsFlags is embedded by every command that takes settings.
type settingsFlags struct {
	Config []string `help:"A YAML file of settings. A later one wins." placeholder:"FILE" sep:"none"`
	Set    []string `help:"One setting. It wins over files and ROS parameters." placeholder:"KEY=VALUE" sep:"none"`
}

// layers returns the flags as input for config.Load.
func (f settingsFlags) layers() config.Layers { return config.Layers{Files: f.Config, Sets: f.Set} }

// layersFor is layers for a map, which may be a maze or a Moving AI map.
func (f settingsFlags) layersFor(textMap bool) config.Layers {
	layers := f.layers()
	if textMap {
		layers.Base, layers.InCells = config.TextMap(), true
	}
	return layers
}

// poseFlag is X,Y[,YAW] in metres and radians.
type poseFlag costmap.Pose

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *poseFlag) UnmarshalText(text []byte) error {
	pose, _, err := parsePose(text)
	*p = poseFlag(pose)
	return err
}

// posesFlag gains a pose each time it is given.
type posesFlag []costmap.Pose

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *posesFlag) UnmarshalText(text []byte) error {
	pose, _, err := parsePose(text)
	*p = append(*p, pose)
	return err
}

// viaFlag gains a via point each time it is given. One with no yaw takes any heading.
type viaFlag []planner.Via

// UnmarshalText implements encoding.TextUnmarshaler.
func (v *viaFlag) UnmarshalText(text []byte) error {
	pose, hasYaw, err := parsePose(text)
	*v = append(*v, planner.Via{Pose: pose, HasHeading: hasYaw})
	return err
}

func parsePose(text []byte) (pose costmap.Pose, hasYaw bool, err error) {
	var values [3]float64
	fields := strings.Split(strings.Trim(string(text), "()[] "), ",")
	ok := len(fields) == 2 || len(fields) == 3
	for i := 0; ok && i < len(fields); i++ {
		values[i], ok = parseNumber(fields[i])
	}
	if !ok {
		return pose, false, fmt.Errorf("%q is not a pose; write X,Y or X,Y,YAW with no spaces, such as -1.5,2", text)
	}
	return poseOf(values[:]), len(fields) == 3, nil
}

func poseOf(numbers []float64) costmap.Pose {
	return costmap.Pose{X: numbers[0], Y: numbers[1], Yaw: numbers[2]}
}

// parseNumber reads a finite number, whose sign may be the typographic minus of pasted text.
func parseNumber(text string) (float64, bool) {
	v, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), "\u2212", "-", 1), 64)
	return v, err == nil && math.Abs(v) <= math.MaxFloat64
}

// maxGoalSeconds is the latest that an added goal may come: a week.
const maxGoalSeconds = 7 * 24 * 3600

// goalsFlag gains an X,Y[,YAW][@SECONDS] each time it is given. In a plain list, kong would take -1,2 for a flag.
type goalsFlag []replay.Goal

// UnmarshalText implements encoding.TextUnmarshaler.
func (g *goalsFlag) UnmarshalText(text []byte) error {
	place, after, timed := strings.Cut(string(text), "@")
	var pose poseFlag
	if err := pose.UnmarshalText([]byte(place)); err != nil {
		return err
	}
	seconds, ok := parseNumber(after)
	if timed && (!ok || seconds < 0 || seconds > maxGoalSeconds) {
		return fmt.Errorf("%q is not a time from the bag's start; write 0 to %d seconds, as in 1,2@3.5", after, maxGoalSeconds)
	}
	*g = append(*g, replay.Goal{Pose: costmap.Pose(pose), After: time.Duration(math.Round(seconds * float64(time.Second)))})
	return nil
}
