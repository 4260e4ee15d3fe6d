package planner_test

import (
	"errors"
	"fmt"
	"testing"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/test/workload"
)

// cutAcross walls off the upper half of a grid, but for a gap of some cells.
func cutAcross(grid *costmap.Grid, gap int) {
	row := grid.Data[(grid.Height/2+20)*grid.Width:][:grid.Width]
	for x := range row {
		if x < 30 || x >= 30+gap {
			row[x] = costmap.OccupancyFull
		}
	}
}

// BenchmarkPlan follows each plan by one of two cells to another goal, so that no search is reused.
func BenchmarkPlan(b *testing.B) {
	for _, c := range []struct {
		name   string
		change func(*costmap.Grid, *planner.Request)
		used   func(planner.Path) bool
	}{
		{"plain", func(*costmap.Grid, *planner.Request) {}, func(p planner.Path) bool { return p.GoalOffset+p.EscapeLength == 0 }},
		{"tolerance, blocked goal", func(_ *costmap.Grid, r *planner.Request) { r.Goal.X, r.Tolerance = r.Goal.X+1.55, 1 },
			func(p planner.Path) bool { return p.GoalOffset > 0 }},
		{"tolerance, unreachable goal", func(g *costmap.Grid, r *planner.Request) { cutAcross(g, 0); r.Tolerance = r.Goal.Y },
			func(p planner.Path) bool { return p.GoalOffset > 0 }},
		{"escape", func(_ *costmap.Grid, r *planner.Request) { r.Start.X = 0.15 }, func(p planner.Path) bool { return p.EscapeLength > 0 }},
	} {
		workload.Rooms(b, c.name, func(b *testing.B, grid *costmap.Grid) {
			request := workload.Across(grid)
			c.change(grid, &request)
			p := workload.Must(planner.New(workload.Costs(grid), planner.DefaultOptions()))
			nearby := planner.Request{Start: costmap.Pose{X: 1.5, Y: 1.5}, Goal: costmap.Pose{X: 1.6, Y: 1.5}}
			workload.Time(b, len(grid.Data), "cell", func() error {
				path, err := p.Plan(b.Context(), request)
				if err == nil && !c.used(path) {
					return errors.New("the plan does not use the feature")
				}
				_, nearbyErr := p.Plan(b.Context(), nearby)
				return errors.Join(err, nearbyErr)
			})
		})
	}
}

func BenchmarkExplain(b *testing.B) {
	for _, c := range []struct {
		cause planner.Cause
		gap   int
	}{{planner.CauseGap, 5}, {planner.CauseWalled, 0}} {
		workload.Rooms(b, string(c.cause), func(b *testing.B, grid *costmap.Grid) {
			cutAcross(grid, c.gap)
			p, request := workload.Must(planner.New(workload.Costs(grid), planner.DefaultOptions())), workload.Across(grid)
			_, failure := p.Plan(b.Context(), request)
			workload.Time(b, len(grid.Data), "cell", func() error {
				if why, _ := p.Explain(b.Context(), request, failure); why.Cause != c.cause {
					return fmt.Errorf("the cause is %q", why.Cause)
				}
				return nil
			})
		})
	}
}

// BenchmarkCheck times the check of a path: with a polygon, that includes its sweep.
func BenchmarkCheck(b *testing.B) {
	for _, c := range []struct {
		name      string
		footprint []costmap.Point
	}{{"disc", nil}, {"polygon", []costmap.Point{{X: 0.25, Y: 0.15}, {X: -0.25, Y: 0.15}, {X: -0.25, Y: -0.15}, {X: 0.25, Y: -0.15}}}} {
		workload.Rooms(b, c.name, func(b *testing.B, grid *costmap.Grid) {
			options := costmap.DefaultOptions()
			options.Footprint = c.footprint
			costs := workload.Must(costmap.New(grid, options))
			p, poses := workload.Must(planner.New(costs, planner.DefaultOptions())), workload.Path(b, costs).Poses
			workload.Time(b, len(poses), "pose", func() error { return p.Check(poses) })
		})
	}
}

func BenchmarkVehicle(b *testing.B) {
	for _, model := range planner.MotionModels() {
		workload.Rooms(b, string(model), func(b *testing.B, grid *costmap.Grid) {
			body, options := costmap.DefaultOptions(), planner.DefaultOptions()
			body.Footprint, options.MotionModel = []costmap.Point{{X: 0.5, Y: 0.2}, {X: -0.2, Y: 0.2}, {X: -0.2, Y: -0.2}, {X: 0.5, Y: -0.2}}, model
			p, request := workload.Must(planner.New(workload.Must(costmap.New(grid, body)), options)), workload.Across(grid)
			workload.Time(b, len(grid.Data), "cell", func() error {
				_, err := p.Plan(b.Context(), request)
				return err
			})
		})
	}
}
