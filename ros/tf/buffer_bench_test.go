package tf_test

import (
	"errors"
	"strconv"
	"testing"
	"time"

	"gridstar/ros/msg"
	"gridstar/ros/tf"
	"gridstar/test/workload"
)

// BenchmarkChain uses a chain of frames, each with a full history at 100 Hz.
func BenchmarkChain(b *testing.B) {
	for _, job := range []string{"add", "lookup", "latest"} {
		workload.Sizes(b, job, func(b *testing.B, links int) {
			var buffer tf.Buffer
			now, tip := time.Unix(100, 0), strconv.Itoa(links)
			add := func() (err error) {
				now = now.Add(10 * time.Millisecond)
				for i := range links {
					err = errors.Join(err, buffer.Add(msg.TransformStamped{
						Header:       msg.Header{Stamp: msg.TimeOf(now), FrameID: strconv.Itoa(i)},
						ChildFrameID: strconv.Itoa(i + 1),
						Transform:    msg.Transform{Rotation: msg.QuaternionOf(float64(now.Nanosecond()) / 1e9)},
					}, false))
				}
				return err
			}
			for range 1000 {
				if err := add(); err != nil {
					b.Fatal(err)
				}
			}
			workload.Time(b, links, "link", map[string]func() error{
				"add": add,
				"lookup": func() error {
					_, err := buffer.Lookup("0", tip, now.Add(-1005*time.Millisecond), 0)
					return err
				},
				"latest": func() error {
					_, _, err := buffer.Latest("0", tip)
					return err
				},
			}[job])
		}, 3, 30)
	}
}
