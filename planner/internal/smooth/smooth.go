// Package smooth turns a grid route into a path that is good to drive: shortened at any angle,
// rounded and evenly spaced. No stage raises the cost above the route's, or breaks the safety rule
// for a disc. All positions are in cell units.
package smooth

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/search"
)

// Smoother holds the scratch memory of one path at a time.
type Smoother struct {
	lineOfSight lineOfSight

	rule     *safety.Rule     // of the current route
	cramped  [2]costmap.Point // ends that are too near a blocked cell for any line from them to be clear
	spare    float64          // the cost that shortening has saved and rounding may spend
	backward bool             // the corners run from the goal

	sums    []stretch
	corners []corner
	shifts  [][2]float64 // for each point, the most to the right and to the left
	curve   []costmap.Point
}

// stretch is the size of a part of a path. Its cost is the sum of the two.
type stretch struct{ length, penalty float64 }

func (s stretch) cost() float64 { return s.length + s.penalty }

func (s stretch) plus(t stretch) stretch { return stretch{s.length + t.length, s.penalty + t.penalty} }

func (s stretch) minus(t stretch) stretch { return stretch{s.length - t.length, s.penalty - t.penalty} }

// corner is a vertex of a polyline, with the segment that leads to it.
type corner struct {
	costmap.Point
	leg stretch
}

// New returns a smoother for the routes of a model.
func New(model *search.Model) *Smoother {
	return &Smoother{lineOfSight: newLineOfSight(model)}
}

// Smooth appends to out the points, about spacing apart, of a path along a route of two or more distinct points,
// each about a cell from the last. The route keeps the rule, which is that of a disc.
func (s *Smoother) Smooth(out, route []costmap.Point, spacing float64, rule *safety.Rule) []costmap.Point {
	s.shorten(route, rule)
	s.round()
	routeCost := s.sums[len(route)-1].cost()
	path := s.resample(append(out, route[0]), s.curve, spacing)
	s.centre(path[len(out):], spacing, routeCost)
	return path
}

// Corners is Smooth without the rounding and the spacing: it appends the corners of the taut route, and its ends.
func (s *Smoother) Corners(out, route []costmap.Point, rule *safety.Rule) []costmap.Point {
	s.shorten(route, rule)
	for _, c := range s.corners {
		out = append(out, c.Point)
	}
	return out
}

// Cost returns the cost of a polyline on the map: its length, weighted by the cells under it.
func (s *Smoother) Cost(points []costmap.Point) float64 {
	const longest, sameStep = 16, 1e-10
	cost := 0.0
	for from, to := 0, 1; to < len(points); from, to = to, to+1 {
		for step := points[to].Sub(points[from]); to < min(from+longest, len(points)-1); to++ {
			if off := points[to+1].Sub(points[to]).Sub(step); off.Dot(off) > sameStep*sameStep {
				break
			}
		}
		cost += s.weigh(points[from], points[to]).cost()
	}
	return cost
}

// weigh measures a segment that is known to be safe.
func (s *Smoother) weigh(a, b costmap.Point) stretch {
	length := a.Distance(b)
	penalty, isStep := s.lineOfSight.stepPenalty(a, b, length)
	if !isStep {
		penalty, _ = s.lineOfSight.measure(a, b, anyPenalty)
	}
	return stretch{length, penalty}
}

// safe is the exact test of a short segment, for where a clear line is too much to ask.
func (s *Smoother) safe(a, b costmap.Point) bool {
	trace := s.rule.Walk(a, b)
	if trace.Blocked || s.gapAtLeast(trace.Peak) >= s.rule.Margin {
		return !trace.Blocked
	}
	_, ok := s.rule.Sweep([]curves.Pose{curves.At(a, 0), curves.At(b, 0)})
	return ok
}

// gapAtLeast returns a gap that the disc has anywhere in a cell of the given cost or less.
func (s *Smoother) gapAtLeast(cost uint8) float64 {
	return s.rule.Costs.ClearanceAtLeast(cost) - (0.5+s.rule.HalfSquare)*math.Sqrt2 - s.rule.Shape.Reach
}

// crampedLength is how far from a cramped end a line need only be safe, not clear.
const crampedLength = 6.0

// sees returns the penalty of the segment ab, and whether it can be driven with no more than a limit.
func (s *Smoother) sees(a, b costmap.Point, limit float64) (float64, bool) {
	reversed := s.backward
	if b == s.cramped[0] || b == s.cramped[1] {
		a, b, reversed = b, a, !reversed
	}
	if a != s.cramped[0] && a != s.cramped[1] {
		return s.lineOfSight.measure(a, b, limit)
	}
	length, away := a.Distance(b), b
	if length > crampedLength {
		away = a.Lerp(b, crampedLength/length)
	}
	near := s.weigh(a, away).penalty
	if near > limit || !reversed && !s.safe(a, away) || reversed && !s.safe(away, a) {
		return near, false
	}
	if away == b {
		return near, true
	}
	if reversed != s.backward {
		away, b = b, away
	}
	far, ok := s.sees(away, b, limit-near)
	return near + far, ok
}
