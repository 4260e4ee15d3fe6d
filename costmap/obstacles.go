package costmap

import (
	"image"
	"math/bits"
)

// Padding returns the margin around the robot's body, in metres.
func (c *Costmap) Padding() float64 { return c.options.padding(c.occupancy.Resolution) }

// AppendObstacles appends the cells of a box that the robot's body must keep clear of: lethal ones and,
// with InflateAroundUnknown, unknown ones and those off the map. With outline it may leave out
// those that have such a cell on all four sides.
func (c *Costmap) AppendObstacles(cells []Cell, box image.Rectangle, outline bool) []Cell {
	words, stride := c.sources.words, c.sources.stride
	inside := box.Intersect(c.occupancy.Bounds())
	for x := inside.Min.X; x < inside.Max.X; x = x&^(wordBits-1) + wordBits {
		shift, wanted := uint(x)%wordBits, ^uint64(0)>>max(0, wordBits-(inside.Max.X-x))
		i := c.sources.index(x, inside.Min.Y)
		for y := inside.Min.Y; y < inside.Max.Y; y, i = y+1, i+stride {
			here := words[i]
			if outline && here != 0 {
				here &^= words[i-stride] & words[i+stride] & (here<<1 | words[i-1]>>63) & (here>>1 | words[i+1]<<63)
			}
			for found := here >> shift & wanted; found != 0; found &= found - 1 {
				cells = append(cells, Cell{X: x + bits.TrailingZeros64(found), Y: y})
			}
		}
	}
	if c.options.InflateAroundUnknown && inside != box {
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				if cell := (Cell{X: x, Y: y}); !cell.In(inside) {
					cells = append(cells, cell)
				}
			}
		}
	}
	return cells
}
