package hybrid

import (
	"context"
	"math"

	"gridstar/planner/internal/curves"
)

// step is a piece of a path, with the pose at which it ends and the path's running totals there.
type step struct {
	curves.Piece
	end                       curves.Pose
	effort, penalty, reversed float64
}

// steerShare is what steering from straight to full lock costs, as a share of the turning radius.
const steerShare = 0.7

// nearnessShare is the share of the effort that a short cut saves which it may spend on coming nearer to obstacles.
const nearnessShare = 0.05

// Shorten replaces stretches of the path that Search has just returned with analytic curves that cost less, until ctx ends.
// Here steering costs too, so curves are wide where there is room.
func (s *Search) Shorten(ctx context.Context, path Path) Path {
	s.vehicle.steerPenalty = steerShare * s.vehicle.Radius
	defer func() { s.vehicle.steerPenalty = 0 }()
	s.steps = append(s.steps[:0], step{end: path.Start})
	for _, piece := range path.Pieces {
		s.steps = s.appendStep(s.steps, piece)
	}
	for pass := range 2 {
		s.cut(ctx, pass)
	}
	path.Pieces = path.Pieces[:0]
	for _, step := range s.steps[1:] {
		path.Pieces = append(path.Pieces, step.Piece)
	}
	return path
}

// appendStep appends a safe piece. A straight one goes in parts, so that short cuts can begin and end along it.
func (s *Search) appendStep(steps []step, piece curves.Piece) []step {
	parts := 1
	if piece.Turn == 0 {
		parts = max(1, int(piece.Distance()/s.lattices[standard].step/2))
	}
	part := piece.Share(1 / float64(parts))
	for range parts {
		last := steps[len(steps)-1]
		swept, _ := s.body.Sweep(last.end, part, math.Inf(1))
		steps = append(steps, step{part, part.From(last.end), last.effort + s.vehicle.Effort(part) + s.vehicle.change(last.Piece, part), last.penalty + swept.Penalty, last.reversed + max(0, -part.Length)})
	}
	return steps
}

// cut makes one pass along the path, joining each pose to a far one found by doubling and bisection.
// The second pass begins its short cuts in the middle of straights, so that they span the joints of the first.
func (s *Search) cut(ctx context.Context, pass int) {
	old, last := s.steps, len(s.steps)-1
	s.steps, s.spare = s.spare[:0], old
	s.steps = append(s.steps, old[0])
	for from := 0; from < last; {
		reached, best := from, curves.Curve{}
		try := func(to int) bool {
			var after curves.Piece
			if to < last {
				after = old[to+1].Piece
			}
			before := s.steps[len(s.steps)-1].Piece
			replaced := old[to].effort - old[from].effort + s.vehicle.change(old[to].Piece, after) +
				s.vehicle.change(before, old[from+1].Piece) - s.vehicle.change(old[from].Piece, old[from+1].Piece)
			mayReverse := s.mostReverse - s.steps[len(s.steps)-1].reversed - (old[last].reversed - old[to].reversed) + 1e-6
			curve, _, ok := s.connect(old[from].end, old[to].end, before, after, mayReverse, func(effort float64) float64 {
				return old[to].penalty - old[from].penalty + min(nearnessShare*(replaced-effort), replaced-effort) + 1e-6
			})
			if ok {
				reached, best = to, curve
			}
			return ok
		}
		// Near poses can be hard to join where far ones are easy, so one miss does not end the doubling.
		const mostMisses = 4
		missed, misses := last+1, 0
		for ahead := 2; reached < last && misses < mostMisses && ctx.Err() == nil; ahead *= 2 {
			switch to := min(from+ahead, last); {
			case try(to):
				missed, misses = last+1, 0
			case to == last:
				missed, misses = min(missed, to), mostMisses
			default:
				missed, misses = min(missed, to), misses+1
			}
		}
		for reached > from && missed-reached > 1 {
			if middle := (reached + missed) / 2; !try(middle) {
				missed = middle
			}
		}
		if reached == from {
			s.steps, from = s.appendStep(s.steps, old[from+1].Piece), from+1
		} else {
			for _, piece := range best.Pieces() {
				s.steps = s.appendStep(s.steps, piece)
			}
			from = reached
		}
		s.steps[len(s.steps)-1].end = old[from].end
		for skip := pass * 2; skip > 0 && from < last && old[from+1].Turn == 0; skip-- {
			s.steps, from = s.appendStep(s.steps, old[from+1].Piece), from+1
		}
	}
}
