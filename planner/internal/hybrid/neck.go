package hybrid

import (
	"cmp"
	"context"
	"errors"
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/tiles"
)

// A neck is a place on the grid route that the core can pass, and the body perhaps cannot. The guides keep leading the trees there.

// mostNecks is how many a search tries to go round.
const mostNecks = 3

// shortDetour is how many times as dear as the route through a neck a way round may be, to be taken before the neck is tried at length.
const shortDetour = 2

// stuckAt returns how far the core has got from the start, unless that is near an end, where a manoeuvre is what is missing.
func (s *Search) stuckAt(task *Task) (neck costmap.Point, ok bool) {
	neck = s.body.Core(s.trees[0].nodes.leastEstimate().pose)
	away := s.neckRadius() + 2
	return neck, neck.Distance(costmap.Middle(task.From)) > away && neck.Distance(costmap.Middle(task.To)) > away
}

// neckRadius is that of the disc which closes a neck to the core.
func (s *Search) neckRadius() float64 { return s.body.Rule.Shape.Reach + shortStep }

func (s *Search) closing(neck costmap.Point) tiles.Barrier {
	return tiles.Barrier{From: neck, To: neck, Radius: s.neckRadius()}
}

// ShortDetour follows a search of part of a task that gave up. It returns the centres of the cells of a route for the whole task
// that avoids the place where it was stuck, or ErrGaveUp if that is no neck or the route is long.
func (s *Search) ShortDetour(ctx context.Context, q *search.Query, task Task) ([]costmap.Point, error) {
	neck, ok := s.stuckAt(&task)
	if !ok {
		return nil, ErrGaveUp
	}
	guide := s.trees[0].guide
	direct, err := guide.Aim(ctx, q, task.From, task.To, nil)
	if err != nil {
		return nil, err
	}
	round, err := guide.Aim(ctx, q, task.From, task.To, []tiles.Barrier{s.closing(neck)})
	if err != nil || round > shortDetour*direct {
		return nil, cmp.Or(err, ErrGaveUp)
	}
	return guide.Route(), nil
}

// goRound closes the place at which the latest attempt was stuck to the guides, and tries again by a route of at most some cost.
// If that is unlimited, every route passes the place and the body cannot, it returns a ShutError. If it learns nothing, it returns ErrGaveUp.
func (s *Search) goRound(ctx context.Context, q *search.Query, task *Task, level int, mostCost float64) (Path, error) {
	neck, ok := s.stuckAt(task)
	if !ok {
		return Path{}, ErrGaveUp
	}
	for closed := []tiles.Barrier(nil); ok && len(closed) < mostNecks; {
		closed = append(closed, s.closing(neck))
		budget, err := s.aim(ctx, q, task, closed...)
		if errors.Is(err, search.ErrUnreachable) && len(closed) == 1 && mostCost == unlimited {
			return Path{}, s.tryToCross(ctx, q, task, neck)
		}
		if errors.Is(err, search.ErrUnreachable) || err == nil && s.routeCost > mostCost {
			break
		}
		if err != nil {
			return Path{}, err
		}
		path, err := s.attempt(ctx, q, task, level, budget)
		if isShut(err) {
			break
		}
		if !errors.Is(err, ErrGaveUp) {
			return path, err
		}
		neck, ok = s.stuckAt(task)
	}
	return Path{}, ErrGaveUp
}

// tryToCross floods a ring round a neck that parts the start from the goal, from every pose on its rim but those on the goal's side.
// Any path has to cross the ring, so it returns a ShutError if the flood does not get out on the goal's side, and else ErrGaveUp.
// The forward guide has reached the goal's side and no more.
func (s *Search) tryToCross(ctx context.Context, q *search.Query, task *Task, neck costmap.Point) error {
	t, l := &s.trees[0], &s.lattices[standard]
	inner := s.neckRadius() + s.vehicle.Radius
	rim := inner + s.neckRadius()
	if min(neck.Distance(costmap.Middle(task.From)), neck.Distance(costmap.Middle(task.To))) <= rim+l.step {
		return ErrGaveUp
	}
	t.clear()
	t.unguided = true
	for part, parts := 0.0, math.Ceil(2*math.Pi*rim); part < parts; part++ {
		core := neck.Add(curves.Heading(2 * math.Pi * part / parts).Scale(rim))
		for heading := 0; heading < l.headings && core.Floor().In(s.bounds) && !s.onGoalsSide(core); heading++ {
			yaw := float64(heading) / l.perRadian
			pose := curves.At(core.Sub(s.body.Core(curves.Pose{Yaw: yaw})), yaw)
			if pose.Point().Floor().In(s.bounds) && s.body.Gap(pose) > s.body.Rule.Margin-1 && s.body.Fits(pose) {
				s.add(t, node{pose: pose, parent: none, bin: l.bin(pose, standard, false), swept: true})
			}
		}
	}
	for i := s.next(t); i != none; i = s.next(t) {
		n := t.nodes.at(i)
		core := s.body.Core(n.pose)
		if err := s.spend(ctx, q, n); err != nil {
			return err
		}
		switch away := core.Distance(neck); {
		case away > rim && s.onGoalsSide(core):
			return ErrGaveUp
		case away < inner:
			s.expand(t, i, s.levelAt(n, s.provingLevel(), false))
		case away < rim+1:
			s.expand(t, i, s.levelAt(n, standard, false))
		}
	}
	return &ShutError{Farthest: neck}
}

// provingLevel is fine enough for any way that has a cell to spare. A car's steps grow with its turning radius.
func (s *Search) provingLevel() int {
	if s.vehicle.Radius == 0 {
		return standard + 1
	}
	return finest
}

// onGoalsSide reports whether the forward guide has reached the cell of a point, or one beside it.
func (s *Search) onGoalsSide(core costmap.Point) bool {
	for _, move := range (search.Rules{Diagonal: true}).Moves() {
		if cell := core.Floor().Add(move); cell.In(s.bounds) {
			if _, known := s.trees[0].guide.Cost(costmap.Middle(cell)); known {
				return true
			}
		}
	}
	return false
}
