package planner

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// finish turns the query's route into a checked path.
func (p *Planner) finish(ctx context.Context, request Request) (Path, error) {
	cells, goal := p.query.Route, request.Goal
	if end := cells[len(cells)-1]; end != p.frame.ToGrid(goal.Point()).Floor() {
		moved := p.frame.ToWorld(costmap.Middle(end))
		goal.X, goal.Y = moved.X, moved.Y
	}
	p.route = append(p.route[:0], p.firstPoint(request.Start))
	for i := 1; i < len(cells)-1; i++ {
		p.route = append(p.route, costmap.Middle(cells[i]))
	}
	if last := offBorder(p.frame.ToGrid(goal.Point())); len(cells) > 1 || last.Distance(p.route[0]) > border {
		p.route = append(p.route, last)
	}
	path, fault := p.publishable(request.Start, nil, goal)
	if fault != nil && !fault.ofBody {
		return Path{}, fault.err
	}
	if fault != nil {
		repaired, whole, err := p.repair(ctx, request, fault)
		if path = repaired; whole || err != nil {
			return path, err
		}
	}
	path.Cells, p.recycled.Cells = p.recycled.Cells[:0], nil
	path.Cells = append(path.Cells, cells...)
	path.Cost = p.inMetres(p.model.RouteCost(cells))
	return path, nil
}

// firstPoint returns where the route begins: at the start, or at the end of the way out.
func (p *Planner) firstPoint(start costmap.Pose) costmap.Point {
	if p.wayOut != nil {
		return p.wayOut[len(p.wayOut)-1]
	}
	return offBorder(p.frame.ToGrid(start.Point()))
}

// border is a distance, in cells, that rounding cannot carry a point across and that no robot can tell.
const border = 1e-6

// offBorder moves a point off its cell's border, so that a line from it cannot run along one.
func offBorder(point costmap.Point) costmap.Point {
	inside := func(v float64) float64 { return min(max(v, math.Floor(v)+border), math.Floor(v)+1-border) }
	return costmap.Point{X: inside(point.X), Y: inside(point.Y)}
}

// spacing returns the distance between poses, in cells.
func (p *Planner) spacing() float64 {
	const finest = 0.02 // bounds the number of poses on a coarse map
	if p.options.PoseSpacing == 0 {
		return 1
	}
	return max(finest, p.inCells(p.options.PoseSpacing))
}

// publishable makes the poses of the way out, of p.route as far as the pose end, and of those that
// follow it, and checks them. It smooths p.route, except where the result would fail the check.
func (p *Planner) publishable(start costmap.Pose, following []costmap.Pose, end costmap.Pose) (Path, *fault) {
	route, last := p.route, len(p.route)-1
	// Between the centres of passable cells a route keeps the robot's radius. Its two ends may not.
	floor := p.inCells(p.costs.Radius())
	floor = min(p.costs.Clearance(route[0], route[min(1, last)], floor), p.costs.Clearance(route[max(0, last-1)], route[last], floor))
	if p.options.Smooth && last > 0 {
		p.shaped = p.smoother.Smooth(p.shaped[:0], route, p.spacing(), floor)
		path, fault := p.verify(start, p.poses(start, p.shaped, end, following), floor)
		if fault == nil && p.wayOut == nil && len(following) == 0 {
			path.basis.cost = p.smoother.LatestCost()
		}
		if fault != nil && !fault.ofBody {
			p.smoothExceptNear(fault.at, floor)
			path, fault = p.verify(start, p.poses(start, p.shaped, end, following), floor)
		}
		if fault == nil || fault.ofBody {
			return path, fault
		}
	}
	return p.verify(start, p.poses(start, route, end, following), 0)
}

// smoothExceptNear smooths p.route into p.shaped, but keeps it as it is for a few cells around a place.
func (p *Planner) smoothExceptNear(place costmap.Point, floor float64) {
	const around = 4
	route := p.route
	middle := nearest(len(route), func(i int) costmap.Point { return route[i] }, place)
	from, to := max(0, middle-around), min(len(route)-1, middle+around)
	p.shaped = append(p.shaped[:0], route[0])
	if from > 0 {
		p.shaped = p.smoother.Smooth(p.shaped[:0], route[:from+1], p.spacing(), floor)
	}
	p.shaped = append(p.shaped, route[from+1:to+1]...)
	if to < len(route)-1 {
		p.shaped = p.smoother.Smooth(p.shaped[:len(p.shaped)-1], route[to:], p.spacing(), floor)
	}
}

// nearest returns which of count points is nearest to another.
func nearest(count int, point func(int) costmap.Point, to costmap.Point) int {
	best, least := 0, math.Inf(1)
	for i := range count {
		if d := point(i).Sub(to); d.Dot(d) < least {
			best, least = i, d.Dot(d)
		}
	}
	return best
}

// poses returns the way out and a line as poses that head along them, from the exact start to the
// exact end, and then the following poses.
func (p *Planner) poses(start costmap.Pose, line []costmap.Point, end costmap.Pose, following []costmap.Pose) []costmap.Pose {
	escape := p.wayOut[:max(0, len(p.wayOut)-1)]
	poses := slices.Grow(p.recycled.Poses[:0], len(escape)+len(line)+len(following))
	p.recycled.Poses = nil
	yaw, origin := start.Yaw, p.costs.Geometry().Origin.Yaw
	var step costmap.Point
	for _, points := range [2][]costmap.Point{p.wayOut, line} {
		for i := 1; i < len(points); i++ {
			next := points[i].Sub(points[i-1])
			if change := next.Sub(step); change.Dot(change) > 1e-20 {
				step, yaw = next, curves.Wrap(math.Atan2(next.Y, next.X)+origin)
			}
			at := p.frame.ToWorld(points[i-1])
			poses = append(poses, costmap.Pose{X: at.X, Y: at.Y, Yaw: yaw})
		}
	}
	if len(poses) > 0 {
		poses[0].X, poses[0].Y = start.X, start.Y
	}
	if p.options.UseFinalApproachOrientation && len(following) == 0 {
		end.Yaw = yaw
	}
	return append(append(poses, end), following...)
}

// conclude gives a checked path its message, and notes what it was planned on.
func (p *Planner) conclude(text string, request Request, path *Path) {
	path.basis.costs, path.basis.version, path.basis.goal = p.costs, p.version, request.Goal
	if p.body != nil && p.body.Excused() {
		text += "; it begins with an escape, since the robot's body is touching an obstacle"
	}
	if path.EscapeLength > 0 {
		start, _ := p.costs.Geometry().CellAt(request.Start.Point())
		text += fmt.Sprintf("; its first %s are an escape, since the start is %s", p.distanceText(path.EscapeLength), p.describe(start))
	}
	if path.GoalOffset > 0 {
		why := "cannot be reached"
		if goal, _ := p.costs.Geometry().CellAt(request.Goal.Point()); !p.model.Open(goal) {
			why = "is " + p.describe(goal)
		}
		text += fmt.Sprintf("; it ends %s from the goal, which %s", p.distanceText(path.GoalOffset), why)
	}
	path.Message = text
	p.firstDirection(path)
}
