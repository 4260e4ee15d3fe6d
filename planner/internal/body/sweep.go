package body

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// Stance is a place and a heading of the body, and about its gap there. A motion that begins where another ends reuses it.
type Stance struct {
	at, heading costmap.Point
	gap         float64
}

// offMap is the gap of a stance whose base is off the map.
const offMap = -math.MaxFloat64

// Stand returns the stance with the base at a point, and the unit vector of a heading.
func (b *Body) Stand(at, heading costmap.Point) Stance {
	if !at.Floor().In(b.Rule.Model.Bounds()) {
		return Stance{at, heading, offMap}
	}
	return Stance{at, heading, b.gap(at, heading)}
}

// Swept is what a motion costs beyond its effort, and about the least gap along it.
type Swept struct {
	Penalty, Gap float64

	doubtFrom, doubtTo float64 // the shares of the motion between which the circles do not prove it safe
}

// sagitta is the most by which the chords of a piece leave its arc.
const sagitta = 0.03

// leapShare is how far the body moves between two looks, as a share of the room that it has to spare. Two equal gaps prove up to 2.
const leapShare = 1.6

// Sweep moves the body along the chords of a piece. It reports false if that is not safe, or if the penalty passes a limit.
func (b *Body) Sweep(from curves.Pose, piece curves.Piece, limit float64) (Swept, bool) {
	to := piece.From(from)
	end := b.Stand(to.Point(), curves.Heading(to.Yaw)) // most pieces that are not safe end so
	if b.surelyUnsafe(end.at, end.gap) || !b.admitsBase(from, piece) {
		return Swept{}, false
	}
	heading := end.heading
	if piece.Turn != 0 {
		heading = curves.Heading(from.Yaw)
	}
	begin := b.Stand(from.Point(), heading)
	swept, ok := b.Estimate(&begin, &end, piece, limit)
	return swept, ok && b.exactly(from, piece, swept)
}

// Confirm reports whether a piece that Estimate has passed is safe.
func (b *Body) Confirm(from curves.Pose, piece curves.Piece, swept Swept) bool {
	return b.admitsBase(from, piece) && b.exactly(from, piece, swept)
}

func (b *Body) surelyUnsafe(at costmap.Point, gap float64) bool {
	return gap < b.Rule.Margin-fieldError-sagitta-(0.5-b.Rule.HalfSquare)*math.Sqrt2 && (gap == offMap || !b.Rule.Relaxed(at))
}

// Estimate is the cheap part of Sweep, for a piece that leads from one stance to another. An arc must stay on the map.
// What it refuses Sweep would refuse, and what it passes is safe only if Confirm agrees.
func (b *Body) Estimate(from, to *Stance, piece curves.Piece, limit float64) (Swept, bool) {
	if from.gap == offMap || b.surelyUnsafe(to.at, to.gap) {
		return Swept{}, false
	}
	travel := b.Travel(piece)
	steps := max(1, int(math.Ceil(travel/b.Stride)))
	part, stride := piece.Share(1/float64(steps)), travel/float64(steps)
	chord, turn := costmap.Point{X: part.Length, Y: part.Aside}, costmap.Point{X: 1}
	veer := turn // of the way in which the base goes
	switch {
	case part.Turn == 0 || steps == 1:
	case part.Glides || part.Length == 0:
		turn = curves.Heading(part.Turn)
	default:
		halfTurn := curves.Heading(part.Turn / 2)
		chord, turn = halfTurn.Scale(part.Length*halfTurn.Y/(part.Turn/2)), halfTurn.Rotate(halfTurn)
		veer = turn
	}
	chord = chord.Rotate(from.heading)
	needed := b.Rule.Margin + b.uncovered + sagitta
	// A box that slides by less than its length covers nothing in between that it does not cover at either end.
	slides := piece.Turn == 0 && piece.Aside == 0 && b.boxLength > 2*stride

	at, heading, gap := from.at, from.heading, from.gap
	weight, swept := b.weight(at, gap), Swept{Gap: gap}
	firstInDoubt, lastInDoubt := steps, -1
	for step, most := 0, steps; step < steps; {
		// The more room there is, the more steps go by between two looks.
		leap := leapShare * (b.surely(gap) - needed)
		switch {
		case slides && leap > 0 && gap >= b.roomy:
			leap = b.boxLength - stride
		case slides && leap > 0:
			leap = b.boxLength / 2
		}
		count := max(1, min(int(leap/stride), most, steps-step))
		next, nextHeading, nextChord, nextGap, moved := to.at, heading, chord, to.gap, stride*float64(count)
		if step+count < steps {
			next = at
			for range count {
				next, nextHeading, nextChord = next.Add(nextChord), nextHeading.Rotate(turn), nextChord.Rotate(veer)
			}
			nextGap = b.gap(next, nextHeading)
			if b.surelyUnsafe(next, nextGap) {
				return Swept{}, false
			}
		}
		least := (b.surely(gap) + b.surely(nextGap) - moved) / 2
		if slides {
			least = b.surely(min(gap, nextGap))
		}
		if least < needed && count > 1 {
			most = count / 2
			continue
		}
		nextWeight := b.weight(next, nextGap)
		swept.Penalty += moved * ((weight+nextWeight)/2 - 1)
		if swept.Penalty > limit {
			return Swept{}, false
		}
		if least < needed {
			firstInDoubt, lastInDoubt = min(firstInDoubt, step), step
		}
		if nextGap < swept.Gap {
			swept.Gap = nextGap
		}
		at, heading, chord, gap, weight = next, nextHeading, nextChord, nextGap, nextWeight
		step, most = step+count, steps
	}
	swept.doubtFrom, swept.doubtTo = float64(firstInDoubt)/float64(steps), float64(lastInDoubt+1)/float64(steps)
	return swept, true
}

// Travel returns the furthest that a piece can move any point of the body.
func (b *Body) Travel(piece curves.Piece) float64 {
	return piece.Distance() + b.Rule.Shape.Swing()*math.Abs(piece.Turn)
}

// Fits reports whether the robot may stand at a pose.
func (b *Body) Fits(pose curves.Pose) bool { return b.Rule.Allows(pose, pose) }

// admitsBase reports whether the base may follow the chords of a piece.
func (b *Body) admitsBase(from curves.Pose, piece curves.Piece) bool {
	if !piece.IsArc() {
		return !b.Rule.Walk(from.Point(), piece.From(from).Point()).Blocked
	}
	count := piece.Chords()
	part := piece.Share(1 / float64(count))
	at, chord, turn := from.Point(), curves.Heading(from.Yaw+part.Turn/2).Scale(part.Chord()), curves.Heading(part.Turn)
	for range count {
		next := at.Add(chord)
		if b.Rule.Walk(at, next).Blocked {
			return false
		}
		at, chord = next, chord.Rotate(turn)
	}
	return true
}

// exactly asks the rule about the part of a piece that is in doubt.
func (b *Body) exactly(from curves.Pose, piece curves.Piece, swept Swept) bool {
	begin, end := swept.doubtFrom, swept.doubtTo
	if begin >= end {
		return true
	}
	motion := make([]curves.Pose, 0, 32)
	if !piece.IsArc() {
		motion = append(motion, piece.Share(begin).From(from), piece.Share(end).From(from))
	} else {
		count := float64(piece.Chords())
		for chord := math.Floor(begin * count); chord <= math.Ceil(end*count-1e-9); chord++ {
			motion = append(motion, piece.Share(chord/count).From(from))
		}
	}
	_, ok := b.Rule.Sweep(motion)
	return ok
}
