package planner

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"gridstar/costmap"
	"gridstar/planner/internal/searchtest"
)

var update = flag.Bool("update", false, "rewrite testdata/routes.txt from the routes of this build")

// Every processor and every set of kernels must match the one file, so all of them choose the same
// among equally cheap routes.
func TestRoutesAreTheSameOnEveryProcessor(t *testing.T) {
	const file = "testdata/routes.txt"
	var got strings.Builder
	for _, kind := range []string{"uniform", "weighted"} {
		for _, algorithm := range Algorithms() {
			for _, prepared := range []bool{false, true} {
				routes, digest := digestRoutes(t, kind == "weighted", algorithm, prepared)
				if routes == 0 && (kind == "uniform" || algorithm == AlgorithmAuto) {
					t.Fatalf("%s found no route on any %s map", algorithm, kind)
				}
				fmt.Fprintf(&got, "%s %s prepared=%t routes=%d %x\n", kind, algorithm, prepared, routes, digest)
			}
		}
	}
	if *update {
		if err := os.WriteFile(file, []byte(got.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if got.String() != string(want) {
		t.Errorf("got\n%swant\n%sIf the search was meant to change, run go test ./planner -run %s -update", &got, want, t.Name())
	}
}

// digestRoutes plans on seeded worlds, and returns how many routes it found and a digest of them and of the costs.
func digestRoutes(t *testing.T, weighted bool, algorithm Algorithm, prepared bool) (routes int, digest []byte) {
	t.Helper()
	hash := sha256.New()
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 64))
		costs, options := inflatedWorld(t, random, weighted)
		options.Algorithm = algorithm
		p, err := New(costs, options)
		if err != nil {
			continue // an algorithm that refuses a map shows in the count of routes
		}
		if prepared {
			if err := p.Prepare(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		geometry := costs.Geometry()
		for y := range geometry.Height {
			_, _ = hash.Write(costs.Row(y))
		}
		for range 4 {
			goal := geometry.Centre(searchtest.Cell(random, geometry))
			for range 2 { // the second plan may reuse the first one's search
				start := geometry.Centre(searchtest.Cell(random, geometry))
				request := between(start.X, start.Y, goal.X, goal.Y)
				request.Tolerance = 0.3
				path, err := p.Plan(t.Context(), request)
				if err == nil {
					routes++
				}
				_, _ = fmt.Fprintln(hash, path.Cells)
			}
		}
	}
	return routes, hash.Sum(nil)[:12]
}

// inflatedWorld returns a random costmap and options. Unless weighted, every open cell is free.
func inflatedWorld(t *testing.T, random *rand.Rand, weighted bool) (*costmap.Costmap, Options) {
	t.Helper()
	grid := blank(70+random.IntN(130), 70+random.IntN(130), 0.05)
	grid.Origin = costmap.Pose{X: -3.7, Y: 1.3}
	body, options := unpadded(0.1, 0), DefaultOptions()
	options.Connectivity = []int{4, 8, 8}[random.IntN(3)]
	occupancies := []int8{100, 100, -1}
	if weighted {
		occupancies = append(occupancies, 9, 40)
		body.InflationRadius = 0.55
		// The last halves the cost each half cell, which lands on whole numbers, where rounding shows.
		body.CostScalingFactor = []float64{3, 10, math.Ln2 / 0.025}[random.IntN(3)]
		options.CostTravelMultiplier = []float64{0.3, 2, 22}[random.IntN(3)]
		options.AllowUnknown = random.IntN(2) == 0
	}
	for range 30 {
		box := image.Rect(0, 0, 1+random.IntN(14), 1+random.IntN(14)).Add(searchtest.Cell(random, grid.Geometry))
		fill(grid, box, occupancies[random.IntN(len(occupancies))])
	}
	costs, err := costmap.New(grid, body)
	if err != nil {
		t.Fatal(err)
	}
	return costs, options
}
