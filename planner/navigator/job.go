package navigator

import (
	"context"
	"errors"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
)

// Job is a search, an explanation or the building of tables. It works on a snapshot of the costmap, so it may run in
// another goroutine while the navigator takes events. Run each job once, and then hand it back.
type Job struct {
	kind  jobKind
	lane  *lane // nil if the answer is known already
	epoch int   // of the navigator, when it began

	request planner.Request
	margin  float64
	held    *planner.Tracker // for a search, the path to keep if it can be; for an explanation, the one that was blocked
	failure *failure         // to be explained

	unmarked, unpatched *plainMap // nil if the costmap has no marks, or no patches

	path        planner.Path
	err         error
	usual       *usualWay // nil unless path is a detour
	explanation *planner.Explanation
	cancelled   bool
}

type jobKind int

const (
	searchJob jobKind = iota
	explainJob
	tablesJob
	questionJob
)

// lane is a snapshot of the costmap with a planner of its own. It serves one job at a time.
type lane struct {
	busy    bool
	costs   *costmap.Costmap
	options planner.Options
	planner *planner.Planner // nil until a job has made it
	mirrors *planner.Planner // the navigator's, which is replaced when options change

	plain        *plainMap
	plainPlanner *planner.Planner
}

// newJob takes a free lane and brings it up to date. The first lane has the tables, and the second is
// made only if a question and a search ever overlap.
func (n *Navigator) newJob(kind jobKind, request planner.Request) *Job {
	l := &n.lanes[0]
	if l.busy {
		l = &n.lanes[1]
	}
	if l.mirrors != n.planner {
		*l = lane{options: n.options.Planner, mirrors: n.planner}
	}
	l.busy, l.costs = true, n.costmap.Snapshot(l.costs)
	return &Job{kind: kind, lane: l, epoch: n.epoch, request: request}
}

// Run does the work. It touches nothing that the navigator or another job uses.
func (j *Job) Run(ctx context.Context) {
	defer func() { j.cancelled = errors.Is(ctx.Err(), context.Canceled) }()
	l := j.lane
	if l == nil {
		return
	}
	if l.planner == nil {
		if l.planner, j.err = planner.New(l.costs, l.options); j.err != nil {
			return
		}
	}
	switch j.kind {
	case searchJob:
		j.search(ctx)
	case explainJob:
		j.explain(ctx)
	case tablesJob:
		j.err = l.planner.Prepare(ctx)
	case questionJob:
		j.path, j.err = l.planner.Plan(ctx, j.request)
	}
}

// Start returns the search or explanation that is due, or nil. Call it after Watch. There is one such job,
// or one for the tables, at a time.
func (n *Navigator) Start(now time.Time) *Job {
	f := n.goal.failure
	switch {
	case n.own != nil || n.changed || !n.ready():
		return nil
	case n.explanationDue():
		n.own = n.newJob(explainJob, f.request)
		n.own.failure, n.own.held = f, n.goal.lastPath
		n.own.unmarked, n.own.unpatched = n.plainMaps()
	case n.searchDue && (f == nil || !now.Before(f.notBefore)):
		n.own = n.newSearch()
	}
	return n.own
}

// StartTables returns a job that builds tables to make later searches faster, or nil if there is no map or other work
// comes first. If it is cancelled, the next goes on from there.
func (n *Navigator) StartTables() *Job {
	if n.planner == nil || n.own != nil || n.lanes[0].busy || n.workDue() {
		return nil
	}
	n.own = n.newJob(tablesJob, planner.Request{})
	return n.own
}

func (n *Navigator) workDue() bool { return n.ready() && (n.searchDue || n.explanationDue()) }

// Wanted reports whether a job from Start or StartTables is still of use. If not, cancel it, and Finish it all the same.
func (n *Navigator) Wanted(j *Job) bool {
	switch j.kind {
	case tablesJob:
		return !n.workDue() && j.lane.mirrors == n.planner
	case explainJob:
		return n.ready() && j.failure == n.goal.failure
	}
	return n.ready() && j.epoch == n.epoch
}

// Finish takes back a job from Start or StartTables, and checks its result against the present. It returns nil if there is no news.
// Call Watch first if there have been events.
func (n *Navigator) Finish(j *Job, now time.Time) *Report {
	n.own, j.lane.busy = nil, false
	switch {
	case j.kind == tablesJob:
		return nil
	case j.cancelled || !n.Wanted(j):
		return n.drop("the search was pre-empted")
	case j.kind == explainJob:
		return n.finishExplanation(j)
	}
	return n.finishSearch(j, now)
}

// drop leaves a job's work to be done again. That must not keep a path to an earlier goal alive.
func (n *Navigator) drop(reason string) *Report {
	n.changed = true
	if n.path != nil && !n.path.usable() {
		return n.postpone(reason)
	}
	return nil
}

// Prepare is StartTables, Run and Finish, and reports whether the tables are built. It is for idle time.
func (n *Navigator) Prepare(ctx context.Context) bool {
	job := n.StartTables()
	if job == nil {
		return n.planner == nil
	}
	job.Run(ctx)
	n.Finish(job, time.Time{})
	return job.err == nil
}
