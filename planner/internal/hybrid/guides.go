package hybrid

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/tiles"
)

// The expansions that an attempt may take, however short the route, and those of one that mends a stretch between turns on the spot.
const leastBudget, leastMendingBudget = 1500, 700

// aim points the guides at the ends, round some barriers, and returns the expansions that an attempt may take.
func (s *Search) aim(ctx context.Context, q *search.Query, task *Task, barriers ...tiles.Barrier) (budget int, err error) {
	s.routeCost, err = s.trees[0].guide.Aim(ctx, q, task.From, task.To, barriers)
	if err == nil {
		_, err = s.trees[1].guide.Aim(ctx, q, task.To, task.From, barriers)
	}
	budget = leastBudget
	if s.vehicle.Radius == 0 && task.Effort >= Local {
		budget = leastMendingBudget
	}
	return budget + 5*int(s.routeCost/s.lattices[standard].step), err
}

// completeGuides makes their costs exact everywhere, since the way may lie far from the grid route.
func (s *Search) completeGuides(ctx context.Context, q *search.Query) error {
	return cmp.Or(s.trees[0].guide.Complete(ctx, q), s.trees[1].guide.Complete(ctx, q))
}

// errBarred is ErrGaveUp before any attempt, since the barriers of aimAhead leave no route.
var errBarred = fmt.Errorf("%w at a barrier", ErrGaveUp)

// aimAhead is aim for a car that leaves and arrives going forward. A barrier behind the start and one beyond the goal tell the guides,
// which know no headings, that it cannot turn round in an aisle. With a choice, it leaves out one that shuts its end in.
func (s *Search) aimAhead(ctx context.Context, q *search.Query, task *Task, hasChoice bool) (budget int, err error) {
	both := []tiles.Barrier{s.barrier(task.From, task.Start.Yaw, -1), s.barrier(task.To, task.Goals[0].Yaw, 1)}
	for _, barriers := range [][]tiles.Barrier{both, both[:1], both[1:]} {
		if budget, err = s.aim(ctx, q, task, barriers...); !errors.Is(err, search.ErrUnreachable) {
			return budget, err
		}
		if !hasChoice {
			break
		}
	}
	return 0, errBarred
}

// barrier returns a line across a heading, just before or behind a cell. On each side it is as long as a half turn is wide, or ends at an obstacle.
func (s *Search) barrier(cell costmap.Cell, yaw, ahead float64) tiles.Barrier {
	const away, radius = 3, 1
	heading := curves.Heading(yaw)
	middle := costmap.Middle(cell).Add(heading.Scale(ahead * away))
	end := func(side float64) costmap.Point {
		at, step := middle, costmap.Point{X: -heading.Y, Y: heading.X}.Scale(side)
		for length := radius + 2.0; length < 2*s.vehicle.Radius && at.Floor().In(s.bounds) && s.body.Rule.Model.Open(at.Floor()); length++ {
			at = at.Add(step)
		}
		return at
	}
	return tiles.Barrier{From: end(-1), To: end(1), Radius: radius}
}
