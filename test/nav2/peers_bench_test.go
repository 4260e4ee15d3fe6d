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
// Figures are over the queries that all of them solve. On the warehouse, obstacles come and go before each query: five people
// within 3 m of the start, as a robot's sensors would report them, or 20 crates anywhere on the map.
func BenchmarkPeers(b *testing.B) {
	b.Run("100by100_20", func(b *testing.B) { compare(b, "nav2_100by100_20/100by100_20.yaml", crowd{}, 50) })
	b.Run("people", func(b *testing.B) { compare(b, "nav2_warehouse/warehouse.yaml", crowd{5, 0.4, 3}, 25) })
	b.Run("crates", func(b *testing.B) { compare(b, "nav2_warehouse/warehouse.yaml", crowd{20, 0.5, 0}, 0) })
}

// crowd is square obstacles, in metres, within some reach of the start or, if that is 0, anywhere.
type crowd struct {
	count       int
	side, reach float64
}

// around returns a map with a new crowd, none of whom stands at the ends of the path.
func (c crowd) around(ends []costmap.Pose, grid *costmap.Grid, random *rand.Rand) *costmap.Grid {
	world, side := &costmap.Grid{Geometry: grid.Geometry, Data: slices.Clone(grid.Data)}, int(c.side/grid.Resolution)
	for placed := 0; placed < c.count; {
		corner := image.Pt(random.IntN(grid.Width-side), random.IntN(grid.Height-side))
		toStart, toGoal := grid.Centre(corner).Distance(ends[0].Point()), grid.Centre(corner).Distance(ends[1].Point())
		if min(toStart, toGoal) > 1.2 && (c.reach == 0 || toStart < c.reach) {
			workload.Fill(world, image.Rect(0, 0, side, side).Add(corner))
			placed++
		}
	}
	return world
}

// tally is one planner's results.
type tally struct {
	first                           float64 // milliseconds
	times, lengths, means, highests []float64
	failures                        int
}

func compare(b *testing.B, name string, obstacles crowd, leastRatio float64) {
	const queries, leastFirstRatio = 100, 10
	r := newRig(b, workload.Must(mapfile.Load(prereq.Data(b, "maps/"+name))).Grid)
	random := rand.New(rand.NewPCG(*seed, 0))
	r.startPlanner(costmap.Pose{X: 5, Y: 5}, peers, costmapParameters("update_frequency: 5.0"))
	tallies := make([]tally, len(planners))
	for b.Loop() {
		empty := r.awaitCosts(func(costs []byte) bool { return showsWalls(costs, r.grid) })
		for solved := 0; solved < queries; {
			ends, answers, costs := r.drawEnds(random, empty), make([]reply, len(planners)), empty
			if obstacles.count > 0 {
				world := obstacles.around(ends, r.grid, random)
				r.publishMap("map", world)
				costs = r.awaitCosts(func(costs []byte) bool { return showsWalls(costs, world) })
			}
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
	if ratio < leastRatio || obstacles.count == 0 && firstRatio < leastFirstRatio {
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
