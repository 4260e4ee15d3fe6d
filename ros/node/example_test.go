package node_test

import (
	"context"
	"log"
	"os"
	"os/signal"

	"gridstar/config"
	"gridstar/ros"
	"gridstar/ros/node"
)

// A program that holds the planner node, for a robot of a fixed size.
func ExampleRun() {
	rosArgs, _ := ros.SplitArgs(os.Args[1:])
	conf, err := ros.ParseArgs("planner", rosArgs, os.Getenv)
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := node.Run(ctx, conf, config.Layers{Sets: []string{"robot_radius=0.3"}}); err != nil {
		log.Print(err)
	}
}
