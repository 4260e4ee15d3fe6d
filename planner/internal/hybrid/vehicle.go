package hybrid

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// Vehicle says how a robot can move, and what its motions cost.
type Vehicle struct {
	Radius                float64 // of its tightest turn; 0 if it turns on the spot
	Omni                  bool    // it moves in any direction; its Radius is 0
	Reverses              bool
	ReversesOnlyWhenTight bool // it reverses only where a whole turn on the spot would not have this gap:
	TurningGap            float64
	ReversePenalty        float64 // times the cost of going forward
	ChangePenalty         float64 // added for each change of direction
	PivotPenalty          float64 // for each radian turned on the spot
	ShortestLeg           float64 // the least distance between two cusps that is worth asking a follower to drive

	steerPenalty float64 // for each change of steering from straight to full lock, while it rolls
}

// Levels of detail. Each halves the steps of the one before. The coarse one is for where there is room.
const (
	coarse = iota
	standard
	finest = standard + 2
)

// At the standard level, a step turns by this much at full lock, and headings fall in this many bins.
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
	fineness := math.Ldexp(1, level-standard)
	l := lattice{step: max(shortStep, fullTurn*v.Radius, coreRadius/2) / fineness, headings: 2 * headingBins}
	switch {
	case level == standard:
		l.headings = headingBins
	case level == coarse && v.Radius == 0:
		l.headings = 8
	case level == coarse:
		l.headings = 16
	}
	l.perCell, l.perRadian = 1.45/l.step, float64(l.headings)/(2*math.Pi) // every step leaves its bin
	add := func(p curves.Piece) { l.motions = append(l.motions, newMotion(p)) }
	for eighth := 0.0; v.Omni && eighth < 8; eighth++ {
		step := curves.Heading(eighth * math.Pi / 4).Scale(l.step)
		add(curves.Piece{Length: step.X, Aside: step.Y, Glides: true})
	}
	if v.Radius == 0 && !v.Omni {
		add(curves.Piece{Length: l.step})
		if v.Reverses {
			add(curves.Piece{Length: -l.step})
		}
	}
	if v.Radius == 0 {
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
	case v.Omni:
		return curves.AppendGlide(to, a, b)
	case v.Radius == 0 && reversing:
		return curves.AppendPivoting(curves.AppendPivoting(to, a, b, false), a, b, true)
	case v.Radius == 0:
		return curves.AppendPivoting(to, a, b, false)
	case reversing:
		return curves.AppendReedsShepp(to, a, b, v.Radius)
	}
	return curves.AppendDubins(to, a, b, v.Radius)
}

// appendGentleCurves appends ways in one direction that take less than full lock.
func (v Vehicle) appendGentleCurves(to []curves.Curve, a, b curves.Pose, mayReverse bool) []curves.Curve {
	for _, wider := range [...]float64{2, 4, 10} {
		to = curves.AppendDubins(to, a, b, wider*v.Radius)
		if mayReverse {
			to = curves.AppendBackwardDubins(to, a, b, wider*v.Radius)
		}
	}
	return to
}

// hurriesFrom returns the size from which a tree hurries. A path of turns on the spot is easier to better afterwards.
func (v Vehicle) hurriesFrom() int {
	if v.Radius == 0 {
		return 32
	}
	return 1024
}

// leapingRoom returns the share of a step that the body must have beyond its margin to take coarse ones.
func (v Vehicle) leapingRoom() float64 {
	if v.Radius == 0 {
		return 0.5
	}
	return 0.15
}

// mostWeight returns how far a tree that hurries may weigh the estimate. A car's must still care about cusps.
func (v Vehicle) mostWeight() float64 {
	if v.Radius == 0 {
		return 8
	}
	return 2
}

// Effort returns the cost of a piece on free cells.
func (v Vehicle) Effort(p curves.Piece) float64 {
	switch {
	case p.Glides: // turning on the way costs less than stopping for it
		return math.Hypot(p.Distance(), p.Turn*v.PivotPenalty)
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
	if v.steerPenalty == 0 || before.Length*after.Length == 0 {
		return 0
	}
	return v.steerPenalty * v.Radius * math.Abs(after.Turn/after.Length-before.Turn/before.Length)
}

// latestDrive returns the later of two pieces, unless that is a turn on the spot or a glide.
func latestDrive(earlier, later curves.Piece) curves.Piece {
	if later.Length == 0 || later.Glides {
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
