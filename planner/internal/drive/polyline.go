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

	settledAt float64 // the step by which it was no use to move it, since it was last priced
}

// price is what a turn or a leg costs. One that is not safe has an infinite penalty and no gap.
type price struct{ effort, penalty, gap float64 }

func (p price) cost() float64 { return p.effort + p.penalty }

var unsafe = price{penalty: math.Inf(1), gap: math.Inf(-1)}

// polyline is the path of a differential drive, with the cost of each part for the whole body.
type polyline struct {
	ctx               context.Context // once it ends, nothing more is replaced
	body              *body.Body
	vehicle           hybrid.Vehicle
	startYaw, goalYaw float64
	freeHeading       bool
	vertices          []vertex
	changed           bool // since it was last improved
	trial             []vertex
}

func newPolyline(ctx context.Context, robot *body.Body, vehicle hybrid.Vehicle, trip *Trip, goalYaw float64, vertices []vertex) *polyline {
	l := &polyline{ctx: ctx, body: robot, vehicle: vehicle, startYaw: trip.Start.Yaw, goalYaw: goalYaw, freeHeading: trip.FreeHeading, vertices: vertices, changed: true}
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
	before := vertex{yaw: l.startYaw, reverse: part[0].reverse}
	if place > 0 {
		before = l.vertices[place-1]
	}
	last, cost := len(part)-1, 0.0
	for i := range part {
		v := &part[i]
		v.settledAt = 0
		switch {
		case i < last:
			v.yaw, v.length = curves.Bearing(v.at, part[i+1].at, v.reverse), v.at.Distance(part[i+1].at)
			v.driving.effort = l.vehicle.Effort(v.leg())
			cost += v.driving.effort
		case endsLine:
			*v = vertex{at: v.at, reverse: before.reverse, yaw: l.goalYaw, driving: price{gap: math.Inf(1)}}
			if l.freeHeading {
				v.yaw = before.yaw
			}
		}
		v.turn = curves.Wrap(v.yaw - before.yaw)
		v.turning.effort = l.vehicle.Effort(curves.Piece{Turn: v.turn})
		if v.reverse != before.reverse {
			v.turning.effort += l.vehicle.ChangePenalty
		}
		cost += v.turning.effort
		before = *v
	}
	for i := 0; i <= last && cost <= limit; i++ {
		v := &part[i]
		l.priceTurn(v, limit-cost)
		cost += v.turning.penalty
		if i < last && cost <= limit {
			v.driving = l.sweep(curves.At(v.at, v.yaw), v.leg(), v.driving.effort, limit-cost)
			cost += v.driving.penalty
		}
	}
	return cost <= limit
}

func (v *vertex) leg() curves.Piece {
	if v.reverse {
		return curves.Piece{Length: -v.length}
	}
	return curves.Piece{Length: v.length}
}

// priceTurn prices a vertex's short turn, or takes the long way round if that is cheaper. Its extra effort counts as penalty.
func (l *polyline) priceTurn(v *vertex, limit float64) {
	from := curves.At(v.at, v.yaw-v.turn)
	v.turning = l.sweep(from, curves.Piece{Turn: v.turn}, v.turning.effort, limit)
	long := curves.Piece{Turn: v.turn - math.Copysign(2*math.Pi, v.turn)}
	extra, limit := l.vehicle.Effort(long)-l.vehicle.Effort(curves.Piece{Turn: v.turn}), min(limit, v.turning.penalty)
	if extra >= limit || math.Abs(v.turn) < sharpTurn {
		return
	}
	if other := l.sweep(from, long, v.turning.effort, limit-extra); other.penalty+extra < v.turning.penalty {
		other.penalty += extra
		v.turn, v.turning = long.Turn, other
	}
}

func (l *polyline) sweep(from curves.Pose, piece curves.Piece, effort, limit float64) price {
	if math.IsNaN(limit) { // an unsafe part came before, and there is no limit
		limit = math.Inf(1)
	}
	swept, ok := l.body.Sweep(from, piece, limit)
	if !ok {
		return price{effort, unsafe.penalty, unsafe.gap}
	}
	return price{effort, swept.Penalty, swept.Gap}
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
