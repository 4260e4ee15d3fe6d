package navigator

import (
	"context"
	"math"
	"time"

	"gridstar/planner"
)

// A path that begins this far from the robot, in metres or radians, is joined to it again before it goes out.
const (
	driftDistance = 0.1
	driftTurn     = 0.2
	rejoinWork    = 200_000 // cells; it is done while watching
)

func (n *Navigator) request() planner.Request {
	request, o := n.goal.trip, &n.options
	request.Start, request.Tolerance, request.MaxWork, request.CuspTolerance = n.robot, o.DefaultTolerance, o.MaxWork, o.XYGoalTolerance
	return request
}

func (n *Navigator) newSearch() *Job {
	j := n.newJob(searchJob, n.request())
	if n.path.usable() {
		j.held, j.margin = n.path.Retrack(n.planner), n.options.ReplanMargin // a copy, since the robot drives on
	}
	j.unmarked, _ = n.plainMaps()
	return j
}

func (j *Job) search(ctx context.Context) {
	if j.held != nil {
		j.path, j.err = j.held.Retrack(j.lane.planner).Replan(ctx, j.request, j.margin)
	} else {
		j.path, j.err = j.lane.planner.Plan(ctx, j.request)
	}
	if j.err == nil && !j.path.Kept {
		j.usual = j.shorterWay(ctx)
	}
}

func (n *Navigator) finishSearch(j *Job, now time.Time) *Report {
	if j.err != nil {
		return n.fail(j, now)
	}
	path, safe := n.upToDate(j)
	if !safe {
		return n.drop("the search goes on, since things changed while it ran")
	}
	n.goal.failure, n.goal.failingSince, n.retried = nil, time.Time{}, false
	n.searchDue = n.mayReachGoal(&path, j.lane.costs.Version())
	n.schedule(now)
	if why, waits := n.weighDetour(j, now); waits {
		path.Poses = nil
		return n.withdraw(why, path)
	}
	n.hold(path)
	n.noteGrowth(j.lane.costs.Geometry())
	n.advance()
	_, arrived := n.arrival()
	n.changed = n.changed || arrived || n.atCusp() && !path.Kept
	return n.report(outcome{status: planner.StatusOK, message: path.Message}, path, true)
}

// upToDate returns a search's path from where the robot now is, if that is safe on the costmap as it is now.
func (n *Navigator) upToDate(j *Job) (planner.Path, bool) {
	from := j.request.Start
	if n.robot.Point().Distance(from.Point()) <= driftDistance && math.Abs(from.TurnTo(n.robot)) <= driftTurn && j.path.ViaPassed >= n.goal.trip.ViaPassed {
		return j.path, n.stillSafe(j)
	}
	request := n.request()
	request.MaxWork = rejoinWork
	path, joined := n.planner.Track(j.path).Rejoin(context.Background(), request)
	path.Kept, path.Message, path.Work = j.path.Kept, j.path.Message, j.path.Work
	path.SearchTime, path.TotalTime = j.path.SearchTime, j.path.TotalTime
	return path, joined
}

// stillSafe reports whether a job's path is safe on the costmap as it is now.
func (n *Navigator) stillSafe(j *Job) bool {
	unchanged := j.lane.mirrors == n.planner && j.lane.costs.Version() == n.costmap.Version()
	return unchanged || n.planner.Track(j.path).Check() == nil
}
