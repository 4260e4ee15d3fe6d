// Command pure-pursuit is an example path follower for a differential-drive robot. It takes a
// nav_msgs/Path on plan and the pose of base_link from tf, and publishes geometry_msgs/Twist on cmd_vel.
// It senses no obstacles: it is for simulation, and no substitute for a local planner.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"
	"time"

	"gridstar/ros"
	"gridstar/ros/msg"
)

const period = 20 * time.Millisecond // of wall time, so that commands go on while sim time stands still

func main() {
	if err := run(); err != nil && !errors.Is(err, context.Canceled) {
		fmt.Fprintln(os.Stderr, "pure-pursuit:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	rosArgs, rest := ros.SplitArgs(os.Args[1:])
	if len(rest) > 0 {
		return fmt.Errorf("%q is not a ROS argument; usage: pure-pursuit plan:=gridstar/plan [cmd_vel:=TOPIC]", rest[0])
	}
	conf, err := ros.ParseArgs("pure_pursuit", rosArgs, os.Getenv)
	if err != nil {
		return err
	}
	conf.Logger = slog.Default()
	node, err := ros.NewNode(ctx, conf)
	if err != nil {
		return err
	}
	defer node.Close()
	return follow(ctx, node)
}

// follow drives until ctx or the node ends, and then stops the robot.
func follow(ctx context.Context, node *ros.Node) error {
	commands, err := ros.NewPublisher(ros.PublisherConf[msg.Twist]{Node: node, Topic: "cmd_vel", QueueSize: 1})
	if err != nil {
		return err
	}
	defer commands.Publish(&msg.Twist{})

	var f follower
	if _, err := ros.NewSubscriber(ros.SubscriberConf[msg.Path]{Node: node, Topic: "plan", Callback: f.setPath}); err != nil {
		return err
	}
	for topic, static := range map[string]bool{"/tf": false, "/tf_static": true} {
		_, err := ros.NewSubscriber(ros.SubscriberConf[msg.TFMessage]{Node: node, Topic: topic, Callback: func(m *msg.TFMessage) {
			if err := f.addTransforms(m, static, node.Now()); err != nil {
				node.Logger().Warn(err.Error())
			}
		}})
		if err != nil {
			return err
		}
	}
	for ticks := time.Tick(period); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-node.Done():
			return nil
		case <-ticks:
			commands.Publish(new(f.command(node.Now())))
		}
	}
}
