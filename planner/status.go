package planner

import (
	"context"
	"errors"
	"fmt"
)

// Why a plan fails. Plan's errors match one of these, or context.Canceled, with errors.Is.
var (
	ErrNoPath       = errors.New("no path")
	ErrStartBlocked = errors.New("the start is blocked")
	ErrGoalBlocked  = errors.New("the goal is blocked")
	ErrStartOutside = errors.New("the start is off the map")
	ErrGoalOutside  = errors.New("the goal is off the map")
	ErrBadRequest   = errors.New("the request cannot be used")
	ErrTimeout      = fail(context.DeadlineExceeded, "planning ran out of time") // it matches context.DeadlineExceeded too
	ErrOutOfMemory  = fail(ErrTimeout, "planning ran out of memory")             // it matches ErrTimeout too
)

// Status is the word for a plan's outcome.
type Status string

// The outcomes.
const (
	StatusOK           Status = "ok"
	StatusNoPath       Status = "no_path"
	StatusStartBlocked Status = "start_blocked"
	StatusGoalBlocked  Status = "goal_blocked"
	StatusStartOutside Status = "start_outside"
	StatusGoalOutside  Status = "goal_outside"
	StatusTimeout      Status = "timeout"
	StatusCancelled    Status = "cancelled"
	StatusBadRequest   Status = "bad_request"
	StatusError        Status = "error" // none of the planner's own
)

// StatusOf returns the word for an error from Plan.
func StatusOf(err error) Status {
	switch {
	case err == nil:
		return StatusOK
	case errors.Is(err, ErrStartBlocked):
		return StatusStartBlocked
	case errors.Is(err, ErrGoalBlocked):
		return StatusGoalBlocked
	case errors.Is(err, ErrStartOutside):
		return StatusStartOutside
	case errors.Is(err, ErrGoalOutside):
		return StatusGoalOutside
	case errors.Is(err, ErrTimeout), errors.Is(err, context.DeadlineExceeded):
		return StatusTimeout
	case errors.Is(err, context.Canceled):
		return StatusCancelled
	case errors.Is(err, ErrNoPath):
		return StatusNoPath
	case errors.Is(err, ErrBadRequest):
		return StatusBadRequest
	}
	return StatusError
}

// planError is one of the named errors, with the reason for a person as its text.
type planError struct {
	kind   error
	reason string
}

func (f *planError) Error() string { return f.reason }

func (f *planError) Unwrap() error { return f.kind }

func fail(kind error, format string, values ...any) error {
	return &planError{kind, fmt.Sprintf(format, values...)}
}
