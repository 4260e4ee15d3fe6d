package costmap

import "math"

// halo is the cost around a row of wordBits obstacle cells, from which the halo of any
// shorter run is cut.
type halo struct {
	reach       int     // cells that inflation covers, by the options
	extent      int     // cells from an obstacle to the last cost above zero
	costs       []uint8 // 2*extent+1 rows: the falloff to the left, the run's own columns, the falloff to the right
	stride      int
	overUnknown uint8        // the least cost that replaces Unknown
	nearest     [256]float64 // by a cell's cost, how near its centre can be to an obstacle's, in cells
}

func newHalo(o Options, resolution float64) (halo, error) {
	reach, err := o.reach(resolution)
	if err != nil {
		return halo{}, err
	}
	radius := o.radius(resolution)
	costAt := func(dx, dy int) uint8 {
		squared := dx*dx + dy*dy
		switch distance := float64(math.Sqrt(float64(squared)) * resolution); {
		case squared > reach*reach:
			return Free
		case distance <= radius+slack:
			return Inscribed
		case o.MapIsCostmap:
			return Free
		default:
			return gradedCost(o.CostScalingFactor * (distance - radius))
		}
	}
	h := halo{reach: reach, extent: reach, overUnknown: Inscribed}
	if o.InflateAroundUnknown {
		h.overUnknown = Unknown // unknown cells are obstacles themselves, and stay what they are
	}
	for h.extent > 0 && costAt(h.extent, 0) == Free {
		h.extent--
	}
	h.stride = 2*h.extent + wordBits
	h.costs = make([]uint8, (2*h.extent+1)*h.stride+stampOverrun)
	for cost := range h.nearest {
		h.nearest[cost] = float64(h.extent + 1)
	}
	for dy := 0; dy <= h.extent; dy++ {
		row := h.costs[h.index(-h.extent, dy):][:h.stride]
		for dx := 0; dx <= h.extent; dx++ {
			cost := costAt(dx, dy)
			row[h.extent-dx], row[h.extent+wordBits-1+dx] = cost, cost
			h.nearest[cost] = min(h.nearest[cost], math.Sqrt(float64(dx*dx+dy*dy)))
		}
		fill(row[h.extent:][:wordBits], row[h.extent])
		copy(h.costs[h.index(-h.extent, -dy):], row)
	}
	for cost := 1; cost < len(h.nearest); cost++ { // a cell's own cost may exceed what inflation gave it
		h.nearest[cost] = min(h.nearest[cost], h.nearest[cost-1])
	}
	return h, nil
}

// gradedCost returns MaxGraded times e to the power -decay, rounded down. The last bit of math.Exp
// depends on the processor, and can tip a cost that is a whole number. This series is the same on all.
func gradedCost(decay float64) uint8 {
	const (
		squarings = 6
		terms     = 9
		lastDecay = 6    // the cost is under 1 from here on
		rounding  = 1e-9 // more than the error of the series, so that a whole cost stays whole
	)
	small, growth := min(decay, lastDecay)/(1<<squarings), 1.0
	for n := terms; n > 0; n-- {
		growth = 1 + growth*small/float64(n)
	}
	for range squarings {
		growth *= growth
	}
	return uint8(float64(MaxGraded)/growth + rounding)
}

// index returns the place in costs of an offset from the run's first cell.
func (h *halo) index(dx, dy int) int { return (dy+h.extent)*h.stride + dx + h.extent }
