// Package curves joins two poses by the curves that a vehicle can drive, ignoring obstacles.
package curves

import (
	"math"

	"gridstar/costmap"
)

// Piece is a motion of constant curvature: straight, an arc, or a turn on the spot.
type Piece struct {
	Length float64 // negative in reverse
	Turn   float64 // the change of heading, in radians
}

// Share returns the first part of a piece. A share of -1 undoes the piece.
func (p Piece) Share(share float64) Piece { return Piece{p.Length * share, p.Turn * share} }

// Chord returns the signed length of the straight line between a piece's ends. It runs at half the turn.
func (p Piece) Chord() float64 {
	if p.Turn == 0 {
		return p.Length
	}
	return p.Length * math.Sin(p.Turn/2) / (p.Turn / 2)
}

// From returns the pose at which a piece ends.
func (p Piece) From(start costmap.Pose) costmap.Pose {
	sin, cos := math.Sincos(start.Yaw + p.Turn/2)
	chord := p.Chord()
	return costmap.Pose{X: start.X + chord*cos, Y: start.Y + chord*sin, Yaw: start.Yaw + p.Turn}
}

// Curve is a few pieces in a row.
type Curve struct {
	pieces [5]Piece
	count  int
}

// negligible is a length or an angle that only rounding can have made.
const negligible = 1e-9

func (c *Curve) add(p Piece) {
	if math.Abs(p.Length) > negligible || math.Abs(p.Turn) > negligible {
		c.pieces[c.count] = p
		c.count++
	}
}

// Pieces returns the curve's pieces. None is empty.
func (c *Curve) Pieces() []Piece { return c.pieces[:c.count] }

// Wrap returns the angle between -pi and pi.
func Wrap(angle float64) float64 {
	return angle - 2*math.Pi*math.Round(angle/(2*math.Pi))
}

// AppendPivoting appends the way of a robot that turns on the spot: face the other pose, drive there, turn.
func AppendPivoting(curves []Curve, from, to costmap.Pose) []Curve {
	var c Curve
	heading, length := from.Yaw, from.Point().Distance(to.Point())
	if length > negligible {
		heading = math.Atan2(to.Y-from.Y, to.X-from.X)
	}
	c.add(Piece{Turn: Wrap(heading - from.Yaw)})
	c.add(Piece{Length: length})
	c.add(Piece{Turn: Wrap(to.Yaw - heading)})
	return append(curves, c)
}
