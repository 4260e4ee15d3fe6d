package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

const maxDeviation = 0.3 // metres from the path beyond which the robot heads straight back to it

// controller drives a path's motions in order. Its zero value has no path.
type controller struct {
	pending []pose   // a path that steer has yet to take up
	motions []motion // the first is under way; the last, the turn to the goal's heading, is never dropped
}

// setPath replaces the path. One that is empty or holds a value that is not finite stops the robot.
func (c *controller) setPath(path []pose) {
	if len(path) == 0 || slices.ContainsFunc(path, func(p pose) bool { return !p.finite() }) {
		*c = controller{}
		return
	}
	c.pending = path
}

// steer returns the velocity for a robot at a pose in the path's frame. It is zero without a path or a finite pose.
func (c *controller) steer(robot pose) velocity {
	if !robot.finite() {
		return velocity{}
	}
	if c.pending != nil {
		c.adopt(c.pending, robot)
		c.pending = nil
	}
	if len(c.motions) == 0 {
		return velocity{}
	}
	reference, done := c.motions[0].track(robot)
	for done && len(c.motions) > 1 {
		c.motions = c.motions[1:]
		reference, done = c.motions[0].track(robot)
	}
	if deviation := robot.distance(reference); finite(deviation) && deviation > maxDeviation {
		c.motions = append(approach(robot, reference), c.motions...)
	}
	command := c.motions[0].command(robot)
	if !finite(command.speed + command.turnRate) {
		return velocity{}
	}
	command.turnRate = clamp(command.turnRate, -maxTurnRate, maxTurnRate)
	return command
}

func (c *controller) adopt(path []pose, robot pose) {
	path = dropConnector(path, robot)
	if len(c.motions) == 0 {
		c.motions = split(path, robot.yaw)
		return
	}
	path = trimToTurn(path, c.motions[0])
	c.motions = resume(c.motions, split(path, robot.yaw), robot)
}

// approach returns the motions that take the robot forward in a straight line to a pose.
func approach(robot, to pose) []motion {
	line := r2.Sub(to.position, robot.position)
	return split([]pose{{robot.position, math.Atan2(line.Y, line.X)}, to}, robot.yaw)
}
