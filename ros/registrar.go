package ros

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"gridstar/ros/internal/graph"
	"gridstar/ros/internal/xmlrpc"
	"gridstar/ros/param"
)

// registration is one entry that the master should hold for the node.
type registration struct {
	enter, leave masterCall
	// receive, if set, takes the reply to enter.
	receive    func(param.Value)
	unanswered bool // enter must be called again
}

type masterCall struct {
	method string
	args   param.List
}

// registrant is a publisher, subscriber or service provider.
type registrant interface{ registration() registration }

// registrar keeps the master's view of the node true. One goroutine makes all the calls, so they
// arrive in order.
type registrar struct {
	node     *Node
	requests chan chan struct{} // each is closed after one update
	wake     signal
	stopped  chan struct{}
	lost     atomic.Bool // the last update failed

	// calls ends a little after the node does. A registration that was abandoned at once could reach
	// the master after the call that undoes it.
	calls context.Context

	held      map[registrant]registration
	known     bool // some master has had the node
	forgotten bool // the master needs the node's parameters back
}

func newRegistrar(n *Node) *registrar {
	calls, cancel := context.WithCancel(context.WithoutCancel(n.ctx))
	context.AfterFunc(n.ctx, func() { time.AfterFunc(unregisterTimeout, cancel) })
	return &registrar{
		node: n, calls: calls, requests: make(chan chan struct{}), wake: newSignal(), stopped: make(chan struct{}),
		held: map[registrant]registration{},
	}
}

// await returns when the master has been told of the node's present state, or has failed to answer.
// While the master is away it does not wait.
func (r *registrar) await() {
	if r.lost.Load() {
		return
	}
	done := make(chan struct{})
	select {
	case r.requests <- done:
		<-done
	case <-r.stopped:
	}
}

func (r *registrar) run() {
	defer close(r.stopped)
	poll := time.NewTicker(masterPoll)
	defer poll.Stop()
	for {
		select {
		case <-r.node.Done():
			return
		case done := <-r.requests:
			r.report(r.update())
			close(done)
			continue
		case <-r.wake:
		case <-poll.C:
		}
		r.report(r.update())
	}
}

func (r *registrar) report(err error) {
	n := r.node
	if n.Err() != nil || r.lost.Swap(err != nil) == (err != nil) {
		return
	}
	if err != nil {
		n.log.Warn("lost the ROS master; open connections go on", "error", err)
	} else {
		n.log.Info("registered with the ROS master again")
	}
}

func (r *registrar) update() error {
	n := r.node
	if err := r.checkIdentity(); err != nil {
		return err
	}
	if r.forgotten {
		if err := n.restoreParams(); err != nil {
			return err
		}
		r.forgotten = false
	}
	wanted := n.registrations()
	for member, entry := range r.held {
		if _, ok := wanted[member]; !ok {
			if _, err := r.call(r.calls, entry.leave); err != nil {
				return err
			}
			delete(r.held, member)
		}
	}
	for member, entry := range wanted {
		if old, ok := r.held[member]; ok && !old.unanswered {
			continue
		}
		if err := n.Err(); err != nil { // registering now could shut down a node that has taken the name
			return err
		}
		// An unanswered call may still have taken effect, so it is held, to be repeated or undone.
		r.held[member] = registration{leave: entry.leave, unanswered: true}
		reply, err := r.call(r.calls, entry.enter)
		if err != nil {
			return err
		}
		r.held[member] = entry
		if reply != nil {
			r.known = true
			if entry.receive != nil {
				entry.receive(reply)
			}
		}
	}
	return nil
}

// checkIdentity asks the master who has the node's name. That shows a restart even if the new
// master has the old one's process id, as it does in a container.
func (r *registrar) checkIdentity() error {
	if !r.known {
		return nil
	}
	n := r.node
	owner, err := n.callMaster(n.ctx, "lookupNode", param.String(n.Name()))
	switch {
	case errors.Is(err, xmlrpc.ErrRefused):
		clear(r.held)
		r.forgotten = true
	case err != nil:
		return err
	case owner != param.Value(param.String(n.uri)):
		// Registering again would shut the newer node down.
		n.cancel(fmt.Errorf("%w: the node at %v has taken the name %s", ErrShutdown, owner, n.Name()))
		return n.Err()
	}
	return nil
}

// call only logs a refusal, and gives a nil reply: repeating it would not help, and must not hold up the rest.
func (r *registrar) call(ctx context.Context, c masterCall) (param.Value, error) {
	reply, err := r.node.callMaster(ctx, c.method, c.args...)
	if errors.Is(err, xmlrpc.ErrRefused) {
		r.node.log.Error("the ROS master refused a call", "error", err)
		return nil, nil // a nil Value means that there is none
	}
	return reply, err
}

// leave unregisters everything, once the node is done. Each call names the node's own address, so
// a node that took over the name loses nothing.
func (r *registrar) leave() {
	<-r.stopped
	ctx, cancel := context.WithTimeout(context.Background(), unregisterTimeout)
	defer cancel()
	for _, entry := range r.held {
		if _, err := r.call(ctx, entry.leave); err != nil {
			r.node.conf.Logger.Warn("cannot unregister from the ROS master", "error", err)
			return
		}
	}
}

func (n *Node) registrations() map[registrant]registration {
	n.mu.Lock()
	defer n.mu.Unlock()
	all := map[registrant]registration{}
	collect(all, n.publishers)
	collect(all, n.subscribers)
	collect(all, n.services)
	return all
}

func collect[M registrant](all map[registrant]registration, table map[string]M) {
	for _, member := range table {
		all[member] = member.registration()
	}
}

func (w *topicWriter) registration() registration {
	return registration{
		enter: masterCall{"registerPublisher", param.Strings(w.topic, w.kind.Name, w.node.uri)},
		leave: masterCall{"unregisterPublisher", param.Strings(w.topic, w.node.uri)},
	}
}

func (s *Subscriber) registration() registration {
	return registration{
		enter: masterCall{"registerSubscriber", param.Strings(s.topic, s.kind.Name, s.node.uri)},
		leave: masterCall{"unregisterSubscriber", param.Strings(s.topic, s.node.uri)},
		// The reply only adds: a newer publisherUpdate may have overtaken it.
		receive: func(uris param.Value) { s.addPublishers(xmlrpc.Texts(uris)) },
	}
}

func (p *ServiceProvider) registration() registration {
	address := graph.URI("rosrpc", p.node.conf.Host, p.node.listener)
	return registration{
		enter: masterCall{"registerService", param.Strings(p.name, address, p.node.uri)},
		leave: masterCall{"unregisterService", param.Strings(p.name, address)},
	}
}
