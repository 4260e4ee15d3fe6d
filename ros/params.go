package ros

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"

	"gridstar/ros/internal/graph"
	"gridstar/ros/internal/xmlrpc"
	"gridstar/ros/param"
)

// GetParam returns a parameter, a whole namespace as a param.Dict ("~" is the node's own), or nil
// if it is not set.
//
// The node remembers the parameters that it sets or subscribes to and the private ones that it
// reads. It answers from those while the master is away, and gives a restarted master the ones it lacks.
func (n *Node) GetParam(ctx context.Context, name string) (param.Value, error) {
	key, err := n.names.resolveChecked(name)
	if err != nil {
		return nil, err
	}
	remembered := n.rememberedParams().Get(key)
	if remembered != nil {
		n.registrar.await() // a new master must have its parameters back before it is asked
		if n.registrar.lost.Load() {
			return remembered, nil
		}
	}
	value, err := n.fetchParam(ctx, key)
	if err == nil && (remembered != nil || graph.Within(key, n.Name())) {
		n.rememberParam(key, value)
	}
	return value, err
}

// AwaitParam is GetParam, but waits for an absent master for as long as ctx allows.
func (n *Node) AwaitParam(ctx context.Context, name string) (value param.Value, err error) {
	if _, err := n.names.resolveChecked(name); err != nil {
		return nil, err
	}
	err = n.awaitMaster(ctx, func(ctx context.Context) (err error) {
		value, err = n.GetParam(ctx, name)
		return err
	})
	return value, err
}

func (n *Node) fetchParam(ctx context.Context, key string) (param.Value, error) {
	value, err := n.callMaster(ctx, "getParam", param.String(key))
	if errors.Is(err, xmlrpc.ErrRefused) {
		err = nil
	}
	return value, err
}

// SetParam writes a parameter. A param.Dict replaces the whole namespace.
func (n *Node) SetParam(ctx context.Context, name string, value param.Value) error {
	key, err := n.names.resolveChecked(name)
	if err != nil {
		return err
	}
	if value == nil {
		return fmt.Errorf("parameter %s needs a value", key)
	}
	if _, err := n.callMaster(ctx, "setParam", param.String(key), value); err != nil {
		return err
	}
	n.rememberParam(key, value)
	n.paramChanged(key) // the master does not tell a node of its own changes
	return nil
}

func (n *Node) rememberParam(key string, value param.Value) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.params = n.params.With(key, value)
}

func (n *Node) rememberedParams() param.Dict {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.params
}

// restoreParams fills the gaps on a new master. What has been set there since stays.
func (n *Node) restoreParams() error {
	for key, value := range n.rememberedParams().Leaves() {
		present, err := n.fetchParam(n.ctx, key)
		if err == nil && present == nil {
			_, err = n.registrar.call(n.ctx, masterCall{"setParam", param.List{param.String(key), value}})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// paramChanged has the subscriptions that key touches read their whole value again. Values then
// reach them by one ordered route, and need no merging.
func (n *Node) paramChanged(key string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, s := range n.watchers {
		if graph.Overlap(key, s.key) {
			s.revision++
			n.registrar.wake.raise()
		}
	}
}

// ParamSubscriberConf describes a subscription to a parameter or a namespace.
type ParamSubscriberConf struct {
	Node *Node
	Name string
	// Callback gets the whole value, or nil if it is unset or an empty namespace: first as it is now,
	// then after each change. Calls come one at a time, and quick changes may arrive as one.
	Callback func(param.Value)
}

// ParamSubscriber follows a parameter.
type ParamSubscriber struct {
	node     *Node
	key      string
	revision int64 // guarded by node.mu
	latest   atomic.Pointer[param.Value]
	changed  signal
	cancel   context.CancelFunc
	stopped  chan struct{}
}

// NewParamSubscriber starts following a parameter.
func NewParamSubscriber(conf ParamSubscriberConf) (*ParamSubscriber, error) {
	n := conf.Node
	key, err := n.names.resolveChecked(conf.Name)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(n.ctx)
	s := &ParamSubscriber{node: n, key: key, changed: newSignal(), cancel: cancel, stopped: make(chan struct{})}
	if err := add(n, n.watchers, key, s, func() { s.deliver(ctx, conf.Callback) }); err != nil {
		cancel()
		return nil, err
	}
	return s, nil
}

// Close ends the subscription and waits for a running callback, which therefore must not call it.
func (s *ParamSubscriber) Close() {
	s.cancel()
	remove(s.node, s.node.watchers, s.key, s)
	<-s.stopped
}

func (s *ParamSubscriber) receive(value param.Value) {
	if dict, ok := value.(param.Dict); ok && len(dict) == 0 {
		value = nil
	}
	s.node.rememberParam(s.key, value)
	s.latest.Store(&value)
	s.changed.raise()
}

func (s *ParamSubscriber) deliver(ctx context.Context, callback func(param.Value)) {
	defer close(s.stopped)
	var last param.Value
	for first := true; ; first = false {
		select {
		case <-ctx.Done():
			return
		case <-s.changed:
		}
		if value := *s.latest.Load(); first || !reflect.DeepEqual(value, last) {
			last = value
			callback(value)
		}
	}
}
