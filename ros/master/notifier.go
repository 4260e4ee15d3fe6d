package master

import (
	"context"
	"slices"
	"sync"

	"gridstar/ros/internal/xmlrpc"
	"gridstar/ros/param"
)

// notice is a call from the master to a node. It makes any earlier one of the same method and subject obsolete.
type notice struct {
	method  string
	subject string
	values  []param.Value
}

// notifier calls each node in order on a goroutine of its own, so a frozen node delays no other.
type notifier struct {
	ctx     context.Context
	cancel  context.CancelFunc
	senders sync.WaitGroup

	mu     sync.Mutex
	queues map[string][]notice // by URI; present while its goroutine runs
}

func newNotifier(ctx context.Context) *notifier {
	n := &notifier{queues: map[string][]notice{}}
	n.ctx, n.cancel = context.WithCancel(context.WithoutCancel(ctx))
	return n
}

func (n *notifier) send(uri, method, subject string, values ...param.Value) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.ctx.Err() != nil {
		return
	}
	queue, running := n.queues[uri]
	queue = slices.DeleteFunc(queue, func(old notice) bool { return old.method == method && old.subject == subject })
	n.queues[uri] = append(queue, notice{method, subject, values})
	if !running {
		n.senders.Go(func() {
			for next, ok := n.pop(uri); ok; next, ok = n.pop(uri) {
				// A node that does not answer has died or will ask again.
				_, _ = xmlrpc.Call(n.ctx, uri, next.method, append(param.Strings("/master", next.subject), next.values...)...)
			}
		})
	}
}

func (n *notifier) pop(uri string) (notice, bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	queue := n.queues[uri]
	if len(queue) == 0 {
		delete(n.queues, uri)
		return notice{}, false
	}
	n.queues[uri] = queue[1:]
	return queue[0], true
}

func (n *notifier) close() {
	n.mu.Lock()
	n.cancel()
	n.mu.Unlock()
	n.senders.Wait()
}
