package safety

import (
	"image"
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
	const stepsAtOnce = 24
	for from := 0; (from == 0 || from < len(motion)-1) && !m.done(); from += stepsAtOnce {
		part := motion[from:min(from+stepsAtOnce+1, len(motion))]
		h := r.Shape.hull(part)
		if box := h.box(r.Shape, positive(m.Gap)+m.half); m.kind == solid {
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
	cells = h.within(r.Shape, cells, m.half, m.Gap)
	if len(cells) == 0 || m.done() {
		return
	}
	first, last := motion[0], motion[len(motion)-1]
	if h.slack < 1e-9 {
		r.alongChord(m, first, last, 0, cells)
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

// hull bounds a motion: the body stays within slack of one that slides along the chord with a fixed heading.
type hull struct {
	from, to costmap.Point
	heading  costmap.Point
	slack    float64
}

func (s *Shape) hull(motion []curves.Pose) hull {
	h := hull{from: motion[0].Point(), to: motion[len(motion)-1].Point()}
	stray := 0.0
	for i := 1; i < len(motion)-1; i++ {
		if squared := motion[i].Point().SquaredDistanceToSegment(h.from, h.to); squared > stray {
			stray = squared
		}
	}
	h.slack = math.Sqrt(stray)
	if !s.Round() {
		least, most := motion[0].Yaw, motion[0].Yaw
		for _, pose := range motion[1:] {
			least, most = min(least, pose.Yaw), max(most, pose.Yaw)
		}
		h.heading = curves.Heading((least + most) / 2)
		h.slack += s.Reach * (most - least) / 2
	}
	return h
}

// box returns the cells whose centres may be within a distance of the body, along either axis.
func (h *hull) box(s *Shape, distance float64) image.Rectangle {
	middle, along := h.from.Lerp(h.to, 0.5), h.to.Sub(h.from)
	extent := costmap.Point{X: s.Reach, Y: s.Reach}
	if !s.Round() && h.slack < s.Reach/2 {
		size, cos, sin := s.high.Sub(s.low).Scale(0.5), math.Abs(h.heading.X), math.Abs(h.heading.Y)
		middle = middle.Add(s.low.Lerp(s.high, 0.5).Rotate(h.heading))
		extent = costmap.Point{X: size.X*cos + size.Y*sin, Y: size.X*sin + size.Y*cos}
	}
	extent = extent.Add(costmap.Point{X: math.Abs(along.X)/2 + h.slack + distance, Y: math.Abs(along.Y)/2 + h.slack + distance})
	centre := costmap.Middle(costmap.Cell{})
	return image.Rectangle{Min: middle.Sub(extent).Add(centre).Floor(), Max: middle.Add(extent).Add(centre).Floor()}
}

// within moves to the front, and returns, the cells whose squares may come nearer to the body than a gap.
func (h *hull) within(s *Shape, cells []costmap.Cell, half, gap float64) []costmap.Cell {
	count := 0
	if s.Round() {
		reach := positive(gap+s.Reach) + half*math.Sqrt2 + h.slack
		for i, cell := range cells {
			if costmap.Middle(cell).SquaredDistanceToSegment(h.from, h.to) <= reach*reach {
				cells[count], cells[i] = cell, cells[count]
				count++
			}
		}
		return cells[:count]
	}
	// In the body's frame, the box around the outline grows by the chord and by the box around a square.
	middle, along := h.from.Lerp(h.to, 0.5).Add(s.low.Lerp(s.high, 0.5).Rotate(h.heading)), h.to.Sub(h.from).Unrotate(h.heading)
	square := half * (math.Abs(h.heading.X) + math.Abs(h.heading.Y))
	size := s.high.Sub(s.low).Add(costmap.Point{X: math.Abs(along.X), Y: math.Abs(along.Y)}).Scale(0.5)
	reach := gap + h.slack
	for i, cell := range cells {
		at := costmap.Middle(cell).Sub(middle).Unrotate(h.heading)
		x, y := math.Abs(at.X)-size.X-square, math.Abs(at.Y)-size.Y-square
		if x < reach && y < reach && (x <= 0 || y <= 0 || x*x+y*y < reach*reach) {
			cells[count], cells[i] = cell, cells[count]
			count++
		}
	}
	return cells[:count]
}
