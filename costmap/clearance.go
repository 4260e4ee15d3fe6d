package costmap

import (
	"math"
	"math/bits"
)

// Reach returns how far inflation extends from an obstacle, in cells.
func (c *Costmap) Reach() int { return c.inflation.reach }

// ClearanceAtLeast returns a distance, in cells, within which no lethal cell's centre lies from the
// centre of any cell of the given cost or less.
func (c *Costmap) ClearanceAtLeast(cost uint8) float64 { return c.inflation.nearest[cost] }

// Clearance returns the distance from the segment ab to the nearest lethal cell's centre, or limit
// if none is nearer. All are in cell units. The time grows with the segment's bounding box.
func (c *Costmap) Clearance(a, b Point, limit float64) float64 {
	return c.clearance(a, b, limit, true)
}

// ObstacleClearance is Clearance from the map's own obstacles: it ignores keep-outs.
func (c *Costmap) ObstacleClearance(a, b Point, limit float64) float64 {
	return c.clearance(a, b, limit, false)
}

func (c *Costmap) clearance(a, b Point, limit float64, keepOutsCount bool) float64 {
	along := b.Sub(a)
	perLength := 0.0
	if squared := along.Dot(along); squared > 0 {
		perLength = 1 / squared
	}
	left := max(0, int(min(a.X, b.X)-limit+0.5))
	right := min(c.occupancy.Width-1, int(max(a.X, b.X)+limit-0.5))
	bottom := max(0, int(min(a.Y, b.Y)-limit+0.5))
	top := min(c.occupancy.Height-1, int(max(a.Y, b.Y)+limit-0.5))
	nearest := math.Inf(1)
	for x := left; x <= right; x = x&^(wordBits-1) + wordBits {
		shift := uint(x) % wordBits
		wanted := ^uint64(0) >> max(0, wordBits-1-(right-x))
		i := c.walls.index(x, bottom)
		for y := bottom; y <= top; y, i = y+1, i+c.walls.stride {
			for walls := c.walls.words[i] >> shift & wanted; walls != 0; walls &= walls - 1 {
				cell := Cell{X: x + bits.TrailingZeros64(walls), Y: y}
				to := Middle(cell).Sub(a)
				gap := to.Sub(along.Scale(clamp01(to.Dot(along) * perLength)))
				if squared := gap.Dot(gap); squared < nearest && (keepOutsCount || c.OwnCost(cell) == Lethal) {
					nearest = squared
				}
			}
		}
	}
	return min(limit, math.Sqrt(nearest))
}

func clamp01(t float64) float64 {
	if t < 0 {
		return 0
	}
	if t > 1 {
		return 1
	}
	return t
}
