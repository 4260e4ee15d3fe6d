package msg_test

import (
	"slices"
	"testing"

	"gridstar/ros/msg"
	"gridstar/test/workload"
)

func BenchmarkCodec(b *testing.B) {
	header := msg.Header{FrameID: "map"}
	for _, c := range []struct {
		name, unit string
		small      int
		build      func(n int) msg.Message
	}{
		{"grid", "cell", 250_000, func(n int) msg.Message {
			return &msg.OccupancyGrid{Header: header, Info: msg.MapMetaData{Width: 500, Height: uint32(n / 500)}, Data: make([]int8, n)}
		}},
		{"path", "pose", 500, func(n int) msg.Message {
			return &msg.Path{Header: header, Poses: slices.Repeat([]msg.PoseStamped{{Header: header}}, n)}
		}},
		{"tf", "transform", 4, func(n int) msg.Message {
			return &msg.TFMessage{Transforms: slices.Repeat([]msg.TransformStamped{{Header: header, ChildFrameID: "odom"}}, n)}
		}},
	} {
		workload.Sizes(b, c.name+"/encode", func(b *testing.B, n int) {
			m := c.build(n)
			wire := m.Encode(nil)
			workload.Time(b, n, c.unit, func() error {
				wire = m.Encode(wire[:0])
				return nil
			})
		}, c.small, 16*c.small)
		workload.Sizes(b, c.name+"/decode", func(b *testing.B, n int) {
			wire := c.build(n).Encode(nil)
			workload.Time(b, n, c.unit, func() error { return c.build(0).Decode(wire) })
		}, c.small, 16*c.small)
	}
}
