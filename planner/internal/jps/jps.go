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
	nodes             []node // the corners, then the start and the goal
	open              search.Heap
	run               uint32
	goal              costmap.Cell
	best              int64 // the cost of the best route found
}

type node struct {
	cost   int64
	x, y   int16
	run    uint32 // the node belongs to this search; any other number means unseen
	parent int32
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

// Search finds an optimal route, and backward, so that the parents lead from the start to the goal.
func (s *Search) Search(ctx context.Context, table *Table, q *search.Query) error {
	s.begin(table, q.Start)
	if q.Start == q.Goal {
		q.Route = append(q.Route, q.Start)
		return nil
	}
	s.reach(table.count, q.Goal, 0, -1, 0xff)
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

func (s *Search) begin(table *Table, goal costmap.Cell) {
	s.table, s.goal, s.best = table, goal, never
	s.open.Clear()
	if s.run++; s.run == 0 || len(s.nodes) < table.count+2 {
		s.nodes, s.run = make([]node, table.count+2), 1
	}
}

func (s *Search) expand(number int32) {
	n := &s.nodes[number]
	from, cost, onward := n.cell(), n.cost, n.onward
	n.onward = 0
	t := s.table
	index := t.Index(from.X, from.Y)
	toGoal := s.goal.Sub(from)
	for ; onward != 0; onward &= onward - 1 {
		d := bits.TrailingZeros8(onward) & 7
		if d%2 == 0 {
			s.straight(number, from, index, d, cost)
			continue
		}
		// The goal is a jump point too, so the walk also stops where it is straight ahead.
		direction, before, after := directions[d], (d+7)&7, (d+1)&7
		level := min(toGoal.X*direction.X, toGoal.Y*direction.Y)
		for steps, i := 0, index; ; {
			jump := int(t.jumps[i][d])
			if steps < level && level <= steps+search.Abs(jump) {
				jump = level - steps
			} else if jump <= 0 {
				break
			}
			steps, i = steps+jump, i+jump*t.offsets[d]
			at, costThere := from.Add(direction.Mul(steps)), cost+int64(steps)*diagonalUnit
			s.straight(number, at, i, before, costThere)
			s.straight(number, at, i, after, costThere)
		}
	}
}

// straight makes the jump from a cell in a straight direction.
func (s *Search) straight(parent int32, from costmap.Cell, index, d int, cost int64) {
	t, direction := s.table, directions[d&7]
	jump := int(t.jumps[index][d&7])
	if toGoal := s.goal.Sub(from); toGoal.X*direction.Y == toGoal.Y*direction.X {
		if ahead := toGoal.X*direction.X + toGoal.Y*direction.Y; ahead >= 0 && ahead <= search.Abs(jump) {
			if cost += int64(ahead) * straightUnit; cost < s.best {
				s.best, s.nodes[t.count+1] = cost, node{x: int16(s.goal.X), y: int16(s.goal.Y), parent: parent}
			}
			return
		}
	}
	if jump > 0 {
		index += jump * t.offsets[d&7]
		s.reach(t.number(index), from.Add(direction.Mul(jump)), cost+int64(jump)*straightUnit, parent, t.onward(index, d))
	}
}

// reach opens a node, unless it has as cheap a route already.
func (s *Search) reach(number int, at costmap.Cell, cost int64, parent int32, onward uint8) {
	n := &s.nodes[number]
	if n.run == s.run && n.cost <= cost {
		return
	}
	*n = node{cost: cost, x: int16(at.X), y: int16(at.Y), run: s.run, parent: parent, onward: onward}
	dx, dy := int64(search.Abs(at.X-s.goal.X)), int64(search.Abs(at.Y-s.goal.Y))
	s.open.Push(uint64(cost+s.perLong*max(dx, dy)+s.perShort*min(dx, dy))<<tieBits|uint64(dx+dy), uint64(number))
}

// followParents lists every cell. Each leg was searched diagonal first, so from this end it is straight first.
func (s *Search) followParents(q *search.Query) {
	sign := func(n int) int { return max(-1, min(1, n)) }
	route := append(q.Route, q.Start)
	line := func(step costmap.Cell, count int) {
		at, size := route[len(route)-1], len(route)
		route = slices.Grow(route, count)[:size+count]
		for i := size; i < len(route); i++ {
			at = at.Add(step)
			route[i] = at
		}
	}
	for n := &s.nodes[s.table.count+1]; n.parent >= 0; n = &s.nodes[n.parent] {
		leg := s.nodes[n.parent].cell().Sub(n.cell())
		diagonal, count := costmap.Cell{X: sign(leg.X), Y: sign(leg.Y)}, min(search.Abs(leg.X), search.Abs(leg.Y))
		rest := leg.Sub(diagonal.Mul(count))
		line(costmap.Cell{X: sign(rest.X), Y: sign(rest.Y)}, search.Abs(rest.X+rest.Y))
		line(diagonal, count)
	}
	q.Route = route
}
