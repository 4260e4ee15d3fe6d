package planner

import (
	"cmp"
	"fmt"
	"math"

	"gridstar/costmap"
	"gridstar/test/safetytest"
)

// judge confirms that a robot can drive a path within the default safety rule. It reads only the occupancy grid
// and the poses, and shares no code with the planner.
type judge struct {
	grid     *costmap.Grid
	body     costmap.Options
	radius   float64 // of the tightest turn; 0 turns on the spot
	reverses bool
	omni     bool
}

func turnBetween(from, to float64) float64 { return math.Atan2(math.Sin(to-from), math.Cos(to-from)) }

// findings is what a judge measures along a path.
type findings struct {
	cusps    int
	reversed float64 // metres
	leastGap float64 // up to 0.3 m
}

// size returns the body's length and its margin.
func (j judge) size() (length, margin float64) {
	length, width := 2*j.body.RobotRadius, 2*j.body.RobotRadius
	if len(j.body.Footprint) > 0 {
		low, high := costmap.Outline(j.body.Footprint).Bounds()
		length, width = high.X-low.X, high.Y-low.Y
	}
	return length, min(0.05, width/8)
}

// verdict returns its findings, and the first thing that is wrong.
func (j judge) verdict(start costmap.Pose, poses []costmap.Pose) (findings, error) {
	found, at, direction := findings{leastGap: 0.3}, start, 0.0
	motion := []costmap.Pose{start}
	for i, next := range poses {
		dx, dy, turn := next.X-at.X, next.Y-at.Y, turnBetween(at.Yaw, next.Yaw)
		chord, heading, slip := math.Hypot(dx, dy), at.Yaw, 1e-5
		if j.radius > 0 {
			// Within one step a car may steer from lock to lock, which takes it aside by this much.
			heading, slip = heading+turn/2, slip+chord*chord/j.radius/4
		}
		if j.radius > 0 && (math.Abs(turn)*j.radius > chord+1e-5 || i > 0 && chord < 1e-9) || math.Abs(turn) > 175*math.Pi/180 {
			return found, fmt.Errorf("pose %d turns %v rad in %v m", i, turn, chord)
		}
		ahead, aside := dx*math.Cos(heading)+dy*math.Sin(heading), dy*math.Cos(heading)-dx*math.Sin(heading)
		if math.Abs(aside) > slip && !j.omni || ahead < -1e-5 && !j.reverses {
			return found, fmt.Errorf("pose %d is %v m ahead and %v m aside", i, ahead, aside)
		}
		if ahead*direction < 0 {
			found.cusps++
		}
		if ahead != 0 {
			direction = ahead
		}
		found.reversed += max(0, -ahead)
		if j.radius == 0 && !j.omni {
			motion = append(motion, costmap.Pose{X: next.X, Y: next.Y, Yaw: at.Yaw})
		}
		at = costmap.Pose{X: next.X, Y: next.Y, Yaw: at.Yaw + turn}
		motion = append(motion, at)
	}
	walls, all := safetytest.Walls(j.grid), safetytest.Obstacles(j.grid)
	var samples []costmap.Pose
	for i, length := 1, safetytest.Reach(j.body); i < len(motion); i++ {
		samples = append(samples, safetytest.Samples(j.body, motion[i-1], motion[i], min(length/10, j.grid.Resolution/3))...)
	}
	for _, pose := range samples {
		found.leastGap = all.Gap(j.body, pose, found.leastGap)
	}
	if _, margin := j.size(); found.leastGap >= margin {
		return found, nil
	}
	return found, cmp.Or(j.keepsRule(walls, walls, samples), j.keepsRule(all.Trodden(j.body, start), all, samples))
}

// keepsRule holds each sample to the margin from a floor's obstacles or, near an end, to that end's gap to those of another.
func (j judge) keepsRule(floor, atEnds safetytest.Floor, samples []costmap.Pose) error {
	length, margin := j.size()
	ends := [2]costmap.Pose{samples[0], samples[len(samples)-1]}
	endGaps := [2]float64{atEnds.Gap(j.body, ends[0], margin), atEnds.Gap(j.body, ends[1], margin)}
	for _, pose := range samples {
		allowed := margin
		for k, end := range ends {
			if pose.Point().Distance(end.Point()) <= length+1e-6 {
				allowed = min(allowed, endGaps[k])
			}
		}
		if gap := floor.Gap(j.body, pose, margin); gap < allowed-0.002*j.grid.Resolution || gap == 0 && allowed > 0 {
			return fmt.Errorf("the body has %v m at %+v, and must have %v", gap, pose, allowed)
		}
	}
	return nil
}
