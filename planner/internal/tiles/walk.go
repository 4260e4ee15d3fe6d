package tiles

import (
	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// trail is an optimal route to the source, kept so that a later one can join it.
type trail struct{ cells []costmap.Cell }

func (t *trail) clear() { t.cells = t.cells[:0] }

// rest returns what follows a cell on the trail, if the cell is on it.
func (t *trail) rest(cell costmap.Cell) ([]costmap.Cell, bool) {
	for i := 0; i < len(t.cells); {
		// The trail needs at least this many steps to get there.
		away := max(search.Abs(t.cells[i].X-cell.X), search.Abs(t.cells[i].Y-cell.Y))
		if away == 0 {
			return t.cells[i+1:], true
		}
		i += away
	}
	return nil, false
}

// walk follows the costs down from the query's start, whose cost is final, to the source.
func (f *Field) walk(q *search.Query, remaining uint32) {
	q.Route = append(q.Route, q.Start)
	for walked := nowhere; remaining > 0; {
		cell, before := q.Route[len(q.Route)-1], remaining
		if rest, joined := f.trail.rest(cell); joined {
			q.Route = append(q.Route, rest...)
			break
		}
		// The next cell is in one of the tiles that share this one, but not in the tile just walked.
		for y := max(0, cell.Y-1) / pitch; y <= cell.Y/pitch && remaining == before; y++ {
			for x := max(0, cell.X-1) / pitch; x <= cell.X/pitch && remaining == before; x++ {
				if t := (tile{x, y}); t != walked && f.layout.has(t) {
					if remaining = f.walkTile(q, t, remaining); remaining != before {
						walked = t
					}
				}
			}
		}
		if remaining == before {
			panic("tiles: the costs changed during a search")
		}
	}
	f.trail.cells = append(f.trail.cells[:0], q.Route...)
}

// walkTile extends the route for as long as it can within one tile, and returns the cost that remains.
func (f *Field) walkTile(q *search.Query, t tile, remaining uint32) uint32 {
	f.enter(t)
	if f.isPlain(t) && f.model.Diagonal {
		if exit, cost := f.exit(t, q.Route[len(q.Route)-1], remaining); cost < remaining {
			q.Route = appendStraight(q.Route, exit)
			return cost
		}
	}
	f.fill(t)
	route, corner := q.Route, t.corner()
	at := route[len(route)-1].Sub(corner)
	leadsDown := func(move costmap.Cell) bool {
		next := at.Add(move)
		return uint(next.X|next.Y) < size && *f.solver.cost(next)+f.solver.stepCost(at, move) == remaining
	}
	for move := f.line.axial; remaining > 0; {
		first, second := f.line.axial, f.line.oblique
		if here := corner.Add(at); f.line.aside(here.Add(second)) < f.line.aside(here.Add(first)) {
			first, second = second, first
		}
		switch {
		case leadsDown(first):
			move = first
		case leadsDown(second):
			move = second
		case leadsDown(move):
		default:
			found := false
			for _, move = range f.model.Moves() {
				if found = leadsDown(move); found {
					break
				}
			}
			if !found {
				q.Route = route
				return remaining
			}
		}
		at = at.Add(move)
		remaining = *f.solver.cost(at)
		route = append(route, corner.Add(at))
	}
	q.Route = route
	return 0
}
