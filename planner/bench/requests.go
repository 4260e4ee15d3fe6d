package bench

import (
	"context"
	"errors"

	"gridstar/costmap"
	"gridstar/planner"
)

// Requests returns count requests between random passable cells that a path joins. A seed always gives the same ones.
func Requests(ctx context.Context, costs *costmap.Costmap, options planner.Options, count int, seed uint64) ([]planner.Request, error) {
	const drawsPerRequest, plansPerRequest = 1_000_000, 200
	p, err := prepared(ctx, costs, options)
	if err != nil {
		return nil, err
	}
	random, geometry, grid := seeded(seed), costs.Geometry(), graphOf(costs, options)
	draw := func() (costmap.Pose, bool) {
		for range drawsPerRequest {
			if cell := (costmap.Cell{X: random.IntN(geometry.Width), Y: random.IntN(geometry.Height)}); grid.open(cell) {
				centre := geometry.Centre(cell)
				return costmap.Pose{X: centre.X, Y: centre.Y}, true
			}
		}
		return costmap.Pose{}, false
	}
	var requests []planner.Request
	for misses := 0; len(requests) < count; misses++ {
		start, hasStart := draw()
		goal, hasGoal := draw()
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !hasStart || !hasGoal || misses == plansPerRequest {
			return nil, errors.New("too few cells are joined by a path to draw queries from; give queries, or a smaller robot")
		}
		request := planner.Request{Start: start, Goal: goal}
		if _, err := p.Plan(ctx, bounded(request)); err == nil && start != goal {
			requests, misses = append(requests, request), 0
		}
	}
	return requests, nil
}

// bounded returns a request that a hopeless search over headings gives up on after about a second.
func bounded(request planner.Request) planner.Request {
	request.MaxWork = 100_000_000
	return request
}

func prepared(ctx context.Context, costs *costmap.Costmap, options planner.Options) (*planner.Planner, error) {
	p, err := planner.New(costs, options)
	if err != nil {
		return nil, err
	}
	return p, p.Prepare(ctx)
}
