package planner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/drive"
	"gridstar/planner/internal/hybrid"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/search"
)

// call takes one request down the line of stages: ends, route, shape and check. Each takes values and returns one.
type call struct {
	ends
	request   Request // of the leg and the goal in hand
	asked     Request // as it came
	goalIndex int
	memory    *memory
	began     time.Time

	searchTime time.Duration
}

// memory is what one call after another may reuse. It carries nothing between them.
type memory struct {
	work      search.Query // counts the work of all the call's searches
	rule      safety.Rule
	waypoints []costmap.Point
	goals     []hybrid.Goal
	recycled  Path
}

// plan returns the path for the whole request.
func (c *call) plan() (Path, error) {
	r := &c.request
	switch {
	case len(r.Via) > MaxPoints || len(r.OtherGoals) >= MaxPoints:
		return Path{}, fail(ErrBadRequest, "there are %d via points and %d goals; the limit is %d of each", len(r.Via), 1+len(r.OtherGoals), MaxPoints)
	case r.ViaPassed < 0 || r.ViaPassed > len(r.Via):
		return Path{}, fail(ErrBadRequest, "%d of %d via points cannot have been passed", r.ViaPassed, len(r.Via))
	case r.ViaPassed < len(r.Via):
		whole := *c // a copy, so that a plain call can stay on the stack
		path, err := whole.planVia()
		c.searchTime = whole.searchTime
		return path, err
	}
	return c.planLeg()
}

// planLeg returns a path to the goal or, failing that, to a place within its tolerance.
func (c *call) planLeg() (Path, error) {
	start, err := c.start(c.request, &c.request.Goal)
	if err != nil {
		return Path{}, err
	}
	if len(c.request.OtherGoals) > 0 {
		return c.planCheapest(start)
	}
	var path Path
	goal, err := c.goal(c.request, &start, &c.request.Start)
	if err == nil {
		path, err = c.connect(start, goal)
	}
	if err == nil && c.options.MotionModel.isCar() && c.request.Tolerance > 0 && c.options.ApproachDistance == 0 {
		return c.orDirect(path, &start), nil
	}
	if !errors.Is(err, ErrGoalBlocked) && !errors.Is(err, ErrNoPath) && !errors.Is(err, ErrGoalOutside) {
		return path, err
	}
	near, found := c.nearGoal(c.request, &start, &goal)
	if !found {
		return Path{}, err
	}
	why := "cannot be reached"
	if blocked, ok := errors.AsType[*blockedEndError](err); ok {
		why = blocked.problem
	} else if errors.Is(err, ErrGoalOutside) {
		why = "is off the map"
	}
	path, err = c.connect(start, near)
	if err == nil && path.GoalOffset > 0 {
		path.Message += fmt.Sprintf("; it ends %s from the goal, which %s", c.scale.text(path.GoalOffset), why)
	}
	return path, err
}

// orDirect returns a car's path or, if that spares it a manoeuvre, one that ends beside the goal, within the tolerance.
func (c *call) orDirect(exact Path, start *end) Path {
	beside, found := c.besideGoal(c.request, start)
	if !found || exact.Cost < c.request.Start.Point().Distance(c.request.Goal.Point())+c.options.MinimumTurningRadius {
		return exact
	}
	path, err := c.connect(*start, beside)
	if err != nil || path.Cost+c.options.MinimumTurningRadius > exact.Cost {
		return exact
	}
	path.Message += fmt.Sprintf("; it ends %s from the goal, which would take a manoeuvre to reach", c.scale.text(path.GoalOffset))
	return path
}

// connect returns a checked path between two ends.
func (c *call) connect(start, goal end) (Path, error) {
	if path, ok := c.dockFromHere(&start, &goal); ok {
		return path, nil
	}
	if err := c.lineUp(&goal); err != nil {
		return Path{}, err
	}
	c.keepBothToLanes(&start, &goal)
	cells, err := c.router.route(c.ctx, &c.memory.work, start.cell, goal.cell)
	c.searchTime = time.Since(c.began)
	if err != nil {
		return Path{}, c.searchFailure(err)
	}
	return c.follow(&start, &goal, cells)
}

// follow returns a checked path between two ends that a route joins.
func (c *call) follow(start, goal *end, cells []costmap.Cell) (Path, error) {
	trip := c.trip(start, goal, cells)
	path, alongRoute, err := c.shapeAndCheck(trip, start, goal)
	if _, refused := errors.AsType[*unsafeError](err); refused && trip.Smooth {
		trip.Smooth = false
		path, alongRoute, err = c.shapeAndCheck(trip, start, goal)
	}
	if err == nil && alongRoute {
		path.Cells, c.memory.recycled.Cells = c.memory.recycled.Cells[:0], nil
		path.Cells = append(path.Cells, cells...)
		path.Cost = c.scale.inMetres(c.router.model.RouteCost(cells) + c.robot.drive.Cost(goal.approach))
	}
	return path, err
}

// trip returns what the drive has to shape.
func (c *call) trip(start, goal *end, cells []costmap.Cell) drive.Trip {
	m := c.memory
	m.rule = c.robot.rule
	m.rule.Start, m.rule.Goal = start.allowance, goal.allowance
	core := m.rule
	if !core.Shape.Round() {
		core.Shape = safety.Disc(c.robot.body.CoreRadius())
	}
	m.waypoints = appendWaypoints(m.waypoints[:0], start, goal, cells, &core)
	m.goals = append(append(m.goals[:0], hybrid.Goal{Pose: goal.allowance.End}), goal.others...)
	if goal.approach != nil {
		m.goals[0].Pose = goal.approach[0]
	}
	return drive.Trip{
		Rule: &m.rule, Start: start.allowance.End, Goals: m.goals, FreeHeading: c.options.UseFinalApproachOrientation,
		Route: m.waypoints, Escape: start.escapeSteps(), From: start.cell, To: goal.cell,
		Smooth: c.options.Smooth, Work: &m.work,
	}
}

// shapeAndCheck returns a trip's path, and whether that follows its route.
func (c *call) shapeAndCheck(trip drive.Trip, start, goal *end) (Path, bool, error) {
	shaped, err := c.robot.drive.Shape(c.ctx, trip)
	if !shaped.AlongRoute {
		c.searchTime = time.Since(c.began)
	}
	if err != nil {
		return Path{}, false, c.searchFailure(err)
	}
	if goal.approach != nil {
		shaped.Poses = append(shaped.Poses, goal.approach[1:]...)
	}
	path, err := c.publish("found a path", trip.Rule, start, shaped.Poses)
	if err != nil {
		return Path{}, false, err
	}
	if err := c.ctx.Err(); err != nil { // an answer that comes too late is none
		return Path{}, false, stopped(err)
	}
	if !shaped.AlongRoute {
		path.Cost = c.scale.inMetres(c.robot.drive.Cost(shaped.Poses))
	}
	return path, shaped.AlongRoute, nil
}

// publish checks poses, and returns them as a path in the map's frame.
func (c *call) publish(message string, rule *safety.Rule, start *end, poses []curves.Pose) (Path, error) {
	path, err := check(rule, c.scale, start.allowance.End, poses)
	if err != nil {
		return Path{}, err
	}
	if inside := c.scale.inMetres(lengthInKeepOut(rule, poses)); inside > c.options.KeepoutEscapeDistance+2*c.scale.geometry.Resolution {
		blocked := c.blocked(ErrStartBlocked, c.request.Start, start.allowance.End)
		blocked.problem += fmt.Sprintf(", and the robot would have to drive %s to leave it, which is more than keepout_escape_distance", c.scale.text(inside))
		return Path{}, blocked
	}
	path.Poses = c.scale.appendToWorld(c.memory.recycled.Poses[:0], poses, c.request.Start, c.request.Goal)
	c.memory.recycled.Poses = nil
	last := path.Poses[len(poses)-1]
	path.GoalOffset, path.Message = last.Point().Distance(c.request.Goal.Point()), message
	path.basis = basis{
		robot: c.robot, version: rule.Costs.Version(), scale: *c.scale, motions: c.options.motions(),
		asked: c.asked, end: last, allowances: allowances{rule.Start, rule.Goal, rule.Via},
	}
	path.GoalIndex, path.ViaPassed = c.goalIndex, c.asked.ViaPassed
	if start.escapes {
		path.EscapeLength = c.scale.inMetres(escapeLength(rule, poses))
		path.Message += fmt.Sprintf("; its first %s are an escape, since the start %s",
			c.scale.text(roundUp(max(path.EscapeLength, 1.0/perMetre))), c.blocked(ErrStartBlocked, c.request.Start, start.allowance.End).problem)
	}
	if c.options.OneDirectionAtATime && !c.request.WholePath && c.options.MotionModel.isCar() {
		c.cutAtCusp(&path, poses)
	}
	return path, nil
}

// cutAtCusp gives a path only as far as its first change of direction.
func (c *call) cutAtCusp(path *Path, poses []curves.Pose) {
	if cusp := drive.FirstCusp(poses); cusp < len(poses)-1 {
		path.Poses, path.basis.beyond, path.Partial = path.Poses[:cusp+1:cusp+1], path.Poses[cusp+1:], true
		path.Length = c.scale.inMetres(costmap.Length(poses[:cusp+1]))
		path.Message += "; it is given as far as the first change of direction"
	}
}

// shutError is ErrNoPath for a robot whose core has a route, but which the heading search found no way for.
type shutError struct {
	error
	place costmap.Point
}

func (s *shutError) Unwrap() error { return s.error }

// stopped turns the error of a search that reached one of its limits into ErrTimeout. It leaves any other as it is.
func stopped(err error) error {
	switch {
	case errors.Is(err, search.ErrOutOfWork), errors.Is(err, context.DeadlineExceeded):
		return fail(ErrTimeout, "the search ran out of time; raise max_planning_time")
	case errors.Is(err, search.ErrOutOfMemory):
		return fail(ErrOutOfMemory, "the search would need more memory than max_search_mb allows; a path may exist")
	}
	return err
}

// searchFailure turns a search's error into one of the named ones.
func (c *call) searchFailure(err error) error {
	start, goal := c.request.Start, c.request.Goal
	shut, isShut := errors.AsType[*hybrid.ShutError](err)
	switch {
	case errors.Is(err, search.ErrUnreachable):
		return fail(ErrNoPath, "no route that the robot fits through leads to %v", goal.Point())
	case !isShut:
		return stopped(err)
	}
	place, limit, remedy := c.scale.frame.ToWorld(shut.Farthest), "it has no room to turn", ""
	if !c.options.MotionModel.isCar() {
		limit = "its body does not fit"
	}
	if shut.AtGoal {
		return &shutError{fail(ErrNoPath, "the robot cannot enter the goal %v with heading %.2f: %s near %v", goal.Point(), goal.Yaw, limit, place), place}
	}
	if !c.robot.vehicle.Reverses && place.Distance(start.Point()) < c.router.costs.Radius() {
		remedy = "; its paths only go forward, so back it away first"
	}
	return &shutError{fail(ErrNoPath, "the robot cannot get from the start %v, heading %.2f, to the goal: %s near %v%s", start.Point(), start.Yaw, limit, place, remedy), place}
}
