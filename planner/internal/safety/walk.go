package safety

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/search"
)

// Trace is what a line passes over.
type Trace struct {
	Peak    uint8 // no cell that it touches costs more
	Blocked bool
	At      costmap.Cell  // the first blocked cell
	Against *costmap.Lane // the one-way zone that blocks it, if that is why
}

// cornerWidth is how near to a cell's corner, as a share of a line's length, counts as through it.
const cornerWidth = 1e-9

// Walk visits every cell that the base touches on the segment ab (Amanatides and Woo, 1987), and stops at
// the first that it may not enter, or not in that direction. A line through a corner touches all four cells around it.
func (r *Rule) Walk(a, b costmap.Point) Trace {
	bounds, raster := r.Model.Bounds(), r.Model.Raster
	cell, end := a.Floor(), b.Floor()
	for _, c := range [2]costmap.Cell{cell, end} {
		if !c.In(bounds) {
			return Trace{Peak: costmap.Lethal, Blocked: true, At: c}
		}
	}
	if lane, at := r.Model.Lanes().Against(a, b); lane != nil && !r.mayGoAnyWay(a, b) {
		return Trace{Blocked: true, At: at, Against: lane}
	}
	var trace Trace
	touch := func(cell costmap.Cell) bool {
		if cost := raster.At(cell); cost != costmap.Free {
			trace.Peak = max(trace.Peak, cost)
			trace.Blocked, trace.At = cost > costmap.MaxGraded && !r.admitsBase(cell, cost), cell
		}
		return !trace.Blocked
	}
	// Most steps of a curve stay among four cells, and none of those is blocked.
	if search.Abs(end.X-cell.X)|search.Abs(end.Y-cell.Y) <= 1 {
		peak := max(raster.At(cell), raster.At(end), raster.At(costmap.Cell{X: cell.X, Y: end.Y}), raster.At(costmap.Cell{X: end.X, Y: cell.Y}))
		if peak <= costmap.MaxGraded {
			return Trace{Peak: peak}
		}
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

// admitsBase reports whether the base may enter a cell whose cost is too high to be graded.
func (r *Rule) admitsBase(cell costmap.Cell, cost uint8) bool {
	own := r.Costs.OwnCost(cell) // inflation and keep-outs hide unknown cells, which stay as forbidden as they were
	switch {
	case own == costmap.Lethal:
		return false
	case own == costmap.Unknown && !r.Model.Passable(own) && !r.anyEnd(func(a Allowance) bool { return r.isFloor(cell, &a) }):
		return false
	case cost == costmap.Lethal:
		return r.Start.InKeepOut && r.Start.reaches(cell)
	case cost == costmap.Unknown:
		return true
	case own == costmap.Inscribed: // the band came with the map, so no geometry can overrule it
		return r.Start.Cramped && r.Start.reaches(cell)
	}
	// The band is drawn for the core, which only a disc has at its base.
	return !r.Shape.Round() || r.anyEnd(func(a Allowance) bool { return a.Cramped && a.reaches(cell) })
}

func (r *Rule) mayGoAnyWay(from, to costmap.Point) bool {
	return r.anyEnd(func(a Allowance) bool {
		return max(from.Distance(a.End.Point()), to.Distance(a.End.Point())) < a.AnyWay
	})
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

// straightRun returns the last of a few poses from the given one that follow each other by the same step.
func straightRun(poses []curves.Pose, from int) int {
	const longest, sameStep = 16, 1e-10
	last := min(from+longest, len(poses)-1)
	if from == last {
		return from
	}
	to, step := from+1, poses[from+1].Point().Sub(poses[from].Point())
	for ; to < last; to++ {
		if off := poses[to+1].Point().Sub(poses[to].Point()).Sub(step); off.Dot(off) > sameStep*sameStep {
			break
		}
	}
	return to
}
