package bag_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"gridstar/ros/bag"
	"gridstar/ros/msg"
)

func Example() {
	check := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	file, err := os.CreateTemp("", "*.bag")
	check(err)
	defer func() { _, _ = file.Close(), os.Remove(file.Name()) }()

	goal := &msg.PoseStamped{Header: msg.Header{FrameID: "map"}}
	w := bag.NewWriter(file, bag.LZ4)
	for _, second := range []int64{20, 10} {
		check(w.Write(bag.Connection{Topic: "/goal", Type: goal.Type()}, time.Unix(second, 0), goal.Encode(nil)))
	}
	check(w.Close())

	info, err := file.Stat()
	check(err)
	r, err := bag.NewReader(context.Background(), file, info.Size())
	check(err)
	for m, err := range r.Messages(func(c *bag.Connection) bool { return c.Topic == "/goal" }) {
		check(err)
		fmt.Println(m.Time.Unix(), m.Connection.Type.Name)
	}
	// Output:
	// 10 geometry_msgs/PoseStamped
	// 20 geometry_msgs/PoseStamped
}
