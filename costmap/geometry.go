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

// Cell is a column and a row. Row 0 lies at y = 0, as in a nav_msgs/OccupancyGrid.
type Cell = image.Point

// Point is a position: metres in the map's frame, unless a doc comment says cell units.
// Its methods convert each product to float64, which forbids fused multiply-adds, so every processor rounds alike.
type Point struct{ X, Y float64 }

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns p - q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Scale returns p times k.
func (p Point) Scale(k float64) Point { return Point{float64(p.X * k), float64(p.Y * k)} }

// Dot returns the dot product of p and q.
func (p Point) Dot(q Point) float64 { return float64(p.X*q.X) + float64(p.Y*q.Y) }

// Cross returns the cross product of p and q, positive when q points to the left of p.
func (p Point) Cross(q Point) float64 { return float64(p.X*q.Y) - float64(p.Y*q.X) }

// Distance returns the distance from p to q.
func (p Point) Distance(q Point) float64 { d := q.Sub(p); return math.Sqrt(d.Dot(d)) }

// Lerp returns the point a share t of the way from p to q.
func (p Point) Lerp(q Point, t float64) Point { return p.Add(q.Sub(p).Scale(t)) }

// Floor returns the cell that holds a point given in cell units.
func (p Point) Floor() Cell { return Cell{X: int(math.Floor(p.X)), Y: int(math.Floor(p.Y))} }

// String formats the point for a person.
func (p Point) String() string { return fmt.Sprintf("(%.2f, %.2f)", p.X, p.Y) }

// Middle returns a cell's centre in cell units.
func Middle(c Cell) Point { return Point{float64(c.X) + 0.5, float64(c.Y) + 0.5} }

// Pose is a position in metres and a heading in radians, counter-clockwise from the x axis.
type Pose struct{ X, Y, Yaw float64 }

// Point returns the pose's position.
func (p Pose) Point() Point { return Point{p.X, p.Y} }

// Finite reports whether the pose holds no NaN and no infinity.
func (p Pose) Finite() bool { return finite(p.X) && finite(p.Y) && finite(p.Yaw) }

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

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
	case !g.Origin.Finite():
		return fmt.Errorf("the map's origin %v is not finite", g.Origin)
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
