package costmap

import (
	"fmt"
	"image"
	"math/bits"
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
	costs := c.ownCosts
	if c.options.RawCosts {
		costs = nil
	}
	c.repaint(area, func(y int, blocks []damage) {
		fresh := asBytes(data)[(y-area.Min.Y)*area.Dx():][:area.Dx()]
		held := asBytes(c.occupancy.Data)[y*c.occupancy.Width+area.Min.X:][:len(fresh)]
		if markDifferences(y, held, fresh, costs, blocks) {
			copy(held, fresh)
		}
	})
}

// repaint has replaceRow change the inputs of an area and mark the differences, a band of rows
// at a time, and repaints around each run of blocks that differ.
func (c *Costmap) repaint(area image.Rectangle, replaceRow func(y int, blocks []damage)) {
	if area.Empty() {
		return
	}
	var change Change
	before := c.before[:0]
	band := max(wordBits, 8*c.influence()) // tall enough that the windows' overlap is a small share
	blocks := make([]damage, (area.Dx()+wordBits-1)/wordBits)
	for bottom := area.Min.Y; bottom < area.Max.Y; bottom += band {
		clear(blocks)
		for y := bottom; y < min(bottom+band, area.Max.Y); y++ {
			replaceRow(y, blocks)
		}
		windows := c.windowsAround(area.Min.X, blocks)
		for _, window := range windows {
			before = c.appendCosts(before, window)
		}
		c.paint(windows...)
		for i, block := range blocks { // an obstacle can come or go where inflation hides it
			change.Area = change.Area.Union(block.cells.bounds(area.Min.X+i*wordBits, c.areaSide-1).Intersect(c.occupancy.Bounds()))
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

// windowsAround returns separate windows that hold every cell that the blocks influence.
func (c *Costmap) windowsAround(left int, blocks []damage) []image.Rectangle {
	var windows []image.Rectangle
	for i, block := range blocks {
		window := block.cells.bounds(left+i*wordBits, 0).Union(block.obstacles.bounds(left+i*wordBits, c.influence()))
		if window.Empty() {
			continue
		}
		window.Min.X &^= wordBits - 1
		window.Max.X = (window.Max.X + wordBits - 1) &^ (wordBits - 1)
		window = window.Intersect(c.occupancy.Bounds())
		for len(windows) > 0 && windows[len(windows)-1].Max.X > window.Min.X {
			window, windows = window.Union(windows[len(windows)-1]), windows[:len(windows)-1]
		}
		windows = append(windows, window)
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
	for x := window.Min.X; x < window.Max.X; x += wordBits {
		var changed extent
		for y := window.Min.Y; y < window.Max.Y; y++ {
			now, was := c.Row(y)[x:window.Max.X], before[(y-window.Min.Y)*window.Dx()+x-window.Min.X:]
			differ := differences(now, was)
			changed.add(y, differ)
			for ; differ != 0 && !change.Cheaper; differ &= differ - 1 {
				i := bits.TrailingZeros64(differ)
				change.Cheaper = now[i] < was[i] || now[i] == Unknown
			}
		}
		change.Area = change.Area.Union(changed.bounds(x, 0))
	}
}
