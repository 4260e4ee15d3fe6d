package navigator

import (
	"context"
	"errors"
	"math"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
)

// Report is what a step has to tell.
type Report struct {
	Status  planner.Status
	Message string       // the reason, for a person
	Path    planner.Path // to be read only; has poses only if Status is ok, and figures after any search
	Publish bool         // the follower must be sent Path.Poses; none stop it
	Repeat  bool         // the previous report gave the same status for the same goal
}

// NextStep returns when Step is next needed: the zero time if at once, and false if only after another event.
func (n *Navigator) NextStep() (at time.Time, ok bool) {
	if n.changed {
		return time.Time{}, true
	}
	return n.nextSearch, !n.nextSearch.IsZero()
}

// Step acts on the events so far, with at most one search, and returns nil if there is no news.
// A deadline on ctx fails the search with a timeout. Cancelling ctx pre-empts it: its result is dropped,
// and the next step searches again if that is still wanted.
func (n *Navigator) Step(ctx context.Context, now time.Time) *Report {
	interruption := n.interruption
	n.changed, n.interruption = false, ""
	if interruption != "" && n.path != nil {
		return n.postpone(interruption)
	}
	if n.hasGoal && n.hasRobot && n.arrived() {
		n.hasGoal, n.noGoal = false, outcome{StatusArrived, "the robot is at its goal"}
	}
	if why, missing := n.missingInput(); missing {
		n.nextSearch = time.Time{}
		return n.withdraw(why, planner.Path{})
	}
	if n.mapChanged {
		n.mapChanged = false
		n.outdated = n.outdated || n.path == nil || n.planner.Check(n.path) != nil
		n.searchDue = n.searchDue || n.outdated
	}
	if n.searchDue || (!n.nextSearch.IsZero() && !now.Before(n.nextSearch)) {
		return n.search(ctx, now)
	}
	return nil
}

func (n *Navigator) missingInput() (why outcome, missing bool) {
	switch {
	case !n.hasGoal && n.noGoal != outcome{}:
		return n.noGoal, true
	case n.costmap == nil:
		return outcome{StatusWaiting, ErrNoMap.Error()}, true
	case !n.hasGoal:
		return outcome{StatusWaiting, "no goal has arrived yet"}, true
	}
	return n.noRobot, !n.hasRobot
}

// arrived reports whether the robot is at the goal, or at the end of a path that stops short of it within the tolerance.
func (n *Navigator) arrived() bool {
	return n.robotIsAt(n.goal) || (n.path != nil && !n.outdated && n.robotIsAt(n.path[len(n.path)-1]))
}

func (n *Navigator) robotIsAt(pose costmap.Pose) bool {
	return n.robot.Point().Distance(pose.Point()) <= n.options.XYGoalTolerance &&
		math.Abs(math.Remainder(n.robot.Yaw-pose.Yaw, 2*math.Pi)) <= n.options.YawGoalTolerance
}

func (n *Navigator) search(ctx context.Context, now time.Time) *Report {
	path, err := n.Plan(ctx, n.robot, n.goal, 0)
	if errors.Is(ctx.Err(), context.Canceled) {
		if n.path != nil && n.outdated {
			// A stream of pre-emptions must not keep a bad path alive.
			return n.postpone("the search was pre-empted")
		}
		n.changed = true
		return nil
	}
	n.searchDue, n.nextSearch = false, time.Time{}
	if frequency := n.options.PlannerFrequency; frequency > 0 {
		const longest = 1e18 // nanoseconds; fits a Duration
		n.nextSearch = now.Add(time.Duration(min(math.Ceil(float64(time.Second)/frequency), longest)))
	}
	if err != nil {
		path.Poses = nil
		return n.withdraw(outcome{planner.StatusOf(err), err.Error()}, path)
	}
	n.path, n.outdated = path.Poses, false
	return n.report(outcome{planner.StatusOK, path.Message}, path, true)
}

// postpone withdraws the path and asks for another step at once.
func (n *Navigator) postpone(reason string) *Report {
	n.changed = true
	return n.withdraw(outcome{StatusWaiting, reason}, planner.Path{})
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
	repeat := what.status == n.reported.status
	n.reported = what
	return &Report{Status: what.status, Message: what.message, Path: path, Publish: publish, Repeat: repeat}
}
