package msg_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gridstar/ros/msg"
)

// A PoseStamped at 7 s and 9 ns in the frame "odom", at x = 1 with w = 2. Seven bytes align its pose.
var (
	littlePose = []byte("\x00\x01\x00\x00" + "\x07\x00\x00\x00\x09\x00\x00\x00" + "\x05\x00\x00\x00odom\x00" + "padding" +
		"\x00\x00\x00\x00\x00\x00\xf0\x3f" + strings.Repeat("\x00", 40) + "\x00\x00\x00\x00\x00\x00\x00\x40")
	bigPose = []byte("\x00\x00\x00\x00" + "\x00\x00\x00\x07\x00\x00\x00\x09" + "\x00\x00\x00\x05odom\x00" + "padding" +
		"\x3f\xf0\x00\x00\x00\x00\x00\x00" + strings.Repeat("\x00", 40) + "\x40\x00\x00\x00\x00\x00\x00\x00")
)

func TestCDRInEitherByteOrder(t *testing.T) {
	want := msg.PoseStamped{
		Header: msg.Header{Stamp: msg.Time{Sec: 7, Nsec: 9}, FrameID: "odom"},
		Pose:   msg.Pose{Position: msg.Point{X: 1}, Orientation: msg.Quaternion{W: 2}},
	}
	for _, wire := range [][]byte{littlePose, bigPose, slices.Concat(littlePose, []byte{0, 0, 0})} {
		var got msg.PoseStamped
		if err := msg.CDR.Decode(wire, &got); err != nil || got != want {
			t.Errorf("error %v\n%s", err, cmp.Diff(want, got))
		}
	}
	for n := range littlePose {
		if msg.CDR.Decode(littlePose[:n], new(msg.PoseStamped)) == nil {
			t.Errorf("%d of %d bytes are accepted", n, len(littlePose))
		}
	}
}

func TestWhatCannotBeDecodedIsNamed(t *testing.T) {
	for want, err := range map[string]error{
		"4 bytes follow":               msg.CDR.Decode(slices.Concat(littlePose, make([]byte, 4)), new(msg.PoseStamped)),
		"closing zero":                 msg.CDR.Decode(bytes.Replace(littlePose, []byte("odom\x00"), []byte("odom!"), 1), new(msg.PoseStamped)),
		"its representation is 0x0007": msg.CDR.Decode([]byte("\x00\x07\x00\x00"), new(msg.Empty)),
		"Log cannot be read from CDR":  msg.CDR.Decode(littlePose, new(msg.Log)),
		`its encoding is "json"`:       msg.Encoding("json").Decode([]byte("{}"), new(msg.Empty)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOnlyTypesWithTheSameFieldsTakeROS1sSum(t *testing.T) {
	const markers = "visualization_msgs/msg/MarkerArray"
	for _, c := range [][2]msg.Type{
		{msg.CDR.TypeNamed("nav_msgs/msg/Path"), new(msg.Path).Type()},
		{msg.CDR.TypeNamed(markers), {Name: markers}},
		{msg.ROS1.TypeNamed("visualization_msgs/MarkerArray"), new(msg.MarkerArray).Type()},
	} {
		if c[0] != c[1] {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
}

func FuzzCDR(f *testing.F) {
	f.Add(littlePose)
	f.Add(bigPose)
	for size := range 100 { // among these is an empty message of most types
		f.Add(append([]byte{0, 1, 0, 0}, make([]byte, 4*size)...))
	}
	f.Fuzz(func(t *testing.T, wire []byte) {
		for _, m := range blanks() {
			if msg.CDR.Decode(wire, m) != nil {
				continue
			}
			// ROS 1 adds only a seq to each header, so nothing is made up from a false length.
			if size := len(m.Encode(nil)); size > 2*len(wire) {
				t.Errorf("%d bytes give a %T of %d", len(wire), m, size)
			}
			if len(wire) > 8 && msg.CDR.Decode(wire[:len(wire)-4], m) == nil {
				t.Errorf("a %T is accepted without its last four bytes", m)
			}
		}
	})
}
