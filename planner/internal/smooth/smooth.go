// Package smooth turns a grid route into a path that is good to drive: shortened at any angle,
// rounded and evenly spaced. No stage raises the cost above the route's, enters a blocked cell, or comes
// nearer to an obstacle than the robot's radius or the route did. All positions are in cell units.
package smooth

import (
	"gridstar/costmap"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/search"
)

// Smoother holds the scratch memory of one path at a time.
type Smoother struct {
	sight   sight
	checker safety.Checker

	floor   float64          // the least clearance that the path may have
	cramped [2]costmap.Point // ends that are too near a blocked cell for any line from them to be clear
	spare   float64          // the cost that shortening has saved and rounding may spend
	thrifty bool             // resampling has to count the cost of each chord

	latestCost float64
	sums       []stretch
	corners    []corner
	shifts     [][2]float64 // for each point, the most to the right and to the left
	curve      []costmap.Point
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
func New(model *search.Model, checker safety.Checker) *Smoother {
	return &Smoother{sight: newSight(model), checker: checker}
}

// Smooth appends to out the points, about spacing apart, of a path along a safe route of two or more
// distinct points, each about a cell from the last. floor is the least clearance allowed.
func (s *Smoother) Smooth(out, route []costmap.Point, spacing, floor float64) []costmap.Point {
	s.floor = floor
	for i, end := range [2]costmap.Point{route[0], route[len(route)-1]} {
		s.cramped[i] = costmap.Point{X: -1}
		if _, isClear := s.sight.measure(end, end, anyPenalty); !isClear {
			s.cramped[i] = end
		}
	}
	s.shorten(route)
	s.round()
	routeCost := s.sums[len(route)-1].cost()
	path := s.resample(append(out, route[0]), s.curve, spacing, routeCost)
	s.centre(path[len(out):], spacing, routeCost)
	return path
}

// LatestCost returns the Cost of the path that Smooth made last.
func (s *Smoother) LatestCost() float64 { return s.latestCost }

// Cost returns the cost of a polyline: its length, weighted by the cells under it.
func (s *Smoother) Cost(points []costmap.Point) float64 {
	cost := 0.0
	for from := 0; from < len(points)-1; {
		to := safety.StraightRun(points, from)
		cost += s.weigh(points[from], points[to]).cost()
		from = to
	}
	return cost
}

// weigh measures a segment that is known to be safe.
func (s *Smoother) weigh(a, b costmap.Point) stretch {
	penalty, _ := s.sight.measure(a, b, anyPenalty)
	return stretch{a.Distance(b), penalty}
}

// safe is the exact test of a short segment, for where a clear line is too much to ask.
func (s *Smoother) safe(a, b costmap.Point) bool {
	trace := s.checker.Walk(a, b)
	return !trace.Blocked && s.checker.Clearance(a, b, trace.Peak, s.floor) >= s.floor
}

// crampedLength is how far from a cramped end a line need only be safe, not clear.
const crampedLength = 6.0

// sees returns the penalty of the segment ab, and whether it can be driven with no more than a limit.
func (s *Smoother) sees(a, b costmap.Point, limit float64) (float64, bool) {
	if b == s.cramped[0] || b == s.cramped[1] {
		a, b = b, a
	}
	if a != s.cramped[0] && a != s.cramped[1] {
		return s.sight.measure(a, b, limit)
	}
	length, away := a.Distance(b), b
	if length > crampedLength {
		away = a.Lerp(b, crampedLength/length)
	}
	near := s.weigh(a, away).penalty
	if near > limit || !s.safe(a, away) {
		return near, false
	}
	if away == b {
		return near, true
	}
	far, ok := s.sees(away, b, limit-near)
	return near + far, ok
}
