package nav2_test

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"gridstar/costmap"
	"gridstar/costmap/mapfile"
	"gridstar/test/prereq"
	"gridstar/test/workload"
)

var planners = []string{"GridBased", "NavFn", "Smac2D", "ThetaStar"}

var peers = plannerParameters(`planner_plugins: [GridBased, NavFn, Smac2D, ThetaStar], NavFn: {plugin: 'nav2_navfn_planner::NavfnPlanner'},
	Smac2D: {plugin: 'nav2_smac_planner::SmacPlanner2D'}, ThetaStar: {plugin: 'nav2_theta_star_planner::ThetaStarPlanner'}`)

// BenchmarkPeers asks each planner in one planner_server for the same 100 paths, drawn as Nav2's own benchmark draws them.
// Figures are over the queries that all of them solve. On the warehouse, 20 crates move to new places before each query.
func BenchmarkPeers(b *testing.B) {
	b.Run("100by100_20", func(b *testing.B) { compare(b, "nav2_100by100_20/100by100_20.yaml", 0, 50) })
	b.Run("warehouse", func(b *testing.B) { compare(b, "nav2_warehouse/warehouse.yaml", 20, 25) })
}

// tally is one planner's results.
type tally struct {
	first                           float64 // milliseconds
	times, lengths, means, highests []float64
	failures                        int
}

func compare(b *testing.B, name string, crates int, leastRatio float64) {
	const queries, crateSide, leastFirstRatio = 100, 16, 10
	r := newRig(b, workload.Must(mapfile.Load(prereq.Data(b, "maps/"+name))).Grid)
	random, world := rand.New(rand.NewPCG(*seed, 0)), r.grid
	r.startPlanner(costmap.Pose{X: 5, Y: 5}, peers)
	tallies := make([]tally, len(planners))
	for b.Loop() {
		var costs []byte
		for solved := 0; solved < queries; {
			if crates > 0 {
				world = &costmap.Grid{Geometry: world.Geometry, Data: slices.Clone(r.grid.Data)}
				for range crates {
					workload.Fill(world, image.Rect(0, 0, crateSide, crateSide).Add(image.Pt(random.IntN(world.Width-crateSide), random.IntN(world.Height-crateSide))))
				}
				r.publishMap("map", world)
			}
			if crates > 0 || costs == nil {
				costs = r.awaitCosts(func(costs []byte) bool { return showsWalls(costs, world) })
			}
			ends, answers := r.drawEnds(random, costs), make([]reply, len(planners))
			for _, i := range random.Perm(len(planners)) {
				answers[i] = r.do(command{What: "plan", Name: planners[i], Poses: ends})
				if answers[i].State != succeeded {
					tallies[i].failures++
				} else if tallies[i].first == 0 {
					tallies[i].first = 1000 * answers[i].Seconds
				}
			}
			if !slices.ContainsFunc(answers, func(a reply) bool { return a.State != succeeded }) {
				solved++
				for i, answer := range answers {
					tallies[i].add(answer, func(at costmap.Point) float64 { return float64(costs[r.index(at)]) })
				}
			}
		}
	}
	best := math.Inf(1)
	for i, t := range tallies {
		b.Logf("%-10s median %.3f ms, mean %.3f ms, first %.1f ms, length %.2f m, mean cost %.1f, highest cost %.0f, %d failures", planners[i],
			median(t.times), stat.Mean(t.times, nil), t.first, stat.Mean(t.lengths, nil), stat.Mean(t.means, nil), stat.Mean(t.highests, nil), t.failures)
		if i > 0 {
			best = min(best, median(t.times))
		}
	}
	ratio, firstRatio := best/median(tallies[0].times), tallies[1].first/tallies[0].first
	b.ReportMetric(ratio, "x-best-peer")
	b.ReportMetric(firstRatio, "x-navfn-first")
	if ratio < leastRatio || crates == 0 && firstRatio < leastFirstRatio {
		b.Errorf("gridstar is %.1f times as fast as the best peer, and %.1f times as fast as NavFn at first", ratio, firstRatio)
	}
}

// drawEnds returns two poses, over 3 m apart and 100 cells from the map's edge, on costs under 210.
func (r *rig) drawEnds(random *rand.Rand, costs []byte) (ends []costmap.Pose) {
	const border, dearest, apart = 100, 210, 3
	for len(ends) < 2 {
		at := r.grid.Centre(image.Pt(border+random.IntN(r.grid.Width-2*border), border+random.IntN(r.grid.Height-2*border)))
		if costs[r.index(at)] < dearest && (len(ends) == 0 || at.Distance(ends[0].Point()) > apart) {
			ends = append(ends, costmap.Pose{X: at.X, Y: at.Y, Yaw: 2 * math.Pi * random.Float64()})
		}
	}
	return ends
}

func (t *tally) add(answer reply, costAt func(costmap.Point) float64) {
	length, costs := 0.0, make([]float64, len(answer.Poses))
	for i, pose := range answer.Poses {
		length += pose.Point().Distance(answer.Poses[max(0, i-1)].Point())
		costs[i] = costAt(pose.Point())
	}
	t.times, t.lengths = append(t.times, 1000*answer.Seconds), append(t.lengths, length)
	t.means, t.highests = append(t.means, stat.Mean(costs, nil)), append(t.highests, slices.Max(costs))
}

func median(values []float64) float64 {
	return stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
}
