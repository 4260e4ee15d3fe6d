// Package workload holds what the benchmarks share: their sizes, their maps and their metric.
package workload

import (
	"fmt"
	"testing"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/bench"
)

// Sizes runs a benchmark at each size.
func Sizes(b *testing.B, name string, run func(b *testing.B, size int), sizes ...int) {
	b.Helper()
	for _, size := range sizes {
		b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) { run(b, size) })
	}
}

// Rooms runs a benchmark on a small map of rooms, and on one with 16 times the cells.
func Rooms(b *testing.B, name string, run func(b *testing.B, grid *costmap.Grid)) {
	b.Helper()
	Sizes(b, name, func(b *testing.B, side int) { run(b, bench.Rooms(side, 1)) }, 500, 2000)
}

// Time runs a job that handles n units, and reports its allocations and the time for each unit.
func Time(b *testing.B, n int, unit string, job func() error) {
	b.Helper()
	b.ReportAllocs()
	for b.Loop() {
		if err := job(); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(n), "ns/"+unit)
}

// Must returns the result of a step of set-up, and panics if that failed.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Costs returns a grid's costmap with the default options.
func Costs(grid *costmap.Grid) *costmap.Costmap {
	return Must(costmap.New(grid, costmap.DefaultOptions()))
}

// Across returns a request between the middles of two opposite corner rooms of a map from Rooms.
func Across(grid *costmap.Grid) planner.Request {
	const inset = 1.6 // metres
	far := float64(grid.Width)*grid.Resolution - inset
	return planner.Request{Start: costmap.Pose{X: inset, Y: inset}, Goal: costmap.Pose{X: far, Y: far}}
}

// Path plans Across a costmap with the default options.
func Path(b *testing.B, costs *costmap.Costmap) planner.Path {
	return Must(Must(planner.New(costs, planner.DefaultOptions())).Plan(b.Context(), Across(costs.Occupancy())))
}
