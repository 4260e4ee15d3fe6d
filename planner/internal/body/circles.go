package body

import (
	"cmp"
	"math"
	"slices"

	"gridstar/costmap"
)

// circle lies inside the body, in its frame.
type circle struct {
	centre costmap.Point
	radius float64
}

// beyond returns how far a circle reaches outside another.
func (c circle) beyond(other circle) float64 {
	return c.centre.Distance(other.centre) + c.radius - other.radius
}

// family is the circles that are nearest to being covered by one head. None reaches further than spread outside it.
type family struct {
	members []circle
	spread  float64
}

const mostCircles = 128

// inscribe returns circles inside an outline, the core first, and how far from them the outline is at most.
// It keeps adding the largest circle that touches the outline where that is farthest, until the tolerance is met.
func inscribe(outline costmap.Outline, core circle, tolerance float64) (circles []circle, uncovered float64) {
	if len(outline) == 0 {
		return []circle{core}, 0
	}
	samples, spacing := sample(outline, tolerance/2)
	distances := slices.Repeat([]float64{math.Inf(1)}, len(samples))
	for next := core; ; {
		circles = append(circles, next)
		farthest := 0
		for i, s := range samples {
			distances[i] = min(distances[i], s.point.Distance(next.centre)-next.radius)
			if distances[i] > distances[farthest] {
				farthest = i
			}
		}
		uncovered = distances[farthest] + spacing/2
		if distances[farthest] <= tolerance*0.75 || len(circles) == mostCircles {
			break
		}
		next = largestAt(outline, samples[farthest], core.radius)
	}
	return circles, uncovered
}

// group picks a few heads, from the first circle on, that cover the others to within a tolerance, and returns the family of each.
func group(circles []circle, tolerance float64) (heads []circle, families []family) {
	const mostHeads = 16
	left := slices.Repeat([]float64{math.Inf(1)}, len(circles))
	headOf := make([]int, len(circles))
	leftWith := func(head circle) (sum float64) {
		for i, c := range circles {
			beyond := min(left[i], c.beyond(head))
			sum += beyond * beyond * beyond
		}
		return sum
	}
	for next := circles[0]; ; next = slices.MinFunc(circles, func(a, b circle) int { return cmp.Compare(leftWith(a), leftWith(b)) }) {
		for i, c := range circles {
			if beyond := c.beyond(next); beyond < left[i] {
				left[i], headOf[i] = beyond, len(heads)
			}
		}
		heads = append(heads, next)
		if slices.Max(left) <= tolerance || len(heads) == mostHeads {
			break
		}
	}
	families = make([]family, len(heads))
	for i, c := range circles {
		if f := &families[headOf[i]]; left[i] > 0 {
			f.members, f.spread = append(f.members, c), max(f.spread, left[i])
		}
	}
	return heads, families
}

// rim is a point of an outline, with the unit vector that leads inward from it.
type rim struct{ point, inward costmap.Point }

// sample returns an outline's corners and points between them, and how far apart they are at most.
func sample(outline costmap.Outline, wanted float64) (samples []rim, spacing float64) {
	const most = 8192
	perimeter, area := 0.0, 0.0
	for a, b := range outline.Edges() {
		perimeter, area = perimeter+a.Distance(b), area+a.Cross(b)
	}
	spacing = max(wanted, perimeter/most)
	for a, b := range outline.Edges() {
		length := max(a.Distance(b), 1e-12)
		inward := costmap.Point{X: a.Y - b.Y, Y: b.X - a.X}.Scale(math.Copysign(1/length, area))
		for step, steps := 0.0, math.Ceil(length/spacing); step < steps; step++ {
			samples = append(samples, rim{a.Lerp(b, step/steps), inward})
		}
	}
	return samples, spacing
}

// largestAt returns the largest circle inside an outline that touches it at a point, by bisection.
func largestAt(outline costmap.Outline, at rim, most float64) circle {
	fits := 0.0
	for range 20 {
		if radius := (fits + most) / 2; -outline.SignedDistance(at.point.Add(at.inward.Scale(radius))) >= radius-1e-9 {
			fits = radius
		} else {
			most = radius
		}
	}
	return circle{centre: at.point.Add(at.inward.Scale(fits)), radius: fits}
}
