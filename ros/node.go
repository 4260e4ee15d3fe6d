package ros

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"slices"
	"sync"
	"time"

	"gridstar/ros/internal/graph"
	"gridstar/ros/internal/xmlrpc"
	"gridstar/ros/msg"
	"gridstar/ros/param"
)

var (
	// ErrClosed is the error of a node after Close.
	ErrClosed = errors.New("the node is closed")
	// ErrShutdown is the error of a node that was told to end, by rosnode kill or because another
	// node took its name.
	ErrShutdown = errors.New("shutdown requested")
)

// Message says that *T is a ROS message. Callers name only T; the compiler infers the rest.
type Message[T any] interface {
	*T
	msg.Message
}

// Node is a member of a ROS graph.
type Node struct {
	names     *Resolver
	conf      NodeConf
	log       *slog.Logger
	uri       string       // of the slave API
	listener  net.Listener // TCPROS
	slave     *xmlrpc.Server
	registrar *registrar
	clock     clock
	peers     peerTable

	ctx       context.Context // ends at shutdown
	cancel    context.CancelCauseFunc
	tasks     tasks
	closeOnce sync.Once

	mu          sync.Mutex
	publishers  map[string]*topicWriter
	subscribers map[string]*Subscriber
	services    map[string]*ServiceProvider
	params      param.Dict // what to put back on a restarted master
}

// NewNode joins the graph, waiting for the master for as long as ctx allows. After that ctx has no
// effect: end the node with Close.
func NewNode(ctx context.Context, conf NodeConf) (*Node, error) {
	names, err := conf.Resolver()
	if err != nil {
		return nil, err
	}
	if conf, err = conf.withDefaults(); err != nil {
		return nil, err
	}
	n := &Node{
		names: names, conf: conf, tasks: tasks{onPanic: conf.OnPanic},
		publishers:  map[string]*topicWriter{},
		subscribers: map[string]*Subscriber{},
		services:    map[string]*ServiceProvider{},
	}
	if err := n.awaitMaster(ctx, n.exchangeFirstParams); err != nil {
		return nil, err
	}
	if err := n.start(ctx); err != nil {
		return nil, err
	}
	if err := n.followClock(); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

// awaitMaster repeats an exchange with the master until it goes through.
func (n *Node) awaitMaster(ctx context.Context, exchange func(context.Context) error) error {
	for first := true; ; first = false {
		err := exchange(ctx)
		if err == nil || errors.Is(err, xmlrpc.ErrRefused) {
			return err
		}
		if first && ctx.Err() == nil {
			n.conf.Logger.Warn("waiting for the ROS master", "uri", n.conf.MasterURI, "error", err)
		}
		if !pause(ctx, masterPoll) {
			return fmt.Errorf("no ROS master at %s: %w", n.conf.MasterURI, ctx.Err())
		}
	}
}

func (n *Node) exchangeFirstParams(ctx context.Context) error {
	for key, value := range n.conf.Params.Leaves() {
		if err := n.SetParam(ctx, "~"+key, value); err != nil {
			return err
		}
	}
	simulated, err := n.fetchParam(ctx, "/use_sim_time")
	n.clock.simulated = simulated == param.Value(param.Bool(true))
	return err
}

// start opens the ports and makes the node known by advertising /rosout.
func (n *Node) start(ctx context.Context) error {
	slavePort, err := graph.Listen(ctx, n.conf.Host, 0)
	if err != nil {
		return err
	}
	if n.listener, err = graph.Listen(ctx, n.conf.Host, 0); err != nil {
		return errors.Join(err, slavePort.Close())
	}
	n.ctx, n.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	n.uri = graph.URI("http", n.conf.Host, slavePort) + "/"
	n.registrar = newRegistrar(n)
	rosout := newPublisher(PublisherConf[msg.Log]{Node: n, Latch: true}, n.Resolve("/rosout"))
	n.publishers[rosout.topic] = rosout.topicWriter
	n.log = slog.New(slog.NewMultiHandler(n.conf.Logger.Handler(), newRosoutHandler(n, rosout)))
	n.slave = xmlrpc.Serve(slavePort, n.slaveMethods())
	n.tasks.Go(n.accept)
	n.tasks.Go(n.registrar.run)
	n.registrar.await()
	return nil
}

// Name returns the node's global name.
func (n *Node) Name() string { return n.names.Name() }

// Resolve returns the global name that a topic, service or parameter has after remapping.
func (n *Node) Resolve(name string) string { return n.names.Resolve(name) }

// URI returns the address that the node gives the master.
func (n *Node) URI() string { return n.uri }

// Logger writes to NodeConf.Logger and, from level Info up, to /rosout.
func (n *Node) Logger() *slog.Logger { return n.log }

// Done is closed when the node is told to shut down or Close begins. After a shutdown request
// publishers still work, so that a last message can go out before Close.
func (n *Node) Done() <-chan struct{} { return n.ctx.Done() }

// Err is nil until Done is closed, and then matches ErrShutdown or ErrClosed.
func (n *Node) Err() error { return context.Cause(n.ctx) }

// Close sends what was published, leaves the graph and waits for running callbacks. Stalled peers
// and a frozen master delay it by about a second. A callback must not call it, and one that can
// block must also wait on Done.
func (n *Node) Close() {
	n.closeOnce.Do(func() {
		n.mu.Lock()
		n.cancel(ErrClosed)
		writers := slices.Collect(maps.Values(n.publishers))
		n.mu.Unlock()
		for _, writer := range writers {
			writer.finish()
		}
		_ = n.listener.Close()
		n.registrar.leave()
		n.slave.Close()
		n.tasks.group.Wait()
	})
}

// callMaster calls a method of the master API, whose first argument is always the node's name.
func (n *Node) callMaster(ctx context.Context, method string, args ...param.Value) (param.Value, error) {
	return xmlrpc.Call(ctx, n.conf.MasterURI, method, append(param.Strings(n.Name()), args...)...)
}

// add enters a publisher, subscriber or service in its table and registers it. It runs the
// member's task, if there is one, as part of the node.
func add[M any](n *Node, table map[string]*M, name string, member *M, task func()) error {
	n.mu.Lock()
	err := n.Err()
	if err == nil && table[name] != nil {
		err = fmt.Errorf("%s already uses %s in this way", n.Name(), name)
	}
	if err == nil {
		table[name] = member
		if task != nil {
			n.tasks.Go(task)
		}
	}
	n.mu.Unlock()
	if err == nil {
		n.registrar.await()
	}
	return err
}

// remove undoes add, and may be repeated.
func remove[M any](n *Node, table map[string]*M, name string, member *M) {
	n.mu.Lock()
	if table[name] == member {
		delete(table, name)
	}
	n.mu.Unlock()
	n.registrar.await()
}

func find[M any](n *Node, table map[string]*M, name string) *M {
	n.mu.Lock()
	defer n.mu.Unlock()
	return table[name]
}

// pause waits in wall time, and is false if ctx ends first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// signal wakes one goroutine. Calls that it has not yet seen count as one.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}
