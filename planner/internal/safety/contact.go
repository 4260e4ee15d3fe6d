package safety

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/search"
)

// inward returns the direction into the solid obstacles that a polygon overlaps at an end, or zero if they are all round it.
func (r *Rule) inward(a *Allowance) costmap.Point {
	var sum costmap.Point
	solids, heading := measurement{kind: solid, skipsKeepOuts: a.LeavesKeepOut}, curves.Heading(a.End.Yaw)
	middle := a.End.Point().Add(r.Shape.low.Lerp(r.Shape.high, 0.5).Rotate(heading))
	hull := r.Shape.hull([]curves.Pose{a.End})
	for _, cell := range r.Costs.AppendLethal(nil, hull.box(1), false) {
		if !r.counts(&solids, cell) || r.Shape.gapAt(place(a.End, heading, costmap.Middle(cell)), r.HalfSquare) > 0 {
			continue
		}
		for _, move := range (search.Rules{}).Moves() { // each open face on the body's side
			face := costmap.Point{X: float64(move.X), Y: float64(move.Y)}
			if face.Dot(middle.Sub(costmap.Middle(cell))) > 0 && !r.counts(&solids, cell.Add(move)) {
				sum = sum.Sub(face)
			}
		}
	}
	return sum.Scale(1 / max(1, sum.Distance(costmap.Point{})))
}

// extent returns how far a polygon at a pose reaches in a direction.
func (s *Shape) extent(pose curves.Pose, direction costmap.Point) float64 {
	most, inBody := math.Inf(-1), direction.Unrotate(curves.Heading(pose.Yaw))
	for _, corner := range s.Outline {
		most = max(most, corner.Dot(inBody))
	}
	return most + pose.Point().Dot(direction)
}

// digsIn reports whether a step takes a polygon further into what it overlaps at the start. A gap cannot tell that,
// since it stops falling once an obstacle is in the middle of the body.
func (r *Rule) digsIn(from, to curves.Pose) (Nearest, bool) {
	a := &r.Start
	if a.inward == (costmap.Point{}) {
		return Nearest{}, false
	}
	const perCell = 4
	deepest := r.Shape.extent(a.End, a.inward) + a.leeway
	steps := math.Ceil(perCell*(from.Point().Distance(to.Point())+r.Shape.Swing()*math.Abs(to.Yaw-from.Yaw))) + 1
	for step := 0.0; step <= steps; step++ {
		if pose := from.Lerp(to, step/steps); r.Shape.extent(pose, a.inward) > deepest {
			if contact := r.SolidGap(pose, a.LeavesKeepOut); contact.Gap <= 0 {
				return contact, true
			}
		}
	}
	return Nearest{}, false
}

// forgiving returns the rule with room for the error of a sampled depth, so that it passes what other samples passed.
func (r *Rule) forgiving() *Rule {
	const samplingError = 0.125
	rule := *r
	for _, a := range [2]*Allowance{&rule.Start, &rule.Goal} {
		a.leeway += samplingError
		for _, gap := range [2]*float64{&a.Solid, &a.Uncharted} {
			if *gap < 0 && !r.Shape.Round() {
				*gap -= samplingError
			}
		}
	}
	return &rule
}
