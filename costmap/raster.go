package costmap

import "slices"

// RasterMargin is how many cells past its last column and row a Raster can be read.
const RasterMargin = 16

// Raster is a costmap's bytes as searches read them. Lethal cells surround the map, one before its
// first column and row and RasterMargin after its last, so neighbours need no bounds test.
type Raster struct {
	Cells  []uint8
	Stride int
}

func newRaster(width, height int) Raster {
	stride := width + RasterMargin
	if stride%256 == 0 {
		stride += RasterMargin // rows a power of two apart would compete for the same cache sets
	}
	r := Raster{Cells: make([]uint8, (height+RasterMargin+2)*stride), Stride: stride}
	end := 0
	for y := range height {
		start := r.Index(0, y)
		fill(r.Cells[end:start], Lethal)
		end = start + width
	}
	fill(r.Cells[end:], Lethal)
	return r
}

// Clone returns a copy.
func (r Raster) Clone() Raster {
	return Raster{slices.Clone(r.Cells), r.Stride}
}

// Index returns the place of a cell in Cells.
func (r Raster) Index(x, y int) int { return (y+1)*r.Stride + x + 1 }

// Cell is the inverse of Index.
func (r Raster) Cell(index int) Cell {
	return Cell{X: (index - 1) % r.Stride, Y: (index-1)/r.Stride - 1}
}

// At returns the cost of a cell of the map or its margin.
func (r Raster) At(c Cell) uint8 { return r.Cells[r.Index(c.X, c.Y)] }

func fill(cells []uint8, cost uint8) {
	if len(cells) > 0 {
		cells[0] = cost
	}
	for done := 1; done < len(cells); done *= 2 {
		copy(cells[done:], cells[:done])
	}
}
