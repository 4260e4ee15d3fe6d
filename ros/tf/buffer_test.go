package tf_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r3"

	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

func at(seconds float64) time.Time { return time.Unix(0, int64(seconds*1e9)) }

func planar(parent, child string, seconds, x, y, yaw float64) msg.TransformStamped {
	return msg.TransformStamped{
		Header:       msg.Header{Stamp: msg.TimeOf(at(seconds)), FrameID: parent},
		ChildFrameID: child,
		Transform:    msg.Transform{Translation: msg.Vector3{X: x, Y: y}, Rotation: msg.QuaternionOf(yaw)},
	}
}

func add(t *testing.T, b *tf.Buffer, static bool, transforms ...msg.TransformStamped) {
	t.Helper()
	for _, transform := range transforms {
		if err := b.Add(transform, static); err != nil {
			t.Fatal(err)
		}
	}
}

func describe(transform tf.Transform, err error) string {
	if err != nil {
		return err.Error()
	}
	p := transform.Pose()
	return strings.ReplaceAll(fmt.Sprintf("%.2f %.2f %.2f", p.Position.X, p.Position.Y, p.Orientation.Yaw()), "-0.00", "0.00")
}

func latest(b *tf.Buffer, target, source string) string {
	transform, _, err := b.Latest(target, source)
	return describe(transform, err)
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLookupCarriesPointsAcrossRandomTrees(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vector := func() r3.Vec {
		return r3.Vec{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}
	}
	var b tf.Buffer
	seen := []r3.Vec{vector()} // one point, as each frame sees it
	for child := 1; child < 30; child++ {
		parent, axis, angle, offset := random.IntN(child), vector(), random.Float64()*6, vector()
		seen = append(seen, r3.Rotate(r3.Sub(seen[parent], offset), -angle, axis))
		q := r3.NewRotation(angle, axis)
		add(t, &b, child%2 == 0, msg.TransformStamped{
			Header:       msg.Header{FrameID: fmt.Sprint("/f", parent)},
			ChildFrameID: fmt.Sprint("f", child),
			Transform:    msg.Transform{Translation: msg.Vector3(offset), Rotation: msg.Quaternion{X: 2 * q.Imag, Y: 2 * q.Jmag, Z: 2 * q.Kmag, W: 2 * q.Real}},
		})
	}
	for source := range seen {
		point, err := tf.NewTransform(msg.Pose{Position: msg.Point(seen[source]), Orientation: msg.Quaternion{W: 1}})
		if err != nil {
			t.Fatal(err)
		}
		for target, want := range seen {
			transform, err := b.Lookup(fmt.Sprint("f", target), fmt.Sprint("/f", source), at(0), 0)
			if got := r3.Vec(transform.Apply(point).Pose().Position); err != nil || r3.Norm(r3.Sub(got, want)) > 1e-9 {
				t.Fatalf("f%d in f%d: got %v, %v, want %v", source, target, got, err, want)
			}
		}
	}
}

func TestInterpolation(t *testing.T) {
	var b tf.Buffer
	add(t, &b, false, planar("odom", "base", 11, 4, 8, -3), planar("odom", "base", 10, 0, 0, 3), planar("odom", "base", 12, 6, 8, -3))
	const outside = `the time is outside the history of tf from "odom" to "base"`
	for seconds, want := range map[float64]string{
		9.6: outside, 9.8: "0.00 0.00 3.00", 10.25: "1.00 2.00 3.07", 11: "4.00 8.00 -3.00",
		11.5: "5.00 8.00 -3.00", 12.2: "6.00 8.00 -3.00", 12.4: outside,
	} {
		expect(t, describe(b.Lookup("odom", "base", at(seconds), 300*time.Millisecond)), want)
	}
}

func TestHistoryIsBounded(t *testing.T) {
	for _, c := range []struct{ step, kept, dropped float64 }{{0.01, 191, 189}, {0.0001, 1.1, 0.9}} {
		var b tf.Buffer
		for i := range 20_000 {
			add(t, &b, false, planar("odom", "base", float64(i)*c.step, 0, 0, 0))
		}
		_, kept := b.Lookup("odom", "base", at(c.kept), 0)
		_, dropped := b.Lookup("odom", "base", at(c.dropped), 0)
		if kept != nil || !errors.Is(dropped, tf.ErrOutsideHistory) {
			t.Errorf("%+v: %v, %v", c, kept, dropped)
		}
	}
}

func TestLatestNamesTheOldestLinkOnTheWay(t *testing.T) {
	var b tf.Buffer
	add(t, &b, true, planar("base", "laser", 0, 1, 0, 0))
	add(t, &b, false, planar("earth", "map", 1, 9, 9, 1), planar("map", "odom", 5, 5, 0, 0),
		planar("odom", "base", 5, 0, 0, 0), planar("odom", "base", 6, 2, 0, 0))
	transform, oldest, err := b.Latest("map", "laser")
	expect(t, describe(transform, err), "8.00 0.00 0.00")
	if want := (tf.Update{Parent: "map", Child: "odom", Stamp: at(5)}); oldest != want {
		t.Errorf("got %v, want %v", oldest, want)
	}
}

func TestTimeGoingBack(t *testing.T) {
	var b tf.Buffer
	add(t, &b, true, planar("base", "laser", 0, 1, 0, 0))
	add(t, &b, false, planar("odom", "base", 110, 7, 0, 0), planar("odom", "base", 100, 2, 0, 0))
	expect(t, latest(&b, "odom", "laser"), "3.00 0.00 0.00")
	b.ClearDynamic()
	expect(t, latest(&b, "odom", "laser"), `no transform from "odom" to "laser": tf has no frame "odom"`)
	expect(t, latest(&b, "base", "laser"), "1.00 0.00 0.00")
}

func TestNewParentReplacesTheOld(t *testing.T) {
	var b tf.Buffer
	add(t, &b, false, planar("map", "odom", 1, 0, 0, 0), planar("odom", "base", 1, 1, 0, 0), planar("lift", "base", 2, 2, 0, 0))
	expect(t, latest(&b, "lift", "base"), "2.00 0.00 0.00")
	expect(t, latest(&b, "map", "base"), `no transform from "map" to "base": they lie in separate trees, under "map" and "lift"`)
}

func TestBadTransformsChangeNothing(t *testing.T) {
	var b tf.Buffer
	add(t, &b, false, planar("map", "odom", 1, 1, 0, 0), planar("odom", "base", 1, 1, 0, 0))
	for bad, want := range map[msg.TransformStamped]string{
		planar("base", "map", 2, 0, 0, 0):                          `"base" to "map" is refused: it would close a loop`,
		planar("/odom", "odom", 2, 0, 0, 0):                        "loop",
		planar("", "odom", 2, 0, 0, 0):                             "no name",
		planar("map", "odom", 2, math.NaN(), 0, 0):                 "not finite",
		planar("map", "odom", 2, 0, 0, math.Inf(1)):                "not finite",
		{Header: msg.Header{FrameID: "map"}, ChildFrameID: "odom"}: "quaternion is zero",
	} {
		if err := b.Add(bad, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	expect(t, latest(&b, "map", "base"), "2.00 0.00 0.00")
}

func Example() {
	var buffer tf.Buffer
	for second, x := range []float64{0, 2} {
		if err := buffer.Add(msg.TransformStamped{
			Header:       msg.Header{Stamp: msg.Time{Sec: uint32(second)}, FrameID: "map"},
			ChildFrameID: "base_link",
			Transform:    msg.Transform{Translation: msg.Vector3{X: x}, Rotation: msg.QuaternionOf(0)},
		}, false); err != nil {
			fmt.Println(err)
		}
	}
	robot, err := buffer.Lookup("map", "base_link", time.UnixMilli(250), 0)
	fmt.Println(robot.Pose().Position.X, err)
	// Output: 0.5 <nil>
}
