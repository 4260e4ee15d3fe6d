package drive

import (
	"context"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/body"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/hybrid"
)

// vertex is a turn on the spot and the straight leg that follows it. The last one has no leg.
type vertex struct {
	at      costmap.Point
	reverse bool

	// These follow from its neighbours.
	yaw, length float64 // of the leg
	turn        float64
	turning     price
	driving     price
	begin, end  body.Stance // of the leg

	// Since it was last priced:
	settledAt float64 // the step by which it was no use to move it
	pruned    bool    // it has been no use to drop it
}

// price is what a turn or a leg costs. One that is not safe has an infinite penalty and no gap.
type price struct {
	effort float64
	body.Swept
}

func (p *price) cost() float64 { return p.effort + p.Penalty }

var unsafe = body.Swept{Penalty: math.Inf(1), Gap: math.Inf(-1)}

// polyline is the path of a differential drive, with the cost of each part for the whole body.
type polyline struct {
	ctx         context.Context // once it ends, nothing more is replaced
	body        *body.Body
	vehicle     hybrid.Vehicle
	start       vertex // stands for a leg that ends at the start
	goalYaw     float64
	freeHeading bool
	vertices    []vertex
	changed     bool // since it was last improved
	trial       []vertex
}

func newPolyline(ctx context.Context, robot *body.Body, vehicle hybrid.Vehicle, trip *Trip, goalYaw float64, vertices []vertex) *polyline {
	l := &polyline{ctx: ctx, body: robot, vehicle: vehicle, goalYaw: goalYaw, freeHeading: trip.FreeHeading, vertices: vertices, changed: true}
	l.start = vertex{yaw: trip.Start.Yaw, end: robot.Stand(trip.Start.Point(), curves.Heading(trip.Start.Yaw))}
	l.price(0, vertices, true, math.Inf(1))
	return l
}

// verticesOf returns the corners of a path of straights and turns on the spot.
func verticesOf(path hybrid.Path) []vertex {
	var vertices []vertex
	at, straightOn := path.Start, 0.0
	for _, piece := range path.Pieces {
		if piece.Length != 0 && piece.Length*straightOn <= 0 {
			vertices = append(vertices, vertex{at: at.Point(), reverse: piece.Length < 0})
		}
		at, straightOn = piece.From(at), piece.Length
	}
	return append(vertices, vertex{at: path.End.Point()})
}

// totalCost returns the cost of vertices, without the last one's leg.
func totalCost(vertices []vertex) float64 {
	cost := vertices[len(vertices)-1].turning.cost()
	for i := range vertices[1:] {
		cost += vertices[i].turning.cost() + vertices[i].driving.cost()
	}
	return cost
}

// replace puts other vertices in the place of those from first to last, less the last, which stays where it is.
// It does so, and reports true, if that is safe and adds less than an allowance to the cost.
func (l *polyline) replace(first, last int, allowance float64, others ...vertex) bool {
	if l.ctx.Err() != nil {
		return false
	}
	l.trial = append(append(l.trial[:0], others...), l.vertices[last])
	limit := min(totalCost(l.vertices[first:last+1])+allowance, math.MaxFloat64)
	if !l.price(first, l.trial, last == len(l.vertices)-1, limit) {
		return false
	}
	l.vertices = slices.Replace(l.vertices, first, last+1, l.trial...)
	return true
}

// price works out the headings and prices of vertices that would stand from a place in the line on. The last one keeps
// its leg, unless it ends the line. It gives up, and reports false, once their cost passes a limit.
func (l *polyline) price(place int, part []vertex, endsLine bool, limit float64) bool {
	before := &l.start
	l.start.reverse = part[0].reverse
	if place > 0 {
		before = &l.vertices[place-1]
	}
	cost := l.priceEfforts(before, part, endsLine)
	last := len(part) - 1
	for i := 0; i < last && cost <= limit; i++ {
		l.priceLeg(&part[i], part[i+1].at, limit-cost)
		cost += part[i].driving.Penalty
	}
	for i := 0; i <= last && cost <= limit; i++ {
		l.priceTurn(&before.end, &part[i], limit-cost)
		cost, before = cost+part[i].turning.Penalty, &part[i]
	}
	// Most trials are too dear, so exact geometry comes last.
	for i := 0; i <= last && cost <= limit; i++ {
		v := &part[i]
		v.turning.Swept = l.confirmTurn(v, v.turn, v.turning.Swept)
		if v.turning.Swept == unsafe {
			cost = unsafe.Penalty
		}
		if i < last && cost <= limit && v.driving.Swept != unsafe && !l.body.Confirm(curves.At(v.at, v.yaw), v.leg(), v.driving.Swept) {
			v.driving.Swept, cost = unsafe, unsafe.Penalty
		}
	}
	return cost <= limit
}

// confirmTurn returns the estimate of a turn that ends in a vertex's heading, or else unsafe.
func (l *polyline) confirmTurn(v *vertex, turn float64, estimate body.Swept) body.Swept {
	if estimate == unsafe || !l.body.Confirm(curves.At(v.at, v.yaw-turn), curves.Piece{Turn: turn}, estimate) {
		return unsafe
	}
	return body.Swept{Penalty: estimate.Penalty, Gap: estimate.Gap} // with nothing left in doubt
}

// priceEfforts sets the headings and efforts of vertices that follow another, and returns their sum.
func (l *polyline) priceEfforts(before *vertex, part []vertex, endsLine bool) (cost float64) {
	for i := range part {
		v := &part[i]
		v.settledAt, v.pruned = 0, false
		switch {
		case i < len(part)-1:
			v.yaw, v.length = curves.Bearing(v.at, part[i+1].at, v.reverse), v.at.Distance(part[i+1].at)
			v.driving.effort = l.vehicle.Effort(v.leg())
			cost += v.driving.effort
		case endsLine:
			*v = vertex{at: v.at, reverse: before.reverse, yaw: l.goalYaw}
			if l.freeHeading {
				v.yaw = before.yaw
			}
			v.driving.Gap, v.begin = math.Inf(1), l.body.Stand(v.at, curves.Heading(v.yaw))
		}
		v.turn = curves.Wrap(v.yaw - before.yaw)
		v.turning.effort = l.vehicle.Effort(curves.Piece{Turn: v.turn})
		if v.reverse != before.reverse {
			v.turning.effort += l.vehicle.ChangePenalty
		}
		cost, before = cost+v.turning.effort, v
	}
	return cost
}

func (l *polyline) priceLeg(v *vertex, to costmap.Point, limit float64) {
	heading := to.Sub(v.at).Scale(1 / v.leg().Length)
	if v.length < samePlace {
		heading = curves.Heading(v.yaw)
	}
	v.begin, v.end = l.body.Stand(v.at, heading), l.body.Stand(to, heading)
	v.driving.Swept = l.estimate(&v.begin, &v.end, v.leg(), limit)
}

func (v *vertex) leg() curves.Piece {
	if v.reverse {
		return curves.Piece{Length: -v.length}
	}
	return curves.Piece{Length: v.length}
}

// priceTurn prices a vertex's short turn, or takes the long way round if that is cheaper. Its extra effort counts as penalty.
func (l *polyline) priceTurn(from *body.Stance, v *vertex, limit float64) {
	short, long := curves.Piece{Turn: v.turn}, curves.Piece{Turn: v.turn - math.Copysign(2*math.Pi, v.turn)}
	v.turning.Swept = l.estimate(from, &v.begin, short, limit)
	extra := l.vehicle.Effort(long) - l.vehicle.Effort(short)
	if extra >= limit || math.Abs(v.turn) < sharpTurn {
		return
	}
	v.turning.Swept = l.confirmTurn(v, short.Turn, v.turning.Swept)
	if extra >= v.turning.Penalty {
		return
	}
	other := l.confirmTurn(v, long.Turn, l.estimate(from, &v.begin, long, min(limit, v.turning.Penalty)-extra))
	other.Penalty += extra
	if other.Penalty < v.turning.Penalty {
		v.turn, v.turning.Swept = long.Turn, other
	}
}

func (l *polyline) estimate(from, to *body.Stance, piece curves.Piece, limit float64) body.Swept {
	if math.IsNaN(limit) { // an unsafe part came before, and there is no limit
		limit = math.Inf(1)
	}
	if swept, ok := l.body.Estimate(from, to, piece, limit); ok {
		return swept
	}
	return unsafe
}

// subdivide cuts the wanted legs into equal parts of at most a length.
func (l *polyline) subdivide(longest float64, wanted func(vertex) bool) {
	for i := len(l.vertices) - 2; i >= 0; i-- {
		v, next := l.vertices[i], l.vertices[i+1]
		parts := math.Ceil(v.length / longest)
		if parts < 2 || !wanted(v) {
			continue
		}
		l.trial = l.trial[:0]
		for part := 0.0; part < parts; part++ {
			l.trial = append(l.trial, vertex{at: v.at.Lerp(next.at, part/parts), reverse: v.reverse})
		}
		l.trial = append(l.trial, next)
		l.price(i, l.trial, i+2 == len(l.vertices), math.Inf(1))
		l.vertices = slices.Replace(l.vertices, i, i+2, l.trial...)
	}
}
