// Package jps is jump point search (Harabor and Grastien, 2011) with precomputed jumps, for maps on
// which every passable cell costs the same. Of the many equal routes it follows only those that take
// their diagonal steps first, so that only the corners of obstacles enter the open list.
package jps

import (
	"context"
	"math/bits"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// The two steps' costs. Their ratio is the square root of two to 5 parts in 100 million.
const (
	straightUnit = 2378
	diagonalUnit = 3363
)

// Search holds the scratch memory of one search at a time.
type Search struct {
	perLong, perShort int64
	table             *Table
	nodes             []node // the corners, then the source
	open              search.Heap
	run               uint32
	target            costmap.Cell
	sourceEdges       []edge
	consulted         []consulted
	spare             []edge
	best              int64 // the cost of the best route found
	last              int32 // the node from which it runs to the target
}

type node struct {
	cost   int64
	run    uint32 // the node belongs to this search; any other number means unseen
	parent int32
	x, y   int16
	onward uint8 // the directions yet to be tried, as bits
}

func (n *node) cell() costmap.Cell { return costmap.Cell{X: int(n.x), Y: int(n.y)} }

// New returns a search.
func New(heuristic search.Heuristic) *Search {
	perLong, perShort := heuristic.Linear(straightUnit, diagonalUnit)
	return &Search{perLong: int64(perLong), perShort: int64(perShort)}
}

const (
	never   = 1 << 62
	tieBits = 20 // a key's low bits prefer the node that is nearer to the goal
)

// Search finds an optimal route. It runs backward, so that the parents lead from the start to the goal.
func (s *Search) Search(ctx context.Context, table *Table, q *search.Query) error {
	s.begin(table, q.Start)
	source := int32(len(table.corners))
	s.nodes[source] = node{parent: -1, x: int16(q.Goal.X), y: int16(q.Goal.Y)}
	if l := newLeg(q.Start.Sub(q.Goal)); table.isFree(q.Goal, l) {
		s.best, s.last = l.cost(), source
	} else {
		s.sourceEdges = table.appendAllEdges(s.sourceEdges[:0], q.Goal)
		s.chooseLandmarks(s.sourceEdges)
		s.reach(s.sourceEdges, 0, source)
	}
	for s.open.Len() > 0 && int64(s.open.Least()>>tieBits) < s.best {
		_, number := s.open.Pop()
		n := &s.nodes[number]
		if n.onward == 0 {
			continue // an entry that a cheaper one has replaced
		}
		if err := q.Expand(ctx, search.CellArea(n.cell())); err != nil {
			return err
		}
		s.expand(int32(number))
	}
	if s.best == never {
		return search.ErrUnreachable
	}
	s.followParents(q)
	return nil
}

func (s *Search) begin(table *Table, target costmap.Cell) {
	s.table, s.target, s.best = table, target, never
	s.open.Clear()
	if s.run++; s.run == 0 || len(s.nodes) <= len(table.corners) {
		s.nodes, s.run = make([]node, len(table.corners)+1), 1
	}
}

func (s *Search) expand(number int32) {
	t, n, c := s.table, &s.nodes[number], &s.table.corners[number]
	from, cost, onward := n.cell(), n.cost, n.onward
	n.onward = 0
	if l := newLeg(s.target.Sub(from)); l.diagonals <= int(c.runs[l.diagonal/2]) && t.isFree(from, l) {
		if cost += l.cost(); cost < s.best {
			s.best, s.last = cost, number
		}
		return // nothing beats a free line
	}
	for listed := onward &^ c.unlisted; listed != 0; listed &= listed - 1 {
		d := bits.TrailingZeros8(listed) & 7
		s.reach(t.edges[c.first+uint32(c.ends[d]):c.first+uint32(c.ends[d+1])], cost, number)
	}
	for unlisted := onward & c.unlisted; unlisted != 0; unlisted &= unlisted - 1 {
		s.spare = t.appendEdges(s.spare[:0], from, bits.TrailingZeros8(unlisted), allEdges)
		s.reach(s.spare, cost, number)
	}
}

// reach opens the node at the end of each edge, unless it has as cheap a route already.
func (s *Search) reach(edges []edge, base int64, parent int32) {
	for i := range edges {
		e := &edges[i]
		n, cost := &s.nodes[e.to], base+int64(e.cost)
		if n.run == s.run && n.cost <= cost {
			continue
		}
		n.cost, n.run, n.parent, n.x, n.y, n.onward = cost, s.run, parent, e.x, e.y, e.onward
		dx, dy := int64(search.Abs(int(e.x)-s.target.X)), int64(search.Abs(int(e.y)-s.target.Y))
		estimate := s.perLong*max(dx, dy) + s.perShort*min(dx, dy)
		for _, c := range s.consulted {
			estimate = max(estimate, search.Abs(int64(s.table.marks[e.to][c.landmark%MaxLandmarks])-c.atTarget))
		}
		s.open.Push(uint64(cost+estimate)<<tieBits|uint64(estimate>>13), uint64(e.to))
	}
}

// followParents lists every cell. Each leg was searched diagonal first, so from this end it is straight first.
func (s *Search) followParents(q *search.Query) {
	route, at := q.Route, q.Start
	route = append(route, at)
	line := func(step costmap.Cell, count int) {
		size := len(route)
		route = slices.Grow(route, count)[:size+count]
		for i := size; i < len(route); i++ {
			at = at.Add(step)
			route[i] = at
		}
	}
	for number := s.last; number >= 0; number = s.nodes[number].parent {
		l := newLeg(s.nodes[number].cell().Sub(at))
		line(directions[l.straight], l.straights)
		line(directions[l.diagonal], l.diagonals)
	}
	q.Route = route
}
