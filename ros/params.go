package ros

import (
	"context"
	"errors"
	"fmt"

	"gridstar/ros/internal/graph"
	"gridstar/ros/internal/xmlrpc"
	"gridstar/ros/param"
)

// GetParam returns a parameter, a whole namespace as a param.Dict ("~" is the node's own), or nil
// if it is not set.
//
// The node remembers the parameters that it sets and the private ones that it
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
