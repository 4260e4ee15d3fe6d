package costmap

import (
	"image"
	"math/bits"
	"slices"
)

// Sense marks some cells as sensed obstacles, which are lethal, and clears the marks of others. A cell in both lists is
// marked, and one off the map is skipped.
// The marks are a layer of their own: clearing one leaves the map's cell as it was, and an update of the map leaves
// the marks, unless it changes the geometry.
func (c *Costmap) Sense(marked, cleared []Cell) {
	bounds := c.occupancy.Bounds()
	if c.sensed.words == nil && len(marked) > 0 {
		c.sensed = newBitmap(bounds.Dx(), bounds.Dy())
	}
	var flips []Cell
	var area image.Rectangle
	wanted := make(map[Cell]bool, len(marked)+len(cleared))
	for i, cell := range slices.Concat(cleared, marked) {
		wanted[cell] = i >= len(cleared)
	}
	for cell, on := range wanted {
		if cell.In(bounds) && c.Sensed(cell) != on {
			flips, area = append(flips, cell), area.Union(image.Rectangle{cell, cell.Add(Cell{X: 1, Y: 1})})
		}
	}
	slices.SortFunc(flips, func(a, b Cell) int { return (a.Y-b.Y)*MaxSide + a.X - b.X })
	c.repaint(area, func(y int, blocks []damage) {
		for ; len(flips) > 0 && flips[0].Y == y; flips = flips[1:] {
			cell := flips[0]
			c.sensed.words[c.sensed.index(cell.X, y)] ^= 1 << (cell.X % wordBits)
			column := cell.X - area.Min.X
			blocks[column/wordBits].add(y, 1<<(column%wordBits))
		}
	})
	_ = c.twin.apply(func(twin *Costmap) error {
		twin.Sense(marked, cleared)
		return nil
	})
}

// Sensed reports whether a cell is marked as a sensed obstacle.
func (c *Costmap) Sensed(cell Cell) bool {
	return c.sensed.words != nil && cell.In(c.occupancy.Bounds()) && c.sensed.words[c.sensed.index(cell.X, cell.Y)]>>(cell.X%wordBits)&1 != 0
}

// SensedCells returns all the marked cells.
func (c *Costmap) SensedCells() []Cell {
	if c.sensed.words == nil {
		return nil
	}
	return c.sensed.appendCells(nil, c.occupancy.Bounds(), false)
}

// applyMarks makes the marked ones of at most 64 costs lethal.
func applyMarks(costs []uint8, marks uint64) {
	for ; marks != 0; marks &= marks - 1 {
		costs[bits.TrailingZeros64(marks)] = Lethal
	}
}
