package tiles

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// Costs are fixed point. The two units' ratio is the square root of two to 3 parts in 10 million,
// and rounding moves a weighted step by less than 0.1 %.
const (
	straightUnit = 1970
	diagonalUnit = 2786

	// unreached is more than any cost that a field holds, and at most the cost of a blocked step.
	// Both are under 2^31, so their sum cannot wrap.
	unreached = 0x7fff_0000

	// MaxMultiplier is the highest cost multiplier whose steps fit the kernels' 16 bits.
	MaxMultiplier = 22
)

// metric is search.Rules as the kernels read them: each field fills a vector.
type metric struct {
	straightSlope, diagonalSlope [size]uint16 // the extra cost of a step between cells whose costs sum to 512
	noDiagonal                   [size]uint16 // the high bits of unreached for each column with no diagonal to its right
	unknownDiscount              [2 * size]uint8
	// For each cell of a line, what so many free cells cost along the longer of two offsets, and along the shorter.
	long, short line
}

func newMetric(rules search.Rules) (m metric) {
	slope := func(unit float64) uint16 { return uint16(math.Round(unit * rules.Multiplier * 512 / 504)) }
	perShort := uint32(straightUnit)
	if rules.Diagonal {
		perShort = diagonalUnit - straightUnit
	}
	for x := range size {
		m.long[lane(x)], m.short[lane(x)] = uint32(x)*straightUnit, uint32(x)*perShort
		m.straightSlope[x], m.diagonalSlope[x] = slope(straightUnit), slope(diagonalUnit)
		if !rules.Diagonal || x == last {
			m.noDiagonal[x] = unreached >> 16
		}
	}
	for i := range m.unknownDiscount {
		m.unknownDiscount[i] = costmap.Unknown - rules.Unknown
	}
	return m
}

// maxActive is how many landmarks one search can consult.
const maxActive = 16

// estimate is a lower bound on the cost from any cell to the target.
type estimate struct {
	perLong, perShort uint32 // cost a cell of the longer and of the shorter of the two offsets
	landmarks         uint32 // how many of the following are in use
	offsets           [maxActive]uint32
	atTarget          [maxActive]uint32
	floors, ceilings  [maxActive]uint32 // a landmark's cost is held between these
}

func newEstimate(h search.Heuristic) (e estimate) {
	e.perLong, e.perShort = h.Linear(straightUnit, diagonalUnit)
	return e
}

// byLandmark returns the bound for a cell whose cost to a landmark is given.
func (e *estimate) byLandmark(k, cost uint32) uint32 {
	return difference(min(max(cost, e.floors[k]), e.ceilings[k]), e.atTarget[k])
}

// across returns the bound for an offset, without landmarks.
func (e *estimate) across(dx, dy int) uint32 {
	dx, dy = search.Abs(dx), search.Abs(dy)
	return e.perLong*uint32(max(dx, dy)) + e.perShort*uint32(min(dx, dy))
}
