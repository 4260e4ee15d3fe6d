package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"runtime"
	"slices"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
)

const (
	builds        = 5   // how often the costmap and the tables are built
	patchSide     = 100 // cells
	costTolerance = 1e-3
)

// run is a suite in progress.
type run struct {
	Suite
	result    Result
	samples   map[string][]sample
	gonumLeft time.Duration

	costs                 *costmap.Costmap
	bare, tabled, classic *planner.Planner
}

// outcome is what one plan returned.
type outcome struct {
	planner.Path
	status planner.Status
}

func (r *run) add(job string, s sample) { r.samples[job] = append(r.samples[job], s) }

func (r *run) timeBuilds(ctx context.Context) (err error) {
	disc := r.Costs.Options()
	if len(disc.Footprint) > 0 {
		disc.RobotRadius, disc.Footprint = r.Costs.Body().CoreRadius, nil
	}
	r.Options.MotionModel = planner.MotionGrid
	for range builds {
		r.costs, r.tabled = nil, nil
		runtime.GC()
		began := time.Now()
		if r.costs, err = costmap.New(r.Costs.Occupancy(), disc); err != nil {
			return err
		}
		if r.tabled, err = planner.New(r.costs, r.Options); err != nil {
			return err
		}
		r.add(jobCostmap, sample{own: time.Since(began)})
		began = time.Now()
		if err = r.tabled.Prepare(ctx); err != nil {
			return err
		}
		r.add(jobPrepare, sample{own: time.Since(began)})
	}
	options := r.Options
	options.Landmarks = 0
	if r.bare, err = planner.New(r.costs, options); err != nil {
		return err
	}
	options.Algorithm = planner.AlgorithmClassic
	r.classic, err = planner.New(r.costs, options)
	return err
}

// timePlans gives each engine all the requests in a row, so that none runs in the caches that another left.
func (r *run) timePlans(ctx context.Context) error {
	type visit struct {
		classic, bare, tabled, sameGoal outcome
		moved                           planner.Request
		replanTime                      time.Duration
	}
	visits := make([]visit, len(r.Requests))
	for i, request := range r.Requests {
		visits[i].classic = plan(ctx, r.classic, request).ends()
	}
	runtime.GC()
	for i, request := range r.Requests {
		visits[i].bare = plan(ctx, r.bare, request).ends()
	}
	for i, request := range r.Requests {
		v, held := &visits[i], plan(ctx, r.tabled, request)
		if v.tabled, v.moved = held.ends(), request; held.status != planner.StatusOK {
			continue
		}
		v.moved.Start = held.Poses[len(held.Poses)/10]
		began := time.Now()
		_, err := r.tabled.Replan(ctx, v.moved, held.Path, r.ReplanMargin)
		if v.replanTime = time.Since(began); err != nil {
			r.disagree(jobReplan, v.moved, "failed on its own path: "+err.Error())
		}
		v.moved.Start = held.Poses[len(held.Poses)/5] // further on, since Replan may have searched
		v.sameGoal = plan(ctx, r.tabled, v.moved).ends()
	}
	for i, v := range visits {
		r.compare(jobBareSearch, r.Requests[i], v.bare, v.classic)
		r.compare(jobSearch, r.Requests[i], v.tabled, v.classic)
		if v.tabled.status != planner.StatusOK || v.classic.status != planner.StatusOK {
			r.result.Failed++
			continue
		}
		gonum := r.timeGonum(ctx, r.Requests[i], v.classic)
		r.add(jobBareSearch, sample{v.bare.SearchTime, v.classic.SearchTime, gonum})
		r.add(jobSearch, sample{v.tabled.SearchTime, v.classic.SearchTime, gonum})
		r.add(jobTotal, sample{own: v.tabled.TotalTime, classic: v.classic.TotalTime})
		fresh := plan(ctx, r.classic, v.moved)
		r.compare(jobSameGoal, v.moved, v.sameGoal, fresh)
		r.add(jobSameGoal, sample{own: v.sameGoal.SearchTime, classic: fresh.SearchTime})
		r.add(jobReplan, sample{own: v.replanTime, classic: fresh.TotalTime})
	}
	return nil
}

// timePatches puts a patch with a few new obstacles midway between each start and goal, plans, and takes it away.
func (r *run) timePatches(ctx context.Context) error {
	grid := r.Costs.Occupancy()
	for _, request := range r.Requests {
		area, patch := obstaclesMidway(grid, request, patchSide)
		if area.Empty() {
			continue
		}
		began := time.Now()
		if err := r.costs.Patch(area, patch.Data); err != nil {
			return err
		}
		r.add(jobPatch, sample{own: time.Since(began)})
		own, classic := plan(ctx, r.tabled, request), plan(ctx, r.classic, request)
		if r.compare(jobAfterPatch, request, own, classic); own.status == planner.StatusOK {
			r.add(jobAfterPatch, sample{own: own.SearchTime, classic: classic.SearchTime})
		}
		if err := cmp.Or(r.costs.Patch(area, crop(grid, area).Data), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// obstaclesMidway returns a square of a map between a request's ends, with a few new obstacles. It is empty if that is off the map.
func obstaclesMidway(grid *costmap.Grid, request planner.Request, side int) (image.Rectangle, *costmap.Grid) {
	middle, onMap := grid.CellAt(request.Start.Point().Lerp(request.Goal.Point(), 0.5))
	if !onMap {
		return image.Rectangle{}, nil
	}
	corner := image.Pt(max(0, min(middle.X-side/2, grid.Width-side)), max(0, min(middle.Y-side/2, grid.Height-side)))
	area := image.Rect(0, 0, side, side).Add(corner).Intersect(grid.Bounds())
	patch := crop(grid, area)
	for y := 0; y < side; y += side / 3 {
		for x := 0; x < side; x += side / 3 {
			fill(patch, image.Rect(x, y, x+2, y+2))
		}
	}
	return area, patch
}

// timeUnreachable parts the requests' ends by a wall across the whole map, so that both sides are large.
func (r *run) timeUnreachable(ctx context.Context) error {
	geometry := r.costs.Geometry()
	column := func(p costmap.Pose) int {
		cell, _ := geometry.CellAt(p.Point())
		return cell.X
	}
	var ends []costmap.Pose
	for _, request := range r.Requests {
		ends = append(ends, request.Start, request.Goal)
	}
	slices.SortStableFunc(ends, func(a, b costmap.Pose) int { return column(a) - column(b) })
	if len(ends) == 0 {
		return errors.New("there are no requests to time")
	}
	wall := max(0, min((column(ends[0])+column(ends[len(ends)-1]))/2, geometry.Width-1))
	if err := r.costs.Patch(image.Rect(wall, 0, wall+1, geometry.Height), slices.Repeat([]int8{costmap.OccupancyFull}, geometry.Height)); err != nil {
		return err
	}
	if err := r.tabled.Prepare(ctx); err != nil {
		return err
	}
	for i := 0; i < len(r.Requests) && column(ends[i]) < wall && column(ends[len(ends)-1-i]) > wall; i++ {
		request := planner.Request{Start: ends[i], Goal: ends[len(ends)-1-i]}
		own, classic := plan(ctx, r.tabled, request), plan(ctx, r.classic, request)
		if r.compare(jobUnreachable, request, own, classic); classic.status == planner.StatusNoPath {
			r.add(jobUnreachable, sample{own.SearchTime, classic.SearchTime, r.timeGonum(ctx, request, classic)})
		}
	}
	return nil
}

// timeGonum checks an outcome against gonum's A*, and returns the time that took, or 0 if it did not finish.
func (r *run) timeGonum(ctx context.Context, request planner.Request, classic outcome) time.Duration {
	geometry, graph := r.costs.Geometry(), graphOf(r.costs, r.Options)
	start, _ := geometry.CellAt(request.Start.Point())
	goal, _ := geometry.CellAt(request.Goal.Point())
	if n := len(classic.Cells); n > 0 {
		start, goal = classic.Cells[0], classic.Cells[n-1] // after any escape
	}
	if r.gonumLeft <= 0 || !graph.open(start) {
		return 0
	}
	ctx, cancel := context.WithTimeout(ctx, r.gonumLeft)
	defer cancel()
	began := time.Now()
	cost, finished := graph.search(ctx, start, goal)
	took := time.Since(began)
	if r.gonumLeft -= took; !finished {
		return 0
	}
	got := outcome{status: planner.StatusNoPath}
	if !math.IsInf(cost, 1) {
		got = outcome{planner.Path{Cost: cost * geometry.Resolution}, planner.StatusOK}
	}
	r.compare("gonum's A*", request, got, classic)
	return took
}

func plan(ctx context.Context, p *planner.Planner, request planner.Request) outcome {
	if err := ctx.Err(); err != nil {
		return outcome{status: planner.StatusOf(err)}
	}
	path, err := p.Plan(ctx, request)
	return outcome{path, planner.StatusOf(err)}
}

// ends returns the outcome with no poses and only its first and last cell, which is cheap to keep.
func (o outcome) ends() outcome {
	if o.Poses = nil; len(o.Cells) > 0 {
		o.Cells = []costmap.Cell{o.Cells[0], o.Cells[len(o.Cells)-1]}
	}
	return o
}

func (r *run) compare(job string, request planner.Request, got, classic outcome) {
	if got.status != classic.status || !(math.Abs(got.Cost-classic.Cost) <= costTolerance*classic.Cost) {
		r.disagree(job, request, fmt.Sprintf("%s at a cost of %.6g, but classic A* gave %s at %.6g", got.status, got.Cost, classic.status, classic.Cost))
	}
}

func (r *run) disagree(job string, request planner.Request, how string) {
	r.result.Disagreements = append(r.result.Disagreements,
		fmt.Sprintf("%s: %s, from %v to %v: %s", r.Name, job, request.Start.Point(), request.Goal.Point(), how))
}
