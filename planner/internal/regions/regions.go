// Package regions finds which cells are joined by a route, without a search.
//
// A diagonal step needs both cells beside it, so it joins nothing that straight steps do not:
// regions are the runs of passable cells in each row, merged where they overlap those of the next.
package regions

import (
	"encoding/binary"
	"image"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// Region numbers a set of cells that are all joined.
type Region int32

// Blocked is the region of cells that cannot be entered.
const Blocked Region = -1

// run is the passable cells from one column up to, but not including, another.
type run struct{ from, to int32 }

// Map holds the regions of one version of a costmap. It never changes, so any goroutine may read it.
type Map struct {
	rows    [][]run
	first   []int // for each row, the place of its first run in regions
	regions []Region
}

// New finds a model's regions.
func New(model *search.Model) *Map {
	empty := Map{rows: make([][]run, model.Height)}
	return empty.Updated(model, image.Rect(0, 0, model.Width, model.Height))
}

// Updated returns the regions after the costs in an area have changed. It reads only that area's rows.
func (m *Map) Updated(model *search.Model, changed image.Rectangle) *Map {
	next := &Map{rows: slices.Clone(m.rows), first: make([]int, len(m.rows)+1)}
	var runs []run
	var passable [256]bool
	for cost, weight := range model.Weight {
		passable[cost] = !math.IsInf(weight, 1)
	}
	for y := changed.Min.Y; y < changed.Max.Y; y++ {
		runs = appendRuns(runs[:0], model.Cells[model.Index(0, y):][:model.Width], &passable)
		next.rows[y] = slices.Clone(runs)
	}
	for y, row := range next.rows {
		next.first[y+1] = next.first[y] + len(row)
	}
	next.merge()
	return next
}

func appendRuns(runs []run, costs []uint8, open *[256]bool) []run {
	for x := 0; x < len(costs); {
		end := skip(costs, x, open)
		if open[costs[x]] {
			runs = append(runs, run{int32(x), int32(end)})
		}
		x = end
	}
	return runs
}

// skip returns the first column after x that is passable if x is not, or the reverse.
func skip(costs []uint8, x int, open *[256]bool) int {
	const everyByte = 0x0101010101010101
	for passable := open[costs[x]]; x < len(costs) && open[costs[x]] == passable; {
		same := uint64(costs[x]) * everyByte
		for x++; x+8 <= len(costs) && binary.LittleEndian.Uint64(costs[x:]) == same; {
			x += 8
		}
	}
	return x
}

// merge joins overlapping runs with a disjoint-set forest, in which a parent always comes before its child.
func (m *Map) merge() {
	parents := make([]Region, m.first[len(m.rows)])
	for i := range parents {
		parents[i] = Region(i)
	}
	root := func(i int) Region {
		r := Region(i)
		for parents[r] != r {
			parents[r] = parents[parents[r]]
			r = parents[r]
		}
		return r
	}
	for y := 1; y < len(m.rows); y++ {
		below, above := m.rows[y-1], m.rows[y]
		for i, j := 0, 0; i < len(below) && j < len(above); {
			if below[i].from < above[j].to && above[j].from < below[i].to {
				a, b := root(m.first[y-1]+i), root(m.first[y]+j)
				parents[max(a, b)] = min(a, b)
			}
			if below[i].to < above[j].to {
				i++
			} else {
				j++
			}
		}
	}
	for i, parent := range parents {
		parents[i] = parents[parent]
	}
	m.regions = parents
}

// At returns the region of a cell of the map.
func (m *Map) At(c costmap.Cell) Region {
	row := m.rows[c.Y]
	i, _ := slices.BinarySearchFunc(row, c.X+1, func(r run, end int) int { return int(r.to) - end })
	if i == len(row) || int(row[i].from) > c.X {
		return Blocked
	}
	return m.regions[m.first[c.Y]+i]
}

// Nearest returns the cell of a region whose centre is nearest to a point, if one is within
// a distance. Both are in cell units.
func (m *Map) Nearest(region Region, to costmap.Point, within float64) (nearest costmap.Cell, found bool) {
	origin := to.Floor()
	origin.Y = min(max(origin.Y, 0), len(m.rows)-1)
	for away := 0; float64(away-1) <= within && away < len(m.rows); away++ {
		for _, y := range [2]int{origin.Y - away, origin.Y + away} {
			if y < 0 || y >= len(m.rows) {
				continue
			}
			for i, r := range m.rows[y] {
				cell := costmap.Cell{X: min(max(origin.X, int(r.from)), int(r.to)-1), Y: y}
				if m.regions[m.first[y]+i] != region || math.Abs(float64(cell.X-origin.X)) > within+1 {
					continue
				}
				if distance := costmap.Middle(cell).Distance(to); distance < within || distance == within && !found {
					nearest, within, found = cell, distance, true
				}
			}
		}
	}
	return nearest, found
}

// Largest returns a cell of the region that has the most, unless every cell is blocked.
func (m *Map) Largest() (cell costmap.Cell, found bool) {
	sizes, most := make([]int, len(m.regions)), 0
	for y, row := range m.rows {
		for i, r := range row {
			region := m.regions[m.first[y]+i]
			if sizes[region] += int(r.to - r.from); sizes[region] > most {
				cell, most = costmap.Cell{X: int(r.from), Y: y}, sizes[region]
			}
		}
	}
	return cell, most > 0
}
