package tiles

import (
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// Most tiles of an open floor are free. They need no sweeps, since the cost between two of their cells follows from the offset.

// catchUp forgets that tiles are free where the costmap has changed.
func (f *Field) catchUp() {
	costs := f.model.Costs
	for area := range costs.AreasSince(f.version) {
		first, final := f.layout.spot(area.Min.Sub(costmap.Cell{X: 1, Y: 1})).tile, f.layout.spot(area.Max).tile
		for y := first.y; y <= final.y; y++ {
			for x := first.x; x <= final.x; x++ {
				f.states[f.layout.slot(tile{x, y})].free = false
			}
		}
	}
	f.version = costs.Version()
}

// isPlain reports whether the tile that has been entered is free, with no one-way step and no source.
func (f *Field) isPlain(t tile) bool {
	return f.solver.isFree && !f.solver.isDirected && !slices.ContainsFunc(f.sources, func(source spot) bool { return source.tile == t })
}

// cross works out the costs along a plain tile's sides from those of the sides that have fallen, a bit for each.
// It leaves the inside undefined.
func (s *solver) cross(fallen uint8) {
	for side := range s.border {
		*s.side(side) = unreachedLine
	}
	for side, from := range &s.border {
		if fallen>>side&1 != 0 {
			beside := ^side & left // the first of the two sides that meet this one
			crossFrom(from, s.side(side^1), s.side(beside), s.side(beside+1), &s.metric, side&1 != 0)
		}
	}
}

// exit returns where an optimal route from a cell of a plain tile can leave it, and the cost there, unless that is by a side
// which holds the cell. Of several places it picks the nearest to the straight line.
func (f *Field) exit(t tile, from costmap.Cell, remaining uint32) (best costmap.Cell, cost uint32) {
	corner, least, perShort := t.corner(), math.MaxInt, f.solver.metric.short[lane(1)]
	cost = remaining
	for side, costs := range &f.solver.border {
		first, step := corner.Add(costmap.Cell{Y: side & 1 * last}), costmap.Cell{X: 1}
		along, across := first.X-from.X, search.Abs(first.Y-from.Y)
		if side >= left {
			first, step = corner.Add(costmap.Cell{X: side & 1 * last}), costmap.Cell{Y: 1}
			along, across = first.Y-from.Y, search.Abs(first.X-from.X)
		}
		if across == 0 || !f.layout.has(t.beside(side)) {
			continue
		}
		for i := range size {
			offset := search.Abs(along + i)
			if costs[lane(i)]+uint32(max(offset, across))*straightUnit+uint32(min(offset, across))*perShort != remaining {
				continue
			}
			if cell := first.Add(step.Mul(i)); f.line.aside(cell) < least {
				best, cost, least = cell, costs[lane(i)], f.line.aside(cell)
			}
		}
	}
	return best, cost
}

// appendStraight extends a route to a cell, by the moves that keep nearest to the line (Bresenham, 1965).
func appendStraight(route []costmap.Cell, to costmap.Cell) []costmap.Cell {
	at := route[len(route)-1]
	line := newStraightLine(at, to)
	dx, dy := search.Abs(line.span.X), search.Abs(line.span.Y)
	long, short, sideways := max(dx, dy), min(dx, dy), line.oblique.Sub(line.axial)
	behind := long / 2
	for range long {
		behind -= short
		turns := behind >> 31 // all ones or none; a branch would be mispredicted
		behind += long & turns
		at = at.Add(line.axial).Sub(sideways.Mul(turns))
		route = append(route, at)
	}
	return route
}
