package body

import (
	"math"
	"slices"

	"gridstar/costmap"
)

// circle lies inside the body, in its frame.
type circle struct {
	centre costmap.Point
	radius float64
	// No point of it is further than overhang outside an earlier circle, its parent.
	parent   int
	overhang float64
	// Its descendants follow it, up to end. None of them is further than spread outside its parent.
	end    int
	spread float64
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
	slices.SortStableFunc(circles[1:], func(a, b circle) int { return int(math.Round(b.radius - a.radius)) })
	for i := 1; i < len(circles); i++ {
		c := &circles[i]
		c.overhang = math.Inf(1)
		for j, earlier := range circles[:i] {
			if overhang := c.centre.Distance(earlier.centre) + c.radius - earlier.radius; overhang < c.overhang {
				c.parent, c.overhang = j, overhang
			}
		}
	}
	return appendFamily(nil, circles, 0, 0), uncovered
}

// appendFamily appends a circle, whose parent has been appended at a place, and then each of its children's families.
func appendFamily(ordered, circles []circle, head, parent int) []circle {
	place := len(ordered)
	ordered = append(ordered, circles[head])
	for child := head + 1; child < len(circles); child++ {
		if circles[child].parent == head {
			ordered = appendFamily(ordered, circles, child, place)
		}
	}
	c := &ordered[place]
	c.parent, c.end = parent, len(ordered)
	for _, member := range ordered[place:] {
		c.spread = max(c.spread, member.centre.Distance(ordered[parent].centre)+member.radius-ordered[parent].radius)
	}
	return ordered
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
