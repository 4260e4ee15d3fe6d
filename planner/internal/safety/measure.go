package safety

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// Precision is the most by which a gap that is measured along a turn can be too low. None is too high.
const Precision = 5e-4

// Nearest is an obstacle and the body's gap to it. If Gap is the limit of the measurement, there is no obstacle.
type Nearest struct {
	Gap  float64
	Cell costmap.Cell
}

// kind selects the obstacles that a measurement counts.
type kind uint8

const (
	solid     kind = 1 << iota // lethal cells and keep-outs
	uncharted                  // unknown areas and what lies off the map
	anyKind   = solid | uncharted
)

// measurement is the search for the least gap along a motion.
type measurement struct {
	Nearest
	half          float64
	kind          kind
	skipsFloorOf  *Allowance // may be nil
	skipsKeepOuts bool
	outlineOnly   bool // to come nearer than it begins, or to go deeper, the body must do so at the obstacles' outline
	firstWillDo   bool // stop at any gap under the limit
	found         bool
}

// measure lowers m to the least gap of a body that moves evenly from each pose to the next.
func (r *Rule) measure(m *measurement, motion []curves.Pose) {
	const travelAtOnce = 16
	for from, to := 0, 0; (from == 0 || from < len(motion)-1) && !m.done(); from = max(to, 1) {
		for travel := 0.0; to < len(motion)-1 && travel < travelAtOnce; to++ {
			a, b := &motion[to], &motion[to+1]
			travel += math.Abs(b.X-a.X) + math.Abs(b.Y-a.Y) + r.Shape.Swing()*math.Abs(b.Yaw-a.Yaw)
		}
		part := motion[from : to+1]
		h := r.Shape.hull(part)
		if box := h.box(positive(m.Gap) + m.half); m.kind == solid {
			r.scratch.cells = r.Costs.AppendLethal(r.scratch.cells[:0], box, m.outlineOnly)
		} else {
			r.scratch.cells = r.Costs.AppendObstacles(r.scratch.cells[:0], box, m.outlineOnly)
		}
		r.narrow(m, part, h, r.scratch.cells)
	}
}

func (m *measurement) done() bool { return m.firstWillDo && m.found }

// narrow halves a motion until it is simple enough for chords, and drops the cells that cannot be the nearest
// on the way. It reorders cells.
func (r *Rule) narrow(m *measurement, motion []curves.Pose, h hull, cells []costmap.Cell) {
	cells = h.within(cells, m.half, m.Gap)
	if len(cells) == 0 || m.done() {
		return
	}
	first, last := motion[0], motion[len(motion)-1]
	if h.straight {
		r.alongChord(m, first, last, 0, cells[:1]) // which leaves few others that can be nearer
		r.alongChord(m, first, last, 0, h.within(cells[1:], m.half, m.Gap))
		return
	}
	middle := len(motion) / 2
	halves := [2][]curves.Pose{motion[:middle+1], motion[middle:]}
	if len(motion) == 2 {
		// A point that is some way from the base leaves its chord by at most an eighth of its second derivative.
		turn, length := math.Abs(last.Yaw-first.Yaw), first.Point().Distance(last.Point())
		if bend := turn * (turn*(r.Shape.Reach+length+positive(m.Gap)+2) + 2*length) / 8; bend <= mostBend {
			cells = r.alongChord(m, first, last, bend, cells)
		}
		three := [3]curves.Pose{first, first.Lerp(last, 0.5), last}
		halves = [2][]curves.Pose{three[:2], three[1:]}
	}
	if len(cells) == 0 {
		return
	}
	for _, half := range halves {
		r.narrow(m, half, r.Shape.hull(half), cells)
	}
}

// mostBend is the error from which chords are not worth measuring. It is small enough for the depth of an overlap.
const mostBend = 0.02

// alongChord measures a motion whose points leave straight lines by no more than bend. It moves to the front,
// and returns, the cells for which that is too rough.
func (r *Rule) alongChord(m *measurement, first, last curves.Pose, bend float64, cells []costmap.Cell) []costmap.Cell {
	s, undecided := r.Shape, 0
	var firstHeading, lastHeading costmap.Point
	if !s.Round() {
		firstHeading, lastHeading = curves.Heading(first.Yaw), curves.Heading(last.Yaw)
	}
	travel := first.Point().Distance(last.Point()) + s.Swing()*math.Abs(last.Yaw-first.Yaw)
	for i, cell := range cells {
		if m.done() || !r.counts(m, cell) {
			continue
		}
		from, to := place(first, firstHeading, costmap.Middle(cell)), place(last, lastHeading, costmap.Middle(cell))
		gap := s.gapBetween(from, to, m.half, travel, m.Gap+bend)
		switch {
		case gap-bend >= m.Gap:
		case bend <= Precision/2 || m.Gap < 0 || m.firstWillDo && gap+bend < m.Gap:
			m.Nearest, m.found = Nearest{gap - bend, cell}, true
		default:
			cells[undecided], cells[i] = cell, cells[undecided]
			undecided++
		}
	}
	return cells[:undecided]
}

// counts reports whether an obstacle is one of those that are measured.
func (r *Rule) counts(m *measurement, cell costmap.Cell) bool {
	if m.kind == anyKind && m.skipsFloorOf == nil && !m.skipsKeepOuts {
		return true
	}
	_, isKeepOut := r.Costs.KeepOutAt(cell)
	own := r.Costs.OwnCost(cell)
	if own == costmap.Lethal || isKeepOut && !m.skipsKeepOuts {
		return m.kind&solid != 0
	}
	if own != costmap.Unknown || !r.Costs.Options().UnknownIsObstacle() {
		return false
	}
	return m.kind&uncharted != 0 && (m.skipsFloorOf == nil || !r.isFloor(cell, m.skipsFloorOf))
}
