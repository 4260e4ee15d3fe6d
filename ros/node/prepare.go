package node

import (
	"context"
	"runtime/debug"
	"time"
)

const (
	// settleTime is how long the costs must stay the same before tables are worth building.
	settleTime = 500 * time.Millisecond
	// prepareSlice is how long the tables may keep other inputs waiting. A goal stops them at once.
	prepareSlice = 2 * time.Millisecond
)

// prepare works on the planner's tables for one slice, if that is due.
func (l *loop) prepare(ctx context.Context) {
	if l.prepareAt.IsZero() || time.Now().Before(l.prepareAt) {
		return
	}
	ctx, release := context.WithTimeout(ctx, prepareSlice)
	defer release()
	ctx, stop := l.inbox.preemptible(ctx, false)
	defer stop()
	if l.bridge.Prepare(ctx) {
		l.prepareAt = time.Time{}
		go debug.FreeOSMemory() // the map's message and the survey's scratch
	}
}
