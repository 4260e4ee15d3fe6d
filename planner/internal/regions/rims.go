package regions

import (
	"iter"
	"slices"

	"gridstar/costmap"
)

// Rims lists the blocked cells around each region of a Map.
type Rims struct {
	*Map
	next []int32 // for each run, the next one of its region; 0 after the last
	runs []int32 // by region
}

// Rims indexes the map's runs by region.
func (m *Map) Rims() Rims {
	r := Rims{m, make([]int32, len(m.regions)), make([]int32, len(m.regions))}
	for i, region := range slices.Backward(m.regions) {
		if r.runs[region]++; int(region) != i { // a region is numbered by its first run
			r.next[i], r.next[region] = r.next[region], int32(i)
		}
	}
	return r
}

// Runs returns how many row runs make up a region, which is a measure of its rim's length.
func (r Rims) Runs(region Region) int { return int(r.runs[region]) }

// Around yields each blocked cell that shares a side with a region, and the region's cell across that side.
// A blocked cell may come more than once, and may lie just off the map.
func (r Rims) Around(region Region) iter.Seq2[costmap.Cell, costmap.Cell] {
	return func(yield func(blocked, inside costmap.Cell) bool) {
		for i, more := int(region), true; more; i, more = int(r.next[i]), r.next[i] != 0 {
			above, _ := slices.BinarySearch(r.first, i+1)
			y := above - 1
			own := r.rows[y][i-r.first[y]]
			from, to := int(own.from), int(own.to)
			if !yield(costmap.Cell{X: from - 1, Y: y}, costmap.Cell{X: from, Y: y}) ||
				!yield(costmap.Cell{X: to, Y: y}, costmap.Cell{X: to - 1, Y: y}) ||
				!r.beside(own, y, y-1, yield) || !r.beside(own, y, y+1, yield) {
				return
			}
		}
	}
}

// beside yields the blocked cells of a neighbouring row that lie along a run of row y.
func (r Rims) beside(own run, y, neighbour int, yield func(blocked, inside costmap.Cell) bool) bool {
	if neighbour < 0 || neighbour >= len(r.rows) {
		return true
	}
	row := r.rows[neighbour]
	i, _ := slices.BinarySearchFunc(row, own.from+1, func(r run, end int32) int { return int(r.to - end) })
	for x := own.from; x < own.to; {
		if i < len(row) && row[i].from <= x {
			x, i = row[i].to, i+1
			continue
		}
		if !yield(costmap.Cell{X: int(x), Y: neighbour}, costmap.Cell{X: int(x), Y: y}) {
			return false
		}
		x++
	}
	return true
}
