package xmlrpc

import (
	"context"
	"fmt"
	"maps"
	"net/netip"
	"sync"
	"time"
)

const (
	// How long an answer is used before the host is looked up again.
	reachableTTL   = time.Minute
	unreachableTTL = 5 * time.Second // the host is unknown, or none of its addresses took a connection
	// maxHosts bounds the cache, and so the lookups that run at once.
	maxHosts = 128
)

// hostCache runs one lookup at a time for each host. A lookup outlives the call that began it, so a source that is
// slower than a call's timeout serves the next call. An expired answer is used until the new one has come.
type hostCache struct {
	resolve func(host string) []netip.Addr
	mu      sync.Mutex
	hosts   map[string]*hostEntry
}

type hostEntry struct {
	ready       chan struct{} // closed by the first answer
	addresses   []netip.Addr
	answered    time.Time
	unreachable bool
	resolving   bool
}

func newHostCache(resolve func(host string) []netip.Addr) *hostCache {
	return &hostCache{resolve: resolve, hosts: map[string]*hostEntry{}}
}

// lookup returns a host's addresses, or none if it is unknown. It fails only if ctx ends before the first answer.
func (c *hostCache) lookup(ctx context.Context, host string) ([]netip.Addr, error) {
	e := c.entry(host)
	if e == nil {
		return nil, nil
	}
	select {
	case <-e.ready:
	case <-ctx.Done():
		return nil, fmt.Errorf("lookup %s: %w", host, ctx.Err())
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return e.addresses, nil
}

// entry returns a host's entry, and starts a lookup if one is due. It returns nil if too many are running.
func (c *hostCache) entry(host string) *hostEntry {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.hosts[host]
	if e == nil {
		if len(c.hosts) == maxHosts {
			maps.DeleteFunc(c.hosts, func(_ string, e *hostEntry) bool { return !e.resolving })
		}
		if len(c.hosts) == maxHosts {
			return nil
		}
		e = &hostEntry{ready: make(chan struct{})}
		c.hosts[host] = e
	}
	if !e.resolving && e.expired() {
		e.resolving = true
		go c.refresh(host, e)
	}
	return e
}

func (e *hostEntry) expired() bool {
	age := time.Since(e.answered)
	return age >= reachableTTL || (e.unreachable && age >= unreachableTTL)
}

func (c *hostCache) refresh(host string, e *hostEntry) {
	addresses := c.resolve(host)
	c.mu.Lock()
	defer c.mu.Unlock()
	if e.answered.IsZero() {
		close(e.ready)
	}
	e.addresses = addresses
	e.answered = time.Now()
	e.unreachable = len(addresses) == 0
	e.resolving = false
}

// markUnreachable has a host looked up again soon, since it may have moved.
func (c *hostCache) markUnreachable(host string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.hosts[host]; e != nil {
		e.unreachable = true
	}
}
