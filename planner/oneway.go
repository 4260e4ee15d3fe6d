package planner

import (
	"fmt"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/classic"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/tiles"
)

// keepBothToLanes is keepToLanes for a start and a goal. If their new cells could pass each other, they share one.
func (e ends) keepBothToLanes(start, goal *end) {
	from, to := start.cell, goal.cell
	e.keepToLanes(start, false)
	e.keepToLanes(goal, true)
	if start.cell == from && goal.cell == to || start.way != nil || goal.way != nil || start.core.Distance(goal.core) > 2 {
		return
	}
	rule := e.robot.rule
	rule.Start, rule.Goal = start.allowance, goal.allowance
	if rule.Allows(curves.At(start.core, 0), curves.At(goal.core, 0)) {
		goal.cell = start.cell
	}
}

// keepToLanes makes sure that the step between an end and its cell goes against no one-way zone. If it would,
// the end takes a neighbouring cell. If none will do, or the end needs a way to the passable cells, that comes first.
func (e ends) keepToLanes(at *end, isGoal bool) {
	model := e.router.model
	if model.Lanes() == nil {
		return
	}
	serves := func(cell costmap.Cell) bool {
		from, to := curves.At(at.core, 0), curves.At(costmap.Middle(cell), 0)
		if isGoal {
			from, to = to, from
		}
		rule := e.robot.rule
		rule.Start = at.allowance
		return model.Open(cell) && !model.WrongWay(from.Point(), to.Point()) && (!e.robot.headingFree || rule.Allows(from, to))
	}
	if at.way == nil {
		corner := at.core.Sub(costmap.Middle(costmap.Cell{})).Floor()
		around := []costmap.Cell{at.cell, corner, corner.Add(costmap.Cell{X: 1}), corner.Add(costmap.Cell{Y: 1}), corner.Add(costmap.Cell{X: 1, Y: 1})}
		if i := slices.IndexFunc(around, serves); i >= 0 {
			at.cell = around[i]
			return
		}
	}
	for _, point := range append(slices.Clip(at.way), costmap.Middle(at.cell)) {
		if e.robot.headingFree && at.approach == nil {
			at.allowance.AnyWay = max(at.allowance.AnyWay, point.Distance(at.core)+border)
		}
	}
}

// oneWay names a zone that keeps the robot from a goal in its own region, if one does: the first that the best route
// without them goes against, of those after which the goal can be reached.
func (e *explainer) oneWay(start, goal *end) bool {
	model := e.router.model
	if model.Lanes() == nil {
		return false
	}
	e.keepBothToLanes(start, goal)
	e.work.Start, e.work.Goal, e.work.Route = start.cell, goal.cell, nil
	twoWay := classic.New(model.TwoWay(), e.options.heuristic()).Search
	if e.router.tiled != nil {
		twoWay = tiles.New(model.TwoWay(), e.options.heuristic()).Search
	}
	if twoWay(e.ctx, e.work) != nil {
		return false
	}
	route := slices.Clone(e.work.Route)
	steps := []int{0} // the start, and the cell after each step that goes the wrong way
	for i := 1; i < len(route); i++ {
		if model.WrongWay(costmap.Middle(route[i-1]), costmap.Middle(route[i])) {
			steps = append(steps, i)
		}
	}
	cells, costs := make([]costmap.Cell, len(steps)), make([]float64, len(steps))
	for i, step := range steps {
		cells[i] = route[step]
	}
	if e.router.costsTo(e.ctx, goal.cell, cells, costs) != nil {
		return false
	}
	first := slices.IndexFunc(costs, func(cost float64) bool { return !math.IsInf(cost, 1) })
	if first <= 0 {
		return false
	}
	lane, at := model.Lanes().Against(costmap.Middle(route[steps[first]-1]), costmap.Middle(route[steps[first]]))
	e.blame(CauseOneWay, at)
	e.Message = fmt.Sprintf("every route goes the wrong way through a one-way zone; the best goes against %s at %v", lane.Name, e.Place)
	return true
}
