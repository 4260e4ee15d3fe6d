package costmap_test

import (
	"image"
	"slices"
	"testing"

	"github.com/paulmach/orb"

	"gridstar/costmap"
	"gridstar/planner/bench"
	"gridstar/test/workload"
)

func BenchmarkBuild(b *testing.B) {
	workload.Rooms(b, "rooms", func(b *testing.B, grid *costmap.Grid) {
		workload.Time(b, len(grid.Data), "cell", func() error {
			_, err := costmap.New(grid, costmap.DefaultOptions())
			return err
		})
	})
}

// inTurn returns a job that applies two values in turn, so that every call changes something.
func inTurn[T any](apply func(T) error, first, second T) func() error {
	return func() error {
		first, second = second, first
		return apply(second)
	}
}

func BenchmarkChange(b *testing.B) {
	workload.Rooms(b, "similar map", func(b *testing.B, grid *costmap.Grid) {
		similar := &costmap.Grid{Geometry: grid.Geometry, Data: slices.Clone(grid.Data)}
		for i := 1; i < 10; i++ {
			similar.Data[i*grid.Height/10*grid.Width+i*grid.Width/10] ^= costmap.OccupancyFull
		}
		workload.Time(b, len(grid.Data), "cell", inTurn(workload.Costs(grid).Update, similar, grid))
	})
	workload.Rooms(b, "patch", func(b *testing.B, grid *costmap.Grid) {
		costs := workload.Costs(grid)
		patch := func(data []int8) error { return costs.Patch(image.Rect(200, 200, 300, 300), data) }
		workload.Time(b, 100*100, "cell", inTurn(patch, bench.Clutter(100, 1).Data, bench.Clutter(100, 2).Data))
	})
	workload.Rooms(b, "mask", func(b *testing.B, grid *costmap.Grid) {
		site := costmap.Site{Masks: []*costmap.Grid{bench.Clutter(grid.Width, 1)}}
		workload.Time(b, len(grid.Data), "cell", inTurn(workload.Costs(grid).SetSite, site, costmap.Site{}))
	})
	workload.Rooms(b, "zones", func(b *testing.B, grid *costmap.Grid) {
		var site costmap.Site
		side := float64(grid.Width) * grid.Resolution
		for y := 0.0; y < side; y += 5 {
			for x := 0.0; x < side; x += 5 {
				area := orb.MultiPolygon{{{{x, y}, {x + 3, y + 1}, {x + 1, y + 3}}}}
				site.Zones = append(site.Zones, costmap.Zone{Area: area, KeepOut: len(site.Zones)%2 == 0, Cost: 100})
			}
		}
		workload.Time(b, len(site.Zones), "zone", inTurn(workload.Costs(grid).SetSite, site, costmap.Site{}))
	})
}
