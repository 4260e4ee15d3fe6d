package costmap

import (
	"image"
	"math/bits"
)

// inflate raises each cell of a window to the cost of its exact distance from the nearest obstacle or speck.
func (c *Costmap) inflate(window image.Rectangle) {
	bounds := c.occupancy.Bounds()
	if c.inflation.extent > 0 {
		brush := brush{raster: c.raster, kernel: &c.inflation, window: window}
		brush.outline(c.obstacles, nil, bounds)
		if c.options.UnknownIsObstacle() {
			brush.edges(bounds)
		}
	}
	if c.specks.extent > 0 {
		brush := brush{raster: c.raster, kernel: &c.specks, window: window}
		brush.outline(c.notFree, c.obstacles.words, bounds)
	}
}

// outline stamps around the sources that are not among those already done with a dearer kernel.
//
// A source cannot be the nearest one on a side where its neighbour is a source too, so it stamps
// only toward its open sides. The work follows the outline of the obstacles: empty space and
// the inside of a wall cost one word test for 64 cells.
func (b *brush) outline(sources bitmap, done []uint64, bounds image.Rectangle) {
	extent := b.kernel.extent
	near := b.window.Inset(-extent).Intersect(bounds)
	words, stride := sources.words, sources.stride
	for y := near.Min.Y; y < near.Max.Y; y++ {
		for x := near.Min.X &^ (wordBits - 1); x < near.Max.X; x += wordBits {
			i := sources.index(x, y)
			here := words[i]
			if done != nil {
				here &^= done[i]
			}
			if here == 0 {
				continue
			}
			openBelow, openAbove := here&^words[i-stride], here&^words[i+stride]
			b.runs(x, y, openBelow, -extent, 0)
			b.runs(x, y, openAbove, 1, extent+1)
			b.ends(x, y, here&^(words[i]<<1|words[i-1]>>63), openBelow, openAbove, leftward)
			b.ends(x, y, here&^(words[i]>>1|words[i+1]<<63), openBelow, openAbove, rightward)
		}
	}
}

type side bool

const (
	leftward  side = false
	rightward side = true
)

// brush stamps parts of a kernel, clipped to a window.
type brush struct {
	raster Raster
	kernel *kernel
	window image.Rectangle
}

// runs stamps the rows y+fromRow to y+toRow, less the last, of the columns that a word of sources marks.
func (b *brush) runs(x, y int, sources uint64, fromRow, toRow int) {
	for sources != 0 {
		first := bits.TrailingZeros64(sources)
		length := bits.TrailingZeros64(^(sources >> first))
		b.stamp(x+first, y, image.Rectangle{Cell{Y: fromRow}, Cell{X: length, Y: toRow}})
		sources &= sources + 1<<first
	}
}

// ends stamps the falloff to one side of each source in a word.
func (b *brush) ends(x, y int, sources, openBelow, openAbove uint64, toward side) {
	extent := b.kernel.extent
	from := -extent
	if toward == rightward {
		x, from = x-(wordBits-1), wordBits // line the source up with the last cell of the kernel's run
	}
	for ; sources != 0; sources &= sources - 1 {
		bit := bits.TrailingZeros64(sources)
		below, above := extent*int(openBelow>>bit&1), extent*int(openAbove>>bit&1)
		b.stamp(x+bit, y, image.Rectangle{Cell{X: from, Y: -below}, Cell{X: from + extent, Y: above + 1}})
	}
}

// edges stamps the kernel of a wall just outside the map.
func (b *brush) edges(bounds image.Rectangle) {
	for x := b.window.Min.X; x < b.window.Max.X; x += wordBits {
		b.runs(x, -1, ^uint64(0), 1, b.kernel.extent+1)
		b.runs(x, bounds.Max.Y, ^uint64(0), -b.kernel.extent, 0)
	}
	for y := b.window.Min.Y; y < b.window.Max.Y; y++ {
		b.ends(-1, y, 1, 0, 0, rightward)
		b.ends(bounds.Max.X, y, 1, 0, 0, leftward)
	}
}

// stamp applies a part of the kernel, with the first cell of its run at (x, y).
func (b *brush) stamp(x, y int, part image.Rectangle) {
	left, right := max(x+part.Min.X, b.window.Min.X), min(x+part.Max.X, b.window.Max.X)
	bottom, top := max(y+part.Min.Y, b.window.Min.Y), min(y+part.Max.Y, b.window.Max.Y)
	if left < right && bottom < top {
		stamp(b.raster.Cells[b.raster.Index(left, bottom):], b.raster.Stride,
			b.kernel.costs[b.kernel.index(left-x, bottom-y):], b.kernel.stride, right-left, top-bottom, b.kernel.overUnknown)
	}
}

// stampOverrun is how many bytes past the end of a row a vector stamp may touch, leaving them as they are.
const stampOverrun = 16

// stampPlain raises a rectangle of costs to those of a kernel. Unknown gives way only to overUnknown or more.
func stampPlain(costs []uint8, stride int, kernel []uint8, kernelStride, width, height int, overUnknown uint8) {
	for y := range height {
		row := costs[y*stride:][:width]
		for x, cost := range kernel[y*kernelStride:][:width] {
			if cost > row[x] || row[x] == Unknown && cost >= overUnknown {
				row[x] = cost
			}
		}
	}
}
