package tiles

import (
	"image"
	"math/bits"
	"slices"

	"gridstar/costmap"
)

// Only a tile that a one-way zone touches has steps that differ by direction. It is weighed like any other,
// and the forbidden steps are then blocked in a copy for each front of a sweep.

// The fronts of a sweep.
const (
	up = iota
	down
)

// bans is the forbidden steps of a tile.
type bans struct {
	lanes   [2][2][last][3]uint16 // a bit for each, by way round, front, line and kind
	uniform bool                  // all the cells forbid the same
	free    *[2][2]steps          // those of a free tile, once it is needed; only if uniform, since there are few such
}

// forbidden holds, for each cell of a tile, a bit for each move that may neither begin nor end there.
type forbidden [size][size]uint16

func moveBit(move costmap.Cell) uint16 { return 1 << (3*(move.Y+1) + move.X + 1) }

// banCache works out the bans of tiles as they are needed.
type banCache struct {
	lanes   *costmap.Lanes
	bySlot  []*bans // nil if not yet known
	byCells map[forbidden]*bans
}

var noBans bans

// bansOf returns a tile's bans, or nil if it has none.
func (f *Field) bansOf(t tile, outward bool) *bans {
	lanes, o := f.model.Lanes(), &f.inwardBans
	if lanes == nil {
		return nil
	}
	if outward {
		o = &f.outwardBans
	}
	if lanes != o.lanes {
		*o = banCache{lanes, make([]*bans, f.layout.slots()), map[forbidden]*bans{{}: &noBans}}
	}
	b := &o.bySlot[f.layout.slot(t)]
	if *b == nil {
		cells := forbiddenIn(t, lanes)
		if o.byCells[cells] == nil {
			o.byCells[cells] = newBans(&cells, outward)
		}
		*b = o.byCells[cells]
	}
	if *b == &noBans {
		return nil
	}
	return *b
}

func forbiddenIn(t tile, lanes *costmap.Lanes) (cells forbidden) {
	corner := t.corner()
	for l := range lanes.Near(image.Rect(0, 0, size, size).Add(corner)) {
		var moves uint16
		for i := range 9 {
			if move := (costmap.Cell{X: i%3 - 1, Y: i/3 - 1}); l.Opposes(costmap.Point{X: float64(move.X), Y: float64(move.Y)}) {
				moves |= moveBit(move)
			}
		}
		for y := range size {
			for _, run := range l.Runs(corner.Y + y) {
				for x := max(0, run[0]-corner.X); x < min(size, run[1]-corner.X); x++ {
					cells[y][x] |= moves
				}
			}
		}
	}
	return cells
}

// newBans lays out the forbidden moves as a sweep meets them. The robot travels against the spread of costs, unless they are outward.
func newBans(cells *forbidden, outward bool) *bans {
	b := &bans{uniform: !slices.ContainsFunc(cells[:], func(row [size]uint16) bool {
		return slices.Min(row[:]) != cells[0][0] || slices.Max(row[:]) != cells[0][0]
	})}
	for way := range b.lanes {
		for i := range last {
			for x := range size {
				// The two ends, in the lower line and in the upper, of a straight, a rising and a falling step.
				for kind, ends := range [3][2]int{{x, x}, {x, min(x+1, last)}, {min(x+1, last), x}} {
					low, high := costmap.Cell{X: ends[0], Y: i}, costmap.Cell{X: ends[1], Y: i + 1}
					if way == byColumn {
						low, high = costmap.Cell{X: low.Y, Y: low.X}, costmap.Cell{X: high.Y, Y: high.X}
					}
					moves, travel := cells[low.Y][low.X]|cells[high.Y][high.X], [2]costmap.Cell{up: low.Sub(high), down: high.Sub(low)}
					if outward {
						travel[up], travel[down] = travel[down], travel[up]
					}
					for front, move := range travel {
						if moves&moveBit(move) != 0 {
							b.lanes[way][front][i][kind] |= 1 << lane(x)
						}
					}
				}
			}
		}
	}
	return b
}

// ban blocks some steps of the current tile.
func (s *solver) ban(b *bans) {
	directed := &s.directed
	switch {
	case !s.isFree || !b.uniform:
		s.block(directed, b)
	case b.free == nil:
		b.free = new([2][2]steps)
		s.block(b.free, b)
		fallthrough
	default:
		directed = b.free
	}
	s.steps = [2][2]*steps{{&directed[byRow][up], &directed[byRow][down]}, {&directed[byColumn][up], &directed[byColumn][down]}}
	s.isDirected = true
}

// block sets directed to the current tile's steps, less some.
func (s *solver) block(directed *[2][2]steps, b *bans) {
	for way := range directed {
		for front := range directed[way] {
			banned := &directed[way][front]
			*banned = *s.steps[way][front]
			for i, lanes := range &b.lanes[way][front] {
				blockLanes(&banned[i].straight, lanes[0])
				blockLanes(&banned[i].rising, lanes[1])
				blockLanes(&banned[i].falling, lanes[2])
			}
		}
	}
}

func blockLanes(l *line, lanes uint16) {
	if lanes == 1<<size-1 {
		*l = unreachedLine
		return
	}
	for ; lanes != 0; lanes &= lanes - 1 {
		l[bits.TrailingZeros16(lanes)&last] = unreached
	}
}

// solveDirected sweeps until neither way round lowers anything.
func (s *solver) solveDirected() {
	rows, columns := &s.costs[byRow], &s.costs[byColumn]
	s.sweep(byRow)
	for {
		transpose(columns, rows)
		changed := s.sweep(byColumn)
		transpose(rows, columns)
		if !s.sweep(byRow) && !changed {
			return
		}
	}
}
