package node

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"gridstar/config"
	"gridstar/ros"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

// loop is the one goroutine that drives the bridge. Others reach it through the inbox and ask.
type loop struct {
	node     *ros.Node
	inbox    *inbox
	jobs     chan job
	bridge   *bridge.Bridge
	settings atomic.Pointer[config.Settings] // only the loop replaces them

	plans    *ros.Publisher[msg.Path]
	statuses *ros.Publisher[msg.DiagnosticStatus]
	markers  *ros.Publisher[msg.MarkerArray]
	costmap  costmapFeed
	failures *failureSaver // nil without failure_folder

	diagnostics *ros.Publisher[msg.DiagnosticArray]
	subscribers []*ros.Subscriber
	mistyped    atomic.Int64 // messages of a wrong type
	monitor     monitor
	goalAt      time.Time // by the wall clock, when the goal came; zero once it is answered

	// Once a search has been pre-empted, searches run to their end for as long as goals come faster
	// than answers. Otherwise a stream of goals would get none.
	protected bool

	prepareAt time.Time // by the wall clock, when to work on the planner's tables; zero if they are built
}

// job is work for another goroutine. It runs once the path is up to date, and again if it is not done.
type job func(context.Context) (done bool)

// ask has the loop run work as a job, and waits for the result.
func ask[T any](ctx context.Context, l *loop, work func(context.Context) (result T, done bool)) (T, error) {
	results := make(chan T, 1)
	deliver := func(ctx context.Context) bool {
		result, done := work(ctx)
		if done {
			results <- result
		}
		return done
	}
	var none T
	for jobs := l.jobs; ; jobs = nil {
		select {
		case jobs <- deliver:
		case result := <-results:
			return result, nil
		case <-ctx.Done():
			return none, ctx.Err()
		case <-l.node.Done():
			return none, l.node.Err()
		}
	}
}

func (l *loop) run(ctx context.Context) {
	var pending job
	for ctx.Err() == nil {
		l.receive()
		if preempted := l.step(ctx); preempted {
			continue
		}
		l.publishCostmap()
		if pending == nil || pending(ctx) {
			l.prepare(ctx)
			pending = l.wait(ctx)
		}
	}
	l.publish(l.bridge.Shutdown(l.node.Now()))
}

// receive hands the bridge what is queued, and then the poses and transforms that came meanwhile: a
// large map takes long enough to make the robot's pose look stale.
func (l *loop) receive() {
	for _, wanted := range [...]func(bridge.Input) bool{anyInput, isStream} {
		for _, frame := range l.inbox.take(wanted) {
			if frame.Input == bridge.InputGoal {
				l.goalAt = l.inbox.goalTime()
			}
			l.bridge.Receive(l.node.Now(), frame)
		}
	}
}

// step lets the bridge plan, if it wants to, and publishes the outcome.
func (l *loop) step(ctx context.Context) (preempted bool) {
	ctx, release := l.settings.Load().WithPlanningTime(ctx)
	defer release()
	ctx, stop := l.inbox.preemptible(ctx, l.protected)
	defer stop()
	out := l.bridge.Step(ctx, l.node.Now())
	l.protected = l.inbox.hasUrgent() && (l.protected || l.bridge.Unanswered())
	l.publish(out)
	l.observe(out)
	if l.failures != nil {
		l.failures.offer(out, l.settings.Load())
	}
	return errors.Is(ctx.Err(), context.Canceled)
}

func (l *loop) publish(out bridge.Output) {
	if out.Plan != nil {
		l.plans.Publish(out.Plan)
	}
	if out.Status != nil {
		l.statuses.Publish(out.Status)
	}
	if out.Markers != nil {
		l.markers.Publish(out.Markers)
	}
	for _, line := range out.Logs {
		l.node.Logger().Log(context.Background(), line.Level, line.Text)
	}
	if out.CostmapChanged {
		l.prepareAt = time.Now().Add(settleTime)
	}
}

// wait sleeps until there is an input, a job or a step that is due, and returns the job if any.
func (l *loop) wait(ctx context.Context) job {
	var due <-chan time.Time
	if at, ok := l.bridge.NextStep(); ok {
		// Under sim time a later step comes due only by a /clock message, which wakes the inbox.
		if delay := at.Sub(l.node.Now()); delay <= 0 || !l.node.SimTime() {
			due = time.After(delay)
		}
	}
	l.monitor.update(func(v *vitals) { v.idle = true })
	defer l.monitor.update(func(v *vitals) { v.idle = false })
	select {
	case <-alarm(l.prepareAt):
	case <-alarm(l.costmap.repairAt):
	case next := <-l.jobs:
		return next
	case <-l.inbox.ready:
	case <-due:
	case <-ctx.Done():
	}
	return nil
}

// alarm goes off at a time of the wall clock, or never if that is zero.
func alarm(at time.Time) <-chan time.Time {
	if at.IsZero() {
		return nil
	}
	return time.After(time.Until(at))
}
