package planner

import (
	"errors"
	"image"
	"math"
	"testing"

	"gridstar/costmap"
	"gridstar/planner/internal/searchtest"
)

var (
	blank = searchtest.Blank
	fill  = searchtest.Fill
)

func wall(grid *costmap.Grid, x0, y0, x1, y1 int) { fill(grid, image.Rect(x0, y0, x1, y1), 100) }

// unpadded returns the costmap options of a disc that only keeps clear of the centres of lethal cells.
func unpadded(radius, inflation float64) costmap.Options {
	o := costmap.DefaultOptions()
	o.RobotRadius, o.FootprintPadding, o.InflationRadius = radius, 0, inflation
	o.InflateUnknownAreas = false
	return o
}

func build(tb testing.TB, grid *costmap.Grid, body costmap.Options, changes ...func(*Options)) *Planner {
	tb.Helper()
	costs, err := costmap.New(grid, body)
	if err != nil {
		tb.Fatal(err)
	}
	options := DefaultOptions()
	for _, change := range changes {
		change(&options)
	}
	p, err := New(costs, options)
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

func between(x0, y0, x1, y1 float64) Request {
	return Request{Start: costmap.Pose{X: x0, Y: y0}, Goal: costmap.Pose{X: x1, Y: y1}}
}

// mustPlan returns a path after sampling it finely for blocked cells.
func mustPlan(tb testing.TB, p *Planner, request Request) Path {
	tb.Helper()
	path, err := p.Plan(tb.Context(), request)
	if err != nil {
		tb.Fatalf("%+v: %v", request, err)
	}
	for point := range samples(path.Poses) {
		cell, ok := p.costs.Geometry().CellAt(point)
		nearEnd := min(point.Distance(request.Start.Point()), point.Distance(request.Goal.Point())) < p.costs.Body().Length+3*p.scale.geometry.Resolution
		if !ok || p.costs.At(cell) == costmap.Lethal || !p.router.model.Open(cell) && p.robot.rule.Shape.Round() && !nearEnd {
			tb.Fatalf("%+v: the path enters the blocked cell %v", request, cell)
		}
	}
	return path
}

func samples(poses []costmap.Pose) func(func(costmap.Point) bool) {
	return func(yield func(costmap.Point) bool) {
		for i, pose := range poses {
			for step := range 25 {
				if !yield(pose.Point().Lerp(poses[min(i+1, len(poses)-1)].Point(), float64(step)/25)) {
					return
				}
			}
		}
	}
}

func mustFail(tb testing.TB, p *Planner, request Request, want error) error {
	tb.Helper()
	path, err := p.Plan(tb.Context(), request)
	if !errors.Is(err, want) || len(path.Poses) > 0 {
		tb.Fatalf("%+v: got %d poses and error %v, want %v", request, len(path.Poses), err, want)
	}
	return err
}

func angleBetween(a, b float64) float64 { return math.Abs(math.Remainder(a-b, 2*math.Pi)) }
