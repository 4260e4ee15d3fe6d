package master

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"gridstar/ros/internal/graph"
	"gridstar/ros/internal/xmlrpc"
	"gridstar/ros/param"
)

func notSet(key string) error { return fmt.Errorf("parameter [%s] is not set", key) }

func (m *Master) getParam(c call) (param.Value, error) {
	if value := m.params.Get(c.name); value != nil {
		return value, nil
	}
	return nil, notSet(c.name)
}

func (m *Master) hasParam(c call) (param.Value, error) {
	return param.Bool(m.params.Get(c.name) != nil), nil
}

func (m *Master) setParam(c call) (param.Value, error) {
	if _, isDict := c.Value.(param.Dict); c.Value == nil || c.name == "/" && !isDict {
		return nil, errors.New("a parameter needs a value, and the root a dictionary")
	}
	if strings.Count(c.name, "/") > xmlrpc.MaxDepth {
		return nil, fmt.Errorf("parameter name is nested deeper than the limit of %d", xmlrpc.MaxDepth)
	}
	m.changeParam(c.name, c.Value)
	return param.Int(0), nil
}

func (m *Master) deleteParam(c call) (param.Value, error) {
	if m.params.Get(c.name) == nil {
		return nil, notSet(c.name)
	}
	m.changeParam(c.name, nil)
	return param.Int(0), nil
}

// changeParam tells each subscriber the whole new value of the key that it subscribed to.
func (m *Master) changeParam(key string, value param.Value) {
	m.params = m.params.With(key, value)
	for _, e := range m.entries {
		if e.role == paramSubscriber && graph.Overlap(key, e.name) {
			m.notifier.send(e.nodeURI, "paramUpdate", strings.TrimSuffix(e.name, "/")+"/", m.subscribedValue(e.name))
		}
	}
}

// subscribedValue is an empty dictionary for an unset key, as ROS has it.
func (m *Master) subscribedValue(key string) param.Value {
	if value := m.params.Get(key); value != nil {
		return value
	}
	return param.Dict{}
}

// searchParam looks for the key's first part in the caller's private namespace and then upwards.
func (m *Master) searchParam(c call) (param.Value, error) {
	key := c.Strings[1]
	first, _, _ := strings.Cut(key, "/")
	namespace := c.caller
	if path.IsAbs(key) {
		first, namespace = key, "/"
	}
	for m.params.Get(path.Join(namespace, first)) == nil {
		if namespace == "/" {
			return nil, notSet(key)
		}
		namespace = path.Dir(namespace)
	}
	return param.String(path.Join(namespace, key)), nil
}

func (m *Master) getParamNames(call) (param.Value, error) {
	var names param.List
	for name := range m.params.Leaves() {
		names = append(names, param.String(name))
	}
	return names, nil
}

func (m *Master) subscribeParam(c call) (param.Value, error) {
	e := paramEntry(c)
	m.enter(e)
	return m.subscribedValue(e.name), nil
}

func (m *Master) unsubscribeParam(c call) (param.Value, error) {
	return m.drop(func(e entry) bool { return e == paramEntry(c) }), nil
}

// paramEntry reads the calls that, unlike all others, have the node's URI before the name.
func paramEntry(c call) entry {
	uri := c.Strings[1]
	return entry{role: paramSubscriber, name: graph.Resolve(c.caller, c.Strings[2]), node: c.caller, nodeURI: uri, address: uri}
}
