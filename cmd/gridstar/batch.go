package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/render"
)

const (
	maxJobs = 1024
	// lead is how many answers a job may hold while an earlier query is still being planned.
	lead = 16
)

// printed is an answer in the output's format.
type printed struct {
	text  []byte
	poses []costmap.Pose
	ok    bool
}

func (c *planCommand) planBatch(ctx context.Context, p *planner.Planner, out *report) error {
	queries, err := out.readQueries(c.Queries)
	if err != nil {
		return err
	}
	printWarnings()
	if c.Format == textFormat {
		out.describe()
	}
	began := time.Now()
	if err := p.Prepare(ctx); err != nil {
		return err
	}
	out.prepareTime = time.Since(began)

	f, failed := out.format(c.Format), 0
	scene := render.Scene{Costmap: out.costs, TextMap: out.file.Text, Approach: out.settings.Planner.ApproachDistance}
	stream := newStream(os.Stdout, len(queries), f.header)
	defer stream.progress.hide()
	b := batch{queries: queries, jobs: c.Jobs, appendAnswer: f.appendAnswer, keepsPoses: c.PNG != ""}
	err = out.planAll(ctx, p, b, func(next printed, nextIsReady bool) error {
		if !next.ok {
			failed++
		} else if b.keepsPoses {
			scene.Paths = append(scene.Paths, next.poses)
		}
		return stream.add(next.text, nextIsReady)
	})
	if err != nil {
		return cmp.Or(stream.flush(), err)
	}
	if err := stream.finish(f.footer); err != nil {
		return err
	}
	if c.PNG != "" {
		if err := writeFile(c.PNG, scene.WritePNG); err != nil {
			return err
		}
	}
	if failed > 0 {
		return failure{fmt.Errorf("%d of %d plans failed", failed, len(queries))}
	}
	if c.Format == textFormat {
		note("%s in %.3f s", count(len(queries), "plan"), time.Since(began).Seconds())
	}
	return nil
}

// batch is queries to plan on several cores.
type batch struct {
	queries      []query
	jobs         int // 0 is one for each core
	appendAnswer func([]byte, *answer) []byte
	keepsPoses   bool // otherwise a printed answer's poses are not valid
}

// planAll hands each answer to take, in the order of the queries. An answer's text is valid until take returns.
func (w *world) planAll(ctx context.Context, p *planner.Planner, b batch, take func(next printed, nextIsReady bool) error) error {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	// Job j takes runs j, j+jobs, j+2*jobs..., so reading the jobs in turn gives input order.
	runs := runsOf(b.queries)
	jobs := make([]chan printed, min(cmp.Or(b.jobs, runtime.GOMAXPROCS(0)), len(b.queries)))
	for j := range jobs {
		jobs[j] = make(chan printed, lead)
	}
	for j, own := range forks(p, len(jobs))[:len(jobs)] {
		running.Go(func() {
			defer close(jobs[j])
			var buffers [lead + 2][]byte // those queued, the one being read and the one being filled
			resume := func(ctx context.Context, request planner.Request) (planner.Path, error) {
				return own.Replan(ctx, request, planner.Path{}, 0)
			}
			for i, done := 0, 0; i < len(b.queries) && ctx.Err() == nil; i++ {
				if runs[i]%len(jobs) != j {
					continue
				}
				find := own.Plan
				if i > 0 && runs[i] == runs[i-1] {
					find = resume
				}
				a := w.plan(ctx, own, find, b.queries[i].request())
				a.index = i
				buffer := &buffers[done%len(buffers)]
				done++
				*buffer = b.appendAnswer((*buffer)[:0], &a)
				if !b.keepsPoses {
					own.Recycle(a.Path)
				}
				select {
				case jobs[j] <- printed{*buffer, a.Poses, a.err == nil}:
				case <-ctx.Done():
				}
			}
		})
	}
	for i := range b.queries {
		next := <-jobs[runs[i]%len(jobs)]
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := take(next, len(jobs[runs[min(i+1, len(runs)-1)]%len(jobs)]) > 0); err != nil {
			return err
		}
	}
	return nil
}

// runsOf numbers the runs of queries that share a goal. Within a run each search builds on the last,
// so one job takes it whole.
func runsOf(queries []query) []int {
	const longest = 64
	runs := make([]int, len(queries))
	for i := 1; i < len(queries); i++ {
		runs[i] = runs[i-1]
		if queries[i].goal.Point() != queries[i-1].goal.Point() || i%longest == 0 {
			runs[i]++
		}
	}
	return runs
}

// forks returns n planners, of which p is the first.
func forks(p *planner.Planner, n int) []*planner.Planner {
	planners := []*planner.Planner{p}
	for len(planners) < n {
		planners = append(planners, p.Fork())
	}
	return planners
}
