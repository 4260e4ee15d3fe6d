// Package node runs the planner and the map server as live ROS 1 nodes. It joins the client, package
// ros, to the planning logic of package bridge.
package node

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gridstar/config"
	"gridstar/ros"
	"gridstar/ros/param"
)

// Run is the planner node. Its settings are layers, with Params taken from its private parameters.
// It waits for the master, and runs until ctx ends or the graph tells it to shut down. Either is a
// clean end, after an empty Path has gone out; an error means that the node could not start.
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

// asNode joins the graph, runs work until ctx ends or the node is shut down, and leaves the graph.
func asNode(ctx context.Context, conf ros.NodeConf, work func(context.Context, *ros.Node) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	n, err := ros.NewNode(ctx, conf)
	if err == nil {
		defer n.Close()
		go func() {
			<-n.Done()
			cancel()
		}()
		err = work(ctx, n)
	}
	if errors.Is(err, ros.ErrShutdown) || (ctx.Err() != nil && errors.Is(err, ctx.Err())) {
		return nil // told to stop while starting
	}
	return err
}
