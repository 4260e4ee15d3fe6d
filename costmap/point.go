package costmap

import (
	"fmt"
	"image"
	"math"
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

// SquaredDistanceToSegment returns the square of the distance from p to the segment ab.
func (p Point) SquaredDistanceToSegment(a, b Point) float64 {
	to, along := p.Sub(a), b.Sub(a)
	if ahead := to.Dot(along); ahead > 0 {
		to = to.Sub(along.Scale(clamp01(ahead / along.Dot(along))))
	}
	return to.Dot(to)
}

// Rotate returns p turned about the origin by the angle of a unit vector.
func (p Point) Rotate(unit Point) Point {
	return Point{float64(p.X*unit.X) - float64(p.Y*unit.Y), float64(p.X*unit.Y) + float64(p.Y*unit.X)}
}

// Unrotate is the inverse of Rotate.
func (p Point) Unrotate(unit Point) Point { return Point{unit.Dot(p), unit.Cross(p)} }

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

// TurnTo returns the turn, the short way, from the pose's heading to another's.
func (p Pose) TurnTo(q Pose) float64 { return WrapAngle(q.Yaw - p.Yaw) }

// WrapAngle returns an angle between -pi and pi.
func WrapAngle(angle float64) float64 {
	const manyTurns = 1e3 // from here on the quick way loses digits
	if math.Abs(angle) > manyTurns {
		return math.Remainder(angle, 2*math.Pi)
	}
	return angle - 2*math.Pi*math.RoundToEven(angle/(2*math.Pi))
}

// Finite reports whether the pose holds no NaN and no infinity.
func (p Pose) Finite() bool { return finite(p.X) && finite(p.Y) && finite(p.Yaw) }

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Point returns the point itself, so that it can stand where a pose can.
func (p Point) Point() Point { return p }

// Length returns the length of the line through some points or poses.
func Length[P interface{ Point() Point }](line []P) (length float64) {
	for i := 1; i < len(line); i++ {
		length += line[i-1].Point().Distance(line[i].Point())
	}
	return length
}
