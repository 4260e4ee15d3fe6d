package jps

import (
	"math/bits"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// A search spends its time going from corner to corner, so each corner's successors are listed side by
// side, where they stay in the cache (Harabor and Stuckey, 2018).

// corner is a cell at which a route can turn.
type corner struct {
	x, y     int16
	first    uint32   // of its edges
	ends     [9]uint8 // its edges in direction d lie between d and d+1 of these, counted from first
	runs     [4]int16 // the free steps along each diagonal
	unlisted uint8    // directions, as bits, with too many edges to list
}

func (c *corner) cell() costmap.Cell { return costmap.Cell{X: int(c.x), Y: int(c.y)} }

// edge leads to a corner by diagonal steps and then straight ones.
type edge struct {
	to, cost int32
	x, y     int16
	onward   uint8 // the directions that can follow it, as bits
}

// mostListed bounds the memory of a map whose diagonals each see many corners.
const (
	mostListed = 31
	allEdges   = 2 * maxSide
)

func (t *Table) listCorners() {
	for i, turns := range t.turns {
		if turns <= blocked {
			continue
		}
		cell := t.Cell(i)
		c := corner{x: int16(cell.X), y: int16(cell.Y), first: uint32(len(t.edges))}
		// A route leaves straight, or by a diagonal at right angles to a blocked one.
		possible := 0b0101_0101 | bits.RotateLeft8(turns, 2) | bits.RotateLeft8(turns, -2)
		for d := range directions {
			if size := len(t.edges); possible>>d&1 != 0 {
				if t.edges = t.appendEdges(t.edges, cell, d, mostListed); len(t.edges) > size+mostListed {
					t.edges, c.unlisted = t.edges[:size], c.unlisted|1<<d
				}
				if d%2 == 1 {
					c.runs[d/2] = int16(t.run(i, d, maxSide))
				}
			}
			c.ends[d+1] = uint8(len(t.edges) - int(c.first))
		}
		t.corners = append(t.corners, c)
	}
}

// appendEdges appends a cell's successors in one direction. It may stop once it has passed a limit.
func (t *Table) appendEdges(edges []edge, from costmap.Cell, d, limit int) []edge {
	i, limit := t.Index(from.X, from.Y), len(edges)+limit
	straight := func(d, cost int) {
		if jump := int(t.jumps[i][d]); jump > 0 {
			end, cell := i+jump*t.offsets[d], from.Add(directions[d].Mul(jump))
			edges = append(edges, edge{int32(t.number(end)), int32(cost + jump*straightUnit), int16(cell.X), int16(cell.Y), t.onward(end, d)})
		}
	}
	if d%2 == 0 {
		straight(d, 0)
		return edges
	}
	for steps := 0; t.jumps[i][d] > 0 && len(edges) <= limit; {
		jump := int(t.jumps[i][d])
		steps, i, from = steps+jump, i+jump*t.offsets[d], from.Add(directions[d].Mul(jump))
		straight(d-1, steps*diagonalUnit)
		straight((d+1)%8, steps*diagonalUnit)
	}
	return edges
}

// run returns how many free steps lie in a direction, or any number from enough up.
func (t *Table) run(i, d, enough int) int {
	for steps := 0; ; {
		jump := int(t.jumps[i+steps*t.offsets[d]][d])
		if steps += search.Abs(jump); jump <= 0 || steps >= enough {
			return steps
		}
	}
}

// leg splits an offset into diagonal steps and straight ones.
type leg struct {
	diagonal, straight   int // directions
	diagonals, straights int // counts
}

func newLeg(offset costmap.Cell) leg {
	dx, dy := search.Abs(offset.X), search.Abs(offset.Y)
	left, down := offset.X>>31&1, offset.Y>>31&1
	l := leg{diagonal: 1 + 2*(left^(3*down)), straight: 4 * left, diagonals: min(dx, dy), straights: search.Abs(dx - dy)}
	if dy > dx {
		l.straight = 2 + 4*down
	}
	return l
}

func (l leg) cost() int64 { return int64(l.diagonals*diagonalUnit + l.straights*straightUnit) }

// isFree reports whether a leg from a cell is clear, diagonal steps first.
func (t *Table) isFree(from costmap.Cell, l leg) bool {
	i := t.Index(from.X, from.Y)
	return t.run(i, l.diagonal, l.diagonals) >= l.diagonals &&
		t.run(i+l.diagonals*t.offsets[l.diagonal], l.straight, l.straights) >= l.straights
}
