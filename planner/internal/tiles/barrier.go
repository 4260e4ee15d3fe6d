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

// bar reports whether a barrier touches a tile, and if so copies the tile's cells to barred, with those of the barriers closed.
func (f *Field) bar(t tile) (touched bool) {
	const halfDiagonal = 12
	raster, corner := f.model.Raster, t.corner()
	for i := range f.barriers {
		barrier := &f.barriers[i]
		if !barrier.reaches(costmap.Middle(t.middle()), halfDiagonal) {
			continue
		}
		for y := range size {
			row := f.barred.Cells[f.barred.Index(0, y):][:size]
			if !touched {
				copy(row, raster.Cells[raster.Index(corner.X, corner.Y+y):])
			}
			for x := range row {
				if barrier.reaches(costmap.Middle(corner.Add(costmap.Cell{X: x, Y: y})), 0) {
					row[x] = costmap.Lethal
				}
			}
		}
		touched = true
	}
	return touched
}
