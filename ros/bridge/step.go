package bridge

import (
	"context"
	"time"

	"gridstar/planner"
	"gridstar/planner/navigator"
)

// Step is Watch and, if that has no status to tell, one job from Start to Finish. It is cheap when there is nothing to do.
// A deadline on ctx fails a search with a timeout. Cancelling ctx drops it; the next step tries again.
func (b *Bridge) Step(ctx context.Context, now time.Time) Output {
	report := b.watch(now)
	if report == nil {
		report = b.navigator.Step(ctx, now)
	}
	return b.output(report)
}

// Watch acts on the messages so far. It never searches.
func (b *Bridge) Watch(now time.Time) Output { return b.output(b.watch(now)) }

func (b *Bridge) watch(now time.Time) *navigator.Report {
	b.setTime(now)
	b.received, b.wake = false, time.Time{}
	b.sense()
	if b.goalIsActive() && !b.goal.placed {
		b.placeGoal()
	}
	if b.goalIsActive() && b.goal.placed {
		b.trackRobot()
	}
	return b.navigator.Watch(b.now)
}

// Start is [navigator.Navigator.Start].
func (b *Bridge) Start() *navigator.Job { return b.navigator.Start(b.now) }

// StartTables is [navigator.Navigator.StartTables].
func (b *Bridge) StartTables() *navigator.Job { return b.navigator.StartTables() }

// Wanted is [navigator.Navigator.Wanted].
func (b *Bridge) Wanted(job *navigator.Job) bool { return b.navigator.Wanted(job) }

// Finish takes back a job that has run. Call Watch just before it.
func (b *Bridge) Finish(job *navigator.Job) Output { return b.output(b.navigator.Finish(job, b.now)) }

// Prepare is [navigator.Navigator.Prepare].
func (b *Bridge) Prepare(ctx context.Context) bool { return b.navigator.Prepare(ctx) }

// output gathers all the news, with that of a report if there is one.
func (b *Bridge) output(report *navigator.Report) (out Output) {
	if report != nil {
		out = b.announce(report)
		out.Failure = b.failure(report)
	}
	out.Markers = b.redraw()
	b.settle(b.navigator.Goal())
	out.Action, b.action.out = b.action.out, ActionOutput{}
	if costs := b.navigator.Costmap(); costs != nil {
		out.CostmapChanged, b.toldVersion = costs.Version() != b.toldVersion, costs.Version()
	}
	out.Logs = b.log.drain()
	return out
}

// NextStep returns when Step, or Watch and Start, is next needed, which may be in the past, and false if only after another message.
func (b *Bridge) NextStep() (at time.Time, ok bool) {
	at, ok = b.navigator.NextStep()
	switch {
	case b.received || (ok && at.IsZero()):
		return b.now, true
	case !b.wake.IsZero() && (!ok || b.wake.Before(at)):
		return b.wake, true
	}
	return at, ok
}

// wakeBy asks for a step no later than a time, unless that is zero.
func (b *Bridge) wakeBy(at time.Time) { b.wake = earliest(b.wake, at) }

// earliest returns the earlier of two times, where zero means never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// ShutdownReason is the reason in the last status of a live run. Recorded baselines are read by it.
const ShutdownReason = "the node is shutting down"

// Shutdown ends the goal and returns the empty path that stops the follower. An action's client is told that it was aborted.
func (b *Bridge) Shutdown(now time.Time) Output {
	b.setTime(now)
	b.settle(b.navigator.Goal())
	b.settle(navigator.Goal{State: navigator.GoalFailed, Reason: statusText(planner.StatusCancelled, ShutdownReason)})
	b.navigator.ClearGoal(planner.StatusCancelled, ShutdownReason)
	return b.output(&navigator.Report{Status: planner.StatusCancelled, Message: ShutdownReason, Publish: true})
}
