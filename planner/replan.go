package planner

import (
	"context"
	"errors"
	"time"

	"gridstar/costmap"
)

// basis is what a path was planned on, which tells Replan how much of it still holds.
type basis struct {
	costs    *costmap.Costmap
	version  uint64
	goal     costmap.Pose
	heading  float64        // from which the robot turns to the first pose's
	cost     float64        // of the poses, in cells; 0 if it is not known
	excess   float64        // the most by which that can exceed the cost of a fresh plan
	whole    []costmap.Pose // of a Partial path
	tightest int            // no stretch that ends at or before this pose has the least clearance
}

// Replan is Plan for a robot that is following a held path. It returns the rest of that path, joined
// to the request's start, until it is blocked or a fresh one is cheaper by margin, a share of the cost.
// It searches only when a fresh path could be that much cheaper, and then builds on its latest search if it can.
// With a margin of 0 every path is along an optimal route.
func (p *Planner) Replan(ctx context.Context, request Request, held Path, margin float64) (Path, error) {
	began := time.Now()
	p.catchUp()
	if margin <= 0 && !held.Partial || len(held.Poses) == 0 || held.basis.goal != request.Goal || held.GoalOffset > request.Tolerance {
		return p.plan(ctx, request, true)
	}
	kept, ok := p.keep(request, &held)
	if ok && kept.basis.excess <= margin*(kept.basis.cost-kept.basis.excess) {
		kept.TotalTime = time.Since(began)
		return kept, nil
	}
	path, err := p.plan(ctx, request, true)
	if ok && err != nil && !errors.Is(err, context.Canceled) {
		path, err = kept, nil
	} else if ok && err == nil && path.GoalOffset >= kept.GoalOffset {
		if fresh := p.smoother.Cost(p.checked); kept.basis.cost <= fresh*(1+margin) {
			kept.basis.excess = max(0, kept.basis.cost-fresh)
			kept.SearchTime, kept.Work, kept.Explored = path.SearchTime, path.Work, path.Explored
			path = kept
		}
	}
	path.TotalTime = time.Since(began)
	return path, err
}

// keep returns the held path from the robot on, if that is safe.
func (p *Planner) keep(request Request, held *Path) (kept Path, ok bool) {
	if _, err := p.departure(request); err != nil {
		return Path{}, false
	}
	switch {
	case p.options.isCar():
		kept, ok = p.follow(request, held)
	case p.body != nil:
		kept, ok = p.track(request, held)
	default:
		robot := p.frame.ToWorld(p.firstPoint(request.Start))
		kept, ok = p.rejoin(request, held, nearest(len(held.Poses), func(i int) costmap.Point { return held.Poses[i].Point() }, robot))
	}
	if ok {
		kept.Kept, kept.GoalOffset, kept.Cost = true, held.GoalOffset, p.inMetres(kept.basis.cost)
		p.conclude("kept the path", request, &kept)
	}
	return kept, ok
}

// The robot rejoins its path this many cells ahead, and further for each cell that it is off to the side.
const (
	rejoinAhead   = 4.0
	rejoinPerCell = 5.0
)

// rejoin is keep for a robot that turns on the spot, and is beside one of the held poses.
func (p *Planner) rejoin(request Request, held *Path, beside int) (Path, bool) {
	robot := p.firstPoint(request.Start)
	inGrid := func(i int) costmap.Point { return p.frame.ToGrid(held.Poses[i].Point()) }
	join, aside := beside, robot.Distance(inGrid(beside))
	p.route = append(p.route[:0], robot)
	for ahead := 0.0; join < len(held.Poses)-1 && ahead < rejoinAhead+rejoinPerCell*aside; join++ {
		ahead += inGrid(join).Distance(inGrid(join + 1))
		if next := inGrid(join + 1); next.Distance(p.route[len(p.route)-1]) > border {
			p.route = append(p.route, next)
		}
	}
	if len(p.route) == 1 || p.checker.Inspect(p.route).Blocked {
		return Path{}, false
	}
	// What was checked on these very costs needs no second look, if its figures carry over.
	b := held.basis
	unchanged := b.costs == p.costs && b.version == p.version
	fresh := len(held.Poses)
	if unchanged && b.cost > 0 && b.tightest > join {
		fresh = join + 2
	}
	kept, fault := p.publishable(request.Start, held.Poses[join+1:fresh], held.Poses[join])
	if fault != nil || kept.MinClearance < min(held.MinClearance, p.costs.Radius(), p.clearanceAt(request.Start))-border {
		return Path{}, false
	}
	joined := len(p.checked) - (fresh - join)
	kept.basis.cost = p.smoother.Cost(p.checked)
	if fresh < len(held.Poses) {
		p.appendUnchanged(&kept, held, fresh)
	}
	kept.basis.excess = kept.basis.cost // nothing is known
	if unchanged {
		// From the pose beside the robot the held path is no further from the best than it was from its
		// start, and the best from the robot is cheaper again by at most the step between the two.
		left := p.inGrid(held.Poses[beside : join+1])
		kept.basis.excess = b.excess + p.smoother.Cost([]costmap.Point{p.checked[0], left[0]}) +
			p.smoother.Cost(p.checked[:joined+1]) - p.smoother.Cost(left)
	}
	return kept, true
}

// appendUnchanged adds a held path's poses from one on, and their figures, to a path that ends at the pose before.
func (p *Planner) appendUnchanged(path, held *Path, from int) {
	passed := p.inGrid(held.Poses[:from])
	path.basis.cost += held.basis.cost - p.smoother.Cost(passed)
	path.Length += held.Length - p.inMetres(length(passed))
	if held.MinClearance <= path.MinClearance {
		path.MinClearance, path.basis.tightest = held.MinClearance, held.basis.tightest-from+len(path.Poses)
	}
	path.Poses = append(path.Poses, held.Poses[from:]...)
}

// inGrid returns poses' positions in cell units, in p.route.
func (p *Planner) inGrid(poses []costmap.Pose) []costmap.Point {
	p.route = p.route[:0]
	for _, pose := range poses {
		p.route = append(p.route, p.frame.ToGrid(pose.Point()))
	}
	return p.route
}

func (p *Planner) clearanceAt(pose costmap.Pose) float64 {
	at := p.frame.ToGrid(pose.Point())
	return p.inMetres(p.costs.Clearance(at, at, float64(p.costs.Reach())))
}
