package hybrid

import (
	"math"

	"gridstar/planner/internal/curves"
)

// peel grows branches from a tree's first root that ease the body away from a wall alongside it, by turns
// too slight for any lattice.
func (s *Search) peel(t *tree) {
	for _, direction := range [2]float64{1, -1} {
		s.peelToward(t, direction, 1)
		s.peelToward(t, direction, -1)
	}
}

// peelToward grows one such branch. Each turn is the largest that is safe, and wins the room for a larger one.
func (s *Search) peelToward(t *tree, direction, side float64) {
	const mostSteps, halvings = 24, 7
	step := max(shortStep, s.body.Rule.Shape.Swing()/2)
	full := side * fullTurn / 2
	if s.vehicle.Radius > 0 {
		full = side * min(fullTurn/2, step/s.vehicle.Radius)
	}
	for tip, steps := int32(0), 0; steps < mostSteps; steps++ {
		next, halved := int32(none), 0
		for ; next == none && halved <= halvings; halved++ {
			next = s.bend(t, tip, curves.Piece{Length: direction * step, Turn: full / float64(int(1)<<halved)})
		}
		if next == none || halved == 1 {
			return
		}
		tip = next
	}
}

// bend opens the pose that a piece leads to, by a turn on the spot and a straight if the vehicle has no arcs.
// It returns none if that is not safe.
func (s *Search) bend(t *tree, parent int32, piece curves.Piece) int32 {
	if s.vehicle.Radius > 0 {
		return s.extend(t, parent, piece)
	}
	if parent = s.extend(t, parent, curves.Piece{Turn: piece.Turn}); parent == none {
		return none
	}
	return s.extend(t, parent, curves.Piece{Length: piece.Length})
}

// extend opens the pose that a piece leads to, whatever else is in its bin. It returns none if that is not safe.
func (s *Search) extend(t *tree, parent int32, piece curves.Piece) int32 {
	from := t.nodes.at(parent)
	n := s.child(t, parent, newMotion(piece), curves.Heading(from.pose.Yaw))
	if !n.pose.Point().Floor().In(s.bounds) || piece.Length < 0 && !s.mayReverse(from.pose.Point()) {
		return none
	}
	if !s.sweepNode(t, &n) {
		return none
	}
	return s.add(t, n)
}

// cutShort replaces a fine step at full lock that is not safe with as much of it as is, as a driver uses all the room
// there is in a tight turn. It reports false if that is too little, or leads nowhere new.
func (s *Search) cutShort(t *tree, n *node) bool {
	const halvings = 3
	whole, level := n.piece, int(n.level)
	if atFullLock := math.Abs(whole.Turn)*s.vehicle.Radius > 0.99*math.Abs(whole.Length); level <= standard || s.vehicle.Radius == 0 || !atFullLock {
		return false
	}
	parent := t.nodes.at(n.parent)
	if t.backward {
		whole.Turn = -whole.Turn // as child takes it
	}
	least := s.vehicle.ShortestLeg / math.Abs(whole.Length)
	if parent.drive().Length*whole.Length > 0 {
		least = 1.0 / (1 << halvings)
	}
	heading, safe, unsafe := curves.Heading(parent.pose.Yaw), 0.0, 1.0
	for round, share := 0, least; round <= halvings && share < 1; round, share = round+1, (safe+unsafe)/2 {
		if shorter := s.child(t, n.parent, newMotion(whole.Share(share)), heading); s.sweepNode(t, &shorter) {
			*n, safe = shorter, share
		} else if unsafe = share; safe == 0 {
			return false
		}
	}
	n.bin = s.lattices[level].bin(n.pose, level, n.reversing)
	return safe > 0 && !t.closed.has(n.bin)
}
