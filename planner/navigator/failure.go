package navigator

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
)

const (
	// The robot's pose may wander this far, in metres or radians, without making a failure a new one.
	jitter, jitterTurn = 0.2, 0.2
	// dearWork is the number of cells from which a failed search is tried again only if that could well succeed.
	dearWork = 1_000_000
	// restWork is the number of cells that earn a dear failure one second of rest, up to longestRest.
	restWork, longestRest = 50e6, 5.0
	// sensedRest lies between retries while there are marks, which flicker with every scan.
	sensedRest = 200 * time.Millisecond
)

// failure is a failed search.
type failure struct {
	request planner.Request
	version uint64 // of the costmap
	err     error
	figures planner.Path

	told        outcome   // with the explanation's message, if there is one
	unexplained bool      // a job has yet to look for the cause
	notBefore   time.Time // of the next search
}

func failureOf(j *Job) *failure {
	return &failure{request: j.request, version: j.lane.costs.Version(), err: j.err, figures: j.path, told: plainOutcome(j.err), unexplained: true}
}

func plainOutcome(err error) outcome {
	return outcome{status: planner.StatusOf(err), message: err.Error()}
}

func (f *failure) dear() bool { return f.figures.Work >= dearWork }

// stands reports whether nothing that matters has changed. For a dear failure, more obstacles do not matter.
func (f *failure) stands(costs *costmap.Costmap, start costmap.Pose) bool {
	from, change := f.request.Start, costs.ChangesSince(f.version)
	moved := start.Point().Distance(from.Point()) > jitter || math.Abs(from.TurnTo(start)) > jitterTurn
	return !moved && (f.version == costs.Version() || f.dear() && !change.Cheaper && !change.Reshaped)
}

// watchFailure decides whether to try a failed search again, and tells of the failure if that is news.
// The timer retries a cheap one that the pose's jitter, or a busy machine, may have caused.
func (n *Navigator) watchFailure(now time.Time, timed bool) *Report {
	f := n.goal.failure
	if n.own != nil && n.own.kind == searchJob {
		return nil
	}
	mayDiffer := !f.dear() && (n.robot != f.request.Start || errors.Is(f.err, planner.ErrTimeout))
	askedAgain := n.reported.status != f.told.status
	n.searchDue = !f.stands(n.costmap, n.robot) || mayDiffer && (timed || n.searchDue)
	if n.searchDue && askedAgain {
		f.notBefore = now
		return nil
	}
	if askedAgain {
		n.schedule(now)
		n.endure(now, f.told)
	}
	return n.withdraw(f.told, f.figures)
}

// fail withdraws the path at once, and leaves finding the cause to another job.
func (n *Navigator) fail(j *Job, now time.Time) *Report {
	f, earlier := failureOf(j), n.goal.failure
	if !f.stands(n.costmap, n.robot) && !n.retried { // but a map that never rests must not keep the answer back
		n.retried = true
		return n.drop("the search goes on, since things changed while it ran")
	}
	if earlier != nil && earlier.told.status == f.told.status {
		f.unexplained = earlier.unexplained || !earlier.stands(j.lane.costs, f.request.Start)
		if earlier.told.explanation != nil || !f.unexplained {
			f.told = earlier.told // until it is known to be out of date, so that the message does not flicker
		}
	}
	f.notBefore = now
	if _, marked := n.sensed.Oldest(); f.dear() {
		f.notBefore = now.Add(seconds(min(float64(f.figures.Work)/restWork, longestRest)))
	} else if marked {
		f.notBefore = now.Add(sensedRest)
	}
	n.searchDue, n.goal.failure, n.retried = !f.stands(n.costmap, n.robot), f, false
	n.schedule(now)
	if n.goal.failingSince.IsZero() {
		n.goal.failingSince = now
	}
	report := n.withdraw(f.told, f.figures)
	if report != nil {
		report.Failed = &Search{j.request, j.lane.costs}
	}
	return report
}

func (n *Navigator) explanationDue() bool { return n.goal.failure != nil && n.goal.failure.unexplained }

// explain finds the cause of a failure. Where an obstacle that has appeared closes a way that was open, that is the cause,
// however narrow some other way may be. Past a deadline it gives up.
func (j *Job) explain(ctx context.Context) {
	explanation, found := j.lane.planner.Explain(ctx, j.request, j.failure.err)
	if !found {
		return
	}
	j.explanation = &explanation
	if !errors.Is(j.failure.err, planner.ErrNoPath) || explanation.Cause == planner.CauseKeepOut || explanation.Cause == planner.CauseOneWay {
		return
	}
	open := j.held
	for _, plain := range [...]*plainMap{j.unmarked, j.unpatched} {
		if open == nil {
			open = j.wayOn(ctx, plain)
		}
	}
	if open == nil {
		return
	}
	if obstacle, blocked := open.Retrack(j.lane.planner).Obstacle(); blocked {
		j.explanation = &planner.Explanation{
			Cause: planner.CauseClosed, Message: fmt.Sprintf("%s%v has closed the way", explanation.Leg, obstacle), Place: obstacle.Place, HasPlace: true,
			Leg: explanation.Leg, Nearest: explanation.Nearest, HasNearest: explanation.HasNearest,
		}
	}
}

// finishExplanation reports the failure again with its cause, if that is news.
func (n *Navigator) finishExplanation(j *Job) *Report {
	f := j.failure
	switch {
	case j.explanation == nil:
		f.told = plainOutcome(f.err)
	case f.told.explanation == nil || *f.told.explanation != *j.explanation:
		f.told.message, f.told.explanation = j.explanation.Message, j.explanation
	}
	f.unexplained = false
	return n.withdraw(f.told, f.figures)
}
