package smooth

import (
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/search"
)

// rounding is the error allowed when costs are compared.
const rounding = 1e-7

// shortCut returns the straight line from a to b, if it is better than the stretch that it would replace.
func (s *Smoother) shortCut(a, b costmap.Point, replaced stretch) (stretch, bool) {
	length := a.Distance(b)
	penalty, ok := s.sees(a, b, replaced.penalty+search.ShortCutAllowance*(replaced.length-length)+rounding)
	if s.backward {
		a, b = b, a
	}
	return stretch{length, penalty}, ok && !s.rule.Model.WrongWay(a, b)
}

// shorten pulls a route taut, into s.corners.
func (s *Smoother) shorten(route []costmap.Point, rule *safety.Rule) {
	s.rule = rule
	for i, end := range [2]costmap.Point{route[0], route[len(route)-1]} {
		s.cramped[i] = costmap.Point{X: -1}
		if _, isClear := s.lineOfSight.measure(end, end, anyPenalty); !isClear {
			s.cramped[i] = end
		}
	}
	s.sum(route)
	s.pull(route)
	for range 2 { // once from each end
		s.reverse()
		s.slide()
	}
	s.spare = s.sums[len(route)-1].cost()
	for _, c := range s.corners {
		s.spare -= c.leg.cost()
	}
}

// sum measures the route from its start to each of its points.
func (s *Smoother) sum(route []costmap.Point) {
	s.sums = append(slices.Grow(s.sums[:0], len(route)), stretch{})
	total, last := stretch{}, len(route)-1
	before, wasCentre := 0.0, false
	for i := 1; i <= last; i++ {
		cell, length := costmap.Cell{X: int(route[i].X), Y: int(route[i].Y)}, route[i-1].Distance(route[i])
		here, isCentre := s.lineOfSight.penalty[s.lineOfSight.raster.At(cell)], route[i] == costmap.Middle(cell)
		if wasCentre && isCentre && length < 2 { // a step between neighbours lies half in each
			total = total.plus(stretch{length, length * (before + here) / 2})
		} else {
			total = total.plus(s.weigh(route[i-1], route[i]))
		}
		s.sums, before, wasCentre = append(s.sums, total), here, isCentre
	}
}

// pull joins each corner to a far point of the route that a short cut reaches, found by doubling and bisection.
func (s *Smoother) pull(route []costmap.Point) {
	s.corners = append(s.corners[:0], corner{Point: route[0]})
	last := len(route) - 1
	for from := 0; from < last; {
		reached, leg := from+1, s.sums[from+1].minus(s.sums[from])
		try := func(to int) bool {
			line, ok := s.shortCut(route[from], route[to], s.sums[to].minus(s.sums[from]))
			if ok {
				reached, leg = to, line
			}
			return ok
		}
		missed := last + 1
		for ahead := 8; reached < last; ahead *= 2 {
			if to := min(from+ahead, last); !try(to) {
				missed = to
				break
			}
		}
		for missed-reached > 1+(reached-from)/8 { // sliding finds the rest
			if middle := (reached + missed) / 2; !try(middle) {
				missed = middle
			}
		}
		s.corners = append(s.corners, corner{route[reached], leg})
		from = reached
	}
}

// slide drops each corner, or else moves it along its next leg as far as a short cut from the corner before reaches.
func (s *Smoother) slide() {
	kept := s.corners[:min(2, len(s.corners))]
	for _, next := range s.corners[len(kept):] {
		anchor, here := kept[len(kept)-2].Point, &kept[len(kept)-1]
		if line, ok := s.shortCut(anchor, next.Point, here.leg.plus(next.leg)); ok {
			*here = corner{next.Point, line}
			continue
		}
		moved, skipped := *here, stretch{}
		try := func(distance float64) bool {
			to, part := here.Lerp(next.Point, distance/next.leg.length), stretch{length: distance}
			if next.leg.penalty > 0 {
				part = s.weigh(here.Point, to)
			}
			line, ok := s.shortCut(anchor, to, here.leg.plus(part))
			if ok {
				moved, skipped = corner{to, line}, part
			}
			return ok
		}
		missed := math.Pi / 3 // about a cell; a round number could put a whole line on a border between cells
		for missed < next.leg.length-1 && try(missed) {
			missed *= 4
		}
		for missed = min(missed, next.leg.length-1); skipped.length > 0 && missed-skipped.length > 1; {
			if middle := (skipped.length + missed) / 2; !try(middle) {
				missed = middle
			}
		}
		*here, next.leg = moved, next.leg.minus(skipped)
		kept = append(kept, next)
	}
	s.corners = kept
}

// reverse turns the corners end for end.
func (s *Smoother) reverse() {
	slices.Reverse(s.corners)
	s.backward = !s.backward
	for i := len(s.corners) - 1; i > 0; i-- {
		s.corners[i].leg = s.corners[i-1].leg
	}
	s.corners[0].leg = stretch{}
}
