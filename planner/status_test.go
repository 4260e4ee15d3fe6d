package planner

import (
	"context"
	"errors"
	"io"
	"testing"
	"time"
)

func TestATimeoutIsADeadlineAndAForeignErrorIsNotNoPath(t *testing.T) {
	late, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	_, err := build(t, blank(100, 100, 0.05), disc(0.2)).Plan(late, between(1, 1, 4, 4))
	if !errors.Is(err, ErrTimeout) || !errors.Is(err, context.DeadlineExceeded) || StatusOf(err) != StatusTimeout {
		t.Errorf("a plan past its deadline gives %v", err)
	}
	if got := StatusOf(io.EOF); got != StatusError {
		t.Errorf("a foreign error is %s", got)
	}
}
