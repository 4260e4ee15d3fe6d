// Package curves joins two poses by the curves that a vehicle can drive, ignoring obstacles.
package curves

import (
	"math"

	"gridstar/costmap"
)

// Pose is a place on the grid, in cell units, and a heading from the grid's x axis.
// A costmap.Pose is in metres in the map's frame, and neither passes for the other.
type Pose struct{ X, Y, Yaw float64 }

// At returns the pose at a point.
func At(point costmap.Point, yaw float64) Pose { return Pose{point.X, point.Y, yaw} }

// Point returns the pose's position.
func (p Pose) Point() costmap.Point { return costmap.Point{X: p.X, Y: p.Y} }

// Lerp returns the pose a share of the way to another. Its yaw passes through the numbers between theirs.
func (p Pose) Lerp(q Pose, share float64) Pose {
	return At(p.Point().Lerp(q.Point(), share), p.Yaw+(q.Yaw-p.Yaw)*share)
}

// Reverses reports whether a point lies behind the pose.
func (p Pose) Reverses(to costmap.Point) bool { return to.Sub(p.Point()).Dot(Heading(p.Yaw)) < 0 }

// Heading returns the unit vector of a yaw.
func Heading(yaw float64) costmap.Point {
	sin, cos := math.Sincos(yaw)
	return costmap.Point{X: cos, Y: sin}
}

// Bearing returns the yaw with which a robot drives straight from one point to another.
func Bearing(from, to costmap.Point, reverse bool) float64 {
	if reverse {
		from, to = to, from
	}
	return math.Atan2(to.Y-from.Y, to.X-from.X)
}

// Piece is a motion of constant curvature: straight, an arc, or a turn on the spot. Or it is a glide,
// in which the base goes straight, in any direction, while the heading changes evenly.
type Piece struct {
	Length float64 // negative in reverse; in a glide, how far it goes along the first heading
	Turn   float64 // the change of heading, in radians
	Aside  float64 // how far a glide goes to the left of that
	Glides bool
}

// GlideBetween returns the glide from one pose to another, which turns the short way.
func GlideBetween(from, to Pose) Piece {
	step := to.Point().Sub(from.Point()).Unrotate(Heading(from.Yaw))
	return Piece{Length: step.X, Turn: Wrap(to.Yaw - from.Yaw), Aside: step.Y, Glides: true}
}

// Share returns the first part of a piece.
func (p Piece) Share(share float64) Piece {
	return Piece{p.Length * share, p.Turn * share, p.Aside * share, p.Glides}
}

// Distance returns how far the base moves.
func (p Piece) Distance() float64 {
	if p.Aside == 0 {
		return math.Abs(p.Length)
	}
	return math.Sqrt(p.Length*p.Length + p.Aside*p.Aside)
}

// IsArc reports whether the base follows a curve.
func (p Piece) IsArc() bool { return p.Length != 0 && p.Turn != 0 && !p.Glides }

// Chord returns the signed length of the straight line between a piece's ends. It runs at half the turn.
func (p Piece) Chord() float64 {
	if p.Turn == 0 {
		return p.Length
	}
	return p.Length * math.Sin(p.Turn/2) / (p.Turn / 2)
}

// From returns the pose at which a piece ends.
func (p Piece) From(start Pose) Pose {
	if p.Glides {
		return At(start.Point().Add(costmap.Point{X: p.Length, Y: p.Aside}.Rotate(Heading(start.Yaw))), start.Yaw+p.Turn)
	}
	if p.Length == 0 {
		return At(start.Point(), start.Yaw+p.Turn)
	}
	sin, cos := math.Sincos(start.Yaw + p.Turn/2)
	chord := p.Chord()
	return Pose{X: start.X + chord*cos, Y: start.Y + chord*sin, Yaw: start.Yaw + p.Turn}
}

// Chords returns how many equal chords stand for a piece: each is at most a cell long, and turns by little.
func (p Piece) Chords() int {
	const mostTurn = 0.2
	return int(math.Ceil(max(math.Abs(p.Length), math.Abs(p.Turn)/mostTurn, 1) - 1e-9))
}

// Curve is a few pieces in a row.
type Curve struct {
	pieces [5]Piece
	count  int
}

// negligible is a length or an angle that only rounding can have made.
const negligible = 1e-9

func (c *Curve) add(p Piece) {
	if p.Distance() > negligible || math.Abs(p.Turn) > negligible {
		c.pieces[c.count] = p
		c.count++
	}
}

// Pieces returns the curve's pieces. None is empty.
func (c *Curve) Pieces() []Piece { return c.pieces[:c.count] }

// Wrap returns the angle between -pi and pi.
func Wrap(angle float64) float64 { return costmap.WrapAngle(angle) }

// AppendGlide appends the way of a robot that moves in any direction.
func AppendGlide(curves []Curve, from, to Pose) []Curve {
	var c Curve
	c.add(GlideBetween(from, to))
	return append(curves, c)
}

// AppendPivoting appends the way of a robot that turns on the spot: line up with the other pose, drive there, turn.
func AppendPivoting(curves []Curve, from, to Pose, reverse bool) []Curve {
	var c Curve
	heading, length := from.Yaw, from.Point().Distance(to.Point())
	if length > negligible {
		heading = Bearing(from.Point(), to.Point(), reverse)
	}
	if reverse {
		length = -length
	}
	c.add(Piece{Turn: Wrap(heading - from.Yaw)})
	c.add(Piece{Length: length})
	c.add(Piece{Turn: Wrap(to.Yaw - heading)})
	return append(curves, c)
}
