package planner

import (
	"context"
	"errors"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/classic"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/jps"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/tiles"
)

// router finds optimal routes between passable cells. It lasts as long as the map's geometry.
type router struct {
	costs   *costmap.Costmap
	model   *search.Model
	options Options
	tables  tables

	tiled        *tiles.Field // nil if it is not wanted, or cannot represent the costs
	tiledVersion uint64       // of the costmap, at tiled's latest search; 0 forbids building on it
	jumps        *jps.Search
	classic      *classic.Search
	latestStart  costmap.Cell // of the latest route, if there was one
	hasRouted    bool
}

func newRouter(costs *costmap.Costmap, o Options) *router {
	model := search.NewModel(costs, o.rules())
	r := &router{costs: costs, model: model, options: o, classic: classic.New(model, o.heuristic()), jumps: jps.New(o.heuristic())}
	if o.Algorithm != AlgorithmClassic && o.CostTravelMultiplier <= tiles.MaxMultiplier {
		r.tiled = tiles.New(model, o.heuristic())
	}
	return r
}

// route returns the cells from one to another. They are valid until q is used again.
func (r *router) route(ctx context.Context, q *search.Query, from, to costmap.Cell) ([]costmap.Cell, error) {
	q.Start, q.Goal, q.Route = from, to, q.Route[:0]
	if err := r.search(ctx, q); err != nil {
		return nil, err
	}
	r.latestStart, r.hasRouted = from, true
	return q.Route, nil
}

// routeToAny returns the route to the cheapest of some cells. They are valid until q is used again.
func (r *router) routeToAny(ctx context.Context, q *search.Query, from costmap.Cell, goals []costmap.Cell) ([]costmap.Cell, error) {
	goals = slices.DeleteFunc(slices.Clone(goals), func(goal costmap.Cell) bool { return r.knownApart(from, goal) })
	if r.tiled != nil && len(goals) > 0 {
		q.Start, q.Goal, q.Others, q.Route, q.Resume = from, goals[0], goals[1:], q.Route[:0], false
		r.tiled.Landmarks, r.tiledVersion = r.tables.landmarks, 0
		err := r.tiled.Search(ctx, q)
		q.Others = nil
		if !errors.Is(err, tiles.ErrTooLong) {
			return q.Route, err
		}
	}
	best, least := costmap.Cell{}, math.Inf(1)
	for _, goal := range goals {
		cost, err := r.cost(ctx, q, from, goal)
		if err != nil {
			return nil, err
		}
		if cost < least {
			best, least = goal, cost
		}
	}
	if math.IsInf(least, 1) {
		return nil, search.ErrUnreachable
	}
	return r.route(ctx, q, from, best)
}

// costsTo sets the cost of the route from each of some cells to a goal.
func (r *router) costsTo(ctx context.Context, goal costmap.Cell, starts []costmap.Cell, costs []float64) (err error) {
	if r.tiled != nil {
		r.tiledVersion = 0
		if err := r.tiled.CostsTo(ctx, goal, starts, costs); !errors.Is(err, tiles.ErrTooLong) {
			return err
		}
	}
	var q search.Query
	for i := 0; i < len(starts) && err == nil; i++ {
		costs[i], err = r.cost(ctx, &q, starts[i], goal)
	}
	return err
}

// cost returns that of the route between two cells. It is infinite if there is none.
func (r *router) cost(ctx context.Context, q *search.Query, from, to costmap.Cell) (float64, error) {
	cells, err := r.route(ctx, q, from, to)
	if errors.Is(err, search.ErrUnreachable) {
		return math.Inf(1), nil
	}
	return r.model.RouteCost(cells), err
}

// search runs a query on the fastest engine that is ready and right for the costs.
func (r *router) search(ctx context.Context, q *search.Query) error {
	t := &r.tables
	if r.knownApart(q.Start, q.Goal) {
		return search.ErrUnreachable
	}
	if r.options.Algorithm == AlgorithmJPS {
		if err := r.prepareJumps(ctx); err != nil {
			return err
		}
	}
	if t.jumps != nil {
		return r.jumps.Search(ctx, t.jumps, q)
	}
	if r.tiled != nil {
		q.Resume = r.tiledVersion == r.costs.Version() && r.tiled.Landmarks == t.landmarks
		r.tiled.Landmarks, r.tiledVersion = t.landmarks, r.costs.Version()
		if err := r.tiled.Search(ctx, q); !errors.Is(err, tiles.ErrTooLong) {
			return err
		}
	}
	return r.classic.Search(ctx, q)
}

// appendWaypoints appends the points of a route between two ends: the way out, the cells' centres and the way in.
// The centre of an end's own cell is left out if the rule allows, so that the path has no hook.
func appendWaypoints(points []costmap.Point, start, goal *end, cells []costmap.Cell, rule *safety.Rule) []costmap.Point {
	points = append(slices.Grow(points, len(cells)+2), start.core)
	add := func(point costmap.Point) {
		if d := point.Sub(points[len(points)-1]); d.Dot(d) > border*border {
			points = append(points, point)
		}
	}
	for _, point := range start.way {
		add(point)
	}
	add(costmap.Middle(cells[0]))
	for _, cell := range cells[1:] {
		points = append(points, costmap.Middle(cell))
	}
	for _, point := range slices.Backward(goal.way) {
		add(point)
	}
	add(goal.core)
	skip := func(i int, cell costmap.Cell) {
		if i > 0 && i < len(points)-1 && points[i] == costmap.Middle(cell) && rule.Allows(curves.At(points[i-1], 0), curves.At(points[i+1], 0)) {
			points = slices.Delete(points, i, i+1)
		}
	}
	if start.way == nil {
		skip(1, start.cell)
	}
	if goal.way == nil && len(points)-2 > start.escapeSteps() {
		skip(len(points)-2, goal.cell)
	}
	if len(points) == 2 && points[0].Distance(points[1]) <= border {
		return points[:1]
	}
	return points
}
