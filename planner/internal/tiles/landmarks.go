package tiles

import (
	"gridstar/costmap"
)

// Landmarks holds the costs from a few cells to the borders of one region's tiles. By the triangle
// inequality the difference of two cells' costs bounds the cost between them (Goldberg and Harrelson, 2005).
// With one-way zones its sign counts, and every other table is of travel from its landmark, not to it.
// The bound holds when costs rise, not when they fall. It never changes, so any goroutine may read it.
type Landmarks struct {
	lanes  *costmap.Lanes      // that the costs keep to
	first  []int32             // for each slot, its first line in a table; 0, an unreached pair, outside the region
	tables []line              // one after another
	size   int                 // of a table
	rough  [][maxActive]uint32 // for each pair of lines, each landmark's least cost around that tile
}

// Count returns the number of landmarks.
func (l *Landmarks) Count() int { return len(l.tables) / l.size }

func (l *Landmarks) isOutward(landmark int) bool { return l.lanes != nil && landmark%2 == 1 }

// along returns the tables from a line of the first one on.
func (l *Landmarks) along(number int) []line { return l.tables[int(l.first[number/2])+number%2:] }

// A search consults the landmarks that know most about its two ends. Each costs it a little at
// every tile, and a tile's worth at the start, so a short search gets fewer.
const (
	mostActive    = 6
	costPerActive = 5 * pitch * straightUnit
)

// chooseLandmarks sets the estimate to use the best landmarks between the source and the target.
func (f *Field) chooseLandmarks() {
	e, m := &f.estimate, f.Landmarks
	e.landmarks = 0
	if m == nil || m.lanes != f.model.Lanes() {
		return
	}
	var bounds [maxActive]uint32
	from, to := &m.rough[m.first[f.layout.slot(f.sources[0].tile)]/2], &m.rough[m.first[f.layout.slot(f.target.tile)]/2]
	for k := range m.Count() {
		if from[k] == unreached || to[k] == unreached || m.lanes != nil && to[k] < from[k] != m.isOutward(k) {
			continue
		}
		// Insert it in order, best first.
		i, bound := int(e.landmarks), difference(from[k], to[k])
		for ; i > 0 && bounds[i-1] < bound; i-- {
			bounds[i], e.offsets[i] = bounds[i-1], e.offsets[i-1]
		}
		bounds[i], e.offsets[i] = bound, uint32(k*m.size)
		e.landmarks++
	}
	e.landmarks = min(e.landmarks, mostActive, bounds[0]/costPerActive)
	e.atTarget = f.exactCosts(f.target)
	for k := range e.landmarks {
		e.floors[k], e.ceilings[k] = 0, unreached
		if m.isOutward(int(e.offsets[k]) / m.size) {
			e.floors[k] = e.atTarget[k]
		} else if m.lanes != nil {
			e.ceilings[k] = e.atTarget[k]
		}
	}
}

// exactCosts returns the active landmarks' costs at a spot.
func (f *Field) exactCosts(at spot) (costs [maxActive]uint32) {
	if f.estimate.landmarks == 0 {
		return costs
	}
	slot := f.layout.slot(at.tile)
	for k := range f.estimate.landmarks {
		if m := f.Landmarks; k == 0 || m.lanes != nil {
			f.load(at.tile, m.isOutward(int(f.estimate.offsets[k])/m.size))
		}
		for side := range f.solver.border {
			f.solver.border[side] = &f.Landmarks.along(f.layout.line(slot, side))[f.estimate.offsets[k]]
		}
		f.solver.begin()
		f.solver.solve()
		costs[k] = *f.solver.cost(at.within)
	}
	return costs
}

// estimateAt returns the estimate from a spot to the target.
func (f *Field) estimateAt(at spot) uint32 {
	offset := at.cell().Sub(f.target.cell())
	bound := f.estimate.across(offset.X, offset.Y)
	costs := f.exactCosts(at)
	for k := range f.estimate.landmarks {
		bound = max(bound, f.estimate.byLandmark(k, costs[k]))
	}
	return bound
}

func difference(a, b uint32) uint32 { return max(a, b) - min(a, b) }

// borderCell returns the cell of a lane of a numbered line.
func (l *layout) borderCell(number, lane int) costmap.Cell {
	cell, along := tile{number / 2 % l.stride, number / 2 / l.stride}.corner(), lane%(size/2)*2+lane/(size/2)
	if number%2 == 0 {
		return cell.Add(costmap.Cell{X: along})
	}
	return cell.Add(costmap.Cell{Y: along})
}
