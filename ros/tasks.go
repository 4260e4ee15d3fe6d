package ros

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
)

// tasks is a group of goroutines whose panics may be passed on.
type tasks struct {
	group   sync.WaitGroup
	onPanic func(error) // may be nil
}

func (t *tasks) Go(task func()) {
	t.group.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				t.panicked(cause)
			}
		}()
		task()
	})
}

func (t *tasks) panicked(cause any) {
	if t.onPanic == nil {
		panic(cause)
	}
	t.onPanic(fmt.Errorf("panic: %v\n\n%s", cause, debug.Stack()))
}

// Go runs a task as one of the node's own: Close waits for it, and [NodeConf.OnPanic] covers it. Call it before Close.
func (n *Node) Go(task func()) { n.tasks.Go(task) }

// Panicked passes what recover returned to [NodeConf.OnPanic] or, without that, panics again.
func (n *Node) Panicked(cause any) { n.tasks.panicked(cause) }

// Context returns a context that ends at shutdown.
func (n *Node) Context() context.Context { return n.ctx }
