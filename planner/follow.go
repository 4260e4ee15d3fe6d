package planner

import (
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/hybrid"
)

// A car or a polygon this near to its path, in metres and radians, is left to its follower to bring back.
// A fresh plan from so small an error could be a whole loop or, in a tight spot, fail.
const (
	trackingDistance = 0.15
	trackingTurn     = 0.35
)

// follow is rejoin for a car.
func (p *Planner) follow(request Request, held *Path) (Path, bool) {
	rest := p.ahead(request, held)
	if len(rest) < 2 {
		return Path{}, false
	}
	floor := min(p.floorBetween(request.Start), p.inCells(held.MinClearance))
	kept, ok := p.steerBack(request.Start, rest, floor)
	if !ok {
		kept, ok = p.asItIs(request, rest[0], rest, floor)
	}
	if ok {
		p.price(&kept, held)
	}
	return kept, ok
}

// asItIs returns the rest of a path, driven from a pose on it, if that is safe and the robot is near enough to the pose.
func (p *Planner) asItIs(request Request, from costmap.Pose, rest []costmap.Pose, floor float64) (Path, bool) {
	if from.Point().Distance(request.Start.Point()) > max(trackingDistance, request.CuspTolerance, p.inMetres(p.spacing())) ||
		math.Abs(curves.Wrap(from.Yaw-request.Start.Yaw)) > trackingTurn {
		return Path{}, false
	}
	kept, fault := p.verify(from, slices.Clone(rest), floor)
	return kept, fault == nil
}

// price sets the cost of a kept path, whose points are in p.checked. Only changed costs can have made a better one.
func (p *Planner) price(kept, held *Path) {
	kept.basis.cost = p.smoother.Cost(p.checked)
	if held.basis.costs != p.costs || held.basis.version != p.version {
		kept.basis.excess = kept.basis.cost
	}
}

// track is keep for a polygon that turns on the spot. Its path may pass one place twice, to turn round
// elsewhere, and may have no room for any line but its own.
func (p *Planner) track(request Request, held *Path) (Path, bool) {
	reached, on := held.reachedBy(request.Start)
	if kept, ok := p.rejoin(request, held, reached); ok {
		return kept, true
	}
	if reached == len(held.Poses)-1 && on.Point().Distance(request.Start.Point()) > request.CuspTolerance {
		return Path{}, false // the last pose alone does not say how to get there
	}
	p.forgetStart()
	kept, ok := p.asItIs(request, on, held.Poses[reached:], min(p.inCells(p.costs.Radius()), p.inCells(held.MinClearance)))
	if ok {
		p.price(&kept, held)
	}
	return kept, ok
}

// reachedBy returns the pose that a robot which turns on the spot is nearest to, and the point of the turn there.
func (path *Path) reachedBy(robot costmap.Pose) (reached int, on costmap.Pose) {
	least, arrival := math.Inf(1), path.basis.heading
	for i, pose := range path.Poses {
		half := curves.Wrap(pose.Yaw-arrival) / 2
		off := curves.Wrap(robot.Yaw - arrival - half)
		within := min(max(off, -math.Abs(half)), math.Abs(half))
		if away := pose.Point().Distance(robot.Point())/trackingDistance + math.Abs(off-within)/trackingTurn; away < least {
			reached, least, on = i, away, costmap.Pose{X: pose.X, Y: pose.Y, Yaw: arrival + half + within}
		}
		arrival = pose.Yaw
	}
	return reached, on
}

// ahead returns the poses of a held path, to its very end, from the one that the car has reached.
func (p *Planner) ahead(request Request, held *Path) []costmap.Pose {
	rest, given := held.Poses, len(held.Poses)
	if held.Partial {
		if rest = held.basis.whole; rest[given-1].Point().Distance(request.Start.Point()) <= request.CuspTolerance {
			rest = rest[given-1:]
			given = firstCusp(rest)
		}
	}
	reached, least := 0, math.Inf(1)
	for i, pose := range rest[:given] {
		if away := pose.Point().Distance(request.Start.Point()) + p.options.MinimumTurningRadius*math.Abs(curves.Wrap(pose.Yaw-request.Start.Yaw)); away < least {
			reached, least = i, away
		}
	}
	return rest[reached:]
}

// steerBack joins the car to its path before the next cusp, by a curve that is no detour.
func (p *Planner) steerBack(start costmap.Pose, rest []costmap.Pose, floor float64) (Path, bool) {
	s, cusp := p.headingSearch(), firstCusp(rest)
	s.Floor = floor
	aside, along, next := p.inCells(start.Point().Distance(rest[0].Point())), 0.0, p.inCells(p.options.MinimumTurningRadius)
	for join, tries := 1, 0; join <= cusp && tries < 4; join++ {
		if along += p.inCells(rest[join].Point().Distance(rest[join-1].Point())); along < next && join < cusp {
			continue
		}
		next, tries = 2*along, tries+1
		if curve, ok := s.Connect(p.gridPose(start), p.gridPose(rest[join])); ok && isDirect(curve, reverses(rest[0], rest[1]), 1.05*along+aside) {
			kept, fault := p.verifyDriven(start, floor, func(spacing float64) []costmap.Pose {
				return append(p.appendDriven(nil, curve, spacing, start, rest[join]), rest[join+1:]...)
			})
			return kept, fault == nil
		}
	}
	return Path{}, false
}

func isDirect(curve hybrid.Path, inReverse bool, longest float64) bool {
	for _, piece := range curve.Pieces {
		if longest -= math.Abs(piece.Length); longest < 0 || inReverse != (piece.Length < 0) {
			return false
		}
	}
	return true
}

// reverses reports whether a car goes backward from one pose to the next.
func reverses(from, to costmap.Pose) bool {
	sin, cos := math.Sincos(from.Yaw)
	return to.Point().Sub(from.Point()).Dot(costmap.Point{X: cos, Y: sin}) < 0
}

// firstCusp returns the first pose at which a car changes direction, or else the last.
func firstCusp(poses []costmap.Pose) int {
	for i := 1; i < len(poses)-1; i++ {
		if reverses(poses[i], poses[i+1]) != reverses(poses[0], poses[1]) {
			return i
		}
	}
	return len(poses) - 1
}

// firstDirection cuts a car's path, whose points are in p.checked, at its first cusp, if the options ask for that.
func (p *Planner) firstDirection(path *Path) {
	if !p.options.OneDirectionAtATime || p.options.MotionModel != MotionReedsShepp {
		return
	}
	if cusp := firstCusp(path.Poses); cusp < len(path.Poses)-1 {
		path.basis.whole, path.Poses, path.Partial = path.Poses, path.Poses[:cusp+1:cusp+1], true
		path.Length = p.inMetres(length(p.checked[:cusp+1]))
		path.Message += "; it is given as far as the first change of direction"
	}
}
