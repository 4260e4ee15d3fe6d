package safety

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// Shape is a disc around the base, or a polygon.
//
// Its gap to an obstacle's square is their distance. Where they overlap it is zero or negative:
// it falls as the square's centre goes deeper into the body.
type Shape struct {
	Outline       costmap.Outline // none for a disc
	Reach, Length float64         // from the base to the farthest point, and along the x axis

	low, high costmap.Point // the box around the outline
	holdsBase bool
}

// Disc returns a round shape.
func Disc(radius float64) *Shape { return &Shape{Reach: radius, Length: 2 * radius, holdsBase: true} }

// NewShape returns the shape of a body on cells of the given size.
func NewShape(body costmap.Body, resolution float64) *Shape {
	s := Disc(body.Reach / resolution)
	if len(body.Outline) == 0 {
		return s
	}
	for _, corner := range body.Outline {
		s.Outline = append(s.Outline, corner.Scale(1/resolution))
	}
	s.Length, s.holdsBase = body.Length/resolution, s.Outline.SignedDistance(costmap.Point{}) <= 0
	s.low, s.high = s.Outline.Bounds()
	return s
}

// Round reports whether the shape is a disc.
func (s *Shape) Round() bool { return len(s.Outline) == 0 }

// Swing returns how far a turn of one radian can move a point of the outline: nothing for a disc.
func (s *Shape) Swing() float64 {
	if s.Round() {
		return 0
	}
	return s.Reach
}

// placed is a pose as seen from an obstacle's centre.
type placed struct{ base, heading costmap.Point }

func place(pose curves.Pose, heading, centre costmap.Point) placed {
	return placed{pose.Point().Sub(centre), heading}
}

// fromBody converts a point in the body's frame, and toBody converts one to it.
func (p placed) fromBody(point costmap.Point) costmap.Point {
	return p.base.Add(point.Rotate(p.heading))
}
func (p placed) toBody(point costmap.Point) costmap.Point {
	return point.Sub(p.base).Unrotate(p.heading)
}

// gapAt returns the gap to the square of the given half side.
func (s *Shape) gapAt(p placed, half float64) float64 {
	if s.Round() {
		return pointToSquare(p.base, half) - s.Reach
	}
	toCentre := s.Outline.SignedDistance(p.toBody(costmap.Point{}))
	if toCentre <= half {
		return toCentre - half
	}
	least := math.Inf(1)
	for a, b := range s.Outline.Edges() {
		least = min(least, segmentToSquare(p.fromBody(a), p.fromBody(b), half))
	}
	return least
}

// gapBetween returns the least gap on the way between two places, or any that is enough. No point of the body
// travels further than given. The corners of a polygon are taken to move in straight lines.
func (s *Shape) gapBetween(from, to placed, half, travel, enough float64) float64 {
	if s.Round() {
		return segmentToSquare(from.base, to.base, half) - s.Reach
	}
	gap := s.gapAt(from, half)
	if travel == 0 || gap-travel >= enough {
		return gap
	}
	if gap > 0 {
		gap = s.chordGap(from, to, half, gap)
	}
	if gap > 0 {
		return gap
	}
	// They touch, so all that is left to find is how deep.
	const perCell = 8
	p, q, steps := from.toBody(costmap.Point{}), to.toBody(costmap.Point{}), math.Ceil(travel*perCell)
	for step := 1.0; step <= steps; step++ {
		depth := s.Outline.SignedDistance(p.Lerp(q, step/steps)) - half
		gap = min(gap, depth)
		step += math.Floor(positive(depth-enough) * perCell)
	}
	return gap
}

// chordGap returns the least gap on the way between two places of a polygon that has a gap at the first,
// if the corners of each moved in straight lines as seen from the other. The nearest pair of points always includes a corner.
func (s *Shape) chordGap(from, to placed, half, least float64) float64 {
	for _, corner := range s.Outline {
		least = min(least, segmentToSquare(from.fromBody(corner), to.fromBody(corner), half))
	}
	squared := least * least
	for _, corner := range [4]costmap.Point{{X: half, Y: half}, {X: -half, Y: half}, {X: -half, Y: -half}, {X: half, Y: -half}} {
		p, q := from.toBody(corner), to.toBody(corner)
		near := least + p.Distance(q)
		for a, b := range s.Outline.Edges() {
			if p.SquaredDistanceToSegment(a, b) > near*near {
				continue
			}
			if costmap.SegmentsCross(a, b, p, q) {
				return 0
			}
			squared = min(squared, a.SquaredDistanceToSegment(p, q), q.SquaredDistanceToSegment(a, b))
		}
	}
	return math.Sqrt(squared)
}

// pointToSquare returns the distance to an upright square around the origin.
func pointToSquare(p costmap.Point, half float64) float64 {
	return costmap.Point{X: positive(math.Abs(p.X) - half), Y: positive(math.Abs(p.Y) - half)}.Distance(costmap.Point{})
}

// segmentToSquare is pointToSquare for the nearest point of a segment. That is one of its ends, or lies
// opposite the corner that reaches farthest toward its line.
func segmentToSquare(a, b costmap.Point, half float64) float64 {
	along := b.Sub(a)
	normal := costmap.Point{X: along.Y, Y: -along.X}
	if normal.Dot(a) < 0 {
		normal = normal.Scale(-1)
	}
	corner := costmap.Point{X: math.Copysign(half, normal.X), Y: math.Copysign(half, normal.Y)}
	aside := normal.Dot(a.Sub(corner))
	if aside > 0 {
		if ahead := along.Dot(corner.Sub(a)); ahead > 0 && ahead < along.Dot(along) {
			return aside / math.Sqrt(along.Dot(along))
		}
	} else if math.Abs(a.X+b.X) <= math.Abs(along.X)+2*half && math.Abs(a.Y+b.Y) <= math.Abs(along.Y)+2*half {
		return 0
	}
	return min(pointToSquare(a, half), pointToSquare(b, half))
}

// positive is max(v, 0) without the cost of its care for NaN.
func positive(v float64) float64 { return (v + math.Abs(v)) / 2 }
