// Package classic is A* (Hart, Nilsson and Raphael, 1968) a cell at a time: the readable reference,
// and the search for whatever the faster ones cannot represent.
package classic

import (
	"context"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// Search holds the scratch memory of one search at a time.
type Search struct {
	model     *search.Model
	heuristic search.Heuristic
	nodes     []node // by raster index
	open      search.Heap
	run       uint32
}

type node struct {
	cost   float64 // of the best route found from the start
	run    uint32  // the node belongs to this search; any other number means unseen
	parent uint8   // the move that reached it
	closed bool
}

// New returns a search over a model.
func New(model *search.Model, heuristic search.Heuristic) *Search {
	return &Search{model: model, heuristic: heuristic}
}

// Search finds an optimal route. The heuristic is consistent, so a closed cell is never reopened.
func (s *Search) Search(ctx context.Context, q *search.Query) error {
	s.begin()
	s.reach(q.Start, q.Goal, 0, 0)
	for s.open.Len() > 0 {
		_, index := s.open.Pop()
		current := &s.nodes[index]
		if current.closed {
			continue // an entry that a cheaper one has replaced
		}
		current.closed = true
		cell := s.model.Cell(int(index))
		if cell == q.Goal {
			s.followParents(q)
			return nil
		}
		if err := q.Expand(ctx, search.CellArea(cell)); err != nil {
			return err
		}
		for move, offset := range s.model.Moves() {
			next := cell.Add(offset)
			if step := s.model.StepCost(cell, next); !math.IsInf(step, 1) && !s.model.WrongWay(costmap.Middle(cell), costmap.Middle(next)) {
				s.reach(next, q.Goal, current.cost+step, uint8(move))
			}
		}
	}
	return search.ErrUnreachable
}

func (s *Search) begin() {
	s.open.Clear()
	if s.run++; s.run <= 1 { // the first search, or the numbers have wrapped
		s.nodes, s.run = make([]node, len(s.model.Cells)), 1
	}
}

// reach opens a cell, unless it is closed or has as cheap a route already.
func (s *Search) reach(cell, goal costmap.Cell, cost float64, move uint8) {
	index := s.model.Index(cell.X, cell.Y)
	n := &s.nodes[index]
	if n.run == s.run && (n.closed || n.cost <= cost) {
		return
	}
	*n = node{cost: cost, run: s.run, parent: move}
	s.open.Push(math.Float64bits(cost+s.heuristic.Estimate(goal.X-cell.X, goal.Y-cell.Y)), uint64(index))
}

func (s *Search) followParents(q *search.Query) {
	for cell := q.Goal; cell != q.Start; {
		q.Route = append(q.Route, cell)
		cell = cell.Sub(s.model.Moves()[s.nodes[s.model.Index(cell.X, cell.Y)].parent])
	}
	q.Route = append(q.Route, q.Start)
	slices.Reverse(q.Route)
}
