package main

import (
	"context"
	"fmt"

	"gridstar/ros"
	"gridstar/ros/node"
)

type serveMapCommand struct {
	Arguments []string `arg:"" name:"map" sep:"none" help:"A map file, and any ROS arguments, such as map:=site_map or _frame_id:=world."`
}

func (c *serveMapCommand) Run(ctx context.Context) error {
	rosArgs, paths := ros.SplitArgs(c.Arguments)
	if len(paths) != 1 {
		return fmt.Errorf("serve-map got %d map files; give one, in quotes if its path holds a space", len(paths))
	}
	conf, err := nodeConf("map_server", rosArgs)
	if err != nil {
		return err
	}
	file, err := loadMap(paths[0])
	if err != nil {
		return err
	}
	printWarnings()
	return node.ServeMap(ctx, conf, file.Grid)
}
