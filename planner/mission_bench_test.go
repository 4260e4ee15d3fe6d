package planner_test

import (
	"math"
	"testing"
	"time"

	"github.com/paulmach/orb"

	"gridstar/costmap"
	"gridstar/costmap/mapfile"
	"gridstar/planner"
	"gridstar/planner/bench"
	"gridstar/test/prereq"
	"gridstar/test/workload"
)

// warehouse returns a planner with tables on Nav2's warehouse, and some requests that it can solve.
func warehouse(b *testing.B, count int, zones func(orb.Bound) []costmap.Zone) (*planner.Planner, []planner.Request) {
	b.Helper()
	grid, options := workload.Must(mapfile.Load(prereq.Data(b, "maps/nav2_warehouse/warehouse.yaml"))).Grid, costmap.DefaultOptions()
	if zones != nil {
		far := grid.Frame().ToWorld(costmap.Point{X: float64(grid.Width), Y: float64(grid.Height)})
		options.Site.Zones = zones(orb.Bound{Min: orb.Point{grid.Origin.X, grid.Origin.Y}, Max: orb.Point{far.X, far.Y}})
	}
	costs := workload.Must(costmap.New(grid, options))
	p := workload.Must(planner.New(costs, planner.DefaultOptions()))
	if err := p.Prepare(b.Context()); err != nil {
		b.Fatal(err)
	}
	return p, workload.Must(bench.Requests(b.Context(), costs, planner.DefaultOptions(), count, 1))
}

// timePlans returns the mean seconds of some plans.
func timePlans(b *testing.B, p *planner.Planner, requests []planner.Request) float64 {
	b.Helper()
	began := time.Now()
	for _, request := range requests {
		p.Recycle(workload.Must(p.Plan(b.Context(), request)))
	}
	return time.Since(began).Seconds() / float64(len(requests))
}

func reportPlans(b *testing.B, plans, most float64) {
	b.Helper()
	b.ReportMetric(plans, "plans")
	if plans > most {
		b.Errorf("it takes as long as %.2f plain plans; the target is %v", plans, most)
	}
}

func BenchmarkNearestOf50Goals(b *testing.B) {
	p, plain := warehouse(b, 250, nil)
	choices := make([]planner.Request, 200)
	for i := range choices {
		choices[i] = plain[i]
		for _, other := range plain[i+1:][:49] {
			choices[i].OtherGoals = append(choices[i].OtherGoals, other.Goal)
		}
	}
	var own, other float64
	for b.Loop() {
		own, other = own+timePlans(b, p, choices), other+timePlans(b, p, plain)
	}
	reportPlans(b, own/other, 2)
}

// BenchmarkMatrixOf200 compares a matrix with its 39,800 plans. Run it with -cpu 1, since the plans use one core.
func BenchmarkMatrixOf200(b *testing.B) {
	p, requests := warehouse(b, 200, nil)
	stations := make([]costmap.Point, len(requests))
	for i, request := range requests {
		stations[i] = request.Goal.Point()
	}
	var own, other float64
	for b.Loop() {
		began := time.Now()
		m := workload.Must(p.Matrix(b.Context(), stations, nil))
		own += time.Since(began).Seconds()
		began = time.Now()
		for i, from := range requests {
			for j, to := range requests {
				if i == j {
					continue
				}
				path, err := p.Plan(b.Context(), planner.Request{Start: from.Goal, Goal: to.Goal})
				if (err != nil) != math.IsInf(m.Costs[i][j], 1) || err == nil && math.Abs(m.Costs[i][j]-path.Cost) > path.Cost/1000 {
					b.Fatalf("from %v to %v the matrix has %v, and a plan %v and %v", from.Goal, to.Goal, m.Costs[i][j], path.Cost, err)
				}
				p.Recycle(path)
			}
		}
		other += time.Since(began).Seconds()
	}
	reportPlans(b, own/other*39800, 3980)
}

// BenchmarkOneWay makes a third of the floor one-way: as six aisles that run north and south in turn, or as one block.
func BenchmarkOneWay(b *testing.B) {
	part := func(floor orb.Bound, x0, y0, x1, y1, degrees float64) costmap.Zone {
		at := func(x, y float64) orb.Point {
			return orb.Point{floor.Left() + x*(floor.Right()-floor.Left()), floor.Bottom() + y*(floor.Top()-floor.Bottom())}
		}
		return costmap.Zone{OneWay: true, Heading: degrees * math.Pi / 180, Area: orb.MultiPolygon{orb.Bound{Min: at(x0, y0), Max: at(x1, y1)}.ToPolygon()}}
	}
	for name, zones := range map[string]func(orb.Bound) []costmap.Zone{
		"aisles": func(floor orb.Bound) (zones []costmap.Zone) {
			for i := range 6 {
				left := (float64(i) + 0.3) / 6
				zones = append(zones, part(floor, left, 0.1, left+0.07, 0.9, float64(90+180*i)))
			}
			return zones
		},
		"block": func(floor orb.Bound) []costmap.Zone { return []costmap.Zone{part(floor, 0.25, 0.17, 0.75, 0.83, 90)} },
	} {
		b.Run(name, func(b *testing.B) {
			ruled, requests := warehouse(b, 200, zones)
			plain, _ := warehouse(b, 1, nil)
			var own, other float64
			for b.Loop() {
				own, other = own+timePlans(b, ruled, requests), other+timePlans(b, plain, requests)
			}
			reportPlans(b, own/other, 2)
		})
	}
}
