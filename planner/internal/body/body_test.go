package body

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"

	"gridstar/costmap"
	"gridstar/planner/internal/searchtest"
)

// sampledGap returns the least distance from a moving polygon to points around a cell's square.
func sampledGap(outline []costmap.Point, from, to costmap.Pose, centre costmap.Point, half float64) float64 {
	least := math.Inf(1)
	for step := range 201 {
		t := float64(step) / 200
		at := from.Point().Lerp(to.Point(), t)
		sin, cos := math.Sincos(from.Yaw + t*(to.Yaw-from.Yaw))
		var ring orb.Ring
		for _, p := range append(outline, outline[0]) {
			ring = append(ring, orb.Point{at.X + p.X*cos - p.Y*sin, at.Y + p.X*sin + p.Y*cos})
		}
		for i := range 11 {
			along := half * (float64(i)/5 - 1)
			for _, d := range []costmap.Point{{X: along, Y: half}, {X: along, Y: -half}, {X: half, Y: along}, {X: -half, Y: along}} {
				p := orb.Point{centre.X + d.X, centre.Y + d.Y}
				if planar.RingContains(ring, p) {
					return 0
				}
				least = min(least, planar.DistanceFrom(ring, p))
			}
		}
	}
	return least
}

func TestSweepMatchesSampling(t *testing.T) {
	searchtest.Seeds(t, 600, func(t *testing.T, random *rand.Rand) {
		options := costmap.Options{LethalCostThreshold: 65, FootprintPadding: []float64{0, 0.3, 0.5, 1.2}[random.IntN(4)]}
		for i := range 6 { // a star, often concave
			sin, cos := math.Sincos(float64(i) + random.Float64())
			options.Footprint = append(options.Footprint, costmap.Point{X: 1.5 * cos, Y: sin}.Scale(1+3*random.Float64()))
		}
		grid := searchtest.Blank(30, 30, 1)
		grid.Data[15*30+15] = 100
		costs, err := costmap.New(grid, options)
		if err != nil {
			t.Fatal(err)
		}
		from := costmap.Pose{X: 9 + 12*random.Float64(), Y: 9 + 12*random.Float64(), Yaw: 6 * random.Float64()}
		to := costmap.Pose{X: from.X + random.NormFloat64(), Y: from.Y + random.NormFloat64(), Yaw: from.Yaw + 3*random.Float64() - 1.5}
		half := min(options.FootprintPadding, 0.5)
		gap := sampledGap(options.Footprint, from, to, costmap.Point{X: 15.5, Y: 15.5}, half) - (options.FootprintPadding - half)
		if _, hits := New(costs).Sweep(from, to); hits && gap > 0.1 || !hits && gap <= 0 {
			t.Fatalf("hits is %v with a gap of %v", hits, gap)
		}
	})
}
