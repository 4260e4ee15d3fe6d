package planner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"gridstar/costmap"
)

// GoalAt returns the goal that a [Path.GoalIndex] stands for.
func (r Request) GoalAt(index int) costmap.Pose {
	if index == 0 {
		return r.Goal
	}
	return r.OtherGoals[index-1]
}

// toGoal returns the call for one of the request's goals.
func (c *call) toGoal(index int) call {
	one := *c
	one.goalIndex, one.request.Goal, one.request.OtherGoals = index, c.asked.GoalAt(index), nil
	return one
}

// choice is one of several goals.
type choice struct {
	index int
	end
}

// planCheapest returns the path to the goal that one search finds cheapest. If the body's way there turns out dearer
// than the route, or shut, it goes on to the next.
func (c *call) planCheapest(start end) (Path, error) {
	choices, best := c.choices(&start)
	if err := c.ctx.Err(); err != nil {
		return Path{}, stopped(err)
	}
	c.keepToLanes(&start, false)
	for len(choices) > 0 {
		cells := make([]costmap.Cell, len(choices))
		for i := range choices {
			cells[i] = choices[i].cell
		}
		route, err := c.router.routeToAny(c.ctx, c.work, start.cell, cells)
		c.searchTime = time.Since(c.began)
		if err != nil {
			return c.orFirstGoal(best, c.searchFailure(err))
		}
		routeCost := c.scale.inMetres(c.router.model.RouteCost(route))
		if best.Poses != nil && routeCost >= best.Cost {
			break
		}
		chosen := slices.Index(cells, route[len(route)-1])
		one := c.toGoal(choices[chosen].index)
		path, err := one.follow(&start, &choices[chosen].end, route)
		if err != nil && !errors.Is(err, ErrNoPath) {
			return c.orFirstGoal(best, err)
		}
		if err == nil && (best.Poses == nil || path.Cost < best.Cost) {
			best = path
		}
		if path.Cells != nil {
			break
		}
		choices = slices.Delete(choices, chosen, chosen+1)
	}
	return c.orFirstGoal(best, ErrNoPath)
}

// choices returns the ends of the goals that the robot fits at, or near enough to, the nearest first.
// For docks that it is lined up with already, it returns the cheapest path instead.
func (c *call) choices(start *end) (choices []choice, docking Path) {
	for index := 0; index <= len(c.request.OtherGoals) && c.ctx.Err() == nil; index++ {
		one := c.toGoal(index)
		goal, err := one.goal(one.request, start, &one.request.Start)
		if err != nil || c.request.Tolerance > 0 && c.router.regions().At(goal.cell) != c.router.regions().At(start.cell) {
			near, found := one.nearGoal(one.request, start, &goal)
			if !found {
				continue
			}
			goal = near
		}
		if path, ok := one.dockFromHere(start, &goal); ok {
			if docking.Poses == nil || path.Cost < docking.Cost {
				docking = path
			}
		} else if one.lineUp(&goal) == nil {
			one.keepToLanes(&goal, true)
			choices = append(choices, choice{index, goal})
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(a.core.Distance(start.core), b.core.Distance(start.core)) })
	return choices, docking
}

// orFirstGoal returns the best path if there is one. If no goal can be reached, the first one says why.
func (c *call) orFirstGoal(best Path, err error) (Path, error) {
	if best.Poses != nil {
		best.Message += fmt.Sprintf("; the cheapest of the %d goals is %v", 1+len(c.request.OtherGoals), c.asked.GoalAt(best.GoalIndex).Point())
		if best.GoalOffset > 0 {
			best.Message += "; it ends " + c.scale.text(best.GoalOffset) + " from that"
		}
		return best, nil
	}
	if !errors.Is(err, ErrNoPath) {
		return Path{}, err
	}
	first := c.toGoal(0)
	path, err := first.planLeg()
	if err != nil {
		return Path{}, &legError{err, fmt.Sprintf("none of the %d goals can be reached; the first", 1+len(c.request.OtherGoals)), first.request, *c.options}
	}
	return path, nil
}
