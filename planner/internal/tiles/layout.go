package tiles

import "gridstar/costmap"

// tile is a tile's column and row.
type tile struct{ x, y int }

var nowhere = tile{-1, -1}

func (t tile) corner() costmap.Cell { return costmap.Cell{X: t.x * pitch, Y: t.y * pitch} }

func (t tile) middle() costmap.Cell { return t.corner().Add(costmap.Cell{X: pitch / 2, Y: pitch / 2}) }

var besideOffsets = [4]tile{bottom: {0, -1}, top: {0, 1}, left: {-1, 0}, right: {1, 0}}

func (t tile) beside(side int) tile {
	return tile{t.x + besideOffsets[side].x, t.y + besideOffsets[side].y}
}

func (t tile) pack() uint64 { return uint64(t.y)<<32 | uint64(t.x) }

func unpack(packed uint64) tile { return tile{int(uint32(packed)), int(packed >> 32)} }

// spot is a cell, as a tile that holds it and its offset from that tile's corner.
type spot struct {
	tile   tile
	within costmap.Cell
}

func (s spot) cell() costmap.Cell { return s.tile.corner().Add(s.within) }

// layout numbers a map's tiles. A tile's slot stores its bottom and left sides, so one more column
// and row of slots hold the last tiles' right and top ones.
type layout struct {
	columns, rows, stride int
	toSide                [4]int // from a slot's first line
}

func newLayout(width, height int) layout {
	count := func(cells int) int { return max(1, (cells-1+pitch-1)/pitch) }
	stride := count(width) + 1
	return layout{count(width), count(height), stride, [4]int{bottom: 0, top: 2 * stride, left: 1, right: 3}}
}

func (l *layout) slots() int { return l.stride * (l.rows + 1) }

func (l *layout) slot(t tile) int { return t.y*l.stride + t.x }

func (l *layout) has(t tile) bool { return uint(t.x) < uint(l.columns) && uint(t.y) < uint(l.rows) }

// line returns the number of the line along one of a slot's sides.
func (l *layout) line(slot, side int) int { return 2*slot + l.toSide[side&3] }

func (l *layout) spot(c costmap.Cell) spot {
	t := tile{min(c.X/pitch, l.columns-1), min(c.Y/pitch, l.rows-1)}
	return spot{t, c.Sub(t.corner())}
}
