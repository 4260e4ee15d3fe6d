package explain

import (
	"context"
	"errors"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/regions"
	"gridstar/planner/internal/search"
)

// Why there is no crossing.
var (
	errSealed = errors.New("no crossing exists")
	errTooFar = errors.New("no crossing is within the limits")
)

// passage says which blocked cells a crossing may use, and which to try first.
type passage struct {
	// rank orders a cell that lies behind one of the given rank, or refuses it. A region's rim lies behind rank 0.
	rank func(cell costmap.Cell, behind uint64) (rank uint64, ok bool)
	// maxRank and maxCells end a search with errTooFar.
	maxRank  uint64
	maxCells int
}

// thinnest is the passage that crosses the fewest cells.
func thinnest(allowed func(costmap.Cell) bool) passage {
	const maxCells = 1 << 20
	return passage{func(c costmap.Cell, behind uint64) (uint64, bool) { return behind + 1, allowed(c) }, math.MaxUint64, maxCells}
}

// cross returns the blocked cells of the best way from the start's region to the goal's, in order.
// It floods from both, always on the side that has done less, so the smaller side sets the time.
func (s *Survey) cross(ctx context.Context, way passage) ([]costmap.Cell, error) {
	forward, backward := s.newFlood(way, s.start, s.goal), s.newFlood(way, s.goal, s.start)
	for steps := 0; ; steps++ {
		if steps%256 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		f := forward
		if backward.work < forward.work {
			f = backward
		}
		if cells, err := f.step(); cells != nil || err != nil {
			if f == forward {
				slices.Reverse(cells)
			}
			return cells, err
		}
	}
}

const tileSide = 32

// tile holds, for each cell that a flood has seen, one more than the index in sides of the step that led to it.
type tile [tileSide * tileSide]uint8

var sides = [4]costmap.Cell{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}

// flood spreads from a region over blocked cells, best first, and leaps across each region that it meets.
type flood struct {
	*Survey
	passage
	from, to regions.Region
	entries  map[regions.Region]costmap.Cell // the blocked cell from which each region was entered
	met      []meeting                       // regions whose rims are not in the queue yet
	tiles    map[costmap.Cell]*tile
	lastTile *tile
	lastKey  costmap.Cell
	queue    search.Heap
	work     int // done, or due for the regions met
	visited  int
}

type meeting struct {
	region regions.Region
	rank   uint64
}

func (s *Survey) newFlood(way passage, from, to regions.Region) *flood {
	f := &flood{Survey: s, passage: way, from: from, to: to, entries: map[regions.Region]costmap.Cell{}, tiles: map[costmap.Cell]*tile{}}
	f.meet(from, costmap.Cell{}, 0)
	return f
}

func (f *flood) meet(region regions.Region, entry costmap.Cell, rank uint64) {
	const rimCellsPerRun = 4
	if _, known := f.entries[region]; !known {
		f.entries[region] = entry
		f.met = append(f.met, meeting{region, rank})
		f.work += rimCellsPerRun * f.rims.Runs(region)
	}
}

// step visits one cell. On arrival it returns the crossing, last cell first.
func (f *flood) step() ([]costmap.Cell, error) {
	for _, m := range f.met {
		for blocked, inside := range f.rims.Around(m.region) {
			f.offer(blocked, slices.Index(sides[:], blocked.Sub(inside)), m.rank)
		}
	}
	f.met = f.met[:0]
	if f.queue.Len() == 0 {
		return nil, errSealed
	}
	rank, index := f.queue.Pop()
	if f.visited++; rank > f.maxRank || f.visited > f.maxCells {
		return nil, errTooFar
	}
	f.work++
	cell := f.model.Cell(int(index))
	for side, offset := range sides {
		next := cell.Add(offset)
		if !f.model.Open(next) {
			f.offer(next, side, rank)
		} else if region := f.rims.At(next); region != f.to {
			f.meet(region, cell, rank)
		} else {
			return f.trace(cell), nil
		}
	}
	return nil, nil
}

func (f *flood) offer(cell costmap.Cell, side int, behind uint64) {
	if !cell.In(f.bounds) {
		return
	}
	if mark := f.mark(cell); *mark == 0 {
		*mark = uint8(side + 1)
		if rank, ok := f.rank(cell, behind); ok {
			f.queue.Push(rank, uint64(f.model.Index(cell.X, cell.Y)))
		}
	}
}

func (f *flood) mark(cell costmap.Cell) *uint8 {
	if key := cell.Div(tileSide); f.lastTile == nil || key != f.lastKey {
		if f.lastKey, f.lastTile = key, f.tiles[key]; f.lastTile == nil {
			f.lastTile = new(tile)
			f.tiles[key] = f.lastTile
		}
	}
	return &f.lastTile[cell.Y%tileSide*tileSide+cell.X%tileSide]
}

func (f *flood) trace(cell costmap.Cell) (cells []costmap.Cell) {
	for {
		cells = append(cells, cell)
		if cell = cell.Sub(sides[*f.mark(cell)-1]); f.model.Open(cell) {
			region := f.rims.At(cell)
			if region == f.from {
				return cells
			}
			cell = f.entries[region]
		}
	}
}
