package navigator

import (
	"context"
	"math"
	"slices"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
)

// Report is what a step has to tell.
type Report struct {
	Status  planner.Status
	Message string       // the reason, for a person
	Path    planner.Path // to be read only; has poses only if Status is ok, figures after any search, and GoalOffset and GoalIndex on arrival
	Publish bool         // the follower must be sent Path.Poses; none stop it
	Repeat  bool         // the previous report gave the same status and explanation for the same goal

	// Explanation is the cause of a failure, to be read only. It stays the same pointer until it changes.
	Explanation *planner.Explanation
	// Failed is set when a search has just failed.
	Failed *Search
}

// Search is what went into a search.
type Search struct {
	Request planner.Request
	Costs   *costmap.Costmap // to be read only, and only until the next job starts
}

// Step is Watch or, if that has no news, one job from Start to Finish. It returns nil if there is no news.
// A deadline on ctx fails a search with a timeout. Cancelling ctx drops its result, and the next step searches again.
func (n *Navigator) Step(ctx context.Context, now time.Time) *Report {
	if report := n.Watch(now); report != nil {
		return report
	}
	job := n.Start(now)
	if job == nil {
		return nil
	}
	job.Run(ctx)
	return n.Finish(job, now)
}

// NextStep returns when Step, or Watch and Start, is next needed: the zero time if at once, and false if only after another event.
func (n *Navigator) NextStep() (at time.Time, ok bool) {
	if n.changed {
		return time.Time{}, true
	}
	times := []time.Time{n.nextSearch, n.patienceEnd(), n.nextExpiry()}
	if n.own == nil && n.ready() {
		f := n.goal.failure
		switch {
		case n.explanationDue() || n.searchDue && f == nil:
			return time.Time{}, true
		case n.searchDue:
			times = append(times, f.notBefore)
		case f == nil:
			times = append(times, n.detourEnd())
		}
	}
	if times = slices.DeleteFunc(times, time.Time.IsZero); len(times) == 0 {
		return time.Time{}, false
	}
	return slices.MinFunc(times, time.Time.Compare), true
}

// Watch acts on the events so far, and returns nil if there is no news. It withdraws a path that is no longer safe,
// ends goals, and decides whether a search is due. It never searches, so it takes no longer while jobs run.
func (n *Navigator) Watch(now time.Time) *Report {
	interruption, g := n.interruption, &n.goal
	n.changed, n.interruption = false, ""
	n.expireMarks(now)
	if interruption != "" && n.path != nil {
		return n.postpone(interruption)
	}
	n.advance()
	if g.pursued() && n.hasRobot {
		if index, arrived := n.arrival(); arrived {
			n.arrive(index)
		}
	}
	switch why, missing := n.missingInput(); {
	case !g.pursued():
	case missing && why.status != StatusWaiting:
		n.endure(now, why)
	case !missing && g.failure != nil && !g.failingSince.IsZero():
		n.endure(now, g.failure.told)
	default:
		g.failingSince = time.Time{}
	}
	if why, missing := n.missingInput(); missing {
		n.nextSearch, n.searchDue = time.Time{}, true
		return n.withdraw(why, planner.Path{GoalOffset: why.offset, GoalIndex: why.goalIndex})
	}
	timed := reached(now, n.nextSearch)
	if timed {
		n.schedule(now)
	}
	if g.failure != nil {
		return n.watchFailure(now, timed)
	}
	n.searchDue = n.searchDue || timed || n.waitIsOver(now)
	return n.watchPath(now)
}

// ready reports whether there is all that a search needs.
func (n *Navigator) ready() bool {
	_, missing := n.missingInput()
	return !missing
}

func (n *Navigator) missingInput() (why outcome, missing bool) {
	switch {
	case !n.goal.pursued() && n.goal.idle != outcome{}:
		return n.goal.idle, true
	case n.costmap == nil:
		return waiting(ErrNoMap.Error()), true
	case n.noMask != nil:
		return waiting(n.noMask.Error()), true
	case !n.goal.pursued():
		return waiting("no goal has arrived yet"), true
	case n.hasRobot && n.blind != "":
		return waiting(n.blind), true
	}
	return n.noRobot, !n.hasRobot
}

// schedule sets the time of the periodic search.
func (n *Navigator) schedule(now time.Time) {
	n.nextSearch = time.Time{}
	if frequency := n.options.PlannerFrequency; frequency > 0 {
		n.nextSearch = now.Add(seconds(1 / frequency))
	}
}

// seconds converts to a duration, rounded up.
func seconds(s float64) time.Duration {
	const longest = 1e18 // nanoseconds; fits a Duration
	return time.Duration(min(math.Ceil(s*float64(time.Second)-1e-3), longest))
}

// reached reports whether a time is set, and has come.
func reached(now, at time.Time) bool { return !at.IsZero() && !now.Before(at) }

// postpone withdraws the path and asks for another step at once.
func (n *Navigator) postpone(reason string) *Report {
	n.changed, n.searchDue = true, true
	return n.withdraw(waiting(reason), planner.Path{})
}

// withdraw reports that there is no path, unless that is known already.
func (n *Navigator) withdraw(why outcome, figures planner.Path) *Report {
	if why == n.reported {
		return nil
	}
	// A failure is always answered with an empty path. Waiting needs one only if the follower is driving.
	publish := n.path != nil || (why.status != StatusWaiting && why.status != n.reported.status)
	n.path = nil
	return n.report(why, figures, publish)
}

func (n *Navigator) report(what outcome, path planner.Path, publish bool) *Report {
	repeat := what.status == n.reported.status && what.explanation == n.reported.explanation && n.goal.State != GoalFailed
	n.reported = what
	return &Report{Status: what.status, Message: what.message, Path: path, Publish: publish, Repeat: repeat, Explanation: what.explanation}
}
