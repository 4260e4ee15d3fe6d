// Package safety judges a finished polyline against the costmap. It shares no code with the searches
// or the smoother's line of sight, so that a fault in them cannot pass unseen.
package safety

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// Checker judges lines, given in cell units.
type Checker struct {
	Costs *costmap.Costmap
	Rules search.Rules
}

// Trace is what a line passes over.
type Trace struct {
	Peak    uint8 // the highest cost
	Blocked bool
	At      costmap.Cell // the first blocked cell
}

// cornerWidth is how near to a cell's corner, as a share of a line's length, counts as through it.
const cornerWidth = 1e-9

// Walk traces the segment ab as far as its first blocked cell.
func (c Checker) Walk(a, b costmap.Point) Trace {
	return Walk(c.Costs, a, b, func(_ costmap.Cell, cost uint8) bool { return c.Rules.Passable(cost) })
}

// Walk visits every cell that the segment ab touches (Amanatides and Woo, 1987), and stops at the first
// that is too dear to be graded and is not allowed. A line through a corner touches all four cells
// around it. Off the map is blocked.
func Walk(costs *costmap.Costmap, a, b costmap.Point, allowed func(costmap.Cell, uint8) bool) Trace {
	bounds, raster := costs.Geometry().Bounds(), costs.Raster()
	cell, end := a.Floor(), b.Floor()
	for _, c := range [2]costmap.Cell{cell, end} {
		if !c.In(bounds) {
			return Trace{Peak: costmap.Lethal, Blocked: true, At: c}
		}
	}
	var trace Trace
	touch := func(cell costmap.Cell) bool {
		if cost := raster.At(cell); cost != costmap.Free {
			trace.Peak = max(trace.Peak, cost)
			trace.Blocked, trace.At = cost > costmap.MaxGraded && !allowed(cell, cost), cell
		}
		return !trace.Blocked
	}
	x, y := newAxis(a.X, b.X), newAxis(a.Y, b.Y)
	for touch(cell) && cell != end {
		crossX := cell.Y == end.Y || cell.X != end.X && x.next <= y.next+cornerWidth
		crossY := cell.X == end.X || cell.Y != end.Y && y.next <= x.next+cornerWidth
		if crossX && crossY && (!touch(costmap.Cell{X: cell.X + x.step, Y: cell.Y}) || !touch(costmap.Cell{X: cell.X, Y: cell.Y + y.step})) {
			break
		}
		if crossX {
			cell.X, x.next = cell.X+x.step, x.next+x.period
		}
		if crossY {
			cell.Y, y.next = cell.Y+y.step, y.next+y.period
		}
	}
	return trace
}

// axis tracks where a line next crosses from one column, or row, into another, as a share of its length.
type axis struct {
	step         int
	next, period float64
}

func newAxis(from, to float64) axis {
	period := 1 / math.Abs(to-from)
	if to < from {
		return axis{-1, (from - math.Floor(from)) * period, period}
	}
	return axis{1, (math.Floor(from) + 1 - from) * period, period}
}

// Clearance returns the distance from a segment to the nearest lethal cell's centre, or limit if that
// is less. peak is the segment's Trace.Peak.
func (c Checker) Clearance(a, b costmap.Point, peak uint8, limit float64) float64 {
	if c.Costs.ClearanceAtLeast(peak)-math.Sqrt2/2 >= limit {
		return limit
	}
	return c.Costs.Clearance(a, b, limit)
}

// Report is the verdict on a polyline.
type Report struct {
	Trace
	Clearance float64 // in cells, capped at the reach of inflation; not set if Blocked
	Tightest  int     // the point at which the stretch of least clearance begins; the last if that is the cap
}

// Inspect walks a whole polyline of at least one point.
func (c Checker) Inspect(points []costmap.Point) Report {
	report := Report{Clearance: float64(c.Costs.Reach()), Tightest: len(points) - 1}
	for from := 0; ; {
		to := StraightRun(points, from)
		trace := c.Walk(points[from], points[to])
		if trace.Blocked {
			return Report{Trace: trace}
		}
		report.Peak = max(report.Peak, trace.Peak)
		if clearance := c.Clearance(points[from], points[to], trace.Peak, report.Clearance); clearance < report.Clearance {
			report.Clearance, report.Tightest = clearance, from
		}
		if from = to; from == len(points)-1 {
			return report
		}
	}
}

// StraightRun returns the last of a few points from the given one that follow each other by the same step.
func StraightRun(points []costmap.Point, from int) int {
	const longest, sameStep = 16, 1e-10
	last := min(from+longest, len(points)-1)
	if from == last {
		return from
	}
	to, step := from+1, points[from+1].Sub(points[from])
	for ; to < last; to++ {
		if off := points[to+1].Sub(points[to]).Sub(step); off.Dot(off) > sameStep*sameStep {
			break
		}
	}
	return to
}
