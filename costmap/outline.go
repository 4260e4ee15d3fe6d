package costmap

import (
	"iter"
	"math"
)

// Outline is the corners of a polygon, in order and wound either way.
type Outline []Point

// Edges yields the ends of each edge.
func (o Outline) Edges() iter.Seq2[Point, Point] {
	return func(yield func(from, to Point) bool) {
		for i, corner := range o {
			before := i - 1
			if i == 0 {
				before = len(o) - 1
			}
			if !yield(o[before], corner) {
				return
			}
		}
	}
}

// Bounds returns the opposite corners of the upright box around the outline.
func (o Outline) Bounds() (low, high Point) {
	low, high = o[0], o[0]
	for _, corner := range o {
		low = Point{min(low.X, corner.X), min(low.Y, corner.Y)}
		high = Point{max(high.X, corner.X), max(high.Y, corner.Y)}
	}
	return low, high
}

// SignedDistance returns the distance from a point to the outline, which is negative inside.
func (o Outline) SignedDistance(p Point) float64 {
	least, sign := math.Inf(1), 1.0
	for a, b := range o.Edges() {
		least = min(least, p.SquaredDistanceToSegment(a, b))
		if (a.Y > p.Y) != (b.Y > p.Y) && (b.Sub(a).Cross(p.Sub(a)) > 0) == (b.Y > a.Y) {
			sign = -sign
		}
	}
	return sign * math.Sqrt(least)
}

// largestCircle returns the largest circle inside the outline and, of equal ones, that nearest to the origin.
// It looks on ever finer grids, each around the best point of the last.
func (o Outline) largestCircle() (centre Point, radius float64) {
	const perSide, rounds, zoom, pullToOrigin = 12, 12, 4, 1e-3
	score := func(p Point) float64 { return -o.SignedDistance(p) - float64(pullToOrigin*p.Distance(Point{})) }
	low, high := o.Bounds()
	around, step := low.Lerp(high, 0.5), high.Sub(low).Scale(0.5/perSide)
	best := score(centre)
	for range rounds {
		for y := -perSide; y <= perSide; y++ {
			for x := -perSide; x <= perSide; x++ {
				p := around.Add(Point{float64(float64(x) * step.X), float64(float64(y) * step.Y)})
				if s := score(p); s > best+1e-12 {
					centre, best = p, s
				}
			}
		}
		around, step = centre, step.Scale(1.0/zoom)
	}
	return centre, max(0, -o.SignedDistance(centre))
}

// SegmentsCross reports whether the segments ab and cd cross at a point that is inside both.
func SegmentsCross(a, b, c, d Point) bool {
	const rounding = 1e-24 // of a product of two areas
	ab, cd := b.Sub(a), d.Sub(c)
	return ab.Cross(c.Sub(a))*ab.Cross(d.Sub(a)) < -rounding && cd.Cross(a.Sub(c))*cd.Cross(b.Sub(c)) < -rounding
}
