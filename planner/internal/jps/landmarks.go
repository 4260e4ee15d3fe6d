package jps

import (
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// MaxLandmarks is how many landmarks fit a corner's cache line.
const MaxLandmarks = 16

// marks holds a cell's cost from each landmark. Costs stop at far, which keeps their differences admissible.
type marks [MaxLandmarks]uint32

const far = math.MaxUint32

// WithLandmarks returns a table that also has landmarks in the region of a passable cell, each as far as can
// be from the others. By the triangle inequality they bound the cost between any two cells.
func (t *Table) WithLandmarks(seed costmap.Cell, count int) *Table {
	into, ok := t.reversed()
	if !ok || len(t.corners) == 0 {
		return t
	}
	with := *t
	with.marks = make([]marks, len(t.corners))
	nearest := t.costsTo(seed, into)
	for k := range min(count, MaxLandmarks) {
		farthest := 0
		for i, cost := range nearest {
			if cost != far && (cost > nearest[farthest] || nearest[farthest] == far) {
				farthest = i
			}
		}
		with.landmarks = append(with.landmarks, t.corners[farthest].cell())
		for i, cost := range t.costsTo(with.landmarks[k], into) {
			if with.marks[i][k] = cost; k == 0 || cost < nearest[i] {
				nearest[i] = cost
			}
		}
	}
	return &with
}

// reversed lists the edges that lead into each corner, with their origins in place of their ends,
// unless there are too many to be worth it.
func (t *Table) reversed() (into [][]edge, ok bool) {
	into = make([][]edge, len(t.corners))
	var edges []edge
	room := 4 * len(t.turns)
	for i := range t.corners {
		edges = t.appendAllEdges(edges[:0], t.corners[i].cell())
		if room -= len(edges); room < 0 {
			return nil, false
		}
		for _, e := range edges {
			into[e.to] = append(into[e.to], edge{to: int32(i), cost: e.cost})
		}
	}
	return into, true
}

func (t *Table) appendAllEdges(edges []edge, from costmap.Cell) []edge {
	for d := range directions {
		edges = t.appendEdges(edges, from, d, allEdges)
	}
	return edges
}

// costsTo returns each corner's cost to a cell. A best route is one free leg, or begins with an edge.
func (t *Table) costsTo(goal costmap.Cell, into [][]edge) []uint32 {
	var open search.Heap
	costs := slices.Repeat([]uint32{far}, len(t.corners))
	for i := range t.corners {
		if from := t.corners[i].cell(); t.isFree(from, newLeg(goal.Sub(from))) {
			costs[i] = uint32(newLeg(goal.Sub(from)).cost())
			open.Push(uint64(costs[i]), uint64(i))
		}
	}
	for open.Len() > 0 {
		if cost, i := open.Pop(); cost == uint64(costs[i]) {
			for _, e := range into[i] {
				if next := cost + uint64(e.cost); next < uint64(costs[e.to]) {
					costs[e.to] = uint32(next)
					open.Push(next, uint64(e.to))
				}
			}
		}
	}
	return costs
}

// marksAt returns the landmarks' costs at a cell with the given edges.
func (t *Table) marksAt(cell costmap.Cell, edges []edge) (m marks) {
	for k, landmark := range t.landmarks {
		m[k] = far
		if l := newLeg(landmark.Sub(cell)); t.isFree(cell, l) {
			m[k] = uint32(l.cost())
		}
	}
	for _, e := range edges {
		for k, cost := range t.marks[e.to][:len(t.landmarks)] {
			m[k] = uint32(min(uint64(m[k]), uint64(cost)+uint64(e.cost)))
		}
	}
	return m
}

// consulted is a landmark that a search uses, and its cost at the target.
type consulted struct {
	landmark int
	atTarget int64
}

// chooseLandmarks picks the few that know most about the way from a source, with the given edges, to the target.
func (s *Search) chooseLandmarks(edges []edge) {
	t := s.table
	if s.consulted = s.consulted[:0]; len(t.landmarks) == 0 || len(edges) == 0 {
		return
	}
	nearSource := &t.marks[edges[0].to]
	s.spare = t.appendAllEdges(s.spare[:0], s.target)
	atTarget := t.marksAt(s.target, s.spare)
	const most = 4
	for taken := 0; len(s.consulted) < min(most, len(t.landmarks)); {
		best, bound := 0, int64(-1)
		for k := range t.landmarks {
			if b := search.Abs(int64(nearSource[k]) - int64(atTarget[k])); b > bound && taken>>k&1 == 0 {
				best, bound = k, b
			}
		}
		s.consulted, taken = append(s.consulted, consulted{best, int64(atTarget[best])}), taken|1<<best
	}
}
