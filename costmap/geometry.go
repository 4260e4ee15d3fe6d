package costmap

import (
	"fmt"
	"image"
	"math"
)

// Limits on a grid's size.
const (
	MaxSide  = 1 << 16
	MaxCells = 400_000_000
)

// Limits on a cell's side, in metres. Beyond them rounding, or the poses of one path, would get out of hand.
const (
	minResolution = 0.0001
	maxResolution = 100.0
)

// Geometry says how large a grid is and where it lies.
type Geometry struct {
	Width, Height int
	Resolution    float64 // metres a cell
	Origin        Pose    // the outer corner of cell (0, 0); the grid is rotated about it by Yaw
}

// Validate reports why no grid can have this geometry.
func (g Geometry) Validate() error {
	switch {
	case g.Width < 1 || g.Height < 1:
		return fmt.Errorf("the map is empty: %d x %d cells", g.Width, g.Height)
	case g.Width > MaxSide || g.Height > MaxSide || int64(g.Width)*int64(g.Height) > MaxCells:
		return fmt.Errorf("the map is %d x %d cells; the limit is %d a side and %d in all", g.Width, g.Height, MaxSide, MaxCells)
	case !finite(g.Resolution) || g.Resolution <= 0:
		return fmt.Errorf("the map's resolution is %v; it must be a positive number of metres", g.Resolution)
	case g.Resolution < minResolution || g.Resolution > maxResolution:
		return fmt.Errorf("the map's resolution is %v; the limits are %v and %v metres a cell", g.Resolution, minResolution, maxResolution)
	case !g.Origin.Finite():
		return fmt.Errorf("the map's origin %v is not finite", g.Origin)
	case max(math.Abs(g.Origin.X), math.Abs(g.Origin.Y)) > maxCoordinate:
		return fmt.Errorf("the map's origin %v is over the limit of %g m from zero", g.Origin, maxCoordinate)
	}
	return nil
}

// Bounds returns the rectangle of all cells.
func (g Geometry) Bounds() image.Rectangle { return image.Rect(0, 0, g.Width, g.Height) }

// Frame returns the conversion between world and cell units. Keep it when converting many points.
func (g Geometry) Frame() Frame {
	sin, cos := math.Sincos(g.Origin.Yaw)
	return Frame{g.Origin.Point(), sin, cos, g.Resolution}
}

// CellAt returns the cell that holds a world point, and whether the point is on the map.
func (g Geometry) CellAt(world Point) (Cell, bool) {
	p := g.Frame().ToGrid(world)
	if p.X >= 0 && p.Y >= 0 && p.X < float64(g.Width) && p.Y < float64(g.Height) {
		return p.Floor(), true
	}
	return Cell{}, false
}

// Centre returns the world position of a cell's centre.
func (g Geometry) Centre(c Cell) Point { return g.Frame().ToWorld(Middle(c)) }

// Frame converts between world coordinates and cell units, in which cell (i, j) spans [i, i+1) x [j, j+1).
type Frame struct {
	origin               Point
	sin, cos, resolution float64
}

// ToGrid converts a world point to cell units.
func (f Frame) ToGrid(world Point) Point {
	d := world.Sub(f.origin)
	// The conversions forbid fused multiply-adds, so every processor picks the same cell.
	return Point{(float64(d.X*f.cos) + float64(d.Y*f.sin)) / f.resolution, (float64(d.Y*f.cos) - float64(d.X*f.sin)) / f.resolution}
}

// ToWorld converts a point in cell units to the world.
func (f Frame) ToWorld(p Point) Point {
	p = p.Scale(f.resolution)
	return Point{f.origin.X + float64(p.X*f.cos) - float64(p.Y*f.sin), f.origin.Y + float64(p.X*f.sin) + float64(p.Y*f.cos)}
}
