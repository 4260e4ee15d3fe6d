package main

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"gridstar/ros/msg"
)

const (
	lookahead   = 0.3  // metres along the path; longer cuts corners more
	maxSpeed    = 0.5  // metres a second
	maxTurnRate = 1.2  // radians a second
	speedGain   = 1.5  // speed for each metre left to go
	turnGain    = 3.0  // turn rate on the spot for each radian left to turn
	maxBearing  = 0.5  // radians off the nose past which the robot turns on the spot
	goalRadius  = 0.04 // metres; twice this is still inside gridstar's default xy_goal_tolerance
)

// pursuit is the control law.
type pursuit struct {
	atGoal bool // kept within twice goalRadius, so that slip in the last turn does not restart the approach
}

// steer returns the velocity that follows a path, given in the same frame as the robot's pose.
// It is zero if the path is empty or a value in use is not finite.
func (p *pursuit) steer(path []msg.PoseStamped, robot msg.Pose) msg.Twist {
	if len(path) == 0 {
		return msg.Twist{}
	}
	here, yaw, goal := position(robot), robot.Orientation.Yaw(), path[len(path)-1].Pose
	toGoal := r2.Norm(r2.Sub(position(goal), here))
	p.atGoal = toGoal < goalRadius || p.atGoal && toGoal < 2*goalRadius
	if p.atGoal {
		return turn(wrap(goal.Orientation.Yaw() - yaw))
	}
	toTarget := r2.Sub(target(path, here), here)
	bearing := wrap(math.Atan2(toTarget.Y, toTarget.X) - yaw)
	if math.Abs(bearing) > maxBearing {
		return turn(bearing)
	}
	curvature := 2 * math.Sin(bearing) / r2.Norm(toTarget) // of the arc that meets the target
	speed := min(maxSpeed*(1-math.Abs(bearing)), speedGain*toGoal, maxTurnRate/math.Abs(curvature))
	return velocity(speed, speed*curvature)
}

// target returns the point that lies lookahead beyond the path's nearest point to here, or else its end.
func target(path []msg.PoseStamped, here r2.Vec) r2.Vec {
	point, rest, least := position(path[0].Pose), path[1:], math.Inf(1)
	for i := 1; i < len(path); i++ {
		foot := nearest(position(path[i-1].Pose), position(path[i].Pose), here)
		if distance := r2.Norm(r2.Sub(foot, here)); distance < least {
			point, rest, least = foot, path[i:], distance
		}
	}
	left := lookahead
	for _, next := range rest {
		step := r2.Sub(position(next.Pose), point)
		length := r2.Norm(step)
		if length > left {
			return r2.Add(point, r2.Scale(left/length, step))
		}
		point, left = position(next.Pose), left-length
	}
	return point
}

// nearest returns the point of the segment from a to b that is nearest to p.
func nearest(a, b, p r2.Vec) r2.Vec {
	if a == b {
		return a
	}
	along := r2.Sub(b, a)
	share := r2.Dot(r2.Sub(p, a), along) / r2.Norm2(along)
	return r2.Add(a, r2.Scale(min(max(share, 0), 1), along))
}

func turn(angle float64) msg.Twist {
	return velocity(0, min(max(turnGain*angle, -maxTurnRate), maxTurnRate))
}

func velocity(speed, turnRate float64) msg.Twist {
	if math.IsNaN(speed + turnRate) {
		return msg.Twist{}
	}
	return msg.Twist{Linear: msg.Vector3{X: speed}, Angular: msg.Vector3{Z: turnRate}}
}

func position(pose msg.Pose) r2.Vec { return r2.Vec{X: pose.Position.X, Y: pose.Position.Y} }

func wrap(angle float64) float64 { return math.Remainder(angle, 2*math.Pi) }
