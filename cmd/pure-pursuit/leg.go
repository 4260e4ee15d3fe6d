package main

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

const (
	maxSpeed      = 0.5   // metres a second
	creepSpeed    = 0.02  // metres a second at the end of a leg
	brakingGain   = 1.2   // speed for each metre to a stop or a curve
	curveTurnRate = 0.25  // radians a second; sets the speed in curves
	stopTolerance = 0.005 // metres

	bendLength  = 0.05 // metres over which the turn between two steps is spread
	previewTime = 0.2  // seconds of path over which curvature is fed forward, to make up for lag

	crossTrackGain   = 0.5  // radians of heading offset for each metre beside the path
	maxHeadingOffset = 0.1  // radians
	maxHeadingError  = 0.12 // radians at which the robot has slowed to a turn on the spot
)

// leg is a run of steps in one direction, with only small turns between them.
// A station is a distance along it, in metres.
type leg struct {
	direction float64 // 1 forward, -1 backward
	steps     []step  // those not yet passed; never empty
	bends     []bend
	firstYaw  float64
	end       r2.Vec
	length    float64
	station   float64 // of the robot
}

// step is a straight move.
type step struct {
	from            pose
	station, length float64
}

// bend is a change of heading, centred on a station.
type bend struct{ station, angle float64 }

// extend adds a step.
func (l *leg) extend(from pose, to r2.Vec) {
	if len(l.steps) == 0 {
		l.firstYaw = from.yaw
	} else {
		previous := l.steps[len(l.steps)-1].from
		l.bends = append(l.bends, bend{l.length, wrap(from.yaw - previous.yaw)})
	}
	length := math.Abs(from.local(to).X)
	l.steps = append(l.steps, step{from, l.length, length})
	l.length += length
	l.end = to
}

// blendFrom makes the heading at the robot's station yaw, and leads from there into the leg's own.
func (l *leg) blendFrom(yaw float64) {
	angle := wrap(l.heading(l.station) - yaw)
	l.firstYaw -= angle
	l.bends = append(l.bends, bend{l.station + bendLength/2, angle})
}

// heading returns the body's heading at a station. It is continuous, and not wrapped.
func (l *leg) heading(station float64) float64 {
	yaw := l.firstYaw
	for _, b := range l.bends {
		yaw += b.angle * clamp((station-b.station)/bendLength+0.5, 0, 1)
	}
	return yaw
}

// curvature returns the mean change of heading for each metre of a span that starts at a station.
func (l *leg) curvature(station, span float64) float64 {
	return (l.heading(station+span) - l.heading(station)) / span
}

// track passes steps in order and never goes back to one, so a path may cross itself.
func (l *leg) track(robot pose) (reference pose, done bool) {
	for len(l.steps) > 1 && l.progress(robot) >= l.steps[0].length {
		l.steps = l.steps[1:]
	}
	current, progress := l.steps[0], l.progress(robot)
	l.station = current.station + progress
	nearest := current.from.ahead(l.direction * clamp(progress, 0, current.length))
	return pose{nearest, l.heading(l.station)}, l.length-l.station < stopTolerance
}

// progress returns how far the robot is along the current step.
func (l *leg) progress(robot pose) float64 {
	return l.direction * l.steps[0].from.local(robot.position).X
}

// command holds the leg's heading, offset a little towards the path, since a long body's ends swing far with it.
func (l *leg) command(robot pose) velocity {
	crossTrack := l.steps[0].from.local(robot.position).Y
	offset := clamp(-l.direction*crossTrackGain*crossTrack, -maxHeadingOffset, maxHeadingOffset)
	headingError := wrap(l.heading(l.station) + offset - robot.yaw)
	limit := l.speedLimit()
	share := headingError / maxHeadingError
	speed := limit * max(0, 1-share*share)
	feedForward := speed * l.curvature(l.station, limit*previewTime)
	return velocity{l.direction * speed, feedForward + headingGain*headingError}
}

// speedLimit returns the speed from which the robot can brake for the curves ahead and the leg's end.
func (l *leg) speedLimit() float64 {
	limit := min(maxSpeed, creepSpeed+brakingGain*(l.length-l.station))
	for ahead := 0.0; brakingGain*ahead < limit; ahead += bendLength / 2 {
		curvature := l.curvature(l.station+ahead-bendLength/2, bendLength)
		limit = min(limit, curveTurnRate/math.Abs(curvature)+brakingGain*ahead)
	}
	return limit
}
