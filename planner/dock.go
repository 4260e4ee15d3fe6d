package planner

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/safety"
)

// approach returns the poses of a straight drive of some cells into a dock. It backs in if they are negative.
func (c *call) approach(dock curves.Pose, distance float64) []curves.Pose {
	steps := max(1, math.Round(math.Abs(distance)/c.robot.spacing))
	poses := make([]curves.Pose, 0, int(steps)+1)
	for left := steps; left > 0; left-- {
		poses = append(poses, curves.Piece{Length: -distance * left / steps}.From(dock))
	}
	return append(poses, dock)
}

// lineUp has the route to a goal end where its approach begins, if there is to be one.
func (c *call) lineUp(goal *end) error {
	if c.options.ApproachDistance == 0 {
		return nil
	}
	approach, rule := c.approach(goal.allowance.End, c.scale.inCells(c.options.ApproachDistance)), c.robot.rule
	rule.Goal = goal.allowance
	blocked := func(by string, at costmap.Cell, cause Cause) error {
		problem := fmt.Sprintf("has no straight approach of %s: %s at %v is in the way", c.scale.text(math.Abs(c.options.ApproachDistance)), by, c.scale.geometry.Centre(at))
		return &blockedEndError{kind: ErrGoalBlocked, at: c.request.Goal.Point(), problem: problem, cause: cause, obstacle: at}
	}
	if verdict := rule.Check(approach[0], approach); verdict.Against != nil {
		return blocked(verdict.Against.Name, verdict.At, CauseOneWay)
	} else if verdict.Fault != safety.None {
		name, cause := nameOf(rule.Costs, verdict.At)
		return blocked(name, verdict.At, cause)
	}
	linedUp := end{allowance: rule.Allow(safety.Allowance{End: approach[0]})}
	err := c.join(&linedUp, rule.Shape.Length, &c.request.Start)
	if errors.Is(err, errNoWay) {
		return blocked("a place too tight to line up in", approach[0].Point().Floor(), CauseObstacle)
	}
	linedUp.allowance, linedUp.approach = goal.allowance, approach
	*goal = linedUp
	return err
}

// A robot this near to a dock's axis and heading is lined up already, up to this far before the approach begins. In metres and radians.
const (
	linedUpAside  = 0.05
	linedUpTurn   = 0.175
	linedUpBefore = 0.25
)

// dockFromHere returns the path of a robot that is lined up already, and so need not go back to where the approach begins.
func (c *call) dockFromHere(start, goal *end) (Path, bool) {
	if c.options.ApproachDistance == 0 || start.escapes {
		return Path{}, false
	}
	robot, dock, direction := start.allowance.End, goal.allowance.End, math.Copysign(1, c.options.ApproachDistance)
	toGo := dock.Point().Sub(robot.Point()).Unrotate(curves.Heading(dock.Yaw))
	ahead := c.scale.inMetres(direction * toGo.X)
	if ahead < -c.scale.inMetres(border) || ahead > math.Abs(c.options.ApproachDistance)+linedUpBefore ||
		c.scale.inMetres(math.Abs(toGo.Y)) > linedUpAside || math.Abs(curves.Wrap(dock.Yaw-robot.Yaw)) > linedUpTurn {
		return Path{}, false
	}
	rule, poses := c.robot.rule, []curves.Pose{dock}
	rule.Start, rule.Goal = start.allowance, goal.allowance
	if robot.Point().Distance(dock.Point()) > 10*border {
		rest := c.approach(dock, toGo.X)
		joining, joinsAt, ok := c.robot.drive.Rejoin(&rule, robot, rest)
		if !ok {
			return Path{}, false
		}
		poses = slices.Concat(joining, rest[joinsAt+1:])
	}
	path, err := c.publish("found a path", &rule, start, poses)
	path.Cost = c.scale.inMetres(c.robot.drive.Cost(poses))
	return path, err == nil
}
