package costmap

import (
	"bytes"
	"fmt"
	"image"
)

// Update replaces the map. With the same geometry it repaints only the places that differ.
// It neither keeps nor changes the grid, and on an error the costmap stays as it was.
func (c *Costmap) Update(grid *Grid) error {
	if err := grid.Validate(); err != nil {
		return err
	}
	if grid.Geometry == c.occupancy.Geometry {
		c.overwrite(grid.Bounds(), grid.Data)
	} else if err := c.rebuild(grid.clone()); err != nil {
		return err
	}
	return c.twin.apply(func(twin *Costmap) error { return twin.Update(grid) })
}

// Patch replaces the occupancy of an area, given row by row. On an error the costmap stays as it was.
func (c *Costmap) Patch(area image.Rectangle, data []int8) error {
	bounds := c.occupancy.Bounds()
	if area != area.Canon() || !area.In(bounds) {
		return fmt.Errorf("the patch covers cells %v, which is not within the map's %v", area, bounds)
	}
	if len(data) != area.Dx()*area.Dy() {
		return fmt.Errorf("the patch is %d x %d cells but holds %d values", area.Dx(), area.Dy(), len(data))
	}
	c.overwrite(area, data)
	return c.twin.apply(func(twin *Costmap) error { return twin.Patch(area, data) })
}

// overwrite copies in the occupancy of an area, and repaints around the cells whose own cost differs.
func (c *Costmap) overwrite(area image.Rectangle, data []int8) {
	c.repaint(area, func(y int, blocks []image.Rectangle) {
		fresh := asBytes(data)[(y-area.Min.Y)*area.Dx():][:area.Dx()]
		held := asBytes(c.occupancy.Data)[y*c.occupancy.Width+area.Min.X:][:len(fresh)]
		if markDifferences(Cell{X: area.Min.X, Y: y}, held, fresh, c.ownCosts, blocks) {
			copy(held, fresh)
		}
	})
}

// repaint has replaceRow change the inputs of an area and mark the differences, a band of rows
// at a time, and repaints around each run of blocks that differ.
func (c *Costmap) repaint(area image.Rectangle, replaceRow func(y int, blocks []image.Rectangle)) {
	if area.Empty() {
		return
	}
	var change Change
	before := c.before[:0]
	band := max(wordBits, 8*c.influence()) // tall enough that the windows' overlap is a small share
	blocks := make([]image.Rectangle, (area.Dx()+wordBits-1)/wordBits)
	for bottom := area.Min.Y; bottom < area.Max.Y; bottom += band {
		clear(blocks)
		for y := bottom; y < min(bottom+band, area.Max.Y); y++ {
			replaceRow(y, blocks)
		}
		windows := c.windowsAround(blocks)
		for _, window := range windows {
			before = c.appendCosts(before, window)
		}
		c.paint(windows...)
		for _, block := range blocks {
			if !block.Empty() { // an obstacle can come or go where inflation hides it
				change.Area = change.Area.Union(block.Inset(1 - c.areaSide).Intersect(c.occupancy.Bounds()))
			}
		}
		rest := before
		for _, window := range windows {
			c.compare(window, rest, &change)
			rest = rest[window.Dx()*window.Dy():]
		}
		before = before[:0]
	}
	if cap(before) <= mostKeptBytes {
		c.before = before
	}
	c.history.record(change)
}

// mostKeptBytes bounds the scratch memory that a costmap keeps between updates.
const mostKeptBytes = 1 << 20

// influence returns how many cells away a change of one cell can change a cost.
func (c *Costmap) influence() int { return c.inflation.extent + c.areaSide - 1 }

// markDifferences grows each block's rectangle over the cells in part of a row that differ, and reports whether any byte does.
// With a table, values that have the same cost in it do not count.
func markDifferences(start Cell, held, fresh []uint8, costs *costTable, blocks []image.Rectangle) bool {
	if bytes.Equal(fresh, held) {
		return false
	}
	for x := 0; x < len(fresh); x += wordBits {
		was, now := held[x:min(x+wordBits, len(fresh))], fresh[x:min(x+wordBits, len(fresh))]
		first, end := differingSpan(was, now)
		for costs != nil && first < end && costs[was[first]] == costs[now[first]] {
			first++
		}
		for costs != nil && first < end && costs[was[end-1]] == costs[now[end-1]] {
			end--
		}
		if first < end {
			block := &blocks[x/wordBits]
			*block = block.Union(image.Rectangle{Cell{X: x + first}, Cell{X: x + end, Y: 1}}.Add(start))
		}
	}
	return true
}

// differingSpan returns the part of two rows outside which they are the same.
func differingSpan(a, b []uint8) (first, end int) {
	if bytes.Equal(a, b) {
		return 0, 0
	}
	end = len(a)
	for end-first > 8 && [8]uint8(a[first:]) == [8]uint8(b[first:]) {
		first += 8
	}
	for end-first > 8 && [8]uint8(a[end-8:]) == [8]uint8(b[end-8:]) {
		end -= 8
	}
	for a[first] == b[first] {
		first++
	}
	for a[end-1] == b[end-1] {
		end--
	}
	return first, end
}

// windowsAround returns separate windows that hold every cell that the blocks influence.
func (c *Costmap) windowsAround(blocks []image.Rectangle) []image.Rectangle {
	var windows []image.Rectangle
	for _, block := range blocks {
		if block.Empty() {
			continue
		}
		window := block.Inset(-c.influence())
		window.Min.X &^= wordBits - 1
		window.Max.X = (window.Max.X + wordBits - 1) &^ (wordBits - 1)
		window = window.Intersect(c.occupancy.Bounds())
		if last := len(windows) - 1; last >= 0 && windows[last].Max.X > window.Min.X {
			windows[last] = windows[last].Union(window)
		} else {
			windows = append(windows, window)
		}
	}
	return windows
}

func (c *Costmap) appendCosts(costs []uint8, window image.Rectangle) []uint8 {
	for y := window.Min.Y; y < window.Max.Y; y++ {
		costs = append(costs, c.Row(y)[window.Min.X:window.Max.X]...)
	}
	return costs
}

// compare adds to a change how a window's costs differ from those that appendCosts saved.
func (c *Costmap) compare(window image.Rectangle, before []uint8, change *Change) {
	for y := window.Min.Y; y < window.Max.Y; y++ {
		now := c.Row(y)[window.Min.X:window.Max.X]
		was := before[(y-window.Min.Y)*len(now):][:len(now)]
		first, end := differingSpan(was, now)
		change.Area = change.Area.Union(image.Rect(window.Min.X+first, y, window.Min.X+end, y+1))
		for x := first; x < end && !change.Cheaper; x++ {
			change.Cheaper = now[x] < was[x] || now[x] == Unknown && was[x] != Unknown
		}
	}
}
