package navigator

import (
	"context"
	"errors"

	"gridstar/planner"
)

// jitter is how far, in metres, the robot's pose may wander without making a failure a new one.
const jitter = 0.2

// failure is a failed search for the current goal.
type failure struct {
	request planner.Request
	version uint64 // of the costmap
	err     error
	figures planner.Path

	told        outcome // with the explanation's message, if there is one
	unexplained bool    // a step has yet to look for the cause
}

// failureStands reports whether the costmap and the robot are as they were at the latest failure.
func (n *Navigator) failureStands() bool {
	f := n.failure
	return f != nil && f.version == n.costmap.Version() && n.robot.Point().Distance(f.request.Start.Point()) <= jitter
}

// fail withdraws the path at once, and leaves finding the cause to the next step.
func (n *Navigator) fail(request planner.Request, err error, figures planner.Path) *Report {
	told, earlier := plainOutcome(err), n.failure
	if n.failureStands() && earlier.told.status != planner.StatusTimeout {
		return n.withdraw(earlier.told, figures)
	}
	if earlier != nil && earlier.told.status == told.status && earlier.told.explanation != nil {
		told = earlier.told // until it is known to be out of date, so that the message does not flicker
	}
	n.failure = &failure{request: request, version: n.costmap.Version(), err: err, figures: figures, told: told, unexplained: true}
	return n.withdraw(told, figures)
}

func plainOutcome(err error) outcome {
	return outcome{status: planner.StatusOf(err), message: err.Error()}
}

// explain reports the failure again with its cause, if that is news. Past a deadline it gives up.
func (n *Navigator) explain(ctx context.Context) *Report {
	f := n.failure
	explanation, found := n.planner.Explain(ctx, f.request, f.err)
	switch {
	case !found && errors.Is(ctx.Err(), context.Canceled):
		return nil
	case !found:
		f.told = plainOutcome(f.err)
	case f.told.explanation == nil || *f.told.explanation != explanation:
		f.told.message, f.told.explanation = explanation.Message, &explanation
	}
	f.unexplained = false
	return n.withdraw(f.told, f.figures)
}

func (n *Navigator) explanationDue() bool {
	_, missing := n.missingInput()
	return !missing && n.failure != nil && n.failure.unexplained
}
