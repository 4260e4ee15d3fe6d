package hybrid

import (
	"math"

	"gridstar/planner/internal/curves"
)

// A car in a slot that is barely longer than it gets out by many legs, each as long as there is room for.
// No lattice is fine enough to find them.
const (
	mostRockingLegs = 100
	rockingLeg      = 0.1 // the least, as a share of ShortestLeg
)

// rock grows branches from a tree's first root that edge the car sideways, more and more, and then turn it to and fro until it is free.
func (s *Search) rock(t *tree) {
	step := s.lattices[standard].step
	for _, side := range [2]float64{1, -1} {
		tip, direction := int32(0), 1.0
		for legs, failed := 0, 0; legs < mostRockingLegs && failed < 2; legs++ {
			if legs%4 == 0 && (s.turnOut(t, tip, direction, 1) || s.turnOut(t, tip, direction, -1)) {
				return
			}
			turn := side * direction * step / 2 / s.vehicle.Radius
			next, _ := s.asFarAsIsSafe(t, tip, curves.Piece{Length: direction * step / 2, Turn: turn}, curves.Piece{Length: direction * step / 2, Turn: -turn})
			failed++
			if next != none {
				tip, failed = next, 0
			}
			direction = -direction
		}
	}
}

// turnOut reports whether legs at full lock that all turn the car one way end with a whole step.
func (s *Search) turnOut(t *tree, tip int32, direction, side float64) bool {
	step := s.lattices[standard].step
	for legs, failed := 0, 0; legs < mostRockingLegs && failed < 2; legs++ {
		next, whole := s.asFarAsIsSafe(t, tip, curves.Piece{Length: direction * step, Turn: side * step / s.vehicle.Radius})
		if whole {
			return true
		}
		failed++
		if next != none {
			tip, failed = next, 0
		}
		direction = -direction
	}
	return false
}

// asFarAsIsSafe opens the pose that some pieces lead to, all shortened alike as far as they must be. It returns none if they would be too short.
func (s *Search) asFarAsIsSafe(t *tree, parent int32, pieces ...curves.Piece) (tip int32, whole bool) {
	const halvings = 7
	isSafe := func(share float64) bool {
		at := t.nodes.at(parent).pose
		for _, piece := range pieces {
			piece = piece.Share(share)
			if t.backward { // the same ground, covered the other way
				piece.Length = -piece.Length
			}
			if _, ok := s.body.Sweep(at, piece, unlimited); !ok {
				return false
			}
			at = piece.From(at)
		}
		return true
	}
	safe, unsafe := rockingLeg*s.vehicle.ShortestLeg/math.Abs(pieces[0].Length)/float64(len(pieces)), 1.0
	if !isSafe(safe) {
		return none, false
	}
	whole = isSafe(1)
	if whole {
		safe = 1
	}
	for i := 0; i < halvings && !whole; i++ {
		if middle := (safe + unsafe) / 2; isSafe(middle) {
			safe = middle
		} else {
			unsafe = middle
		}
	}
	for _, piece := range pieces {
		parent = s.extend(t, parent, piece.Share(safe))
		if parent == none {
			break
		}
	}
	return parent, whole && parent != none
}
