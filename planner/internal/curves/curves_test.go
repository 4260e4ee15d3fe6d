package curves

import (
	"math"
	"math/rand/v2"
	"testing"
)

// shortest checks that each curve ends at the goal within the radius, and returns the least length.
func shortest(t *testing.T, curves []Curve, from, to Pose, radius float64, reverses bool) float64 {
	t.Helper()
	least := math.Inf(1)
	for _, c := range curves {
		at, length := from, 0.0
		for _, piece := range c.Pieces() {
			if math.Abs(piece.Turn)*radius > math.Abs(piece.Length)+1e-9 || piece.Length < 0 && !reverses {
				t.Fatalf("%v to %v: %+v cannot be driven", from, to, piece)
			}
			at, length = piece.From(at), length+math.Abs(piece.Length)
		}
		if at.Point().Distance(to.Point()) > 1e-6 || math.Abs(Wrap(at.Yaw-to.Yaw)) > 1e-6 {
			t.Fatalf("%v to %v: %+v ends at %v", from, to, c.Pieces(), at)
		}
		least = min(least, length)
	}
	return least
}

func TestCurvesReachTheirEndAndNothingDrivableIsShorter(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for range 30_000 {
		radius := 0.2 + 3*random.Float64()
		from := Pose{X: random.NormFloat64(), Y: random.NormFloat64(), Yaw: 9 * random.NormFloat64()}
		// Drive at random, so that a curve of this length is known to exist.
		to, driven, reversed := from, 0.0, false
		for range random.IntN(6) {
			length := radius * []float64{2 * random.Float64(), 0.5 * random.Float64(), -random.Float64(), math.Pi / 2}[random.IntN(4)]
			to = Piece{Length: length, Turn: length / radius * float64(random.IntN(3)-1)}.From(to)
			driven, reversed = driven+math.Abs(length), reversed || length < 0
		}
		dubins := shortest(t, AppendDubins(nil, from, to, radius), from, to, radius, false)
		reedsShepp := shortest(t, AppendReedsShepp(nil, from, to, radius), from, to, radius, true)
		if math.IsInf(dubins, 1) || reedsShepp > min(dubins, driven)+1e-6 || !reversed && dubins > driven+1e-6 {
			t.Fatalf("%v to %v, radius %v: Dubins %v, Reeds-Shepp %v, driven %v", from, to, radius, dubins, reedsShepp, driven)
		}
		if length := shortest(t, AppendPivoting(nil, from, to, reversed), from, to, 0, reversed); length > driven+1e-6 {
			t.Fatalf("%v to %v: pivoting takes %v", from, to, length)
		}
	}
}
