package planner

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"gridstar/planner/internal/curves"
)

// Replan is [Tracker.Replan] for a caller that keeps only the path. The held path may be empty.
func (p *Planner) Replan(ctx context.Context, request Request, held Path, margin float64) (Path, error) {
	if len(held.Poses) == 0 {
		return p.plan(ctx, request, true)
	}
	return p.Track(held).Replan(ctx, request, margin)
}

// Replan is Plan for the robot that is following the path. It returns the rest of that path, joined to the request's
// start and checked like any other, until it is blocked or a fresh one is cheaper by margin, a share of the cost.
// It searches only when a fresh path could be that much cheaper, and then builds on its latest search if it can.
// With a margin of 0 every path is along an optimal route. Via points that the robot has passed are left out.
func (t *Tracker) Replan(ctx context.Context, request Request, margin float64) (Path, error) {
	p, held := t.planner, &t.path
	t = t.pastVia(&request)
	c := p.begin(ctx, request)
	if margin <= 0 && !held.Partial || !t.leadsTo(request) {
		return p.plan(ctx, request, true)
	}
	kept, ok := t.keep(&c)
	cost := p.scale.inCells(kept.Cost)
	if ok && kept.basis.excess <= margin*(cost-kept.basis.excess) {
		kept.TotalTime = time.Since(c.began)
		return kept, nil
	}
	path, err := p.plan(ctx, request, true)
	endStands := kept.GoalOffset == 0 || errors.Is(err, ErrTimeout) // the tolerance may no longer reach it
	if ok && err != nil && endStands && !errors.Is(err, context.Canceled) {
		path, err = kept, nil
	} else if ok && err == nil && path.GoalOffset >= kept.GoalOffset {
		poses, _ := p.scale.pathToGrid(slices.Concat(path.Poses, path.basis.beyond)) // they have just been checked
		if fresh := p.robot.drive.Cost(poses); cost <= fresh*(1+margin) {
			kept.basis.excess = max(0, cost-fresh)
			kept.SearchTime, kept.Work, kept.Explored = path.SearchTime, path.Work, path.Explored
			path = kept
		}
	}
	path.TotalTime = time.Since(c.began)
	return path, err
}

// Rejoin is Replan without any search for a fresh path. It reports false if the robot cannot be joined to this one.
func (t *Tracker) Rejoin(ctx context.Context, request Request) (Path, bool) {
	t = t.pastVia(&request)
	c := t.planner.begin(ctx, request)
	if !t.leadsTo(request) {
		return Path{}, false
	}
	return t.keep(&c)
}

// leadsTo reports whether the path ends where a request asks, by motions that the planner's robot has.
func (t *Tracker) leadsTo(request Request) bool {
	b := &t.path.basis
	return b.robot != nil && b.motions == t.planner.options.motions() && b.asked.SameTrip(request) && t.ViaPassed() == request.ViaPassed &&
		b.end == t.poses[len(t.poses)-1] && b.end.Point().Distance(t.path.goal().Point()) <= max(0, request.Tolerance)
}

// pastVia has a request for the same trip leave out the via points that its start is past, and returns a tracker that is there.
func (t *Tracker) pastVia(request *Request) *Tracker {
	if len(request.Via) == 0 || !t.path.basis.asked.SameTrip(*request) {
		return t
	}
	moved := *t
	moved.Advance(request.Start)
	request.ViaPassed = max(request.ViaPassed, moved.ViaPassed())
	return &moved
}

// A car or a polygon this near to its path, in metres and radians, is left to its follower to bring back.
// A fresh plan from so small an error could be a whole loop or, in a tight spot, fail.
const (
	trackingDistance = 0.15
	trackingTurn     = 0.35
)

// keep returns the path from the robot on, if that is safe.
func (t *Tracker) keep(whole *call) (Path, bool) {
	c := whole.toGoal(t.path.GoalIndex)
	start, err := c.start(c.request, nil)
	if err != nil || start.escapes && c.robot.headingFree { // a disc's escape is the shortest way out, wherever its path went
		return Path{}, false
	}
	place := t.placeOf(c.request)
	if c.options.MotionModel.isCar() { // a car's poses lie on its curves, and the points between them do not
		place.share = math.Round(place.share)
	}
	on, rest, err := t.rest(place)
	if err != nil {
		return Path{}, false
	}
	if on.Point().Distance(rest[0].Point()) > 10*border {
		rest = slices.Insert(rest, 0, on)
	}
	robot, rule := start.allowance.End, t.rule()
	rule.Start = start.allowance
	if t.path.basis.end.Point() == c.request.Goal.Point() {
		goal, err := c.goal(c.request, &start, nil)
		if err != nil {
			return Path{}, false
		}
		goal.allowance.AnyWay = rule.Goal.AnyWay
		rule.Goal = goal.allowance
	}

	kept, detour := Path{}, 0.0
	joining, joinsAt, ok := c.robot.drive.Rejoin(&rule, robot, t.joinable(rest, robot))
	poses := slices.Concat(joining, rest[joinsAt+1:])
	if ok {
		kept, err = c.publish("kept the path", &rule, &start, poses)
		ok = err == nil
	}
	if ok {
		detour = c.robot.drive.Cost([]curves.Pose{robot, rest[0]}) + c.robot.drive.Cost(joining) - c.robot.drive.Cost(rest[:joinsAt+1])
	} else if c.isOnTrack(robot, on, len(rest) == 1) {
		poses, joining = rest, nil
		rule.Start.AnyWay = robot.Point().Distance(rest[0].Point()) + border // the step to the path is no part of it
		kept, err = c.publish("kept the path", &rule, &start, poses)
		ok = err == nil
	}
	if !ok {
		return Path{}, false
	}
	kept.markVia(t.viaIn(poses, joining))
	cost := c.robot.drive.Cost(poses)
	kept.Kept, kept.Cost = true, c.scale.inMetres(cost)
	switch b := &t.path.basis; {
	case b.robot != c.robot || b.version != c.router.costs.Version():
		kept.basis.excess = cost // nothing is known
	case c.robot.headingFree && joining != nil:
		// From the robot's place on it the path is no further from the best than it was from its start,
		// and the best from the robot is cheaper again by at most the step between the two.
		kept.basis.excess = b.excess + detour
	}
	if kept.GoalOffset > 0 {
		kept.Message += "; it ends " + c.scale.text(kept.GoalOffset) + " from the goal"
	}
	return kept, true
}

// joinable returns as much of the rest of the path as a way back to it may replace. That may pass through
// a via point only if the robot is on track, and the point has no heading. A car's never may, since it need not follow the path,
// nor may it replace any of a dock's approach.
func (t *Tracker) joinable(rest []curves.Pose, robot curves.Pose) []curves.Pose {
	b := &t.path.basis
	onTrack := t.planner.scale.inMetres(robot.Point().Distance(rest[0].Point())) <= trackingDistance
	isCar := t.planner.options.MotionModel.isCar()
	for i := t.passed; i < len(b.viaAt); i++ {
		if !onTrack || isCar || b.asked.Via[t.path.ViaPassed+i].HasHeading {
			return rest[:max(1, len(rest)-(len(t.poses)-1-b.viaAt[i]))]
		}
	}
	last := len(rest) - 1
	for left := t.planner.scale.inCells(math.Abs(b.motions.approach)); isCar && last > 0 && left > border; last-- {
		left -= rest[last].Point().Distance(rest[last-1].Point())
	}
	return rest[:last+1]
}

// viaIn returns where the via points that are still to come lie in poses that end as the path does, and begin with a way back to it.
func (t *Tracker) viaIn(poses, joining []curves.Pose) (indices []int) {
	least := 0
	for _, at := range t.path.basis.viaAt[t.passed:] {
		index := len(poses) - (len(t.poses) - at)
		if via := t.planner.scale.toGrid(t.poses[at]).Point(); index < len(joining)-1 {
			index = 0
			for i, pose := range joining {
				if pose.Point().Distance(via) <= joining[index].Point().Distance(via) {
					index = i
				}
			}
		}
		least = max(least, index)
		indices = append(indices, least)
	}
	return indices
}

// placeOf returns where a request's start is along the path. A robot at the end of a Partial path is on its next part,
// unless it has yet to reach a via point of this one.
func (t *Tracker) placeOf(request Request) progress {
	viaAhead := t.reached < len(t.path.ViaIndices)
	if !t.path.Partial || viaAhead || t.motion[t.given].Point().Distance(request.Start.Point()) > request.CuspTolerance {
		return t.nearest(request.Start, t.at, t.upToVia(t.reached, t.given))
	}
	last := min(t.given+1, len(t.motion)-1)
	for last < len(t.motion)-1 && t.motion[last+1].cusps == t.motion[last].cusps {
		last++
	}
	return t.nearest(request.Start, progress{station: last - max(1, last-t.given)}, t.upToVia(t.reached, last))
}

// isOnTrack reports whether a robot that cannot be joined to its path may be given the rest unchanged.
// The last pose alone does not say how to get there, so that needs a robot which has arrived.
func (c *call) isOnTrack(robot, on curves.Pose, onlyLastPose bool) bool {
	distance := max(trackingDistance, c.request.CuspTolerance)
	if onlyLastPose {
		distance = c.request.CuspTolerance
	}
	isNear := c.scale.inMetres(robot.Point().Distance(on.Point())) <= distance
	if c.robot.headingFree { // it can be joined to any path, unless that would take it the wrong way
		return isNear && c.router.model.WrongWay(robot.Point(), on.Point())
	}
	return isNear && math.Abs(curves.Wrap(on.Yaw-robot.Yaw)) <= trackingTurn
}
