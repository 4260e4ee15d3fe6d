package hybrid

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/tiles"
)

// heuristicWeight weighs the estimate. Above 1 it gives up optimality, and spares the search the countless
// near-equal ways that differ only in their steering.
const heuristicWeight = 1.25

// tree is Hybrid A* from one end. That from the goal grows backward in time.
type tree struct {
	backward bool
	guide    *tiles.Guide // toward the other end
	nodes    pool
	open     search.Heap
	bins     map[uint64]int32       // the cheapest node in each bin
	expanded map[costmap.Cell]int32 // the latest node expanded in each district
}

type node struct {
	pose     curves.Pose
	piece    curves.Piece // as it is driven: from the parent or, in a backward tree, to it
	cost     float64
	estimate float32
	parent   int32 // none at a root
	earlier  int32 // the node expanded before it in its district
	closed   bool  // expanded, or beaten by a cheaper node in its bin
	// Which way it last drove, through any turns on the spot. Neither is set at a root.
	advancing, reversing bool
}

// drive stands for the node's latest piece that was no turn on the spot.
func (n *node) drive() curves.Piece {
	switch {
	case n.advancing:
		return curves.Piece{Length: 1}
	case n.reversing:
		return curves.Piece{Length: -1}
	}
	return curves.Piece{}
}

const none, unlimited = -1, math.MaxFloat64

func (n *node) rank() float64 { return n.cost + heuristicWeight*float64(n.estimate) }

func (t *tree) clear() {
	t.nodes.count = 0
	t.open.Clear()
	// Clearing a map takes as long as it was ever large.
	if len(t.bins) > 1<<13 || t.bins == nil {
		t.bins, t.expanded = map[uint64]int32{}, map[costmap.Cell]int32{}
	}
	clear(t.bins)
	clear(t.expanded)
}

// bin numbers the poses that count as the same at a level of detail.
func (l *lattice) bin(pose curves.Pose, level int, reversing bool) uint64 {
	heading := int(math.Floor(pose.Yaw*l.perRadian+0.5)) % l.headings
	key := uint64(pose.X*l.perCell)<<36 | uint64(pose.Y*l.perCell)<<12 | uint64(heading+l.headings)%uint64(l.headings)<<3 | uint64(level)<<1
	if reversing {
		key++
	}
	return key
}

// add opens a node, whose estimate is a guess that the guide may better.
func (s *Search) add(t *tree, n node) int32 {
	if core := s.body.Core(n.pose); core.Floor().In(s.bounds) {
		if cost, known := t.guide.Cost(core); known {
			n.estimate = float32(cost)
		}
	}
	i := t.nodes.add(n)
	t.open.Push(math.Float64bits(n.rank()), uint64(i))
	return i
}

// next closes and returns the most promising node, or none.
func (t *tree) next() int32 {
	for t.open.Len() > 0 {
		_, i := t.open.Pop()
		if n := t.nodes.at(int32(i)); !n.closed {
			n.closed = true
			return int32(i)
		}
	}
	return none
}

// expand opens the poses that one motion leads to from a node.
func (s *Search) expand(t *tree, parent int32, level int) {
	from, l := t.nodes.at(parent), &s.lattices[level]
	heading, mayReverse := curves.Heading(from.pose.Yaw), s.mayReverse(from.pose.Point())
	for _, m := range l.motions {
		if m.Length == 0 { // a turn on the spot ends on a bin's heading, so that it lines up with the map's walls
			m.Turn = math.Round((from.pose.Yaw+m.Turn)*l.perRadian)/l.perRadian - from.pose.Yaw
		}
		n, start := s.child(t, parent, m, heading)
		if !n.pose.Point().Floor().In(s.bounds) || m.Length < 0 && !mayReverse && !s.mayReverse(n.pose.Point()) {
			continue
		}
		bin, limit := l.bin(n.pose, level, n.reversing), unlimited
		rival, taken := t.bins[bin]
		if taken {
			limit = t.nodes.at(rival).cost - n.cost
			if t.nodes.at(rival).closed || limit <= 0 {
				continue
			}
		}
		if swept, ok := s.body.Sweep(start, n.piece, limit); ok {
			n.cost += swept.Penalty
			if taken {
				t.nodes.at(rival).closed = true
			}
			t.bins[bin] = s.add(t, n)
		}
	}
}

// child returns the node that a motion leads to from a parent with the given heading, at its cost on free cells,
// and the pose from which its piece is driven.
func (s *Search) child(t *tree, parent int32, m motion, heading costmap.Point) (n node, start curves.Pose) {
	from := t.nodes.at(parent)
	n = node{parent: parent, piece: m.Piece, estimate: from.estimate + float32(math.Abs(m.Length))}
	if t.backward { // the mirror image of a motion ends here
		m.chord, n.piece.Turn = m.chord.Scale(-1), -m.Turn
	}
	n.pose = curves.At(from.pose.Point().Add(m.chord.Rotate(heading)), from.pose.Yaw+m.Turn)
	n.cost = from.cost + s.vehicle.Effort(n.piece) + s.vehicle.change(from.drive(), n.piece)
	drive := latestDrive(from.drive(), n.piece)
	n.advancing, n.reversing = drive.Length > 0, drive.Length < 0
	if t.backward {
		return n, n.pose
	}
	return n, from.pose
}

// mayReverse reports whether the vehicle may back into or out of a point on the map.
func (s *Search) mayReverse(at costmap.Point) bool {
	v := &s.vehicle
	return v.Reverses && (!v.ReversesOnlyWhenTight || s.body.SpinGap(at) < v.TurningGap)
}

// appendBranch appends the pieces from a node to its root, and returns the root too.
func (t *tree) appendBranch(pieces []curves.Piece, i int32) ([]curves.Piece, curves.Pose) {
	for ; t.nodes.at(i).parent != none; i = t.nodes.at(i).parent {
		pieces = append(pieces, t.nodes.at(i).piece)
	}
	return pieces, t.nodes.at(i).pose
}
