package node

import (
	"context"
	"errors"
	"runtime/debug"
	"sync/atomic"
	"time"

	"gridstar/planner"
	"gridstar/planner/navigator"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

const (
	// settleTime is how long after a change to the costs the tables are brought up to date.
	settleTime = 500 * time.Millisecond
	// leastSurvey is a time that bringing them up to date takes only if it builds some anew.
	leastSurvey = 5 * time.Millisecond
	// leastGrace is the first grace, below.
	leastGrace = 20 * time.Millisecond
	// stopHeadStart lets an empty Path reach the follower before a second search takes what may be the last free core.
	stopHeadStart = 200 * time.Microsecond
)

// workers is what runs beside the loop: one of the navigator's own jobs, and one make_plan call.
type workers struct {
	own      *navigator.Job
	ownTask  *task
	isTables bool
	tablesAt time.Time // by the wall clock, when to build the planner's tables; zero if they are built or under way
	restEnd  time.Time // before which they are not built again

	// While goals come faster than answers, each search keeps new ones waiting for twice as long as the one
	// before. Otherwise a stream of goals would get no answer.
	grace time.Duration

	calls        chan *call
	call         *call // being served
	question     *bridge.Question
	questionTask *task
}

// task is a goroutine that runs a job.
type task struct {
	began     time.Time
	stop      context.CancelFunc
	cancelled bool
	done      atomic.Bool
}

// call is a make_plan call.
type call struct {
	ctx      context.Context
	request  *msg.GetPlanRequest
	response chan *msg.GetPlanResponse
}

// makePlan answers a service call within max_planning_time of its arrival. Calls take turns.
func (l *loop) makePlan(ctx context.Context, request *msg.GetPlanRequest) (*msg.GetPlanResponse, error) {
	limited, release := l.settings.Load().WithPlanningTime(ctx)
	defer release()
	c := &call{limited, request, make(chan *msg.GetPlanResponse, 1)}
	for calls := l.work.calls; ; calls = nil {
		select {
		case calls <- c:
		case response := <-c.response:
			return response, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-l.node.Done():
			return nil, l.node.Err()
		}
	}
}

// spawn runs work beside the loop, and wakes that when it is done.
func (l *loop) spawn(ctx context.Context, stop context.CancelFunc, work func(context.Context)) *task {
	t := &task{began: time.Now(), stop: stop}
	l.node.Go(func() {
		defer stop()
		defer context.AfterFunc(l.node.Context(), stop)()
		work(ctx)
		t.done.Store(true)
		l.inbox.wake()
	})
	return t
}

// graceEnd returns until when new goals must wait, or the zero time if they need not.
func (w *workers) graceEnd() time.Time {
	if t := w.ownTask; t != nil && !w.isTables && !t.cancelled && time.Since(t.began) < w.grace {
		return t.began.Add(w.grace)
	}
	return time.Time{}
}

// collect takes back the jobs that are done.
func (l *loop) collect() {
	w := &l.work
	if t := w.ownTask; t != nil && t.done.Load() {
		l.tell(l.bridge.Finish(w.own))
		w.own, w.ownTask = nil, nil
		switch {
		case w.isTables && t.cancelled:
			w.tablesAt = t.began
		case w.isTables && time.Since(t.began) >= leastSurvey:
			w.restEnd = planner.NextPrepare(w.restEnd, t.began, time.Now())
			go debug.FreeOSMemory() // the map's message and the survey's scratch
		case !t.cancelled && !l.inbox.hasGoal():
			w.grace = 0
		}
		l.inbox.wake() // goals may have been waiting
	}
	if t := w.questionTask; t != nil && t.done.Load() {
		response, err := l.bridge.Answer(w.question)
		w.question, w.questionTask = nil, nil
		if !errors.Is(err, navigator.ErrOutdated) {
			w.call.response <- response
			w.call = nil
		}
	}
}

// dispatch cancels a job that is no longer wanted, and starts those that are due.
func (l *loop) dispatch(ctx context.Context) {
	w := &l.work
	if t := w.ownTask; t != nil && !t.cancelled && (!l.bridge.Wanted(w.own) || w.isTables && w.call != nil) {
		t.stop()
		t.cancelled = true
		if !w.isTables && l.goalAt.After(t.began) {
			w.grace = max(2*w.grace, leastGrace)
		}
	}
	if w.own == nil {
		l.startOwn(ctx)
	}
	if w.call != nil && w.question == nil && (w.own == nil || !w.isTables) {
		ctx, stop := context.WithCancel(w.call.ctx)
		w.question = l.bridge.Ask(l.node.Now(), w.call.request)
		w.questionTask = l.spawn(ctx, stop, w.question.Run)
	}
}

func (l *loop) startOwn(ctx context.Context) {
	w := &l.work
	if w.own, w.isTables = l.bridge.Start(), false; w.own != nil {
		ctx, stop := l.settings.Load().WithPlanningTime(ctx)
		w.ownTask = l.spawn(ctx, stop, w.own.Run)
		return
	}
	if w.call != nil || w.tablesAt.IsZero() || time.Now().Before(w.tablesAt) || time.Now().Before(w.restEnd) {
		return
	}
	if w.own, w.isTables = l.bridge.StartTables(), true; w.own != nil {
		ctx, stop := context.WithCancel(ctx)
		w.ownTask, w.tablesAt = l.spawn(ctx, stop, w.own.Run), time.Time{}
	}
}
