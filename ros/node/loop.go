package node

import (
	"context"
	"sync/atomic"
	"time"

	"gridstar/config"
	"gridstar/ros"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

// loop is the one goroutine that drives the bridge. It never waits for a search: those run beside it.
// Others reach it through the inbox and its channels.
type loop struct {
	node     *ros.Node
	inbox    *inbox
	errands  chan func()
	bridge   *bridge.Bridge
	settings atomic.Pointer[config.Settings] // only the loop replaces them
	work     workers

	plans    *ros.Publisher[msg.Path]
	statuses *ros.Publisher[msg.DiagnosticStatus]
	markers  *ros.Publisher[msg.MarkerArray]
	action   actionFeed
	costmap  costmapFeed
	failures *failureSaver // nil without failure_folder

	diagnostics *ros.Publisher[msg.DiagnosticArray]
	subscribers []*ros.Subscriber
	mistyped    atomic.Int64 // messages of a wrong type
	monitor     monitor
	goalAt      time.Time // by the wall clock, when the goal came; zero once it is answered
	pathFrame   string    // of the latest path
}

// ask has the loop do something quick, and waits for the result.
func ask[T any](ctx context.Context, l *loop, errand func() T) (none T, err error) {
	results := make(chan T, 1)
	for errands := l.errands; ; errands = nil {
		select {
		case errands <- func() { results <- errand() }:
		case result := <-results:
			return result, nil
		case <-ctx.Done():
			return none, ctx.Err()
		case <-l.node.Done():
			return none, l.node.Err()
		}
	}
}

// run watches until ctx ends. However it ends, the follower is stopped.
func (l *loop) run(ctx context.Context) {
	defer func() { l.publish(l.bridge.Shutdown(l.node.Now())) }()
	defer func() {
		if cause := recover(); cause != nil { // the bridge may be past use
			l.plans.Publish(&msg.Path{Header: msg.Header{Stamp: msg.TimeOf(l.node.Now()), FrameID: l.pathFrame}})
			l.node.Panicked(cause)
		}
	}()
	for ctx.Err() == nil {
		l.receive()
		l.tell(l.bridge.Watch(l.node.Now()))
		l.collect()
		l.dispatch(ctx)
		l.publishCostmap()
		l.wait(ctx)
	}
}

// receive hands the bridge what is queued, and then the streams that came meanwhile: a
// large map takes long enough to make the robot's pose look stale.
func (l *loop) receive() {
	holdsGoals := !l.work.graceEnd().IsZero()
	for _, frame := range l.inbox.take(func(input bridge.Input) bool { return !holdsGoals || !input.IsGoal() }) {
		l.hand(frame)
	}
	for _, frame := range l.inbox.take(isStream) {
		l.hand(frame)
	}
}

func (l *loop) hand(frame bridge.Frame) {
	if frame.Input.IsGoal() {
		l.goalAt = l.inbox.goalTime()
	}
	l.bridge.Receive(l.node.Now(), frame)
}

// tell publishes the bridge's news, and notes it.
func (l *loop) tell(out bridge.Output) {
	l.publish(out)
	l.observe(out)
	if l.failures != nil {
		l.failures.offer(out, l.settings.Load())
	}
}

func (l *loop) publish(out bridge.Output) {
	if out.Plan != nil {
		l.plans.Publish(out.Plan)
		l.pathFrame = out.Plan.Header.FrameID
	}
	if out.Status != nil {
		l.statuses.Publish(out.Status)
	}
	if out.Markers != nil {
		l.markers.Publish(out.Markers)
	}
	l.publishAction(out.Action)
	for _, line := range out.Logs {
		l.node.Logger().Log(context.Background(), line.Level, line.Text)
	}
	if out.CostmapChanged && l.work.tablesAt.IsZero() {
		l.work.tablesAt = time.Now().Add(settleTime)
	}
	if out.Plan != nil && len(out.Plan.Poses) == 0 && l.work.questionTask != nil {
		time.Sleep(stopHeadStart) // there is no path to watch meanwhile
	}
}

// wait sleeps until there is an input, an errand, a result or a step that is due.
func (l *loop) wait(ctx context.Context) {
	w, delay := &l.work, time.Until(l.action.statusAt)
	// Under sim time a later step comes due only by a /clock message, which wakes the inbox.
	if at, ok := l.bridge.NextStep(); ok && (!l.node.SimTime() || !at.After(l.node.Now())) {
		delay = min(delay, at.Sub(l.node.Now()))
	}
	for _, at := range [...]time.Time{w.tablesAt, w.restEnd, w.graceEnd(), l.costmap.repairAt} {
		if until := time.Until(at); until > 0 {
			delay = min(delay, until)
		}
	}
	calls := w.calls
	if w.call != nil {
		calls = nil
	}
	var errand func()
	l.monitor.update(func(v *vitals) { v.busySince = time.Time{} })
	select {
	case errand = <-l.errands:
	case w.call = <-calls:
	case <-l.inbox.ready:
	case <-time.After(delay):
	case <-ctx.Done():
	}
	l.monitor.update(func(v *vitals) { v.busySince = time.Now() })
	if errand != nil {
		errand()
	}
}
