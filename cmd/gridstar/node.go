package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"gridstar/ros"
	"gridstar/ros/node"
)

type nodeCommand struct {
	settingsFlags
	ROS []string `arg:"" optional:"" name:"from:=to" sep:"none" help:"ROS arguments: from:=to, _param:=value, __name:=name, __ns:=namespace."`
}

func (c *nodeCommand) Run(ctx context.Context) error {
	rosArgs, rest := ros.SplitArgs(c.ROS)
	if len(rest) > 0 {
		return fmt.Errorf("%q is not a ROS argument; write from:=to, _param:=value or --set KEY=VALUE", rest[0])
	}
	conf, err := nodeConf("gridstar", rosArgs)
	if err != nil {
		return err
	}
	setGCPercent(25) // the heap is a few large grids with no pointers, so collecting often costs little
	return node.Run(ctx, conf, c.layers())
}

// nodeConf describes a node by its ROS arguments and the environment. It logs to stderr.
func nodeConf(defaultName string, rosArgs []string) (ros.NodeConf, error) {
	conf, err := ros.ParseArgs(defaultName, rosArgs, os.Getenv)
	conf.Logger = slog.Default()
	return conf, err
}
