package costmap

import (
	"fmt"
	"slices"
)

// Occupancy values with a meaning of their own. Those between free and occupied are graded.
const (
	OccupancyUnknown int8 = -1
	OccupancyFree    int8 = 0
	OccupancyFull    int8 = 100
)

// Grid is an occupancy grid, as in nav_msgs/OccupancyGrid.
type Grid struct {
	Geometry
	Data []int8 // row by row from y = 0; under Options.RawCosts, the bits of cost bytes
}

func (g *Grid) clone() *Grid { return &Grid{g.Geometry, slices.Clone(g.Data)} }

// Validate reports why the grid cannot be planned on.
func (g *Grid) Validate() error {
	if err := g.Geometry.Validate(); err != nil {
		return err
	}
	if len(g.Data) != g.Width*g.Height {
		return fmt.Errorf("the map is %d x %d cells but holds %d values", g.Width, g.Height, len(g.Data))
	}
	return nil
}
