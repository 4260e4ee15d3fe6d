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

// Abs returns the magnitude of n.
func Abs(n int) int { return max(n, -n) }
