package planner

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/hybrid"
)

// mostTurnPerPose bounds the spacing of a car's poses, in radians at full lock. Chords that short understate
// the radius by less than radiusMargin.
const (
	mostTurnPerPose = 0.2
	radiusMargin    = 1.002
)

// headingSearch returns the search over position and heading, ready for the current start.
func (p *Planner) headingSearch() *hybrid.Search {
	if p.engines.hybrid == nil {
		var vehicle hybrid.Vehicle
		if o := p.options; o.isCar() {
			vehicle = hybrid.Vehicle{
				Radius: p.inCells(o.MinimumTurningRadius) * radiusMargin, Reverses: o.MotionModel == MotionReedsShepp,
				ReversePenalty: o.ReversePenalty, ChangePenalty: p.inCells(o.DirectionChangePenalty),
			}
		} else {
			vehicle.PivotPenalty = p.body.Reach() / 2
		}
		p.engines.hybrid = hybrid.New(hybrid.Space{Model: p.model, Checker: p.checker, Body: p.body}, vehicle)
	}
	p.engines.hybrid.Escape = p.escape
	return p.engines.hybrid
}

func (p *Planner) gridPose(pose costmap.Pose) costmap.Pose {
	at := offBorder(p.frame.ToGrid(pose.Point()))
	return costmap.Pose{X: at.X, Y: at.Y, Yaw: pose.Yaw - p.costs.Geometry().Origin.Yaw}
}

// floorBetween returns the clearance that a driven path must keep: the radius, unless one of its ends has less.
func (p *Planner) floorBetween(ends ...costmap.Pose) float64 {
	floor := p.inCells(p.costs.Radius())
	for _, end := range ends {
		if at := p.frame.ToGrid(end.Point()); at.Floor().In(p.model.Bounds()) && p.model.Open(at.Floor()) {
			floor = p.costs.Clearance(at, at, floor)
		}
	}
	return floor - 2*border
}

// driveWhole plans from the request's start to its goal by the heading search. p.query holds a grid route.
func (p *Planner) driveWhole(ctx context.Context, request Request) (Path, error) {
	floor := p.floorBetween(request.Start, request.Goal)
	driven, end, err := p.driveToGoal(ctx, request, request.Start, floor, false)
	if err != nil {
		return Path{}, p.whyNotDriven(request, err)
	}
	path, fault := p.verifyDriven(request.Start, floor, func(spacing float64) []costmap.Pose {
		return p.appendDriven(nil, driven, spacing, request.Start, end)
	})
	if fault != nil {
		return Path{}, fault.err
	}
	path.basis.cost = p.smoother.Cost(p.checked)
	path.Cost = p.inMetres(path.basis.cost)
	return path, nil
}

// verifyDriven checks evenly spaced poses or, where their chords cut too close, those that the search checked.
func (p *Planner) verifyDriven(start costmap.Pose, floor float64, poses func(spacing float64) []costmap.Pose) (Path, *fault) {
	spacing := p.spacing()
	if p.options.isCar() {
		spacing = min(spacing, mostTurnPerPose*p.inCells(p.options.MinimumTurningRadius))
	}
	path, fault := p.verify(start, poses(spacing), floor)
	if fault != nil && (p.options.isCar() || !fault.ofBody) {
		return p.verify(start, poses(0), floor)
	}
	return path, fault
}

// appendDriven appends a driven path's poses in the map's frame, with its exact ends.
func (p *Planner) appendDriven(poses []costmap.Pose, driven hybrid.Path, spacing float64, start, end costmap.Pose) []costmap.Pose {
	first, origin := len(poses), p.costs.Geometry().Origin.Yaw
	poses = driven.AppendPoses(poses, spacing)
	for i, pose := range poses[first:] {
		at := p.frame.ToWorld(pose.Point())
		poses[first+i] = costmap.Pose{X: at.X, Y: at.Y, Yaw: curves.Wrap(pose.Yaw + origin)}
	}
	if poses[first].X, poses[first].Y = start.X, start.Y; p.options.isCar() {
		poses[first].Yaw = start.Yaw
	}
	poses[len(poses)-1] = end
	return poses
}

// errNoRoom means that the body fits at no pose that the goal allows.
var errNoRoom = errors.New("the body does not fit at the goal")

// driveToGoal drives from a pose to the request's goal or, failing that, to a pose within its tolerance,
// which it returns too.
func (p *Planner) driveToGoal(ctx context.Context, request Request, from costmap.Pose, floor float64, local bool) (hybrid.Path, costmap.Pose, error) {
	exact, end := p.gridPose(request.Goal), request.Goal
	if p.options.UseFinalApproachOrientation {
		exact.Yaw = p.headingSearch().Approach(p.gridPose(from), exact.Point())
	}
	driven, err := p.drive(ctx, from, p.goalsAt(nil, exact, 0), floor, local)
	if request.Tolerance > 0 && (isShut(err) || errors.Is(err, errNoRoom)) {
		if near := p.goalsNear(exact, p.inCells(request.Tolerance)); len(near) > 0 {
			driven, err = p.drive(ctx, from, near, floor, local)
		}
	}
	if driven.End.Point() != exact.Point() {
		moved := p.frame.ToWorld(driven.End.Point())
		end.X, end.Y = moved.X, moved.Y
	}
	if p.options.UseFinalApproachOrientation {
		end.Yaw = curves.Wrap(driven.End.Yaw + p.costs.Geometry().Origin.Yaw)
	}
	return driven, end, err
}

func isShut(err error) bool {
	return errors.Is(err, hybrid.ErrStartShut) || errors.Is(err, hybrid.ErrGoalShut)
}

// goalsAt appends a pose if the robot can get there and fits or, if the heading is free, several.
func (p *Planner) goalsAt(goals []hybrid.Goal, pose costmap.Pose, cost float64) []hybrid.Goal {
	headings, cell := 1, pose.Point().Floor()
	if p.options.UseFinalApproachOrientation {
		headings = 24
	}
	if !p.model.Open(cell) || cell != p.query.Goal && p.currentRegions().At(cell) != p.currentRegions().At(p.query.Start) {
		return goals
	}
	for i := range headings {
		goal := hybrid.Goal{Pose: pose, Cost: cost}
		if goal.Yaw += 2 * math.Pi * float64(i) / float64(headings); p.headingSearch().Fits(goal.Pose) {
			goals = append(goals, goal)
		}
	}
	return goals
}

// goalsNear returns poses at cell centres within a tolerance of a goal, the nearest first.
// They lie in square rings, each twice as wide and as sparse as the one before.
func (p *Planner) goalsNear(goal costmap.Pose, tolerance float64) (goals []hybrid.Goal) {
	const perSide, costPerCell = 10, 5
	reach := int(min(tolerance+1, float64(max(p.model.Width, p.model.Height))))
	cells := []costmap.Cell{p.query.Goal}
	for step, inner := 1, -1; inner < reach; step, inner = 2*step, step*perSide {
		for y := -step * perSide; y <= step*perSide; y += step {
			for x := -step * perSide; x <= step*perSide; x += step {
				if max(x, -x, y, -y) > inner {
					cells = append(cells, goal.Point().Floor().Add(costmap.Cell{X: x, Y: y}))
				}
			}
		}
	}
	for _, cell := range cells {
		if at := costmap.Middle(cell); cell.In(p.model.Bounds()) && at.Distance(goal.Point()) <= tolerance {
			goals = p.goalsAt(goals, costmap.Pose{X: at.X, Y: at.Y, Yaw: goal.Yaw}, costPerCell*at.Distance(goal.Point()))
		}
	}
	slices.SortStableFunc(goals, func(a, b hybrid.Goal) int { return cmp.Compare(a.Cost, b.Cost) })
	return goals
}

// drive runs the heading search from a pose on the path, in the map's frame, and shortens the result.
func (p *Planner) drive(ctx context.Context, from costmap.Pose, goals []hybrid.Goal, floor float64, local bool) (hybrid.Path, error) {
	if len(goals) == 0 {
		return hybrid.Path{}, errNoRoom
	}
	s := p.headingSearch()
	s.Floor = floor
	task := hybrid.Task{Start: p.gridPose(from), Goals: goals, Landmarks: p.tables.landmarks, Local: local}
	if task.From = task.Start.Point().Floor(); !p.model.Open(task.From) {
		task.From = p.query.Start
	}
	driven, err := s.Search(ctx, &p.query, task)
	if err == nil && p.options.Smooth {
		driven = s.Shorten(driven)
	}
	return driven, err
}

func (p *Planner) whyNotDriven(request Request, err error) error {
	limit := "its body does not fit"
	if p.options.isCar() {
		limit = "it has no room to turn"
	}
	switch {
	case errors.Is(err, errNoRoom):
		goal := p.gridPose(request.Goal)
		if obstacle, hits := p.body.Sweep(goal, goal); hits {
			return fail(ErrGoalBlocked, "at the goal %v, heading %.2f, the robot's body would hit the obstacle at %v",
				request.Goal.Point(), request.Goal.Yaw, p.costs.Geometry().Centre(obstacle))
		}
		return fail(ErrGoalBlocked, "the robot's body fits nowhere within the tolerance of the goal %v", request.Goal.Point())
	case errors.Is(err, hybrid.ErrGoalShut):
		return fail(ErrNoPath, "the robot cannot enter the goal %v with heading %.2f: %s near %v",
			request.Goal.Point(), request.Goal.Yaw, limit, p.frame.ToWorld(p.engines.hybrid.Farthest))
	case errors.Is(err, hybrid.ErrStartShut):
		farthest, remedy := p.frame.ToWorld(p.engines.hybrid.Farthest), ""
		if p.options.MotionModel != MotionReedsShepp && farthest.Distance(request.Start.Point()) < p.costs.Radius() {
			remedy = "; its paths only go forward, so back it away first"
		}
		return fail(ErrNoPath, "the robot cannot get from the start %v, heading %.2f, to the goal: %s near %v%s",
			request.Start.Point(), request.Start.Yaw, limit, farthest, remedy)
	}
	return whyNotSearched(request, err)
}
