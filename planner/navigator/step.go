package navigator

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"gridstar/planner"
)

// blockedWork is how many cells a search may visit while the follower holds a blocked path.
// Past it the path is withdrawn, and the search starts again.
const blockedWork = 200_000

// Report is what a step has to tell.
type Report struct {
	Status  planner.Status
	Message string       // the reason, for a person
	Path    planner.Path // to be read only; has poses only if Status is ok, and figures after any search
	Publish bool         // the follower must be sent Path.Poses; none stop it
	Repeat  bool         // the previous report gave the same status and explanation for the same goal

	// Explanation is the cause of a failure, to be read only. It stays the same pointer until it changes.
	Explanation *planner.Explanation
}

// NextStep returns when Step is next needed: the zero time if at once, and false if only after another event.
func (n *Navigator) NextStep() (at time.Time, ok bool) {
	if n.changed || n.explanationDue() {
		return time.Time{}, true
	}
	return n.nextSearch, !n.nextSearch.IsZero()
}

// Unanswered reports whether a search is owed, as after one was pre-empted.
func (n *Navigator) Unanswered() bool {
	_, missing := n.missingInput()
	return n.searchDue && !missing
}

// Step acts on the events so far, with at most one search or explanation, and returns nil if there is no news.
// A deadline on ctx fails the search with a timeout. Cancelling ctx pre-empts it: its result is dropped,
// and the next step searches again if that is still wanted.
func (n *Navigator) Step(ctx context.Context, now time.Time) *Report {
	interruption := n.interruption
	n.changed, n.interruption = false, ""
	if interruption != "" && n.path != nil {
		return n.postpone(interruption)
	}
	if n.hasGoal && n.hasRobot && n.arrived() {
		n.hasGoal, n.noGoal = false, outcome{status: StatusArrived, message: "the robot is at its goal"}
		if !n.robotIsNear(n.goal) {
			n.noGoal.message = fmt.Sprintf("the robot is at the end of its path, %.2f m from the goal", n.robot.Point().Distance(n.goal.Point()))
		}
	}
	if why, missing := n.missingInput(); missing {
		n.nextSearch = time.Time{}
		return n.withdraw(why, planner.Path{})
	}
	if n.path != nil {
		n.path.Advance(n.robot)
	}
	if n.mapChanged {
		n.mapChanged = false
		n.searchDue = n.recheck() || n.searchDue
	}
	searchDue := n.searchDue || n.atCusp() || (!n.nextSearch.IsZero() && !now.Before(n.nextSearch))
	switch {
	case n.explanationDue() && (!searchDue || n.failureStands()):
		n.changed = searchDue
		return n.explain(ctx)
	case searchDue:
		return n.search(ctx, now)
	}
	return nil
}

func (n *Navigator) missingInput() (why outcome, missing bool) {
	switch {
	case !n.hasGoal && n.noGoal != outcome{}:
		return n.noGoal, true
	case n.costmap == nil:
		return waiting(ErrNoMap.Error()), true
	case n.noMask != nil:
		return waiting(n.noMask.Error()), true
	case !n.hasGoal:
		return waiting("no goal has arrived yet"), true
	}
	return n.noRobot, !n.hasRobot
}

// replan returns the held path or a better one.
func (n *Navigator) replan(ctx context.Context, request planner.Request) (planner.Path, error) {
	switch {
	case n.turningToApproach():
		held := *n.path.Path()
		held.Kept, held.TotalTime = true, 0
		return held, nil
	case n.path.usable():
		return n.path.Replan(ctx, request, n.options.ReplanMargin)
	}
	return n.planner.Plan(ctx, request)
}

func (n *Navigator) search(ctx context.Context, now time.Time) *Report {
	request := planner.Request{Start: n.robot, Goal: n.goal, Tolerance: n.options.DefaultTolerance, MaxWork: n.options.MaxWork}
	request.CuspTolerance = n.options.XYGoalTolerance
	hurried := n.path != nil && n.path.blocked && (request.MaxWork == 0 || request.MaxWork > blockedWork)
	if hurried {
		request.MaxWork = blockedWork
	}
	n.searchDue = true
	path, err := n.replan(ctx, request)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		if n.path != nil && !n.path.usable() {
			// A stream of pre-emptions must not keep a bad path alive.
			return n.postpone("the search was pre-empted")
		}
		n.changed = true
		return nil
	case hurried && errors.Is(err, planner.ErrTimeout) && ctx.Err() == nil:
		return n.postpone("the path is blocked, and the search for another goes on")
	}
	n.searchDue, n.nextSearch = false, time.Time{}
	if frequency := n.options.PlannerFrequency; frequency > 0 {
		const longest = 1e18 // nanoseconds; fits a Duration
		n.nextSearch = now.Add(time.Duration(min(math.Ceil(float64(time.Second)/frequency), longest)))
	}
	if err != nil {
		return n.fail(request, err, path)
	}
	n.hold(path)
	n.failure, n.changed = nil, n.arrived() || n.atCusp() && !path.Kept
	return n.report(outcome{status: planner.StatusOK, message: path.Message}, path, true)
}

// postpone withdraws the path and asks for another step at once.
func (n *Navigator) postpone(reason string) *Report {
	n.changed = true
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
	repeat := what.status == n.reported.status && what.explanation == n.reported.explanation
	n.reported = what
	return &Report{Status: what.status, Message: what.message, Path: path, Publish: publish, Repeat: repeat, Explanation: what.explanation}
}
