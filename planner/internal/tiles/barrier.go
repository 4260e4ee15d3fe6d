package tiles

import "gridstar/costmap"

// Barrier closes the cells whose centres lie within a radius of a segment, for one guide and not on the map.
type Barrier struct {
	From, To costmap.Point
	Radius   float64
}

func (b *Barrier) reaches(at costmap.Point, beyond float64) bool {
	return at.SquaredDistanceToSegment(b.From, b.To) <= (b.Radius+beyond)*(b.Radius+beyond)
}

// cellsOf returns the raster that has a tile's cells, and the tile's corner in it. If a barrier touches the tile, that is a copy.
func (f *Field) cellsOf(t tile) (costmap.Raster, costmap.Cell) {
	const halfDiagonal = 12
	raster, corner := f.model.Raster, t.corner()
	for i := range f.barriers {
		barrier := &f.barriers[i]
		if !barrier.reaches(costmap.Middle(t.middle()), halfDiagonal) {
			continue
		}
		for y := range size {
			row := f.barred.Cells[f.barred.Index(0, y):][:size]
			copy(row, raster.Cells[raster.Index(corner.X, corner.Y+y):])
			for x := range row {
				if barrier.reaches(costmap.Middle(t.corner().Add(costmap.Cell{X: x, Y: y})), 0) {
					row[x] = costmap.Lethal
				}
			}
		}
		raster, corner = f.barred, costmap.Cell{}
	}
	return raster, corner
}
