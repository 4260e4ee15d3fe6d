package costmap

import (
	"image"
	"math"
	"sync"
)

// leastUnknownArea is the side, in metres, of the smallest square with no free cell that may hide a wall.
// Specks and the slivers between laser rays are narrower.
const leastUnknownArea = 0.15

// speckCost is the least cost of a cell from which the robot's core covers a smaller unknown speck.
const speckCost = 20

// UnknownIsObstacle reports whether the body keeps clear of any unknown cells, and of the map's edge.
func (o Options) UnknownIsObstacle() bool { return o.InflateAroundUnknown || o.InflateUnknownAreas }

// areaSide returns the side, in cells, of the squares that make unknown cells obstacles: 1 if all of them are, or none.
func (o Options) areaSide(resolution float64) int {
	if o.InflateAroundUnknown || !o.InflateUnknownAreas {
		return 1
	}
	return max(2, int(math.Ceil(leastUnknownArea/resolution-1e-6)))
}

// markUnknownAreas sets a window's obstacles: its walls, and every square of the area's side in which no cell is free.
// That is a morphological opening, done on a copy of the bits around the window.
func (c *Costmap) markUnknownAreas(window image.Rectangle) {
	around := window.Inset(-c.areaSide).Intersect(c.occupancy.Bounds())
	around.Min.X &^= wordBits - 1
	areas := c.notFree.crop(around)
	areas.open(c.areaSide)
	for y := window.Min.Y; y < window.Max.Y; y++ {
		for x := window.Min.X; x < window.Max.X; x += wordBits {
			i := c.walls.index(x, y)
			c.obstacles.words[i] = c.walls.words[i] | areas.words[areas.index(x-around.Min.X, y-around.Min.Y)]
		}
	}
}

// twin is a costmap of the same map in which unknown areas are no obstacles.
type twin struct {
	mu    sync.Mutex
	costs *Costmap
}

// WithoutUnknownAreas returns the costmap as it would be without InflateUnknownAreas, for a planner that may
// cross unknown space. The result is read-only, and follows this costmap's updates. If the option is on,
// that doubles the memory and the work of an update.
func (c *Costmap) WithoutUnknownAreas() *Costmap {
	if !c.options.InflateUnknownAreas {
		return c
	}
	c.twin.mu.Lock()
	defer c.twin.mu.Unlock()
	if c.twin.costs == nil {
		options := c.options
		options.InflateUnknownAreas = false
		c.twin.costs, _ = New(&c.occupancy, options) // the map and the other options are known to be good
		c.twin.costs.Sense(c.SensedCells(), nil)
	}
	return c.twin.costs
}

// apply makes to the twin, if there is one, an update that the original has taken.
func (t *twin) apply(update func(*Costmap) error) error {
	if t.costs == nil {
		return nil
	}
	return update(t.costs)
}
