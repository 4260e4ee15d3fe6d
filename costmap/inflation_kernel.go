package costmap

import "math"

// kernel is the cost around a row of wordBits obstacle cells, from which that of any shorter run is cut.
type kernel struct {
	reach       int     // cells that inflation covers, by the options
	extent      int     // cells from an obstacle to the last cost above zero
	costs       []uint8 // 2*extent+1 rows: the falloff to the left, the run's own columns, the falloff to the right
	stride      int
	overUnknown uint8        // the least cost that replaces Unknown
	nearest     [256]float64 // by a cell's cost, how near its centre can be to an obstacle's, in cells
}

// obstacleKernel blocks the cells on which the body's core would break the margin, and grades those beyond.
// The cost is at its highest for as long as a body that is wider than its core would break the margin too.
func obstacleKernel(o Options, body Body, resolution float64, reach int) kernel {
	k := newKernel(reach, func(dx, dy int) uint8 {
		switch gap := body.CoreGap(Cell{X: dx, Y: dy}, resolution); {
		case body.TooClose(gap):
			return Inscribed
		case o.MapIsCostmap || dx*dx+dy*dy > reach*reach:
			return Free
		default:
			return gradedCost(o.CostScalingFactor * max(0, gap-body.overhang()-body.Margin))
		}
	})
	if !o.UnknownIsObstacle() {
		k.overUnknown = Inscribed
	}
	return k
}

// speckKernel gives a cost to the cells on which the core would cover an unknown speck, if inflation grades any.
func speckKernel(o Options, body Body, resolution float64, reach int) kernel {
	if o.areaSide(resolution) == 1 || o.MapIsCostmap || o.inflationRadius(body) <= body.band() {
		return kernel{}
	}
	return newKernel(reach, func(dx, dy int) uint8 {
		if body.CoreGap(Cell{X: dx, Y: dy}, resolution) < -slack {
			return speckCost
		}
		return Free
	})
}

// newKernel tabulates a cost that does not rise with either offset.
func newKernel(reach int, costAt func(dx, dy int) uint8) kernel {
	k := kernel{reach: reach, extent: reach, overUnknown: Unknown}
	for k.extent > 0 && costAt(k.extent, 0) == Free {
		k.extent--
	}
	k.stride = 2*k.extent + wordBits
	k.costs = make([]uint8, (2*k.extent+1)*k.stride+stampOverrun)
	for cost := range k.nearest {
		k.nearest[cost] = float64(k.extent + 1)
	}
	for dy := 0; dy <= k.extent; dy++ {
		row := k.costs[k.index(-k.extent, dy):][:k.stride]
		for dx := 0; dx <= k.extent; dx++ {
			cost := costAt(dx, dy)
			row[k.extent-dx], row[k.extent+wordBits-1+dx] = cost, cost
			k.nearest[cost] = min(k.nearest[cost], math.Sqrt(float64(dx*dx+dy*dy)))
		}
		fill(row[k.extent:][:wordBits], row[k.extent])
		copy(k.costs[k.index(-k.extent, -dy):], row)
	}
	for cost := 1; cost < len(k.nearest); cost++ { // a cell's own cost may exceed what inflation gave it
		k.nearest[cost] = min(k.nearest[cost], k.nearest[cost-1])
	}
	return k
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
func (k *kernel) index(dx, dy int) int { return (dy+k.extent)*k.stride + dx + k.extent }
