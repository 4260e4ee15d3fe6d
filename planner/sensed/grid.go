package sensed

import (
	"math"
	"time"

	"gridstar/costmap"
)

// AddGrid marks the cells of a valid grid that are 100, and clears earlier grids' marks wherever else it knows the ground.
// Its origin is in the map's frame.
func (l *Layer) AddGrid(grid *costmap.Grid, now time.Time) error {
	defer l.flush()
	l.gridSeen = now
	l.clear(&l.grid, func(m *mark) bool {
		cell, inView := grid.CellAt(m.at)
		return inView && grid.Data[cell.Y*grid.Width+cell.X] >= 0 // what is still there is marked again
	})
	// The samples of a cell are no further apart than the map's cells are wide. A turned one needs more.
	perCell := grid.Resolution / l.geometry.Resolution
	if math.Abs(math.Sin(2*(grid.Origin.Yaw-l.geometry.Origin.Yaw))) > 1e-6 {
		perCell *= math.Sqrt2
	}
	frame, samples, budget := grid.Frame(), math.Ceil(perCell-1e-6), 4.0*MaxMarks
	for i, value := range grid.Data {
		if value != costmap.OccupancyFull {
			continue
		}
		if budget -= samples * samples; budget < 0 {
			return errTooMany
		}
		corner := costmap.Point{X: float64(i % grid.Width), Y: float64(i / grid.Width)}
		for y := 0.5; y < samples; y++ {
			for x := 0.5; x < samples; x++ {
				if !l.mark(&l.grid, frame.ToWorld(corner.Add(costmap.Point{X: x, Y: y}.Scale(1/samples))), now) {
					return errTooMany
				}
			}
		}
	}
	return nil
}
