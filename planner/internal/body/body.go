// Package body sweeps a robot's polygon over the costmap. Lengths are in cells, and headings
// are measured from the grid's x axis.
//
// The padding is spent first on an obstacle cell's own square, up to its full size at half a cell,
// and what is left is a margin around that square.
package body

import (
	"image"
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"gridstar/costmap"
)

// Contact is the gap below which the body counts as touching.
const Contact = 0.01

// Body is a footprint on one costmap, with scratch memory of its own.
type Body struct {
	costs        *costmap.Costmap
	outline      orb.Ring
	bound        orb.Bound
	reach        float64 // from the robot's origin to its farthest corner
	half, margin float64 // half the side of an obstacle's square, and the margin around it
	// Full squares leave no chink in a wall's outline, so a body around an origin outside the wall must touch that first.
	byOutline bool
	near      []costmap.Cell
	excuse    excuse
}

// New returns the body of a costmap's robot, or nil if it is a disc. It is valid until the resolution changes.
func New(costs *costmap.Costmap) *Body {
	footprint, resolution := costs.Options().Footprint, costs.Geometry().Resolution
	if len(footprint) == 0 {
		return nil
	}
	padding := costs.Padding() / resolution
	b := &Body{costs: costs, half: min(padding, 0.5), margin: max(0, padding-0.5)}
	for _, corner := range footprint {
		corner = corner.Scale(1 / resolution)
		b.outline = append(b.outline, orb.Point{corner.X, corner.Y})
		b.reach = max(b.reach, corner.Distance(costmap.Point{}))
	}
	b.outline = append(b.outline, b.outline[0])
	b.bound = b.outline.Bound()
	b.byOutline = b.half == 0.5 && planar.RingContains(b.outline, orb.Point{})
	return b
}

// Reach returns the distance from the robot's origin within which an obstacle's centre can touch the body.
func (b *Body) Reach() float64 { return b.reach + b.half*math.Sqrt2 + b.margin + Contact }

// Sweep moves the body from one pose to another, turning the short way as it goes. It returns
// the first obstacle that the body would touch.
func (b *Body) Sweep(from, to costmap.Pose) (obstacle costmap.Cell, hits bool) {
	if !b.gather(from.Point(), to.Point()) {
		return obstacle, false
	}
	turn := from.TurnTo(to)
	// No point of the body moves further than this, so it can advance by its gap and miss nothing.
	motion := from.Point().Distance(to.Point()) + b.reach*math.Abs(turn)
	measure := b.gap
	if b.excuse.covers(from.Point(), to.Point()) {
		measure = b.excusedGap
	}
	for done := 0.0; ; {
		gap, nearest := measure(from.Point().Lerp(to.Point(), done), from.Yaw+turn*done, motion*(1-done)+2*Contact)
		if gap < Contact {
			return nearest, true
		}
		if gap-Contact/2 >= motion*(1-done) {
			return obstacle, false
		}
		done += (gap - Contact/2) / motion
	}
}

// gather collects the obstacles within reach of a segment, and reports whether there are any.
func (b *Body) gather(from, to costmap.Point) bool {
	reach := b.Reach()
	if b.costs.ClearanceAtLeast(b.costs.At(from.Floor())) > reach+from.Distance(to)+math.Sqrt2/2 {
		return false
	}
	low := costmap.Point{X: min(from.X, to.X) - reach + 0.5, Y: min(from.Y, to.Y) - reach + 0.5}
	high := costmap.Point{X: max(from.X, to.X) + reach + 0.5, Y: max(from.Y, to.Y) + reach + 0.5}
	b.near = b.costs.AppendObstacles(b.near[:0], image.Rectangle{Min: low.Floor(), Max: high.Floor()}, b.byOutline && !b.Excused())
	return len(b.near) > 0
}

// gap returns a lower bound, exact when small, on the distance from the body to the gathered
// obstacles, or limit if that is less.
func (b *Body) gap(at costmap.Point, yaw, limit float64) (gap float64, nearest costmap.Cell) {
	sin, cos := math.Sincos(yaw)
	gap = limit
	widest := b.half*math.Sqrt2 + b.margin
	for _, cell := range b.near {
		centre := seenFrom(at, sin, cos, cell)
		if enough := gap + widest; squaredDistanceToBound(b.bound, centre) >= enough*enough {
			continue
		}
		distance := max(0, b.distanceTo(centre)) - widest
		if distance < b.half && b.half > 0 && distance > -widest {
			distance = b.distanceToSquare(centre, sin, cos) - b.margin
		}
		if distance < gap {
			if gap, nearest = distance, cell; gap < Contact {
				break
			}
		}
	}
	return gap, nearest
}

// seenFrom returns a cell's centre in the frame of a robot at a place, with the given sine and cosine of its heading.
func seenFrom(at costmap.Point, sin, cos float64, cell costmap.Cell) orb.Point {
	d := costmap.Middle(cell).Sub(at)
	return orb.Point{d.X*cos + d.Y*sin, d.Y*cos - d.X*sin}
}

func squaredDistanceToBound(bound orb.Bound, p orb.Point) float64 {
	beyond := func(low, high, v float64) float64 {
		if v < low {
			return low - v
		}
		if v > high {
			return v - high
		}
		return 0
	}
	dx, dy := beyond(bound.Min[0], bound.Max[0], p[0]), beyond(bound.Min[1], bound.Max[1], p[1])
	return dx*dx + dy*dy
}

// distanceTo returns the distance from the body to a point in the robot's frame; negative inside it.
func (b *Body) distanceTo(p orb.Point) float64 {
	least := math.Inf(1)
	for i := 1; i < len(b.outline); i++ {
		least = min(least, planar.DistanceFromSegmentSquared(b.outline[i-1], b.outline[i], p))
	}
	if b.bound.Contains(p) && planar.RingContains(b.outline, p) {
		return -math.Sqrt(least)
	}
	return math.Sqrt(least)
}

// distanceToSquare returns the distance from the outline to the square of an obstacle whose centre lies
// outside it. Unless an edge crosses the square, the nearest pair of points includes a corner of one of them.
func (b *Body) distanceToSquare(centre orb.Point, sin, cos float64) float64 {
	square := orb.Bound{Min: orb.Point{-b.half, -b.half}, Max: orb.Point{b.half, b.half}}
	fromSquare := func(p orb.Point) orb.Point {
		x, y := p[0]-centre[0], p[1]-centre[1]
		return orb.Point{x*cos - y*sin, x*sin + y*cos}
	}
	least := math.Inf(1)
	for i, p := 1, fromSquare(b.outline[0]); i < len(b.outline); i++ {
		q := fromSquare(b.outline[i])
		straddles := math.Abs(p[0]*q[1]-p[1]*q[0]) <= b.half*(math.Abs(q[0]-p[0])+math.Abs(q[1]-p[1]))
		if straddles && square.Intersects(p.Bound().Extend(q)) {
			return 0
		}
		least = min(least, squaredDistanceToBound(square, q))
		for _, corner := range [4]orb.Point{square.Min, square.Max, square.LeftTop(), square.RightBottom()} {
			least = min(least, planar.DistanceFromSegmentSquared(p, q, corner))
		}
		p = q
	}
	return math.Sqrt(least)
}
