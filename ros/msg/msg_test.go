package msg_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os/exec"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"gridstar/ros/msg"
	"gridstar/test/prereq"
)

func blanks() []msg.Message {
	return []msg.Message{
		new(msg.DiagnosticArray), new(msg.Config), new(msg.ConfigDescription), new(msg.ReconfigureRequest), new(msg.ReconfigureResponse),
		new(msg.Empty), new(msg.String), new(msg.Twist), new(msg.Clock), new(msg.Log), new(msg.DiagnosticStatus), new(msg.PoseStamped),
		new(msg.PoseWithCovarianceStamped), new(msg.Odometry), new(msg.TFMessage), new(msg.MapMetaData),
		new(msg.OccupancyGrid), new(msg.OccupancyGridUpdate), new(msg.Path), new(msg.GetPlanRequest),
		new(msg.GetPlanResponse), new(msg.GetMapRequest), new(msg.GetMapResponse), new(msg.MarkerArray),
		new(msg.LaserScan), new(msg.GoalID), new(msg.GoalStatusArray), new(msg.MoveBaseActionGoal), new(msg.MoveBaseActionFeedback), new(msg.MoveBaseActionResult),
		new(msg.PoseArray), new(msg.TriggerRequest), new(msg.TriggerResponse),
	}
}

// samples returns a message of every type, with a different value in each field.
func samples() []msg.Message {
	messages := blanks()
	for _, m := range messages {
		fill(reflect.ValueOf(m).Elem(), new(int))
	}
	return messages
}

func fill(v reflect.Value, count *int) {
	*count++
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(*count%3 == 0)
	case v.CanInt():
		v.SetInt(int64(-*count))
	case v.CanUint():
		v.SetUint(uint64(*count)<<16 | uint64(*count))
	case v.CanFloat():
		v.SetFloat(float64(*count) + 0.25)
	case v.Kind() == reflect.String:
		v.SetString(fmt.Sprint("café ", *count))
	case v.Type() == reflect.TypeFor[msg.Duration]():
		v.Set(reflect.ValueOf(msg.Duration{Sec: int32(-*count), Nsec: int32(*count)})) // Python carries negative nanoseconds
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), count)
		}
	default:
		if v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 3, 3))
		}
		for i := range v.Len() {
			fill(v.Index(i), count)
		}
	}
}

func TestAgainstPython(t *testing.T) {
	const python = "/usr/bin/python3" // the one that sees the system's ROS packages
	if exec.CommandContext(t.Context(), python, "-c", "import genpy, dynamic_reconfigure, nav_msgs, map_msgs, tf2_msgs, diagnostic_msgs, rosgraph_msgs, visualization_msgs, sensor_msgs, move_base_msgs, std_srvs").Run() != nil {
		prereq.Missing(t, "the Python packages of ROS 1's messages are not installed")
	}
	type question struct {
		msg.Type
		Fields msg.Message
	}
	var questions []question
	for _, m := range samples() {
		questions = append(questions, question{m.Type(), m})
	}
	input, err := json.Marshal(questions)
	if err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), python, "testdata/reference.py")
	command.Stdin, command.Stderr = bytes.NewReader(input), &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	var reference struct {
		Services []msg.ServiceType
		Messages []struct {
			msg.Type
			MD5OfOurDefinition string
			Wire               []byte
		}
	}
	if err := json.Unmarshal(output, &reference); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(reference.Services, []msg.ServiceType{msg.GetPlan, msg.GetMap, msg.Reconfigure, msg.Trigger}); diff != "" {
		t.Error(diff)
	}
	for i, m := range samples() {
		want, ours := reference.Messages[i], m.Type()
		ours.Definition = strings.ReplaceAll(ours.Definition, "\n\n", "\n")
		if diff := cmp.Diff(want.Type, ours); diff != "" {
			t.Error(diff)
		}
		if want.MD5OfOurDefinition != want.MD5 {
			t.Errorf("%s: Python reads the definition as another type", want.Name)
		}
		if got := m.Encode(nil); !bytes.Equal(got, want.Wire) {
			t.Errorf("%s: encoded as\n%x, want\n%x", want.Name, got, want.Wire)
		}
	}
}

func TestDecodeTakesExactlyWhatEncodeAppends(t *testing.T) {
	for i, m := range samples() {
		wire, got := m.Encode([]byte("kept")), blanks()[i]
		wire, kept := bytes.CutPrefix(wire, []byte("kept"))
		if err := got.Decode(wire); err != nil || !kept || !cmp.Equal(m, got) {
			t.Errorf("%T: prefix kept %v, error %v\n%s", m, kept, err, cmp.Diff(m, got))
		}
		if got.Decode(append(wire, 0)) == nil {
			t.Errorf("%T: a trailing byte is accepted", m)
		}
		for n := range wire {
			if got.Decode(wire[:n]) == nil {
				t.Errorf("%T: %d of %d bytes are accepted", m, n, len(wire))
			}
		}
	}
}

func TestFalseLengthAllocatesNothing(t *testing.T) {
	var path msg.Path
	wire := path.Encode(nil)
	copy(wire[len(wire)-4:], "\xff\xff\xff\xff")
	if err := path.Decode(wire); err == nil || path.Poses != nil {
		t.Errorf("error %v, %d poses", err, len(path.Poses))
	}
}

func TestDecodedGridAliasesTheWire(t *testing.T) {
	grid := msg.OccupancyGrid{Data: []int8{0, 0}}
	wire := grid.Encode(nil)
	if err := grid.Decode(wire); err != nil {
		t.Fatal(err)
	}
	wire[len(wire)-1] = 0xff
	if grid.Data[1] != -1 {
		t.Error("the cells were copied")
	}
}

func TestTime(t *testing.T) {
	want := msg.Time{Sec: 4_000_000_000, Nsec: 999_999_999}
	if got := msg.TimeOf(want.Time()); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := msg.TimeOf(time.Time{}); got != (msg.Time{}) {
		t.Errorf("the zero time is %v", got)
	}
}

func TestYaw(t *testing.T) {
	for q, want := range map[msg.Quaternion]float64{{}: 0, {Z: 3, W: 3}: math.Pi / 2, msg.QuaternionOf(-2.5): -2.5} {
		if got := q.Yaw(); math.Abs(got-want) > 1e-12 {
			t.Errorf("%v has yaw %v, want %v", q, got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, m := range samples() {
		f.Add(m.Encode(nil))
	}
	f.Fuzz(func(t *testing.T, wire []byte) {
		for _, m := range blanks() {
			if m.Decode(wire) == nil && !bytes.Equal(m.Encode(nil), wire) {
				t.Errorf("%T does not encode to the bytes it was decoded from", m)
			}
		}
	})
}

func Example() {
	goal := msg.PoseStamped{Header: msg.Header{FrameID: "map"}, Pose: msg.Pose{Orientation: msg.QuaternionOf(1.5)}}
	var received msg.PoseStamped
	if err := received.Decode(goal.Encode(nil)); err != nil {
		fmt.Println(err)
	}
	fmt.Printf("%s %s, yaw %.1f\n", received.Type().Name, received.Type().MD5, received.Pose.Orientation.Yaw())
	// Output: geometry_msgs/PoseStamped d3812c3cbc69362b77dc0b19b345f8f5, yaw 1.5
}
