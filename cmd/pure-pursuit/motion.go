package main

import "math"

const (
	maxBend      = 0.25  // radians; a larger turn between two steps is made on the spot
	samePosition = 0.001 // metres
	sameYaw      = 0.001 // radians
)

// velocity is a command, in metres and radians a second.
type velocity struct{ speed, turnRate float64 }

// motion is a part of a path that begins and ends at rest: a turn or a leg.
type motion interface {
	// track records the robot's progress. It returns the pose from which the rest of the motion
	// starts, and whether the motion is complete.
	track(robot pose) (reference pose, done bool)
	// command returns the velocity for the pose that track was last given.
	command(robot pose) velocity
}

// split divides a path, which must not be empty, into motions. The first is the turn from yaw to
// the heading of the first pose, and the last is the turn to that of the last pose.
func split(path []pose, yaw float64) []motion {
	motions := []motion{newTurn(yaw, path[0])}
	var open *leg // the leg that the next step may extend
	for i, to := range path[1:] {
		from := path[i]
		advance := from.local(to.position).X
		moves := math.Abs(advance) > samePosition
		if moves {
			direction := math.Copysign(1, advance)
			if open == nil || open.direction != direction {
				open = &leg{direction: direction}
				motions = append(motions, open)
			}
			open.extend(from, to.position)
		}
		angle := math.Abs(wrap(to.yaw - from.yaw))
		if angle > maxBend || (!moves && angle > sameYaw) || i == len(path)-2 {
			motions = append(motions, newTurn(from.yaw, to))
			open = nil
		}
	}
	return motions
}
