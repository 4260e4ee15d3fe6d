package master

import (
	"fmt"
	"maps"
	"slices"

	"gridstar/ros/internal/graph"
	"gridstar/ros/param"
)

type role int

const (
	publisher role = iota
	subscriber
	provider
	paramSubscriber
)

// entry is one registration. A node is known for as long as it has any.
type entry struct {
	role    role
	name    string // of the topic, service or parameter
	node    string
	nodeURI string
	address string // where the role is reached: nodeURI, or a service's rosrpc URI
}

// enter records a registration. An older node of the same name is shut down, and an older provider
// of the same service replaced.
func (m *Master) enter(e entry) {
	namesake := func(old entry) bool { return old.node == e.node && old.nodeURI != e.nodeURI }
	if i := slices.IndexFunc(m.entries, namesake); i >= 0 {
		m.notifier.send(m.entries[i].nodeURI, "shutdown", "new node registered with same name")
		m.drop(namesake)
	}
	if slices.Contains(m.entries, e) {
		return
	}
	if e.role == provider {
		m.drop(func(old entry) bool { return old.role == provider && old.name == e.name })
	}
	m.entries = append(m.entries, e)
	m.announce(e)
}

// drop removes the entries that match and returns their number.
func (m *Master) drop(match func(entry) bool) param.Int {
	gone := slices.DeleteFunc(slices.Clone(m.entries), func(e entry) bool { return !match(e) })
	m.entries = slices.DeleteFunc(m.entries, match)
	for _, e := range gone {
		m.announce(e)
	}
	return param.Int(len(gone))
}

// announce tells a topic's subscribers if the entry that came or went is a publisher.
func (m *Master) announce(changed entry) {
	if changed.role != publisher {
		return
	}
	publishers := param.Strings(m.addresses(publisher, changed.name)...)
	for _, uri := range m.addresses(subscriber, changed.name) {
		m.notifier.send(uri, "publisherUpdate", changed.name, publishers)
	}
}

func (m *Master) addresses(r role, name string) []string {
	var found []string
	for _, e := range m.entries {
		if e.role == r && e.name == name {
			found = append(found, e.address)
		}
	}
	return found
}

func (m *Master) registerPublisher(c call) (param.Value, error) {
	m.enterTopic(publisher, c)
	return param.Strings(m.addresses(subscriber, c.name)...), nil
}

func (m *Master) registerSubscriber(c call) (param.Value, error) {
	m.enterTopic(subscriber, c)
	return param.Strings(m.addresses(publisher, c.name)...), nil
}

func (m *Master) enterTopic(r role, c call) {
	typeName, uri := c.Strings[2], c.Strings[3]
	if typeName != "*" && (r == publisher || m.types[c.name] == "") {
		m.types[c.name] = typeName
	}
	m.enter(entry{role: r, name: c.name, node: c.caller, nodeURI: uri, address: uri})
}

func (m *Master) registerService(c call) (param.Value, error) {
	m.enter(entry{role: provider, name: c.name, node: c.caller, nodeURI: c.Strings[3], address: c.Strings[2]})
	return param.Int(1), nil
}

func (m *Master) unregister(r role) func(call) (param.Value, error) {
	return func(c call) (param.Value, error) {
		return m.drop(func(e entry) bool { return e.role == r && e.name == c.name && e.address == c.Strings[2] }), nil
	}
}

func (m *Master) lookupNode(c call) (param.Value, error) {
	if i := slices.IndexFunc(m.entries, func(e entry) bool { return e.node == c.name }); i >= 0 {
		return param.String(m.entries[i].nodeURI), nil
	}
	return nil, fmt.Errorf("unknown node [%s]", c.name)
}

func (m *Master) lookupService(c call) (param.Value, error) {
	if found := m.addresses(provider, c.name); len(found) > 0 {
		return param.String(found[0]), nil
	}
	return nil, fmt.Errorf("no provider of [%s]", c.name)
}

func (m *Master) getPublishedTopics(c call) (param.Value, error) {
	return m.topicRows(func(topic string) bool {
		return (c.Strings[1] == "" || graph.Within(topic, c.name)) && len(m.addresses(publisher, topic)) > 0
	}), nil
}

func (m *Master) getTopicTypes(call) (param.Value, error) {
	return m.topicRows(func(string) bool { return true }), nil
}

func (m *Master) topicRows(keep func(topic string) bool) param.List {
	var rows param.List
	for _, topic := range slices.Sorted(maps.Keys(m.types)) {
		if keep(topic) {
			rows = append(rows, param.Strings(topic, m.types[topic]))
		}
	}
	return rows
}

func (m *Master) getSystemState(call) (param.Value, error) {
	return param.List{m.nodeRows(publisher), m.nodeRows(subscriber), m.nodeRows(provider)}, nil
}

// nodeRows lists each name with the nodes that have the role for it.
func (m *Master) nodeRows(r role) param.List {
	nodes := map[string][]string{}
	for _, e := range m.entries {
		if e.role == r {
			nodes[e.name] = append(nodes[e.name], e.node)
		}
	}
	var rows param.List
	for _, name := range slices.Sorted(maps.Keys(nodes)) {
		rows = append(rows, param.List{param.String(name), param.Strings(nodes[name]...)})
	}
	return rows
}
