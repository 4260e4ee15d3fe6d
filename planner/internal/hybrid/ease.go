package hybrid

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"gridstar/planner/internal/curves"
)

// rampShare is the distance over which a car changes its steering where there is room, as a share of its turning radius.
const rampShare = 0.6

// shortestRamp is the least such distance that poses a cell apart can show.
const shortestRamp = 3.0

// Ease turns each jump in the steering of the path that Search has just returned into a ramp, where there is room for that.
// A car still steers at a standstill, at its ends and cusps.
func (s *Search) Ease(ctx context.Context, path Path) Path {
	path.Pieces = s.appendEased(ctx, nil, path.Start, merged(path.Pieces))
	return path
}

// appendEased appends a section with ramps that cost it little room. If the longest will not do, it eases its two parts, or else tries shorter ones.
func (s *Search) appendEased(ctx context.Context, eased []curves.Piece, from curves.Pose, section []curves.Piece) []curves.Piece {
	longest := max(rampShare*s.vehicle.Radius, shortestRamp)
	first, second := parts(section, longest)
	penalty, _ := s.sweep(from, section, unlimited)
	for ramp := longest; len(section) > 1 && ramp >= max(longest/8, shortestRamp) && ctx.Err() == nil; ramp /= 2 {
		if ramped, ok := withRamps(from, section, ramp, s.vehicle.Radius); ok && !s.vehicle.twitches(curves.Piece{}, ramped, curves.Piece{}) {
			if _, ok := s.sweep(from, ramped, 1.1*penalty+longest/10); ok {
				return append(eased, ramped...)
			}
		}
		if second != nil {
			return s.appendEased(ctx, s.appendEased(ctx, eased, from, first), endOf(from, first), second)
		}
	}
	return append(eased, section...)
}

// parts cuts a section where the steering needs no ramp: in the middle of its longest straight if that is long, or else at its first cusp.
func parts(section []curves.Piece, ramp float64) (first, second []curves.Piece) {
	at, longest := 0, 3*ramp
	for i := 1; i < len(section)-1; i++ {
		if length := math.Abs(section[i].Length); section[i].Turn == 0 && length > longest {
			at, longest = i, length
		}
	}
	if at > 0 {
		half := []curves.Piece{section[at].Share(0.5)}
		return slices.Concat(section[:at], half), slices.Concat(half, section[at+1:])
	}
	if leg, _ := firstLeg(section, false); len(leg) < len(section) {
		return leg, section[len(leg):]
	}
	return section, nil
}

// withRamps returns pieces whose curvature is the moving average of a section's, and which end where it does.
// Averaging moves the end a little. Newton's method takes that up in the lengths, within full lock.
func withRamps(from curves.Pose, section []curves.Piece, ramp, radius float64) (ramped []curves.Piece, ok bool) {
	const mostRounds, nearEnough = 20, 1e-8
	goal, trial := endOf(from, section), slices.Clone(section)
	for range mostRounds {
		ramped = ramped[:0]
		for first := 0; first < len(section); {
			leg, length := firstLeg(section[first:], false)
			ramped = appendAveraged(ramped, trial[first:][:len(leg)], length, ramp)
			first += len(leg)
		}
		end := endOf(from, ramped)
		miss := r3.Vec{X: goal.X - end.X, Y: goal.Y - end.Y, Z: radius * (goal.Yaw - end.Yaw)}
		if r3.Norm(miss) < nearEnough {
			return ramped, true
		}
		if !stretch(trial, from, end, miss, radius) {
			break
		}
	}
	return nil, false
}

// stretch changes the lengths of pieces, and the turns of gentle arcs, by the least that would move their end by miss.
// It reports false if a piece would vanish, double or pass full lock.
func stretch(pieces []curves.Piece, at, end curves.Pose, miss r3.Vec, radius float64) bool {
	const gentleLock = 0.8
	// The effects on the end of making each piece a cell longer, and of turning it further as by a cell at full lock.
	longer, further := make([]r3.Vec, len(pieces)), make([]r3.Vec, len(pieces))
	var gram [3]r3.Vec
	for i, p := range pieces {
		aboutMiddle := end.Point().Sub(p.Share(0.5).From(at).Point()).Scale(1 / radius)
		at = p.From(at)
		heading, lever, curvature := curves.Heading(at.Yaw), end.Point().Sub(at.Point()), p.Turn/p.Length
		longer[i] = r3.Vec{X: heading.X - curvature*lever.Y, Y: heading.Y + curvature*lever.X, Z: curvature * radius}
		if p.Turn != 0 && math.Abs(curvature)*radius < gentleLock {
			further[i] = r3.Vec{X: -aboutMiddle.Y, Y: aboutMiddle.X, Z: 1}
		}
		for _, effect := range [2]r3.Vec{longer[i], further[i]} {
			for k, part := range [3]float64{effect.X, effect.Y, effect.Z} {
				gram[k] = r3.Add(gram[k], r3.Scale(part*math.Abs(p.Length), effect))
			}
		}
	}
	// Cramer's rule.
	minors := [3]r3.Vec{r3.Cross(gram[1], gram[2]), r3.Cross(gram[2], gram[0]), r3.Cross(gram[0], gram[1])}
	pull := r3.Scale(1/r3.Dot(gram[0], minors[0]), r3.Vec{X: r3.Dot(miss, minors[0]), Y: r3.Dot(miss, minors[1]), Z: r3.Dot(miss, minors[2])})
	for i, p := range pieces {
		growth := r3.Dot(pull, longer[i]) * math.Copysign(1, p.Length)
		pieces[i] = p.Share(1 + growth)
		pieces[i].Turn += r3.Dot(pull, further[i]) * math.Abs(p.Length) / radius
		if !(math.Abs(growth) < 1) || math.Abs(pieces[i].Turn)*radius > math.Abs(pieces[i].Length)*(1+1e-9) {
			return false
		}
	}
	return true
}

// appendAveraged appends a leg in short parts, each with the mean curvature over a ramp around it. The leg is mirrored at its
// ends, which keeps its whole turn. The number of parts follows from a nominal length, so that it does not change with the leg's own.
func appendAveraged(out, leg []curves.Piece, nominal, ramp float64) []curves.Piece {
	const partsPerRamp = 16
	if len(leg) == 1 {
		return append(out, leg...)
	}
	size := max(1, ramp/partsPerRamp)
	count := int(math.Ceil(nominal / size))
	reach, length := min(int(ramp/size/2), count), 0.0
	for _, p := range leg {
		length += p.Length
	}
	turned := make([]float64, count+1) // from the leg's start to that of each part
	begin, before, piece := 0.0, 0.0, 0
	for i := range turned {
		along := length * float64(i) / float64(count)
		for piece < len(leg)-1 && math.Abs(begin+leg[piece].Length) < math.Abs(along) {
			begin, before, piece = begin+leg[piece].Length, before+leg[piece].Turn, piece+1
		}
		turned[i] = before + leg[piece].Turn*(along-begin)/leg[piece].Length
	}
	mirrored := func(i int) float64 {
		switch {
		case i < 0:
			return -turned[-i]
		case i > count:
			return 2*turned[count] - turned[2*count-i]
		}
		return turned[i]
	}
	for i := range count {
		out = appendMerging(out, curves.Piece{Length: length / float64(count), Turn: (mirrored(i+reach+1) - mirrored(i-reach)) / float64(2*reach+1)})
	}
	return out
}

// merged returns pieces with no two in a row that continue each other.
func merged(pieces []curves.Piece) (out []curves.Piece) {
	for _, p := range pieces {
		out = appendMerging(out, p)
	}
	return out
}

func appendMerging(pieces []curves.Piece, p curves.Piece) []curves.Piece {
	const sameCurvature = 1e-13
	if last := len(pieces) - 1; last >= 0 && pieces[last].Length*p.Length > 0 && math.Abs(pieces[last].Turn/pieces[last].Length-p.Turn/p.Length) < sameCurvature {
		pieces[last] = curves.Piece{Length: pieces[last].Length + p.Length, Turn: pieces[last].Turn + p.Turn}
		return pieces
	}
	return append(pieces, p)
}

func endOf(at curves.Pose, pieces []curves.Piece) curves.Pose {
	for _, p := range pieces {
		at = p.From(at)
	}
	return at
}
