package bench

import (
	"cmp"
	"context"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
)

// liveWindow is the side, in metres, of the local costmap whose obstacles come and go.
const liveWindow = 6.0

// timeRobot times whole plans with the robot's own body and drive: on the map as it is, and then each after a change to a window.
func (r *run) timeRobot(ctx context.Context) error {
	grid := r.Costs.Occupancy()
	costs, err := costmap.New(grid, r.Costs.Options())
	if err != nil {
		return err
	}
	p, err := prepared(ctx, costs, r.Options)
	if err != nil {
		return err
	}
	for _, request := range r.Requests {
		if got := plan(ctx, p, bounded(request)); got.status == planner.StatusOK {
			r.add(jobPlan, sample{own: got.TotalTime})
		}
	}
	for _, request := range r.Requests {
		area, patch := obstaclesMidway(grid, request, max(3, int(liveWindow/grid.Resolution)))
		if area.Empty() {
			continue
		}
		began := time.Now()
		if err := costs.Patch(area, patch.Data); err != nil {
			return err
		}
		if plan(ctx, p, bounded(request)).status == planner.StatusOK {
			r.add(jobLive, sample{own: time.Since(began)})
		}
		// The node prepares when it is idle.
		if err := cmp.Or(costs.Patch(area, crop(grid, area).Data), p.Prepare(ctx)); err != nil {
			return err
		}
	}
	return nil
}
