package curves

import (
	"math"
	"math/cmplx"
)

// AppendDubins appends the forward curves among which the shortest must be (Dubins, 1957).
func AppendDubins(curves []Curve, from, to Pose, radius float64) []Curve {
	return solve(curves, from, to, radius, false)
}

// AppendBackwardDubins is AppendDubins for a car that only reverses.
func AppendBackwardDubins(curves []Curve, from, to Pose, radius float64) []Curve {
	first := len(curves)
	curves = AppendDubins(curves, At(from.Point(), from.Yaw+math.Pi), At(to.Point(), to.Yaw+math.Pi), radius)
	for i := range curves[first:] {
		for k := range curves[first+i].count {
			curves[first+i].pieces[k].Length *= -1
		}
	}
	return curves
}

// AppendReedsShepp appends the curves, forward and reversing, among which the shortest must be
// (Reeds and Shepp, 1990), and those of AppendDubins.
func AppendReedsShepp(curves []Curve, from, to Pose, radius float64) []Curve {
	return solve(curves, from, to, radius, true)
}

// A hand is the side of a turning circle: 1 for left and -1 for right.
var hands = [2]float64{1, -1}

// problem asks for the curves that begin on one turning circle and end on another, with a radius of 1
// and the start at the origin, heading along the real axis.
//
// Whatever lies between the first and the last arc moves the circle's centre by a fixed distance. So the
// middle is sized to span the two centres, the first arc turns it to point at the second centre, and the
// last arc makes up the heading.
type problem struct {
	curves          []Curve
	radius, yaw     float64
	reverses        bool
	first, last     float64 // hands
	span, direction float64 // from the first centre to the last
}

func solve(curves []Curve, from, to Pose, radius float64, reverses bool) []Curve {
	p := problem{curves: curves, radius: radius, yaw: to.Yaw - from.Yaw, reverses: reverses}
	end := complex((to.X-from.X)/radius, (to.Y-from.Y)/radius) * cmplx.Rect(1, -from.Yaw)
	endLeft := cmplx.Rect(1, p.yaw+math.Pi/2)
	for _, p.first = range hands {
		for _, p.last = range hands {
			if p.span, p.direction = cmplx.Polar(end + complex(p.last, 0)*endLeft - complex(0, p.first)); p.span < negligible {
				p.span, p.direction = 0, 0
			}
			p.withStraight(0, 0)
			p.ofArcs()
			if reverses {
				for _, quarter := range [2]float64{math.Pi / 2, -math.Pi / 2} {
					p.withStraight(quarter, 0)
					p.withStraight(0, quarter)
					if p.first != p.last {
						p.withStraight(quarter, quarter)
					}
				}
			}
		}
	}
	return p.curves
}

// middle is what lies between the first and the last arc.
type middle struct {
	Curve
	hand    float64
	heading complex128
	shift   complex128 // of the turning circle's centre
}

func (p *problem) begin() middle { return middle{hand: p.first, heading: 1} }

// changeTo moves to the turning circle on one hand.
func (m *middle) changeTo(hand float64) {
	m.shift += complex(0, hand-m.hand) * m.heading
	m.hand = hand
}

func (m *middle) arc(hand, length float64) {
	if length != 0 {
		m.changeTo(hand)
		m.heading *= cmplx.Rect(1, hand*length)
		m.add(Piece{Length: length, Turn: hand * length})
	}
}

// withStraight solves for a straight between two arcs of given lengths, which run the same way as it does.
func (p *problem) withStraight(before, after float64) {
	m := p.begin()
	m.arc(-p.first, before)
	along, place := m.heading, m.count
	m.count++
	m.arc(-p.last, after)
	m.changeTo(p.last)
	shift := m.shift * cmplx.Conj(along)
	square := p.span*p.span - imag(shift)*imag(shift)
	if square < -negligible {
		return
	}
	for _, sign := range hands {
		length := sign*math.Sqrt(max(0, square)) - real(shift)
		if length*(before+after) >= 0 && (p.reverses || length >= 0) {
			solved := m
			solved.pieces[place] = Piece{Length: length}
			solved.shift += complex(length, 0) * along
			p.finish(&solved)
		}
	}
}

// ofArcs solves for one arc between circles of the same hand, or two equal ones between circles of opposite hands.
func (p *problem) ofArcs() {
	try := func(cosine, second float64) {
		if math.Abs(cosine) > 1 {
			return
		}
		angle := math.Acos(cosine)
		lengths := []float64{2*math.Pi - angle, angle, -angle}
		switch {
		case !p.reverses:
			lengths = lengths[:2]
		case second != 0:
			lengths = lengths[1:]
		}
		for _, length := range lengths {
			m := p.begin()
			m.arc(-p.first, length)
			m.arc(p.first, second*length)
			m.changeTo(p.last)
			p.finish(&m)
		}
	}
	switch {
	case p.first == p.last:
		try(1-p.span*p.span/8, 0)
	case p.reverses:
		try((2+p.span)/4, -1)
		try((20-p.span*p.span)/16, 1)
	}
}

// finish adds the first and the last arc: forward if the middle is, and the short way if the vehicle reverses.
func (p *problem) finish(m *middle) {
	first, forward := p.direction, true
	if p.span > 0 {
		first -= cmplx.Phase(m.shift)
	}
	last := p.yaw - first
	for _, piece := range m.Pieces() {
		last, forward = last-piece.Turn, forward && piece.Length >= 0
	}
	first, last = Wrap(p.first*first), Wrap(p.last*last)
	emit := func(first, last float64) {
		var c Curve
		c.add(Piece{Length: first * p.radius, Turn: p.first * first})
		for _, piece := range m.Pieces() {
			c.add(Piece{Length: piece.Length * p.radius, Turn: piece.Turn})
		}
		c.add(Piece{Length: last * p.radius, Turn: p.last * last})
		p.curves = append(p.curves, c)
	}
	if p.reverses {
		emit(first, last)
	}
	if forward && (!p.reverses || min(first, last) < 0) {
		emit(ahead(first), ahead(last))
	}
}

// ahead returns the forward arc that ends where a wrapped one does.
func ahead(length float64) float64 {
	if length < -negligible {
		return length + 2*math.Pi
	}
	return max(0, length)
}
