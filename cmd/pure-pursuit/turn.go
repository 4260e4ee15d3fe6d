package main

import "math"

const (
	maxTurnRate   = 1.2  // radians a second
	headingGain   = 2.0  // turn rate for each radian of error; more overshoots when the wheels lag
	turnTolerance = 0.02 // radians
)

// turn is a turn on the spot.
type turn struct {
	end   pose
	angle float64 // anticlockwise
}

// newTurn returns the turn from yaw to the heading of end, the short way.
func newTurn(yaw float64, end pose) *turn { return &turn{end, wrap(end.yaw - yaw)} }

func (t *turn) track(robot pose) (reference pose, done bool) {
	return pose{t.end.position, t.end.yaw - t.angle}, math.Abs(t.remaining(robot)) < turnTolerance
}

func (t *turn) command(robot pose) velocity {
	return velocity{turnRate: headingGain * t.remaining(robot)}
}

// remaining returns the angle left to turn. It is measured through the turn's middle, so that a
// robot that starts more than half a turn from the end still goes the path's way round.
func (t *turn) remaining(robot pose) float64 {
	middle := t.end.yaw - t.angle/2
	return wrap(middle-robot.yaw) + t.angle/2
}
