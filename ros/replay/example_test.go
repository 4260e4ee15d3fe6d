package replay_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"

	"gridstar/config"
	"gridstar/ros"
	"gridstar/ros/bag"
	"gridstar/ros/replay"
)

func Example() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	data, err := os.ReadFile("testdata/room.bag")
	check(err)
	input, err := bag.NewReader(context.Background(), bytes.NewReader(data), int64(len(data)))
	check(err)
	names, err := ros.NewResolver("/", "gridstar", nil)
	check(err)
	settings := config.Defaults()
	settings.PoseTopic = "pose"

	r, err := replay.New(input, replay.Options{Settings: settings, Names: names})
	check(err)
	check(r.Run(context.Background(), func(e *replay.Event) error {
		if status, _ := e.Outcome(); e.Plan != nil {
			fmt.Println(e.Time.Unix(), "goal", e.Goal(), status)
		}
		return nil
	}))
	// Output:
	// 101 goal 1 ok
	// 102 goal 2 goal_blocked
}
