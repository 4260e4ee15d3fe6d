package jps

import (
	"errors"
	"fmt"
	"math"
	"math/bits"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// Directions count eighths of a turn from the x axis, so the odd ones are diagonal.
var directions = [8]costmap.Cell{{X: 1}, {X: 1, Y: 1}, {Y: 1}, {X: -1, Y: 1}, {X: -1}, {X: -1, Y: -1}, {Y: -1}, {X: 1, Y: -1}}

// A table takes 17 bytes a cell and more for each corner, and holds jumps in 16 bits.
const (
	maxCells  = 25_000_000
	autoCells = 1_500_000
	maxSide   = math.MaxInt16
)

// Suits returns the reason why a model cannot be searched by jumps, if there is one.
func Suits(model *search.Model) error {
	switch {
	case !model.Diagonal:
		return errors.New("needs 8 neighbours")
	case model.Lanes() != nil:
		return errors.New("cannot keep to one-way zones")
	case model.Width*model.Height > maxCells || max(model.Width, model.Height) > maxSide:
		return fmt.Errorf("takes maps of up to %d cells, and %d a side", maxCells, maxSide)
	case !model.Uniform(model.Bounds()):
		return errors.New("would not find optimal routes over this map's graded costs, from inflation or occupancy, unless cost_travel_multiplier is 0")
	}
	return nil
}

// Pays reports whether jumps suit a model, and would beat tiles on it. Their work grows with the
// corners in the way, and that of tiles with the area.
func Pays(model *search.Model) bool {
	if model.Width*model.Height > autoCells || Suits(model) != nil {
		return false
	}
	g := newGrid(model)
	corners, open := 0, 0
	for _, turns := range g.turns {
		if turns != blocked {
			open++
			corners += min(1, int(turns))
		}
	}
	const cellsPerCorner = 10
	return corners*cellsPerCorner < open
}

// grid knows where a route may have to turn. Cells are numbered as in the raster.
type grid struct {
	costmap.Raster
	offsets [8]int
	// turns has bit d set if the diagonal neighbour in direction d is blocked and both cells between are not.
	turns []uint8
}

const blocked = 1 // no diagonal's bit

func newGrid(model *search.Model) grid {
	g := grid{Raster: costmap.Raster{Stride: model.Stride}, turns: make([]uint8, len(model.Cells))}
	for d, direction := range directions {
		g.offsets[d] = direction.Y*model.Stride + direction.X
	}
	for i, cost := range model.Cells {
		if !model.Passable(cost) {
			g.turns[i] = blocked
		}
	}
	for i, turns := range g.turns {
		for d := 1; d < 8 && turns != blocked; d += 2 {
			if !g.open(i+g.offsets[d]) && g.open(i+g.offsets[d-1]) && g.open(i+g.offsets[(d+1)%8]) {
				g.turns[i] |= 1 << d
			}
		}
	}
	return g
}

func (g *grid) open(i int) bool { return g.turns[i] != blocked }

// onward returns, as bits, the directions that an optimal route can take from a cell that it entered
// straight. Besides going on, it can only wrap around a corner that it has just passed.
func (g *grid) onward(i, d int) uint8 {
	behind := bits.RotateLeft8(g.turns[i], -d) // as if d were 0
	return bits.RotateLeft8(1|behind>>3&1*0b0000_0110|behind>>5&1*0b1100_0000, d)
}

// Table holds every jump of one version of a costmap (JPS+: Harabor and Grastien, 2014).
// It never changes, so any goroutine may read it.
type Table struct {
	grid
	// jumps holds the steps from a cell in each direction to the next jump point or, negated, to the
	// last cell before a wall. A straight jump ends where the route can turn, and a diagonal one where a straight jump begins.
	jumps   [][8]int16
	ranks   []rank // number the corner cells
	corners []corner
	edges   []edge

	landmarks []costmap.Cell
	marks     []marks // by corner
}

// rank marks which of 32 cells are corners, and counts the corners before them.
type rank struct{ corners, before uint32 }

// NewTable works out the jumps of a model that Suits.
func NewTable(model *search.Model) *Table {
	t := &Table{grid: newGrid(model), jumps: make([][8]int16, len(model.Cells)), ranks: make([]rank, len(model.Cells)/32+1)}
	// Each jump follows from that of the next cell, and a diagonal one from the straight ones there too.
	t.fill(true, 0, 2)
	t.fill(false, 4, 6, 5)
	t.fill(true, 1, 3)
	t.fill(false, 7)
	count := uint32(0)
	for i, turns := range t.turns {
		if i%32 == 0 {
			t.ranks[i/32].before = count
		}
		if turns > blocked {
			t.ranks[i/32].corners |= 1 << (i % 32)
			count++
		}
	}
	t.listCorners()
	return t
}

func (t *Table) fill(backward bool, directions ...int) {
	for n := range t.turns {
		i := n
		if backward {
			i = len(t.turns) - 1 - n
		}
		if t.open(i) {
			for _, d := range directions {
				t.jumps[i][d] = t.jump(i, d)
			}
		}
	}
}

func (t *Table) jump(i, d int) int16 {
	next, before, after := i+t.offsets[d], (d+7)%8, (d+1)%8
	switch {
	case !t.open(next), d%2 == 1 && (!t.open(i+t.offsets[before]) || !t.open(i+t.offsets[after])):
		return 0
	case d%2 == 0 && t.onward(next, d) != 1<<d, d%2 == 1 && (t.jumps[next][before] > 0 || t.jumps[next][after] > 0):
		return 1
	case t.jumps[next][d] > 0:
		return t.jumps[next][d] + 1
	}
	return t.jumps[next][d] - 1
}

// number returns a corner cell's place among all of them.
func (t *Table) number(i int) int {
	r := t.ranks[i/32]
	return int(r.before) + bits.OnesCount32(r.corners&(1<<(i%32)-1))
}
