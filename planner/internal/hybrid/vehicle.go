package hybrid

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// Vehicle says how a robot can move, and what its motions cost.
type Vehicle struct {
	Radius                float64 // of its tightest turn; 0 if it turns on the spot
	Reverses              bool
	ReversesOnlyWhenTight bool // it reverses only where a whole turn on the spot would not have this gap:
	TurningGap            float64
	ReversePenalty        float64 // times the cost of going forward
	ChangePenalty         float64 // added for each change of direction
	PivotPenalty          float64 // for each radian turned on the spot
}

// Levels of detail. Each halves the steps of the one before.
const levels = 3

// At the coarsest level, a step turns by this much at full lock, and headings fall in this many bins.
const (
	fullTurn    = 0.4
	headingBins = 48
	shortStep   = 3.0
)

// motion is a piece, with the chord that it makes from a pose that heads along the x axis.
type motion struct {
	curves.Piece
	chord costmap.Point
}

func newMotion(p curves.Piece) motion { return motion{p, p.From(curves.Pose{}).Point()} }

// lattice is a vehicle's motions at one level of detail, and the size of the bins that tell poses apart.
type lattice struct {
	motions            []motion
	step               float64
	perCell, perRadian float64
	headings           int
}

func (v Vehicle) lattice(level int, coreRadius float64) lattice {
	fineness := float64(int(1) << level)
	l := lattice{step: max(shortStep, fullTurn*v.Radius, coreRadius/2) / fineness, headings: headingBins << min(level, 1)}
	l.perCell, l.perRadian = 1.45/l.step, float64(l.headings)/(2*math.Pi) // every step leaves its bin
	add := func(p curves.Piece) { l.motions = append(l.motions, newMotion(p)) }
	if v.Radius == 0 {
		add(curves.Piece{Length: l.step})
		if v.Reverses {
			add(curves.Piece{Length: -l.step})
		}
		add(curves.Piece{Turn: 1 / l.perRadian})
		add(curves.Piece{Turn: -1 / l.perRadian})
		return l
	}
	lock, gentle := min(l.step/v.Radius, math.Pi/2), fullTurn/3/fineness
	for _, direction := range []float64{1, -1} {
		if direction > 0 || v.Reverses {
			add(curves.Piece{Length: direction * l.step})
			for _, turn := range []float64{lock, -lock, gentle, -gentle} {
				add(curves.Piece{Length: direction * l.step, Turn: turn})
			}
		}
	}
	return l
}

// appendCurves appends the ways from one pose to another that ignore obstacles.
func (v Vehicle) appendCurves(to []curves.Curve, a, b curves.Pose, reversing bool) []curves.Curve {
	switch {
	case v.Radius == 0 && reversing:
		return curves.AppendPivoting(curves.AppendPivoting(to, a, b, false), a, b, true)
	case v.Radius == 0:
		return curves.AppendPivoting(to, a, b, false)
	case reversing:
		return curves.AppendReedsShepp(to, a, b, v.Radius)
	}
	return curves.AppendDubins(to, a, b, v.Radius)
}

// Effort returns the cost of a piece on free cells.
func (v Vehicle) Effort(p curves.Piece) float64 {
	switch {
	case p.Length < 0:
		return -p.Length * v.ReversePenalty
	case p.Length == 0:
		return math.Abs(p.Turn) * v.PivotPenalty
	}
	return p.Length
}

// change returns the cost of following one piece with another.
func (v Vehicle) change(before, after curves.Piece) float64 {
	if before.Length*after.Length < 0 {
		return v.ChangePenalty
	}
	return 0
}

// latestDrive returns the later of two pieces, unless that is a turn on the spot.
func latestDrive(earlier, later curves.Piece) curves.Piece {
	if later.Length == 0 {
		return earlier
	}
	return later
}

// effortBetween returns the cost of pieces on free cells, with that of joining the pieces before and after them.
func (v Vehicle) effortBetween(before curves.Piece, pieces []curves.Piece, after curves.Piece) float64 {
	effort := 0.0
	for _, p := range pieces {
		effort += v.Effort(p) + v.change(before, p)
		before = latestDrive(before, p)
	}
	return effort + v.change(before, after)
}
