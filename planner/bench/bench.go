// Package bench times the planner against classic A* and gonum's A*, and checks that they agree on
// every cost. It also generates seeded maps and requests for other benchmarks.
package bench

import (
	"cmp"
	"context"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
)

// Suite says what to time on one map.
type Suite struct {
	Name         string
	Costs        *costmap.Costmap // Run works on copies
	Options      planner.Options
	Requests     []planner.Request
	ReplanMargin float64
	GonumTime    time.Duration // for gonum's A* on the requests, and as much again on unreachable goals
}

// Result holds a suite's figures.
type Result struct {
	Name          string   `json:"map"`
	Width         int      `json:"width"`
	Height        int      `json:"height"`
	Queries       int      `json:"queries"`
	Failed        int      `json:"failed"` // queries with no path, which are checked but not timed
	Rows          []Row    `json:"rows"`
	Disagreements []string `json:"disagreements"` // for a person; empty if all engines agree
}

// The jobs, in the order of a result's rows. The first two are for the robot as it is. The baselines know only
// grid routes, so the rest are for a disc of its width.
const (
	jobPlan = "plan"
	jobLive = "live costmap"

	jobCostmap     = "costmap"
	jobPrepare     = "prepare"
	jobBareSearch  = "search, no tables"
	jobSearch      = "search, tables"
	jobTotal       = "total"
	jobSameGoal    = "same goal, moved"
	jobReplan      = "replan, moved"
	jobPatch       = "patch"
	jobAfterPatch  = "search after patch"
	jobUnreachable = "unreachable"
)

var jobs = []string{
	jobPlan, jobLive, jobCostmap, jobPrepare, jobBareSearch, jobSearch, jobTotal, jobSameGoal, jobReplan, jobPatch, jobAfterPatch, jobUnreachable,
}

// Run times the suite, one job at a time.
func (s Suite) Run(ctx context.Context) (Result, error) {
	geometry := s.Costs.Geometry()
	r := &run{Suite: s, samples: map[string][]sample{}}
	r.result = Result{Name: s.Name, Width: geometry.Width, Height: geometry.Height, Queries: len(s.Requests), Disagreements: []string{}}
	for _, phase := range []func(context.Context) error{r.timeRobot, r.timeBuilds, r.timePlans, r.timePatches, r.timeUnreachable} {
		r.gonumLeft = s.GonumTime
		if err := cmp.Or(phase(ctx), ctx.Err()); err != nil {
			return Result{}, err
		}
	}
	for _, job := range jobs {
		if samples := r.samples[job]; len(samples) > 0 {
			r.result.Rows = append(r.result.Rows, summarise(job, samples))
		}
	}
	return r.result, nil
}
