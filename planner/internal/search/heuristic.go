package search

import "math"

// Heuristic estimates the cost between two cells. No step costs less than its length, so each of
// these is admissible and consistent, except Manhattan when there are diagonal steps.
type Heuristic uint8

// The heuristics, from the weakest to the strongest.
const (
	None Heuristic = iota
	Chebyshev
	Euclidean
	Octile
	Manhattan
)

// Estimate returns the least cost, in cells, of moving dx columns and dy rows.
func (h Heuristic) Estimate(dx, dy int) float64 {
	long, short := float64(max(Abs(dx), Abs(dy))), float64(min(Abs(dx), Abs(dy)))
	switch h {
	case Chebyshev:
		return long
	case Euclidean:
		return math.Sqrt(float64(dx*dx + dy*dy))
	case Octile:
		return long + float64((math.Sqrt2-1)*short)
	case Manhattan:
		return long + short
	default:
		return 0
	}
}

// Abs returns the magnitude of n, without a branch.
func Abs[T int | int64](n T) T {
	sign := T(int64(n) >> 63)
	return n ^ sign - sign
}

// Linear returns the heuristic in whole numbers, given the costs of a straight and a diagonal step: so much
// for each cell of the longer offset, and so much for each of the shorter. For Euclidean that is
// the octagon which touches the circle from within.
func (h Heuristic) Linear(straight, diagonal uint32) (perLong, perShort uint32) {
	switch h {
	case Chebyshev:
		return straight, 0
	case Euclidean:
		return straight * 923 / 1000, straight * 382 / 1000
	case Octile:
		return straight, diagonal - straight
	case Manhattan:
		return straight, straight
	default:
		return 0, 0
	}
}
