package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"golang.org/x/sync/errgroup"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/costmap/mapfile"
	"gridstar/planner"
	"gridstar/planner/navigator"
	"gridstar/planner/render"
	"gridstar/ros"
	"gridstar/ros/bridge"
	"gridstar/ros/master"
	"gridstar/ros/msg"
	"gridstar/ros/node"
)

type demoCommand struct {
	Stay bool   `help:"Keep running, for RViz or rostopic, until interrupted."`
	Port uint16 `placeholder:"N" help:"The port of the demo's own master, on loopback. Default: a free one."`
	PNG  string `name:"png" placeholder:"FILE" default:"gridstar-demo.png" help:"Where the picture goes. Default: ${default}."`
}

const (
	demoHost      = "127.0.0.1"
	demoPoseTopic = "initialpose" // where RViz's "2D Pose Estimate" publishes
	demoGoalTopic = "move_base_simple/goal"
)

// demoTrip leads from an office to the far end of the storage hall.
var demoTrip = planner.Request{Start: costmap.Pose{X: 1.5, Y: 1.5}, Goal: costmap.Pose{X: 17.5, Y: 11.45}}

func (c *demoCommand) Run(ctx context.Context) error {
	file, err := mapfile.LoadFS(config.Maps, config.ExampleMap)
	if err != nil {
		return err
	}
	core, err := master.Start(ctx, master.Conf{Host: demoHost, Port: int(c.Port)})
	if err != nil {
		return fmt.Errorf("cannot start the demo's master: %w; choose another --port, or leave it out", err)
	}
	defer core.Close()
	note("started a ROS master at %s", core.URI())
	if !c.Stay {
		slog.SetLogLoggerLevel(slog.LevelWarn) // the result says the rest
	}
	// The environment is not read, so the demo never joins a robot's graph.
	conf := func(name string) ros.NodeConf {
		return ros.NodeConf{Name: name, MasterURI: core.URI(), Host: demoHost, Logger: slog.Default()}
	}

	ctx, finish := context.WithCancel(ctx)
	defer finish()
	nodes, ctx := errgroup.WithContext(ctx)
	nodes.Go(func() error { return node.ServeMap(ctx, conf("map_server"), file.Grid) })
	nodes.Go(func() error {
		return node.Run(ctx, conf("gridstar"), config.Layers{Sets: []string{"pose_topic=" + demoPoseTopic}})
	})
	nodes.Go(func() error {
		defer finish()
		return c.playRobot(ctx, conf("robot"), file.Grid)
	})
	return nodes.Wait()
}

// playRobot is the node on the other side of the planner.
func (c *demoCommand) playRobot(ctx context.Context, conf ros.NodeConf, grid *costmap.Grid) error {
	robot, err := ros.NewNode(ctx, conf)
	if err != nil {
		return err
	}
	defer robot.Close()
	path, status, err := requestPath(ctx, robot)
	if err != nil {
		return err
	}
	if err := c.draw(grid, path); err != nil {
		return err
	}
	fmt.Printf("/gridstar/plan: %d poses from %v to %v\n", len(path.Poses), demoTrip.Start.Point(), demoTrip.Goal.Point())
	fmt.Printf("/gridstar/status: %s\n", status.Message)
	for _, figure := range status.Values {
		if unit, shown := demoFigures[figure.Key]; shown {
			fmt.Printf("  %-14s %s %s\n", figure.Key, figure.Value, unit)
		}
	}
	fmt.Printf("picture: %s\n", c.PNG)
	if c.Stay {
		note("running until Ctrl-C; for rviz or rostopic: export ROS_MASTER_URI=%s ROS_IP=%s", conf.MasterURI, demoHost)
		note("/%s moves the start and /%s sets the goal", demoPoseTopic, demoGoalTopic)
		<-ctx.Done()
	}
	return nil
}

// demoFigures has the unit of each status value that the demo prints.
var demoFigures = map[string]string{"length": "m", "cost": "m", "body_clearance": "m", "search_ms": "ms", "total_ms": "ms"}

// requestPath publishes the trip's start and goal, and waits for the planner's answer.
func requestPath(ctx context.Context, robot *ros.Node) (*msg.Path, *msg.DiagnosticStatus, error) {
	paths, pathErr := firstMessage(robot, "gridstar/plan", func(p *msg.Path) bool { return len(p.Poses) > 0 })
	statuses, statusErr := firstMessage(robot, "gridstar/status", func(s *msg.DiagnosticStatus) bool {
		return !strings.HasPrefix(s.Message, string(navigator.StatusWaiting))
	})
	poses, poseErr := ros.NewPublisher(ros.PublisherConf[msg.PoseWithCovarianceStamped]{Node: robot, Topic: demoPoseTopic, Latch: true})
	goals, goalErr := ros.NewPublisher(ros.PublisherConf[msg.PoseStamped]{Node: robot, Topic: demoGoalTopic, Latch: true})
	if err := errors.Join(pathErr, statusErr, poseErr, goalErr); err != nil {
		return nil, nil, err
	}
	header := msg.Header{Stamp: msg.TimeOf(robot.Now()), FrameID: "map"}
	poses.Publish(&msg.PoseWithCovarianceStamped{Header: header, Pose: msg.PoseWithCovariance{Pose: bridge.PoseMessage(demoTrip.Start)}})
	goals.Publish(&msg.PoseStamped{Header: header, Pose: bridge.PoseMessage(demoTrip.Goal)})

	var path *msg.Path
	var status *msg.DiagnosticStatus
	for path == nil || status == nil {
		select {
		case path = <-paths:
			paths = nil
		case status = <-statuses:
			statuses = nil
			if status.Level != msg.DiagnosticOK {
				return nil, nil, failure{errors.New(status.Message)}
			}
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
	return path, status, nil
}

// firstMessage subscribes to a topic, and returns a channel that gets the first wanted message.
func firstMessage[T any, P ros.Message[T]](n *ros.Node, topic string, wanted func(*T) bool) (<-chan *T, error) {
	first := make(chan *T, 1)
	_, err := ros.NewSubscriber[T, P](ros.SubscriberConf[T]{Node: n, Topic: topic, Callback: func(m *T) {
		if wanted(m) && len(first) == 0 {
			first <- m
		}
	}})
	return first, err
}

func (c *demoCommand) draw(grid *costmap.Grid, path *msg.Path) error {
	costs, err := costmap.New(grid, config.Defaults().Costmap)
	if err != nil {
		return err
	}
	return writeFile(c.PNG, render.Plan(costs, demoTrip, planner.Path{Poses: bridge.PosesOf(path)}).WritePNG)
}
