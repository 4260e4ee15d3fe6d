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
	backward                      bool
	guide                         *tiles.Guide // toward the other end
	estimateWeight, penaltyWeight float64
	reverseWeight                 float64 // of the distance reversed, on top of its cost
	unguided                      bool    // it floods, and has no use for estimates
	leapt                         bool    // it has taken coarse steps
	lastYaw                       float64 // that of the other end; NaN if that has several
	nodes                         pool
	open                          search.Heap
	closed                        binSet                 // the bins that a node has been expanded in
	expanded                      map[costmap.Cell]int32 // the latest node expanded in each district
}

type node struct {
	pose     curves.Pose
	piece    curves.Piece // as it is driven: from the parent or, in a backward tree, to it
	cost     float64      // until it is swept, without the penalty of its piece
	bin      uint64       // 0 if it is to be expanded whatever else has been
	estimate float32
	penalty  float32 // the part of the cost that is for nearness
	rate     float32 // the penalty for each cell that its piece moves the body; until it is swept, its parent's
	travel   float32 // of its piece
	reversed float32 // in all, from the root
	gap      float32 // about the least along its piece
	parent   int32   // none at a root
	earlier  int32   // the node expanded before it in its district
	level    uint8   // of detail, of its piece
	swept    bool    // its piece is known to be safe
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

// rank is the cost that a path through a node seems to have.
func (n *node) rank() float64 { return n.cost + heuristicWeight*float64(n.estimate) }

// key orders the open nodes.
func (t *tree) key(n *node) uint64 {
	penalty := float64(n.penalty)
	if !n.swept {
		penalty += likelyPenalty * float64(n.rate) * float64(n.travel)
	}
	return math.Float64bits(n.cost - float64(n.penalty) + t.penaltyWeight*penalty + t.estimateWeight*float64(n.estimate) + t.reverseWeight*float64(n.reversed))
}

// hurry weighs the estimate more, up to a limit, and then nearness less. A tree that has grown large is flooding
// what lies before a dear place, which the guide knows nothing of.
func (s *Search) hurry(t *tree) {
	const step, leastPenaltyWeight = 1.5, 0.125
	const shunning = 1.3 // times what a cell of progress gains, for each cell reversed
	weight := step * t.estimateWeight
	t.estimateWeight = min(weight, s.vehicle.mostWeight())
	t.penaltyWeight = max(leastPenaltyWeight, t.penaltyWeight*t.estimateWeight/weight)
	if s.shunsReverse {
		t.reverseWeight = max(0, shunning*t.estimateWeight-s.vehicle.ReversePenalty)
	}
	t.open.Rekey(func(item uint64) uint64 { return t.key(t.nodes.at(int32(item))) })
}

func (t *tree) clear() {
	t.nodes.count, t.unguided, t.leapt = 0, false, false
	t.estimateWeight, t.penaltyWeight, t.reverseWeight = heuristicWeight, 1, 0
	t.open.Clear()
	t.closed.clear()
	if t.expanded == nil {
		t.expanded = map[costmap.Cell]int32{}
	}
	clear(t.expanded)
}

// bin numbers the poses that count as the same at a level of detail.
func (l *lattice) bin(pose curves.Pose, level int, reversing bool) uint64 {
	heading := int(math.Floor(pose.Yaw*l.perRadian+0.5)) % l.headings
	key := 1<<63 | uint64(pose.X*l.perCell)<<38 | uint64(pose.Y*l.perCell)<<14 | uint64(heading+l.headings)%uint64(l.headings)<<4 | uint64(level)<<1
	if reversing {
		key++
	}
	return key
}

// add opens a node, whose estimate is a guess that the guide may better.
func (s *Search) add(t *tree, n node) int32 {
	if core := s.body.Core(n.pose); !t.unguided && core.Floor().In(s.bounds) {
		if cost, known := t.guide.Cost(core); known {
			n.estimate = float32(cost)
		}
	}
	if turning := s.vehicle.Radius * math.Abs(curves.Wrap(n.pose.Yaw-t.lastYaw)); turning > float64(n.estimate) && !t.unguided { // false for NaN
		n.estimate = float32(turning)
	}
	i := t.nodes.add(n)
	t.open.Push(t.key(&n), uint64(i))
	return i
}

// likelyPenalty is the share of its parent's rate that a node is ranked with until it is swept.
const likelyPenalty = 0.8

// next closes and returns the most promising node, or none. A piece is swept only when its node comes up,
// which most never do (Cohen, Phillips and Likhachev, 2014).
func (s *Search) next(t *tree) int32 {
	for t.open.Len() > 0 {
		_, item := t.open.Pop()
		n := t.nodes.at(int32(item))
		if t.closed.has(n.bin) {
			continue
		}
		if !n.swept {
			if !s.sweepNode(t, n) && !s.cutShort(t, n) {
				continue
			}
			if key := t.key(n); t.open.Len() > 0 && key > t.open.Least() {
				t.open.Push(key, item)
				continue
			}
		}
		t.closed.add(n.bin)
		if count := t.closed.count; count >= s.vehicle.hurriesFrom() && count&(count-1) == 0 {
			s.hurry(t)
		}
		return int32(item)
	}
	return none
}

// sweepNode adds the penalty of a node's piece to its cost, and reports whether the piece is safe.
func (s *Search) sweepNode(t *tree, n *node) bool {
	start := n.pose
	if !t.backward {
		start = t.nodes.at(n.parent).pose
	}
	swept, ok := s.body.Sweep(start, n.piece, unlimited)
	n.cost += swept.Penalty
	n.penalty += float32(swept.Penalty)
	n.gap = float32(swept.Gap)
	n.rate, n.swept = float32(swept.Penalty/max(float64(n.travel), 1e-9)), ok
	return ok
}

// expand opens the poses that one motion leads to from a node.
func (s *Search) expand(t *tree, parent int32, level int) {
	from, l := t.nodes.at(parent), &s.lattices[level]
	heading, mayReverse := curves.Heading(from.pose.Yaw), s.mayReverse(from.pose.Point())
	for _, m := range l.motions {
		if m.Length == 0 && !m.Glides { // a turn on the spot ends on a bin's heading, so that it lines up with the map's walls
			m.Turn = math.Round((from.pose.Yaw+m.Turn)*l.perRadian)/l.perRadian - from.pose.Yaw
		}
		n := s.child(t, parent, m, heading)
		if !n.pose.Point().Floor().In(s.bounds) || m.Length < 0 && (float64(n.reversed) > s.mostReverse || !mayReverse && !s.mayReverse(n.pose.Point())) {
			continue
		}
		n.level = uint8(level)
		if n.bin = l.bin(n.pose, level, n.reversing && !t.unguided); !t.closed.has(n.bin) {
			s.add(t, n)
		}
	}
}

// child returns the node that a motion leads to from a parent with the given heading, at its cost on free cells.
func (s *Search) child(t *tree, parent int32, m motion, heading costmap.Point) node {
	from := t.nodes.at(parent)
	n := node{parent: parent, piece: m.Piece, penalty: from.penalty, rate: from.rate, travel: float32(s.body.Travel(m.Piece)), estimate: from.estimate + float32(m.Distance())}
	if t.backward { // the mirror image of a motion ends here
		m.chord, n.piece.Turn = m.chord.Scale(-1), -m.Turn
	}
	n.pose = curves.At(from.pose.Point().Add(m.chord.Rotate(heading)), from.pose.Yaw+m.Turn)
	n.cost = from.cost + s.vehicle.Effort(n.piece) + s.vehicle.change(from.drive(), n.piece)
	n.reversed = from.reversed + float32(max(0, -m.Length))
	drive := latestDrive(from.drive(), n.piece)
	n.advancing, n.reversing = drive.Length > 0, drive.Length < 0
	return n
}

// mayReverse reports whether the vehicle may back into or out of a point on the map.
func (s *Search) mayReverse(at costmap.Point) bool {
	v := &s.vehicle
	return v.Reverses && s.mostReverse > 0 && (!v.ReversesOnlyWhenTight || s.body.SpinGap(at) < v.TurningGap)
}

// appendBranch appends the pieces from a node to its root, and returns the root too.
func (t *tree) appendBranch(pieces []curves.Piece, i int32) ([]curves.Piece, curves.Pose) {
	for ; t.nodes.at(i).parent != none; i = t.nodes.at(i).parent {
		pieces = append(pieces, t.nodes.at(i).piece)
	}
	return pieces, t.nodes.at(i).pose
}
