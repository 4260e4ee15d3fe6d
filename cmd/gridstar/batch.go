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
	if c.Format == textFormat {
		out.describe()
	}
	began := time.Now()
	if err := p.Prepare(ctx); err != nil {
		return err
	}
	out.prepareTime = time.Since(began)

	f := out.format(c.Format)
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	// Job j takes queries j, j+jobs, j+2*jobs..., so reading the jobs in turn gives input order.
	jobs := make([]chan printed, min(cmp.Or(c.Jobs, runtime.GOMAXPROCS(0)), len(queries)))
	for j, own := range forks(p, len(jobs)) {
		jobs[j] = make(chan printed, lead)
		running.Go(func() {
			defer close(jobs[j])
			var buffers [lead + 2][]byte // those queued, the one being read and the one being filled
			for i := j; i < len(queries) && ctx.Err() == nil; i += len(jobs) {
				a := out.plan(ctx, own, queries[i], false)
				a.index = i
				buffer := &buffers[i/len(jobs)%len(buffers)]
				*buffer = f.appendAnswer((*buffer)[:0], &a)
				select {
				case jobs[j] <- printed{*buffer, a.Poses, a.err == nil}:
				case <-ctx.Done():
				}
			}
		})
	}

	scene := render.Scene{Costmap: out.costs, TextMap: out.file.Text}
	failed := 0
	stream := newStream(os.Stdout, len(queries), f.header)
	defer stream.hideProgress()
	for i := range queries {
		next := <-jobs[i%len(jobs)]
		if err := ctx.Err(); err != nil {
			return cmp.Or(stream.flush(), err)
		}
		if !next.ok {
			failed++
		} else if c.PNG != "" {
			scene.Paths = append(scene.Paths, next.poses)
		}
		if err := stream.add(next.text, len(jobs[(i+1)%len(jobs)]) > 0); err != nil {
			return err
		}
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

// forks returns n planners, of which p is the first.
func forks(p *planner.Planner, n int) []*planner.Planner {
	planners := []*planner.Planner{p}
	for len(planners) < n {
		planners = append(planners, p.Fork())
	}
	return planners
}
