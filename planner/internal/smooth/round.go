package smooth

import (
	"math"

	"gridstar/costmap"
)

const (
	longestFillet  = 24.0 // from a corner to where its curve begins
	shortestFillet = 0.4
	filletTurn     = 0.12 // radians between a curve's chords
	// A curve this short, for each radian that it turns, may spend what shortening saved.
	// A longer one has to pay for itself.
	neededFillet = 4.0
)

// round replaces each corner with the widest curve that is safe and that the cost allows, into s.curve.
func (s *Smoother) round() {
	s.curve = append(s.curve[:0], s.corners[0].Point)
	last := len(s.corners) - 1
	for i := 1; i < last; i++ {
		here, next := s.corners[i], s.corners[i+1]
		in, out := here.Sub(s.corners[i-1].Point).Scale(1/here.leg.length), next.Sub(here.Point).Scale(1/next.leg.length)
		turn := math.Abs(math.Atan2(in.Cross(out), in.Dot(out)))
		reach := min(longestFillet, here.leg.length/2, next.leg.length/2)
		for reach >= shortestFillet && !s.fillet(here.Sub(in.Scale(reach)), here.Point, here.Add(out.Scale(reach)), turn, reach) {
			reach *= 0.6
		}
		if reach < shortestFillet {
			s.curve = append(s.curve, here.Point)
		}
	}
	s.curve = append(s.curve, s.corners[last].Point)
}

// fillet appends the quadratic Bézier curve that cuts a corner, if it may.
func (s *Smoother) fillet(from, corner, to costmap.Point, turn, reach float64) bool {
	replaced := s.weigh(from, corner).plus(s.weigh(corner, to))
	needed := reach <= neededFillet*turn
	allowance := rounding
	if needed {
		allowance += s.spare / 2
	}
	var curve stretch
	size, chords := len(s.curve), min(int(turn/filletTurn), int(2*reach))+1
	s.curve = append(s.curve, from)
	for i := 1; i <= chords; i++ {
		t := float64(i) / float64(chords)
		a, b := s.curve[len(s.curve)-1], from.Lerp(corner, t).Lerp(corner.Lerp(to, t), t)
		penalty, isClear := s.lineOfSight.measure(a, b, anyPenalty)
		curve = curve.plus(stretch{a.Distance(b), penalty})
		if curve.cost()+b.Distance(to) > replaced.cost()+allowance || !isClear && (!needed || !s.safe(a, b)) || s.rule.Model.WrongWay(a, b) {
			s.curve = s.curve[:size]
			return false
		}
		s.curve = append(s.curve, b)
	}
	s.spare += replaced.cost() - curve.cost()
	return true
}
