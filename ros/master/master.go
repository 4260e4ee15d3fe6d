// Package master is a ROS 1 master and parameter server that runs inside a Go program, so that a
// demo or a test needs no ROS installation. Real nodes and tools can join it. It has no authentication.
package master

import (
	"cmp"
	"context"
	"os"
	"sync"

	"gridstar/ros/internal/graph"
	"gridstar/ros/internal/xmlrpc"
	"gridstar/ros/param"
)

// Conf says where a master listens. The zero value takes a free port on loopback.
type Conf struct {
	// Host is the advertised name or address, by default 127.0.0.1. Unless it is loopback, the
	// master listens on every interface.
	Host string
	// Port is 11311 by ROS convention. 0 takes a free one.
	Port int
}

// Master answers the master and parameter server APIs.
type Master struct {
	uri      string
	server   *xmlrpc.Server
	notifier *notifier

	mu      sync.Mutex
	entries []entry           // in order of registration
	types   map[string]string // by topic
	params  param.Dict
}

// Start opens the port and serves until Close. The context covers only the start.
func Start(ctx context.Context, conf Conf) (*Master, error) {
	host := cmp.Or(conf.Host, "127.0.0.1")
	listener, err := graph.Listen(ctx, host, conf.Port)
	if err != nil {
		return nil, err
	}
	m := &Master{uri: graph.URI("http", host, listener) + "/", notifier: newNotifier(ctx), types: map[string]string{}}
	m.server = xmlrpc.Serve(listener, m.methods())
	return m, nil
}

// URI returns the value for ROS_MASTER_URI.
func (m *Master) URI() string { return m.uri }

// Close stops the master. Connections between nodes live on.
func (m *Master) Close() {
	m.server.Close()
	m.notifier.close()
}

// call is a request whose first argument after the caller has been resolved as a name.
type call struct {
	xmlrpc.Args

	caller string
	name   string
}

func (m *Master) methods() map[string]xmlrpc.Method {
	method := func(strings int, run func(call) (param.Value, error)) xmlrpc.Method {
		return xmlrpc.Method{Strings: strings, Run: func(args xmlrpc.Args) (param.Value, error) {
			c := call{Args: args, caller: graph.Resolve("/", args.Strings[0])}
			if strings > 1 {
				c.name = graph.Resolve(c.caller, args.Strings[1])
			}
			m.mu.Lock()
			defer m.mu.Unlock()
			return run(c)
		}}
	}
	return map[string]xmlrpc.Method{
		"getPid":               xmlrpc.Constant(param.Int(os.Getpid())),
		"getUri":               xmlrpc.Constant(param.String(m.uri)),
		"registerPublisher":    method(4, m.registerPublisher),
		"registerSubscriber":   method(4, m.registerSubscriber),
		"registerService":      method(4, m.registerService),
		"unregisterPublisher":  method(3, m.unregister(publisher)),
		"unregisterSubscriber": method(3, m.unregister(subscriber)),
		"unregisterService":    method(3, m.unregister(provider)),
		"lookupNode":           method(2, m.lookupNode),
		"lookupService":        method(2, m.lookupService),
		"getPublishedTopics":   method(2, m.getPublishedTopics),
		"getTopicTypes":        method(1, m.getTopicTypes),
		"getSystemState":       method(1, m.getSystemState),
		"getParam":             method(2, m.getParam),
		"hasParam":             method(2, m.hasParam),
		"setParam":             method(2, m.setParam),
		"deleteParam":          method(2, m.deleteParam),
		"searchParam":          method(2, m.searchParam),
		"getParamNames":        method(1, m.getParamNames),
		"subscribeParam":       method(3, m.subscribeParam),
		"unsubscribeParam":     method(3, m.unsubscribeParam),
	}
}
