package ros

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"gridstar/ros/internal/graph"
	"gridstar/ros/internal/xmlrpc"
	"gridstar/ros/param"
)

// slaveMethods is what the master, other nodes and tools may call. None of them waits on the network.
func (n *Node) slaveMethods() map[string]xmlrpc.Method {
	const done = param.Int(0)
	return map[string]xmlrpc.Method{
		"getPid":       xmlrpc.Constant(param.Int(os.Getpid())),
		"getMasterUri": xmlrpc.Constant(param.String(n.conf.MasterURI)),
		"requestTopic": {Strings: 2, Run: n.requestTopic},
		"getBusInfo": {Strings: 1, Run: func(xmlrpc.Args) (param.Value, error) {
			return n.peers.rows(), nil
		}},
		"getPublications": {Strings: 1, Run: func(xmlrpc.Args) (param.Value, error) {
			return topicRows(n, n.publishers, func(w *topicWriter) string { return w.kind.Name }), nil
		}},
		"getSubscriptions": {Strings: 1, Run: func(xmlrpc.Args) (param.Value, error) {
			return topicRows(n, n.subscribers, func(s *Subscriber) string { return s.kind.Name }), nil
		}},
		"publisherUpdate": {Strings: 2, Run: func(args xmlrpc.Args) (param.Value, error) {
			if s := find(n, n.subscribers, args.Strings[1]); s != nil {
				s.setPublishers(xmlrpc.Texts(args.Value))
			}
			return done, nil
		}},
		"shutdown": {Strings: 1, Run: func(args xmlrpc.Args) (param.Value, error) {
			reason, _ := args.Value.(param.String)
			n.cancel(fmt.Errorf("%w by %.200s: %.200s", ErrShutdown, args.Strings[0], reason))
			return done, nil
		}},
	}
}

func (n *Node) requestTopic(args xmlrpc.Args) (param.Value, error) {
	if find(n, n.publishers, args.Strings[1]) == nil {
		return nil, fmt.Errorf("%s does not publish %s", n.Name(), args.Strings[1])
	}
	protocols, _ := args.Value.(param.List)
	for _, protocol := range protocols {
		if slices.Index(xmlrpc.Texts(protocol), protocolName) == 0 {
			return append(param.Strings(protocolName, n.conf.Host), param.Int(graph.Port(n.listener))), nil
		}
	}
	return nil, errors.New("only TCPROS is spoken here")
}

func topicRows[M any](n *Node, table map[string]*M, typeName func(*M) string) param.List {
	n.mu.Lock()
	defer n.mu.Unlock()
	var rows param.List
	for _, topic := range slices.Sorted(maps.Keys(table)) {
		rows = append(rows, param.Strings(topic, typeName(table[topic])))
	}
	return rows
}

// peerTable lists the open topic connections for rosnode info.
type peerTable struct {
	mu     sync.Mutex
	lastID int
	open   map[int]param.List
}

// add lists a connection, whose direction is "i" or "o", until the result is called.
func (t *peerTable) add(peer, direction, topic string) (remove func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.open == nil {
		t.open = map[int]param.List{}
	}
	t.lastID++
	id := t.lastID
	t.open[id] = slices.Concat(
		param.List{param.Int(id)}, param.Strings(peer, direction, protocolName, topic), param.List{param.Bool(true)})
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.open, id)
	}
}

func (t *peerTable) rows() param.List {
	t.mu.Lock()
	defer t.mu.Unlock()
	var rows param.List
	for _, id := range slices.Sorted(maps.Keys(t.open)) {
		rows = append(rows, t.open[id])
	}
	return rows
}
