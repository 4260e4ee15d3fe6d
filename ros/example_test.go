package ros_test

import (
	"context"
	"fmt"

	"gridstar/ros"
	"gridstar/ros/master"
	"gridstar/ros/msg"
)

func Example() {
	ctx := context.Background()
	m, err := master.Start(ctx, master.Conf{})
	if err != nil {
		panic(err)
	}
	defer m.Close()
	node, err := ros.NewNode(ctx, ros.NodeConf{Name: "planner", MasterURI: m.URI(), Host: "localhost"})
	if err != nil {
		panic(err)
	}
	defer node.Close()

	plans, err := ros.NewPublisher(ros.PublisherConf[msg.Path]{Node: node, Topic: "~plan", Latch: true})
	if err != nil {
		panic(err)
	}
	plans.Publish(&msg.Path{Poses: make([]msg.PoseStamped, 3)})

	lengths := make(chan int, 1)
	_, err = ros.NewSubscriber(ros.SubscriberConf[msg.Path]{
		Node: node, Topic: "/planner/plan", Callback: func(path *msg.Path) { lengths <- len(path.Poses) },
	})
	if err != nil {
		panic(err)
	}
	fmt.Println(<-lengths, "poses on", plans.Topic())
	// Output: 3 poses on /planner/plan
}
