// Package tiles is A* over tiles of 16 x 16 cells: Block A* (Yap, Burch, Holte and Schaeffer, 2011)
// with each block solved by vector sweeps, so that it takes any cell weights.
//
// The open list holds tiles. A visit solves one tile from the costs along its border, and opens each
// neighbour whose shared side fell, with the least cost plus estimate among the cells that fell as its
// key. Tiles can be reopened, and the search is exact for any admissible estimate. Only borders are
// stored: the route is found by solving the tiles along it again and walking down their costs.
package tiles

import (
	"context"
	"errors"
	"image"
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// ErrTooLong means that a route may cost more than a field can hold: about a million free cells.
var ErrTooLong = errors.New("the route is too long for 32-bit costs")

// Field holds the least costs from a source cell, as far as they have been worked out.
// It searches from the goal, which stays put while the robot moves.
type Field struct {
	Landmarks *Landmarks // optional; no cost may have fallen since their survey began

	model   *search.Model
	layout  layout
	solver  *solver
	lines   []line // for each tile, the costs along its bottom and its left side
	states  []state
	run     uint32
	version uint64  // of the costmap, when the states last followed it
	touched []int32 // the slots that belong to this search
	open    search.Heap

	inwardBans, outwardBans banCache
	outward                 bool // the costs are of travel from the source, not to it

	barriers []Barrier
	barred   costmap.Raster // one tile, for bar

	sources  []spot // landmarks are chosen for the first
	target   spot
	estimate estimate
	line     straightLine
	plateau  plateau
	trail    trail // the latest route
	visits   int   // of the latest fresh search
}

type state struct {
	run    uint32 // the tile's lines and key belong to this search; any other number means untouched
	key    uint32
	free   bool  // all its cells are known to be; this outlasts a search
	fallen uint8 // a bit for each side that has fallen since the latest visit
}

// New returns a field over a model whose multiplier is at most MaxMultiplier.
func New(model *search.Model, heuristic search.Heuristic) *Field {
	l := newLayout(model.Width, model.Height)
	return &Field{
		model:    model,
		version:  model.Costs.Version(),
		layout:   l,
		solver:   newSolver(model.Rules),
		lines:    alignedSlice[line](2 * l.slots()),
		states:   make([]state, l.slots()),
		estimate: newEstimate(heuristic),
	}
}

// Search finds an optimal route.
func (f *Field) Search(ctx context.Context, q *search.Query) error {
	if q.Resume {
		if resumed, err := f.resume(ctx, q); resumed || err != nil {
			return err
		}
	}
	f.begin(q.Goal, q.Start)
	for _, other := range q.Others {
		f.addSource(other)
	}
	work := q.Work
	best, err := f.spread(ctx, q, f.target, unreached, 0, math.MaxInt)
	if err != nil {
		return err
	}
	if best == unreached {
		return f.whyUnreached()
	}
	f.visits = (q.Work - work) / (pitch * pitch)
	f.walk(q, best)
	return nil
}

// resume answers from the latest search, if that had the same goal and needs little more work.
// The open tiles' keys still lead to the old start, so the new one's cost is final once they
// pass that cost plus its own estimate.
func (f *Field) resume(ctx context.Context, q *search.Query) (resumed bool, err error) {
	if len(f.trail.cells) == 0 || len(q.Others) > 0 || len(f.sources) > 1 || q.Goal != f.sources[0].cell() {
		return false, nil
	}
	start := f.layout.spot(q.Start)
	f.solve(start.tile)
	best := *f.solver.cost(start.within)
	if best == unreached {
		return false, nil
	}
	if best, err = f.spread(ctx, q, start, best, f.estimateAt(start), 8+f.visits/4); err != nil || best == unreached {
		return false, err
	}
	f.line = newStraightLine(q.Start, q.Goal)
	f.walk(q, best)
	return true, nil
}

// begin forgets the last search, in constant time, and opens the source's tile.
func (f *Field) begin(source, target costmap.Cell) {
	if f.run++; f.run == 0 {
		clear(f.states)
		f.run = 1
	}
	f.catchUp()
	f.sources, f.target = append(f.sources[:0], f.layout.spot(source)), f.layout.spot(target)
	f.line = newStraightLine(target, source)
	f.plateau = plateau{f.estimate.across(f.line.span.X, f.line.span.Y), widePlateau}
	f.open.Clear()
	f.touched = f.touched[:0]
	f.trail.clear()
	f.chooseLandmarks()
	f.enqueue(f.sources[0].tile, 0)
}

// addSource opens the tile of another cell whose cost is 0.
func (f *Field) addSource(cell costmap.Cell) {
	at, offset := f.layout.spot(cell), cell.Sub(f.target.cell())
	f.sources = append(f.sources, at)
	f.enqueue(at.tile, f.estimate.across(offset.X, offset.Y))
}

// spread visits tiles until the cost of the wanted cell is final, and returns it. best is its cost
// so far, and lead the estimate from it to the target. Past a number of visits it returns unreached.
func (f *Field) spread(ctx context.Context, q *search.Query, wanted spot, best, lead uint32, visits int) (uint32, error) {
	for f.open.Len() > 0 && (best == unreached || uint32(f.open.Least()>>32) < best+lead) {
		if visits == 0 {
			return unreached, nil
		}
		key, packed := f.open.Pop()
		t := unpack(packed)
		state := &f.states[f.layout.slot(t)]
		if state.key != uint32(key>>32) {
			continue // an entry that a lower key has replaced
		}
		f.plateau.visit(state.key)
		state.key = noKey
		f.visit(t, t == wanted.tile)
		visits--
		if t == wanted.tile {
			best = *f.solver.cost(wanted.within)
		}
		corner := t.corner()
		if err := q.Expand(ctx, image.Rectangle{Min: corner, Max: corner.Add(image.Pt(pitch, pitch))}); err != nil {
			return 0, err
		}
	}
	return best, nil
}

// visit solves a tile, and opens each neighbour whose side fell. The costs inside it are left in the solver only if they are asked for.
func (f *Field) visit(t tile, inside bool) {
	s, slot := f.solver, f.layout.slot(t)
	var marks [4][]line
	if f.estimate.landmarks > 0 {
		for side := range marks {
			marks[side] = f.Landmarks.along(f.layout.line(slot, side))
			prefetch(marks[side], &f.estimate)
		}
	}
	f.enter(t)
	if !inside && f.isPlain(t) {
		s.cross(f.states[slot].fallen)
	} else {
		f.fill(t)
	}
	f.states[slot].fallen = 0
	offset := t.corner().Sub(f.target.cell())
	for side := range marks {
		along, across := offset.X, offset.Y
		if side >= left {
			along, across = across, along
		}
		if key := merge(s.border[side], s.side(side), &f.estimate, along, across+side&1*last, marks[side]); key != noKey {
			if next := t.beside(side); f.layout.has(next) {
				f.enqueue(next, key).fallen |= 1 << (side ^ 1)
			}
		}
	}
}

// solve works out the costs inside a tile from those along its border.
func (f *Field) solve(t tile) {
	f.enter(t)
	f.fill(t)
}

// enter gives the solver a tile and its border.
func (f *Field) enter(t tile) {
	slot := f.layout.slot(t)
	f.touch(slot)
	f.touch(slot + 1)
	f.touch(slot + f.layout.stride)
	f.load(t, f.outward)
	for side := range f.solver.border {
		f.solver.border[side] = &f.lines[f.layout.line(slot, side)]
	}
}

// fill solves the tile that has been entered.
func (f *Field) fill(t tile) {
	f.solver.begin()
	for _, source := range f.sources {
		if t == source.tile {
			*f.solver.cost(source.within) = 0
		}
	}
	f.solver.solve()
}

// load makes a tile the solver's current one.
func (f *Field) load(t tile, outward bool) {
	state := &f.states[f.layout.slot(t)]
	switch {
	case len(f.barriers) > 0 && f.bar(t):
		f.solver.load(f.barred, costmap.Cell{})
	case state.free:
		f.solver.loadFree()
	default:
		f.solver.load(f.model.Raster, t.corner())
		state.free = f.solver.isFree
	}
	if b := f.bansOf(t, outward); b != nil {
		f.solver.ban(b)
	}
}

// touch makes a slot part of this search.
func (f *Field) touch(slot int) {
	if f.states[slot].run != f.run {
		f.states[slot] = state{run: f.run, key: noKey, free: f.states[slot].free}
		*(*[2]line)(f.lines[2*slot:]) = unreachedLines
		f.touched = append(f.touched, int32(slot))
	}
}

var unreachedLines = [2]line{unreachedLine, unreachedLine}

// enqueue opens a tile, unless it is open with as low a key.
func (f *Field) enqueue(t tile, key uint32) *state {
	slot := f.layout.slot(t)
	f.touch(slot)
	if key < f.states[slot].key {
		f.states[slot].key = key
		f.open.Push(uint64(key)<<32|uint64(f.rank(t, key)), t.pack())
	}
	return &f.states[slot]
}

// CostsTo sets the least cost, in cells, from each of some cells to a goal. It is infinite where there is no route.
func (f *Field) CostsTo(ctx context.Context, goal costmap.Cell, starts []costmap.Cell, costs []float64) error {
	plain := f.estimate
	defer func() { f.estimate = plain }()
	f.begin(goal, goal)
	f.estimate = estimate{}
	var q search.Query
	for i, cell := range starts {
		start := f.layout.spot(cell)
		f.solve(start.tile)
		best, err := f.spread(ctx, &q, start, *f.solver.cost(start.within), 0, math.MaxInt)
		costs[i] = float64(best) / straightUnit
		if err == nil && best == unreached {
			costs[i], err = math.Inf(1), f.whyUnreached()
		}
		if err != nil && !errors.Is(err, search.ErrUnreachable) {
			return err
		}
	}
	return nil
}

// whyUnreached tells a sealed target from one whose cost would not fit. Costs stop at unreached,
// and a route that passes it has crossed some border within one tile's worth of it.
func (f *Field) whyUnreached() error {
	const dearestTile = size * size * diagonalUnit * (1 + MaxMultiplier)
	for _, slot := range f.touched {
		for _, side := range f.lines[2*slot:][:2] {
			for _, cost := range side {
				if cost >= unreached-dearestTile && cost < unreached {
					return ErrTooLong
				}
			}
		}
	}
	return search.ErrUnreachable
}
