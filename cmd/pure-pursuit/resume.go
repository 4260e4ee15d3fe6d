package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

const (
	maxConnector = 0.03 // metres
	maxRepeat    = 0.08 // metres already driven that a republished path may hold; inside gridstar's xy_goal_tolerance
)

// dropConnector removes a tiny first step that only joins the robot to the path: one for which the
// robot would turn away from its heading and straight back.
func dropConnector(path []pose, robot pose) []pose {
	if len(path) < 2 || path[0].distance(path[1]) > maxConnector {
		return path
	}
	away, back := wrap(path[0].yaw-robot.yaw), wrap(path[1].yaw-path[0].yaw)
	if math.Abs(away+back) < min(math.Abs(away), maxBend) {
		return path[1:]
	}
	return path
}

// trimToTurn removes a short first step that leads to the turn under way, whatever its direction.
func trimToTurn(path []pose, current motion) []pose {
	t, turning := current.(*turn)
	if turning && len(path) > 1 && samePose(path[1], t.end) && path[0].distance(path[1]) < maxRepeat {
		return path[1:]
	}
	return path
}

// resume returns a new path's motions from the one that continues the first of the old motions, or
// all of them if none does. A republished path may start a little behind the robot, or ahead of it.
func resume(old, motions []motion, robot pose) []motion {
	current := old[0]
	if len(old) > 1 && sameEnd(old[1], motions[0]) {
		return slices.Concat(old[:2], motions[1:])
	}
	repeated := 0.0
	for i := 0; i < len(motions) && repeated < maxRepeat; i++ {
		next, isLeg := motions[i].(*leg)
		if sameEnd(current, motions[i]) {
			if !isLeg || next.length < maxRepeat {
				motions[i] = current // so near its end, a new heading or direction is only noise
				return motions[i:]
			}
			if handOver(current, next, robot) {
				return motions[i:]
			}
		}
		if isLeg {
			repeated += next.length
		}
	}
	if len(motions) > 1 && handOver(current, motions[1], robot) {
		return motions[1:]
	}
	return motions
}

// sameEnd reports whether two motions are of one kind and end alike.
func sameEnd(a, b motion) bool {
	switch a := a.(type) {
	case *turn:
		b, ok := b.(*turn)
		return ok && samePose(a.end, b.end)
	case *leg:
		b, ok := b.(*leg)
		return ok && r2.Norm(r2.Sub(a.end, b.end)) < samePosition
	}
	return false
}

func samePose(a, b pose) bool {
	return a.distance(b) < samePosition && math.Abs(wrap(a.yaw-b.yaw)) < sameYaw
}

// handOver blends one leg into another, and reports whether the robot can so change over without a stop.
func handOver(current, next motion, robot pose) bool {
	from, fromLeg := current.(*leg)
	to, toLeg := next.(*leg)
	if !fromLeg || !toLeg || from.direction != to.direction {
		return false
	}
	before, _ := from.track(robot)
	trial := *to // tracking passes steps for good
	after, _ := trial.track(robot)
	if math.Abs(wrap(after.yaw-before.yaw)) > maxBend {
		return false
	}
	*to = trial
	to.blendFrom(before.yaw)
	return true
}
