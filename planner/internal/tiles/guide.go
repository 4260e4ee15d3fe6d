package tiles

import (
	"context"
	"errors"
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// Guide gives the cost from any cell to a goal, as a heuristic for another search. Costs are exact along
// an optimal route. Elsewhere they spread out from it as they are asked for, and may be too high.
type Guide struct {
	field  *Field
	solved []int32 // by slot, one more than its place in blocks; 0 if it has none
	slots  []int32
	blocks []block
}

// NewGuide returns a guide with eight neighbours, whatever the model's rules. The costs of an outward one are of travel from its goal.
func NewGuide(model *search.Model, outward bool) *Guide {
	own := *model
	own.Diagonal, own.Multiplier = true, min(own.Multiplier, MaxMultiplier)
	f := New(&own, search.Octile)
	f.outward = outward
	f.barred = costmap.Raster{Cells: make([]uint8, (size+2)*size), Stride: size}
	return &Guide{field: f, solved: make([]int32, f.layout.slots())}
}

// Aim works out the costs to a goal as far as a start, round some barriers, and returns the start's, in cells. q counts the work.
func (g *Guide) Aim(ctx context.Context, q *search.Query, start, goal costmap.Cell, barriers []Barrier) (float64, error) {
	f := g.field
	g.forget()
	f.barriers = barriers
	f.begin(goal, start)
	best, err := f.spread(ctx, q, f.target, unreached, 0, math.MaxInt)
	if err == nil && best == unreached && !errors.Is(f.whyUnreached(), ErrTooLong) {
		err = search.ErrUnreachable
	}
	return float64(best) / straightUnit, err
}

// Route returns the centres of the cells of the route that Aim has just found.
func (g *Guide) Route() []costmap.Point {
	f := g.field
	q := search.Query{Start: f.target.cell()}
	f.solve(f.target.tile)
	f.walk(&q, *f.solver.cost(f.target.within))
	points := make([]costmap.Point, len(q.Route))
	for i, cell := range q.Route {
		points[i] = costmap.Middle(cell)
	}
	return points
}

// Complete makes every cost exact.
func (g *Guide) Complete(ctx context.Context, q *search.Query) error {
	g.forget()
	_, err := g.field.spread(ctx, q, spot{tile: nowhere}, unreached, 0, math.MaxInt)
	return err
}

func (g *Guide) forget() {
	for _, slot := range g.slots {
		g.solved[slot] = 0
	}
	g.slots, g.blocks = g.slots[:0], g.blocks[:0]
}

// Cost returns the cost in cells from a point on the map, unless none has spread to it.
func (g *Guide) Cost(from costmap.Point) (cost float64, known bool) {
	f := g.field
	at := f.layout.spot(costmap.Cell{X: int(from.X), Y: int(from.Y)})
	slot := f.layout.slot(at.tile)
	isNew := g.solved[slot] == 0
	if isNew {
		g.slots, g.blocks = append(g.slots, int32(slot)), append(g.blocks, block{})
		g.solved[slot] = int32(len(g.blocks))
	}
	costs := &g.blocks[g.solved[slot]-1]
	if isNew || f.states[slot].key != noKey {
		f.visit(at.tile, true)
		f.states[slot].key, *costs = noKey, f.solver.costs[byRow]
	}
	fixed := costs[at.within.Y][lane(at.within.X)]
	return float64(fixed) / straightUnit, fixed != unreached
}
