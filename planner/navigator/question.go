package navigator

import (
	"cmp"
	"context"
	"errors"

	"gridstar/costmap"
	"gridstar/planner"
)

// ErrOutdated is the answer to a question whose path was no longer safe when it was found. Ask again.
var ErrOutdated = errors.New("the map changed while the path was planned")

// Plan is Ask, Run and Answer.
func (n *Navigator) Plan(ctx context.Context, start, goal costmap.Pose, tolerance float64) (planner.Path, error) {
	job := n.Ask(start, goal, tolerance)
	job.Run(ctx)
	return n.Answer(job)
}

// Ask returns the job of planning a whole path on the current map. It leaves the goal, the path and the timer as they are.
// A tolerance of 0 means the default one. There is one such job at a time, beside any from Start.
func (n *Navigator) Ask(start, goal costmap.Pose, tolerance float64) *Job {
	request := planner.Request{Start: start, Goal: goal, Tolerance: cmp.Or(tolerance, n.options.DefaultTolerance), MaxWork: n.options.MaxWork, WholePath: true}
	switch f := n.hopeless; {
	case n.planner == nil:
		return &Job{err: ErrNoMap}
	case n.noMask != nil:
		return &Job{err: n.noMask}
	case n.blind != "":
		return &Job{err: errors.New(n.blind)}
	case f != nil && f.request.Goal == goal && f.request.Tolerance == request.Tolerance && f.stands(n.costmap, start):
		return &Job{path: f.figures, err: f.err}
	}
	return n.newJob(questionJob, request)
}

// Answer takes back a job from Ask, and returns its path if that is safe on the costmap as it is now.
func (n *Navigator) Answer(j *Job) (planner.Path, error) {
	if j.lane == nil {
		return j.path, j.err
	}
	j.lane.busy = false
	if j.err == nil && !n.stillSafe(j) {
		return planner.Path{}, ErrOutdated
	}
	if j.err == nil || j.cancelled || j.lane.mirrors != n.planner {
		return j.path, j.err
	}
	// The time may have gone on waiting in line, so a deadline proves nothing.
	if f := failureOf(j); f.dear() && (!errors.Is(j.err, planner.ErrTimeout) || errors.Is(j.err, planner.ErrOutOfMemory)) {
		n.hopeless = f
	}
	return j.path, j.err
}
