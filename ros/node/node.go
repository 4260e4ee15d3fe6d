// Package node runs the planner and the map server as live ROS 1 nodes. It joins the client, package
// ros, to the planning logic of package bridge.
package node

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"gridstar/config"
	"gridstar/ros"
	"gridstar/ros/param"
)

// leastThreads is two for searches, one for the loop and one for the network. The kernel runs a thread that has
// woken at once, but Go would let it wait for up to 10 ms.
const leastThreads = 4

// Run is the planner node. Its settings are layers, with Params taken from its private parameters.
// It waits for the master, and runs until ctx ends or the graph tells it to shut down. Either is a
// clean end, after an empty Path has gone out; an error means that the node could not start, or that it
// has panicked, after which the empty Path goes out too. It raises GOMAXPROCS to 4, so that searches never hold up the rest.
func Run(ctx context.Context, conf ros.NodeConf, layers config.Layers) error {
	names, err := conf.Resolver()
	if err != nil {
		return err
	}
	// A mistake is reported without waiting for the master, and before the master stores it.
	layers.Params = paramLayer(names.Name(), conf.Params)
	if err := layers.Preload(); err != nil {
		return err
	}
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), leastThreads))
	in := newInbox()
	conf.OnClock = func(time.Time) { in.wake() }
	return asNode(ctx, conf, func(ctx context.Context, n *ros.Node) error {
		defer in.close()
		private, err := n.AwaitParam(ctx, "~")
		if err != nil {
			return fmt.Errorf("cannot read the parameters of %s: %w", n.Name(), err)
		}
		tree, _ := private.(param.Dict)
		layers.Params = paramLayer(n.Name(), tree)
		loaded, err := config.LoadWithSite(layers)
		if err != nil {
			return err
		}
		for _, warning := range loaded.Warnings {
			n.Logger().Warn(warning)
		}
		return plan(ctx, n, in, loaded.Settings)
	})
}

func paramLayer(namespace string, tree param.Dict) config.Layer {
	plain, _ := tree.Plain().(map[string]any)
	return config.Params(namespace, plain)
}

// lastWords is how long a node that has panicked gets to leave the graph. It may hold a lock that is never released.
const lastWords = 5 * time.Second

// asNode joins the graph, runs work until ctx ends, the node is shut down or any of it panics, and leaves the graph.
func asNode(ctx context.Context, conf ros.NodeConf, work func(context.Context, *ros.Node) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var firstPanic atomic.Pointer[error]
	ended, overdue := make(chan error, 1), make(chan struct{})
	conf.OnPanic = func(err error) {
		if firstPanic.CompareAndSwap(nil, &err) {
			time.AfterFunc(lastWords, func() { close(overdue) })
		}
		cancel()
	}
	go func() { ended <- join(ctx, cancel, conf, work) }()
	var err error
	select {
	case err = <-ended:
	case <-overdue:
	}
	if panicked := firstPanic.Load(); panicked != nil {
		return *panicked
	}
	return err
}

func join(ctx context.Context, cancel context.CancelFunc, conf ros.NodeConf, work func(context.Context, *ros.Node) error) error {
	n, err := ros.NewNode(ctx, conf)
	if err == nil {
		defer n.Close()
		defer context.AfterFunc(n.Context(), cancel)()
		defer func() {
			if cause := recover(); cause != nil {
				n.Panicked(cause)
			}
		}()
		err = work(ctx, n)
	}
	if errors.Is(err, ros.ErrShutdown) || (ctx.Err() != nil && errors.Is(err, ctx.Err())) {
		return nil // told to stop while starting
	}
	return err
}
