package smooth

import (
	"encoding/binary"
	"math"
	"math/bits"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// lineOfSight measures straight lines, in cell units.
//
// A line is clear when a square of one cell, carried along it, overlaps only passable cells. Each of
// its points then lies between the centres of passable cells, and so is no nearer to an obstacle than they are.
type lineOfSight struct {
	raster  costmap.Raster
	penalty [256]float64 // what a cell's length of travel costs beyond its length; 0 if blocked
	blocked [256]uint8
}

func newLineOfSight(model *search.Model) lineOfSight {
	s := lineOfSight{raster: model.Raster}
	for cost, weight := range model.Weight {
		if math.IsInf(weight, 1) {
			s.blocked[cost] = 1
		} else {
			s.penalty[cost] = weight - 1
		}
	}
	return s
}

// Positions across a line are fixed point, and a square may overlap a cell by touch without entering it.
const (
	fractionBits = 32
	one          = 1 << fractionBits
	touch        = 1e-7
	fixedTouch   = 430 // touch, in fixed point
)

var anyPenalty = math.Inf(1)

// measure returns the exact penalty of the segment ab, and whether it is clear. With a finite limit
// it gives up, reporting false, once the segment is not clear or its penalty passes the limit.
func (s *lineOfSight) measure(a, b costmap.Point, limit float64) (penalty float64, isClear bool) {
	// u runs along the longer axis and v across it. Whole numbers are cell centres.
	u0, v0, u1, v1, uStride, vStride := a.X-0.5, a.Y-0.5, b.X-0.5, b.Y-0.5, 1, s.raster.Stride
	if math.Abs(v1-v0) > math.Abs(u1-u0) {
		u0, v0, u1, v1, uStride, vStride = v0, u0, v1, u1, vStride, uStride
	}
	if u1 < u0 {
		u0, v0, u1, v1 = u1, v1, u0, v0
	}
	slope := 0.0
	if u1 > u0 {
		slope = (v1 - v0) / (u1 - u0)
	}
	stretch := math.Sqrt(1 + slope*slope)
	first, last := int(u0+1+touch)-1, int(u1+2-touch)-1 // counted from the margin, so that truncation rounds down
	rise := int64(slope * one)
	spread := max(rise, -rise)
	perRise := 1 / float64(spread|1)
	begin, end := int64(v0*one), int64(v1*one)
	lowest, highest := min(begin, end), max(begin, end)
	cells, column := s.raster.Cells, s.raster.Index(0, 0)+first*uStride
	isClear = true
	nextLeap := first + 1
	for u, v := first, int64((v0+slope*(float64(first)-u0))*one); u <= last; u, v, column = u+1, v+rise, column+uStride {
		// The square overlaps this column while it is within a cell of it: at most four rows.
		low := int((max(v-spread, lowest) + fixedTouch) >> fractionBits)
		high := int((min(v+spread, highest) - fixedTouch + one - 1) >> fractionBits)
		inward := (low - high) >> 31 & vStride // a row, unless the two are the same; min would be a branch
		bottom, top := column+low*vStride, column+high*vStride
		c0, c1, c2, c3 := cells[bottom], cells[bottom+inward], cells[top-inward], cells[top]
		if c0|c1|c2|c3 == costmap.Free {
			if inner := last - 2 - u; u >= nextLeap && inner >= leap {
				free := s.freeColumns(column+uStride, uStride, vStride, v+rise, rise, inner)
				u, v, column = u+free, v+int64(free)*rise, column+free*uStride
				nextLeap = u + leap
			}
			continue
		}
		if s.blocked[c0]|s.blocked[c1]|s.blocked[c2]|s.blocked[c3] != 0 {
			isClear = false
			if limit != anyPenalty {
				return penalty, false
			}
		}
		// The segment crosses this column from one height to another. These count from a row's lower side.
		from, to, enter, leave := float64(u)-0.5, float64(u)+0.5, v-rise>>1+one/2, v+rise>>1+one/2
		if from < u0 {
			from, enter = u0, begin+one/2
		}
		if to > u1 {
			to, leave = u1, end+one/2
		}
		if to <= from {
			continue
		}
		before, after := s.penalty[cells[column+int(enter>>fractionBits)*vStride]], s.penalty[cells[column+int(leave>>fractionBits)*vStride]]
		border := max(enter, leave) &^ (one - 1)
		penalty += stretch * (after*(to-from) + (before-after)*math.Abs(float64(border-enter))*perRise)
		if penalty > limit {
			return penalty, false
		}
	}
	return penalty, isClear
}

// leap is how many cells of a row are read at once.
const leap = 8

// freeColumns returns how many columns, of some that lie over a cell from its ends, a line surely crosses among free cells.
// It crosses the first at v.
func (s *lineOfSight) freeColumns(column, uStride, vStride int, v, rise int64, most int) (count int) {
	cells, spread := s.raster.Cells, max(rise, -rise)
	if vStride == 1 { // a column is a row of the raster
		v -= spread - fixedTouch
		mask := uint32(1)<<(8*(2+(2*spread+one-1)>>fractionBits)) - 1
		for count < most && binary.LittleEndian.Uint32(cells[column+int(v>>fractionBits):])&mask == 0 {
			count, column, v = count+1, column+uStride, v+rise
		}
		return count
	}
	below, above := min(0, (leap-1)*rise)-spread+fixedTouch, max(0, (leap-1)*rise)+spread+one-1-fixedTouch
	for ; count+leap <= most; count, column, v = count+leap, column+leap, v+leap*rise {
		var all uint64
		for i, top := column+int((v+below)>>fractionBits)*vStride, column+int((v+above)>>fractionBits)*vStride; i <= top; i += vStride {
			all |= binary.LittleEndian.Uint64(cells[i:])
		}
		if all != 0 {
			return count + bits.TrailingZeros64(all)/8
		}
	}
	return count
}

// stepPenalty is measure's penalty for a step whose ends lie in one cell or in neighbours. It reports false for a longer one.
func (s *lineOfSight) stepPenalty(a, b costmap.Point, length float64) (penalty float64, ok bool) {
	ax, ay, bx, by := int(a.X), int(a.Y), int(b.X), int(b.Y)
	if search.Abs(bx-ax)|search.Abs(by-ay) > 1 {
		return 0, false
	}
	cells, r := s.raster.Cells, &s.raster
	first, last := s.penalty[cells[r.Index(ax, ay)]], s.penalty[cells[r.Index(bx, by)]]
	// The shares of the step at which it changes its column and its row.
	column, row := 1.0, 1.0
	if ax != bx {
		column = (float64(max(ax, bx)) - a.X) / (b.X - a.X)
	}
	if ay != by {
		row = (float64(max(ay, by)) - a.Y) / (b.Y - a.Y)
	}
	if column < row {
		return length * (first*column + s.penalty[cells[r.Index(bx, ay)]]*(row-column) + last*(1-row)), true
	}
	return length * (first*row + s.penalty[cells[r.Index(ax, by)]]*(column-row) + last*(1-column)), true
}
