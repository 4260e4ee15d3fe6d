package hybrid

import (
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/body"
	"gridstar/planner/internal/curves"
)

// meet tries to join a node to the other tree: to its first root if that is near, and to nodes that lie just ahead.
func (s *Search) meet(t, other *tree, i int32) bool {
	n := t.nodes.at(i)
	district := func(p costmap.Point) costmap.Cell { return p.Scale(1 / s.district).Floor() }
	latest := func(t *tree, c costmap.Cell) int32 { return t.expanded[c] - 1 }
	here := district(n.pose.Point())
	n.earlier, t.expanded[here] = latest(t, here), i+1

	// A long curve is dear to try and seldom safe, so once the tree is large only some nodes try one.
	toRoot := n.pose.Point().Distance(other.nodes.at(0).pose.Point())
	every := 1 + int(float64(min(t.closed.count/32, 8))*toRoot/s.nearEnd)
	if toRoot < s.nearEnd && t.closed.count%every == 0 && s.join(t, i, 0) {
		return true
	}
	sin, cos := math.Sincos(n.pose.Yaw)
	reach := s.district
	if t.backward != n.reversing {
		reach = -reach
	}
	ahead := n.pose.Point().Add(costmap.Point{X: cos, Y: sin}.Scale(reach))
	// The best is the one that looks cheapest, going by its distance and how far it is from lining up.
	const mostCandidates, mostAskew = 24, 1.5
	best, least := int32(none), math.Inf(1)
	for j, seen := latest(other, district(ahead)), 0; j != none && seen < mostCandidates; j, seen = other.nodes.at(j).earlier, seen+1 {
		to := other.nodes.at(j).pose.Point().Sub(n.pose.Point()).Scale(1 / reach)
		along, aside := to.X*cos+to.Y*sin, to.Y*cos-to.X*sin
		turn := curves.Wrap(other.nodes.at(j).pose.Yaw - n.pose.Yaw)
		askew := math.Abs(turn) + math.Abs(2*aside/along-turn)
		if cost := other.nodes.at(j).cost + s.district*(along+askew); along > 0.3 && askew < mostAskew && cost < least {
			best, least = j, cost
		}
	}
	if best != none {
		return s.join(t, i, best)
	}
	// Trees that pass each other with other headings are joined by turning, where there is room for that.
	room := s.body.Roomy()
	if s.vehicle.Omni {
		room = 0
	}
	if s.vehicle.Radius == 0 && !s.vehicle.Omni || s.mostReverse == 0 || float64(n.gap) < room {
		return false
	}
	for j, seen := latest(other, here), 0; j != none && seen < mostCandidates; j, seen = other.nodes.at(j).earlier, seen+1 {
		if m := other.nodes.at(j); m.cost < least && float64(m.gap) >= room {
			best, least = j, m.cost
		}
	}
	return best != none && s.join(t, i, best)
}

// join takes the path through a node of one tree and a node of the other as the best, if a safe curve
// joins them and it is the cheapest so far.
func (s *Search) join(t *tree, own, others int32) bool {
	if t.backward {
		own, others = others, own
	}
	a, b := s.trees[0].nodes.at(own), s.trees[1].nodes.at(others)
	left := s.bestCost - a.cost - b.cost
	if float64(a.reversed+b.reversed) > s.mostReverse || left <= a.pose.Point().Distance(b.pose.Point()) {
		return false
	}
	curve, cost, ok := s.connect(a.pose, b.pose, a.drive(), b.drive(), s.mostReverse-float64(a.reversed+b.reversed), func(effort float64) float64 { return left - effort })
	if ok {
		path := &s.best
		path.Pieces, path.Start = s.trees[0].appendBranch(nil, own)
		slices.Reverse(path.Pieces)
		path.Pieces, path.End = s.trees[1].appendBranch(append(path.Pieces, curve.Pieces()...), others)
		s.bestCost = a.cost + cost + b.cost
	}
	return ok
}

// Connect returns the curve of least effort between two poses, if it is safe.
func (s *Search) Connect(robot *body.Body, from, to curves.Pose) (Path, bool) {
	s.body, s.mostReverse = robot, unlimited
	curve, _, ok := s.connect(from, to, curves.Piece{}, curves.Piece{}, unlimited, func(float64) float64 { return math.Inf(1) })
	return Path{from, to, curve.Pieces()}, ok
}

// Approach returns the heading with which the plainest curve from a pose reaches a point: a turn toward
// it and a straight, in reverse if the point is close behind.
func (v Vehicle) Approach(from curves.Pose, to costmap.Point) float64 {
	const samePlace = 1e-9
	sin, cos := math.Sincos(from.Yaw)
	d, radius := to.Sub(from.Point()), v.Radius
	ahead, left, direction := d.X*cos+d.Y*sin, d.Y*cos-d.X*sin, 1.0
	distance := math.Hypot(ahead, left)
	if distance < samePlace {
		return from.Yaw
	}
	if v.Reverses && ahead < 0 && distance < math.Pi*radius {
		ahead, direction = -ahead, -1
	}
	centre := math.Copysign(radius, left) // of the turning circle, to the left
	if math.Hypot(ahead, left-centre) < radius {
		centre = -centre
	}
	return from.Yaw + direction*(math.Atan2(left-centre, ahead)+math.Asin(centre/math.Hypot(ahead, left-centre)))
}

// connect returns the curve of least effort between two poses and its cost, if it is safe and
// its penalty is within the allowance for its effort.
func (s *Search) connect(from, to curves.Pose, before, after curves.Piece, mostReverse float64, allowance func(effort float64) float64) (best curves.Curve, cost float64, ok bool) {
	s.curves = s.vehicle.appendCurves(s.curves[:0], from, to, s.mayReverse(from.Point()) && s.mayReverse(to.Point()))
	tries := 1
	switch {
	case s.vehicle.Radius == 0:
		tries = 2 // the other direction needs other turns
	case s.vehicle.steerPenalty > 0:
		s.curves = s.vehicle.appendGentleCurves(s.curves, from, to, before.Length < 0 || after.Length < 0)
		tries = 3
	}
	s.efforts = s.efforts[:0]
	for i := range s.curves {
		pieces, effort := s.curves[i].Pieces(), math.Inf(1)
		if reversed(pieces) <= mostReverse && !s.vehicle.twitches(before, pieces, after) {
			effort = s.vehicle.effortBetween(before, pieces, after)
		}
		s.efforts = append(s.efforts, effort)
	}
	for ; tries > 0 && len(s.curves) > 0; tries-- {
		least := slices.Min(s.efforts)
		if math.IsInf(least, 1) {
			break
		}
		chosen := slices.Index(s.efforts, least)
		if penalty, ok := s.sweep(from, s.curves[chosen].Pieces(), allowance(least)); ok {
			return s.curves[chosen], least + penalty, true
		}
		s.efforts[chosen] = math.Inf(1)
	}
	return best, 0, false
}

// reversed returns how far pieces back up.
func reversed(pieces []curves.Piece) (distance float64) {
	for _, p := range pieces {
		if p.Length < 0 {
			distance -= p.Length
		}
	}
	return distance
}

// sweep returns the penalty of pieces, if they are safe and it is within a limit.
func (s *Search) sweep(from curves.Pose, pieces []curves.Piece, limit float64) (penalty float64, ok bool) {
	if limit < 0 {
		return 0, false
	}
	for _, piece := range pieces {
		swept, ok := s.body.Sweep(from, piece, limit-penalty)
		if !ok {
			return 0, false
		}
		from, penalty = piece.From(from), penalty+swept.Penalty
	}
	return penalty, true
}

// twitches reports whether a curve has a leg that is too short, beside a cusp. The pieces before and after it are long enough.
func (v Vehicle) twitches(before curves.Piece, pieces []curves.Piece, after curves.Piece) bool {
	leg, cusps := 0.0, false
	if before.Length != 0 {
		leg = math.Copysign(v.ShortestLeg, before.Length)
	}
	for _, p := range pieces {
		if leg*p.Length < 0 {
			if math.Abs(leg) < v.ShortestLeg {
				return true
			}
			leg, cusps = 0, true
		}
		leg += p.Length
	}
	return (cusps || leg*after.Length < 0) && leg*after.Length <= 0 && math.Abs(leg) < v.ShortestLeg
}
