package replay

import (
	"math"
	"slices"

	"gridstar/costmap"
)

// polyline is at least one point, in metres.
type polyline []costmap.Point

func (p polyline) length() float64 { return costmap.Length(p) }

// segment returns the ends of the segment that starts at a point. The last point's has no length.
func (p polyline) segment(i int) (a, b costmap.Point) { return p[i], p[min(i+1, len(p)-1)] }

// nearest returns the polyline's nearest point and that point's segment. It starts at the segment first,
// and stops early at a point no farther than enough.
func (p polyline) nearest(to costmap.Point, first int, enough float64) (point costmap.Point, segment int) {
	best := math.Inf(1)
	for k := 0; k < len(p) && best > enough; k++ {
		i := (first + k) % len(p)
		a := p.project(to, i)
		if d := a.Distance(to); d < best {
			best, point, segment = d, a, i
		}
	}
	return point, segment
}

// project returns a segment's nearest point.
func (p polyline) project(to costmap.Point, segment int) costmap.Point {
	a, b := p.segment(segment)
	along := b.Sub(a)
	if along.Dot(along) == 0 {
		return a
	}
	return a.Lerp(b, max(0, min(1, to.Sub(a).Dot(along)/along.Dot(along))))
}

// from returns the rest of the polyline from where another starts. Where it passes that place twice, as it does
// beside a cusp, the rest is the one that is more nearly as long as the other.
func (p polyline) from(other polyline) polyline {
	const lengthWeight = 0.1 // metres of distance that a metre of difference in length counts as
	var start costmap.Point
	segment, least := 0, math.Inf(1)
	surplus := p.length() - other.length() // from the start of segment i
	for i := range p {
		a, b := p.segment(i)
		point := p.project(other[0], i)
		if cost := point.Distance(other[0]) + lengthWeight*math.Abs(surplus-a.Distance(point)); cost < least {
			start, segment, least = point, i, cost
		}
		surplus -= a.Distance(b)
	}
	return append(polyline{start}, p[segment+1:]...)
}

// split cuts the polyline after some metres. If it is no longer than that, the tail is its last point.
func (p polyline) split(after float64) (head, tail polyline) {
	for i := range p {
		a, b := p.segment(i)
		if length := a.Distance(b); length > after {
			cut := polyline{a.Lerp(b, after/length)}
			return slices.Concat(p[:i+1], cut), slices.Concat(cut, p[i+1:])
		}
		after -= a.Distance(b)
	}
	return p, p[len(p)-1:]
}

// farthest returns how far the polyline strays from another, and where. Long segments are sampled.
func (p polyline) farthest(from polyline) (distance float64, at costmap.Point) {
	const spacing, mostSamples = 0.05, 1000
	at = p[0]
	if slices.Equal(p, from) {
		return 0, at
	}
	var near costmap.Point
	segment := 0
	for i := range p {
		a, b := p.segment(i)
		samples := max(1, min(math.Ceil(a.Distance(b)/spacing), mostSamples))
		for k := range int(samples) {
			sample := a.Lerp(b, float64(k)/samples)
			if near, segment = from.nearest(sample, segment, distance); near.Distance(sample) > distance {
				distance, at = near.Distance(sample), sample
			}
		}
	}
	return distance, at
}

// clearance returns the distance to the nearest lethal cell's centre, or limit if none is nearer.
func (p polyline) clearance(costs *costmap.Costmap, limit float64) float64 {
	geometry := costs.Geometry()
	frame, cells := geometry.Frame(), limit/geometry.Resolution
	for i := range p {
		a, b := p.segment(i)
		cells = costs.Clearance(frame.ToGrid(a), frame.ToGrid(b), cells)
	}
	return cells * geometry.Resolution
}

func (p polyline) poses() []costmap.Pose {
	poses := make([]costmap.Pose, len(p))
	for i, point := range p {
		poses[i] = costmap.Pose{X: point.X, Y: point.Y}
	}
	return poses
}
