package tiles

import (
	"unsafe"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// A tile is size cells a side, and shares its outermost cells with its neighbours.
const (
	size  = 16
	last  = size - 1
	pitch = last // from one tile's first cell to the next one's
)

// line holds a value for each cell of a row or column, the even cells first. That puts each cell's
// neighbours in the other half, at the same place or one along.
type line [size]uint32

// lane returns a cell's place in a line.
func lane(i int) int { return (i&1<<3 | i>>1) & last }

// block holds a line for each row of a tile or, transposed, for each column.
type block [size]line

// steps holds the costs of the steps between each line of a block and the next.
type steps [last]struct {
	straight line
	rising   line // from cell i of this line to cell i+1 of the next
	falling  line // from cell i+1 of this line to cell i of the next
}

// The two ways round that a tile is held.
const (
	byRow = iota
	byColumn
)

// The sides of a tile. Side s is line s%2*last of the block s/2.
const (
	bottom = iota
	top
	left
	right
)

// sides points to the costs along a tile's border.
type sides [4]*line

// solver works out the least costs within one tile. Vector kernels read its fields at fixed offsets.
type solver struct {
	costs    [2]block             // from the source, by row and by column
	weighs   [2]steps             // of the latest tile that is not free
	free     steps                // of a tile in which every cell is free
	bytes    [2][size][size]uint8 // the tile's effective cost bytes, by row and by column
	metric   metric
	directed [2][2]steps // of the latest tile that has one-way steps

	steps              [2][2]*steps // of the current tile, by way round and front
	border             sides
	isFree, isDirected bool
}

func newSolver(rules search.Rules) *solver {
	s := &alignedSlice[solver](1)[0]
	s.metric = newMetric(rules)
	weighStepsPlain(&s.free, &s.bytes[byRow], &s.metric)
	return s
}

// alignedSlice returns a slice that starts on a cache line, so that no vector straddles two.
func alignedSlice[T solver | line](n int) []T {
	const pageAlignedSize = 32<<10 + 1 // the runtime gives whole pages to objects of this size and up
	var element T
	return make([]T, max(n, pageAlignedSize/int(unsafe.Sizeof(element))+1))[:n]
}

// load makes the tile whose first cell is corner the current one.
func (s *solver) load(raster costmap.Raster, corner costmap.Cell) {
	cells := raster.Cells[raster.Index(corner.X, corner.Y):][:last*raster.Stride+size]
	if gather(&s.bytes, cells, raster.Stride, &s.metric) {
		s.loadFree()
		return
	}
	s.isFree, s.isDirected = false, false
	for way := range s.weighs {
		weighSteps(&s.weighs[way], &s.bytes[way], &s.metric)
		s.steps[way] = [2]*steps{&s.weighs[way], &s.weighs[way]}
	}
}

// loadFree makes a tile whose cells are all free the current one.
func (s *solver) loadFree() {
	s.isFree, s.isDirected = true, false
	s.steps = [2][2]*steps{{&s.free, &s.free}, {&s.free, &s.free}}
}

// begin sets the border's costs, and leaves the inside unreached.
func (s *solver) begin() { surround(&s.costs[byRow], &s.border) }

// cost points to the cost of a cell, counted from the tile's corner.
func (s *solver) cost(c costmap.Cell) *uint32 { return &s.costs[byRow][c.Y&last][lane(c.X)] }

// solve lowers the costs until no step can lower any, sweeping by row and by column in turn.
//
// A sweep that changes nothing proves that no step across or diagonal can help. A step along the
// previous sweep's direction cannot either: it would follow a diagonal the opposite way, and
// the single step across is cheaper than those two.
func (s *solver) solve() {
	if s.isDirected {
		s.solveDirected()
		return
	}
	rows, columns := &s.costs[byRow], &s.costs[byColumn]
	s.sweep(byRow)
	for {
		transpose(columns, rows)
		if !s.sweep(byColumn) {
			return
		}
		transpose(rows, columns)
		// In a free tile a best route is straight steps of one kind and diagonals: one sweep's work.
		if s.isFree || !s.sweep(byRow) {
			return
		}
	}
}

func (s *solver) sweep(way int) (changed bool) {
	return sweep(&s.costs[way], s.steps[way][up], s.steps[way][down])
}

// side returns the solved costs along one side.
func (s *solver) side(side int) *line { return &s.costs[side>>1&1][side&1*last] }

// stepCost returns the cost of a move from a cell to a neighbour in the same tile, against the spread of costs.
func (s *solver) stepCost(from, move costmap.Cell) uint32 {
	x, y := from.X+min(move.X, 0), from.Y+min(move.Y, 0)
	rows := s.steps[byRow][(1+move.Y)>>1&1]
	switch {
	case move.Y == 0:
		return s.steps[byColumn][(1+move.X)>>1&1][x].straight[lane(y)]
	case move.X == 0:
		return rows[y].straight[lane(x)]
	case move.X == move.Y:
		return rows[y].rising[lane(x)]
	}
	return rows[y].falling[lane(x)]
}
