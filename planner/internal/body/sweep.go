package body

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// Swept is what a safe motion costs beyond its effort, and about the least gap along it.
type Swept struct{ Penalty, Gap float64 }

// sagitta is the most by which the chords of a piece leave its arc.
const sagitta = 0.03

// Sweep moves the body along the chords of a piece. It reports false if that is not safe, or if the penalty passes a limit.
func (b *Body) Sweep(from curves.Pose, piece curves.Piece, limit float64) (Swept, bool) {
	if !b.admitsBase(from, piece) {
		return Swept{}, false
	}
	travel := math.Abs(piece.Length) + b.Rule.Shape.Swing()*math.Abs(piece.Turn)
	steps := max(1, int(math.Ceil(travel/b.Stride)))
	part, stride := piece.Share(1/float64(steps)), travel/float64(steps)
	at, heading := from.Point(), curves.Heading(from.Yaw)
	chord, turn := costmap.Point{X: part.Length}, costmap.Point{X: 1}
	if part.Turn != 0 {
		halfTurn := curves.Heading(part.Turn / 2)
		chord, turn = halfTurn.Scale(part.Length*halfTurn.Y/(part.Turn/2)), halfTurn.Rotate(halfTurn)
	}
	surelySafe := b.Rule.Margin + b.uncovered + sagitta + stride/2
	surelyUnsafe := b.Rule.Margin - fieldError - sagitta - (0.5-b.Rule.HalfSquare)*math.Sqrt2

	gap := b.gap(at, heading)
	weight, swept := b.weight(at, gap), Swept{Gap: gap}
	firstInDoubt, lastInDoubt := steps, -1
	for step := range steps {
		at, heading = at.Add(chord.Rotate(heading)), heading.Rotate(turn)
		nextGap := gap - stride
		if nextGap < b.roomy || nextGap < surelySafe {
			nextGap = b.gap(at, heading)
		}
		nextWeight := b.weight(at, nextGap)
		swept.Penalty += stride * ((weight+nextWeight)/2 - 1)
		if swept.Penalty > limit || nextGap < surelyUnsafe && !b.Rule.Relaxed(at) {
			return Swept{}, false
		}
		if (gap+nextGap)/2 < surelySafe {
			firstInDoubt, lastInDoubt = min(firstInDoubt, step), step
		}
		if nextGap < swept.Gap {
			swept.Gap = nextGap
		}
		gap, weight = nextGap, nextWeight
	}
	return swept, lastInDoubt < 0 || b.exactly(from, piece, float64(firstInDoubt)/float64(steps), float64(lastInDoubt+1)/float64(steps))
}

// Fits reports whether the robot may stand at a pose.
func (b *Body) Fits(pose curves.Pose) bool { return b.Rule.Allows(pose, pose) }

// admitsBase reports whether the base may follow the chords of a piece.
func (b *Body) admitsBase(from curves.Pose, piece curves.Piece) bool {
	if piece.Length == 0 || piece.Turn == 0 {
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

// exactly asks the rule about the part of a piece between two shares of it.
func (b *Body) exactly(from curves.Pose, piece curves.Piece, begin, end float64) bool {
	motion := make([]curves.Pose, 0, 32)
	if piece.Length == 0 || piece.Turn == 0 {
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
