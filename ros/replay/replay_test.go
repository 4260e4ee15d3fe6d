package replay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/ros"
	"gridstar/ros/bag"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

const goalTopic = "/move_base_simple/goal"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// entry is a message, recorded some seconds after the time 100.
type entry struct {
	at    float64
	topic string
	msg.Message
}

func timeAt(seconds float64) time.Time {
	return time.Unix(100, 0).Add(time.Duration(math.Round(seconds*1e3)) * time.Millisecond)
}

func openFile(t *testing.T, path string) *bag.Reader {
	t.Helper()
	data := must(os.ReadFile(path))
	return must(bag.NewReader(t.Context(), bytes.NewReader(data), int64(len(data))))
}

func bagOf(t *testing.T, entries ...entry) *bag.Reader {
	t.Helper()
	file := must(os.Create(filepath.Join(t.TempDir(), "in.bag")))
	defer file.Close()
	w := bag.NewWriter(file, bag.Plain)
	for _, e := range entries {
		check(t, w.Write(bag.Connection{Topic: e.topic, Type: e.Type()}, timeAt(e.at), e.Encode(nil)))
	}
	check(t, w.Close())
	return openFile(t, file.Name())
}

// room is 4 x 3 m, with a wall at x = 2.05 that is some cells long.
func room(frame string, wall int) *msg.OccupancyGrid {
	grid := &costmap.Grid{Geometry: costmap.Geometry{Width: 40, Height: 30, Resolution: 0.1}, Data: make([]int8, 1200)}
	for y := range wall {
		grid.Data[40*y+20] = 100
	}
	return bridge.GridMessage(grid, frame, timeAt(0))
}

func pose(x, y float64) *msg.PoseStamped {
	return &msg.PoseStamped{Header: msg.Header{FrameID: "map"}, Pose: bridge.PoseMessage(costmap.Pose{X: x, Y: y})}
}

func pathThrough(coordinates ...float64) *msg.Path {
	p := &msg.Path{Header: msg.Header{FrameID: "/map"}}
	for xy := range slices.Chunk(coordinates, 2) {
		p.Poses = append(p.Poses, *pose(xy[0], xy[1]))
	}
	return p
}

func options(remaps ...ros.Remap) Options {
	o := Options{Settings: config.Defaults(), Names: must(ros.NewResolver("", "gridstar", remaps))}
	o.Settings.PoseTopic = "pose"
	return o
}

func eventsOf(t *testing.T, b *bag.Reader, o Options) (events []*Event) {
	t.Helper()
	check(t, must(New(b, o)).Run(t.Context(), func(e *Event) error { events = append(events, e); return nil }))
	return events
}

// wantStory checks each event's time, goal and status. An explanation's repeat counts once.
func wantStory(t *testing.T, events []*Event, want string) {
	t.Helper()
	var story []string
	for _, e := range events {
		status, _ := e.Outcome()
		story = append(story, fmt.Sprintf("%v #%d %s", e.Time.Sub(timeAt(0)).Seconds(), e.Goal(), status))
	}
	if got := strings.Join(slices.Compact(story), ", "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTimersFireOnBagTimeBetweenMessages(t *testing.T) {
	robot := &msg.TFMessage{Transforms: []msg.TransformStamped{{
		Header: msg.Header{Stamp: msg.TimeOf(timeAt(0)), FrameID: "map"}, ChildFrameID: "base_link",
		Transform: msg.Transform{Translation: msg.Vector3{X: 1, Y: 1}, Rotation: msg.QuaternionOf(0)},
	}}}
	o := options()
	o.Settings.PoseTopic, o.Settings.PoseTimeout = "", 2.75
	b := bagOf(t, entry{0, "map", room("map", 15)}, entry{0, "/tf", robot}, entry{0.5, goalTopic, pose(3, 1)}, entry{9, "/other", new(msg.Empty)})
	wantStory(t, eventsOf(t, b, o), "0 #0 waiting, 0.5 #1 ok, 1.5 #1 ok, 2.5 #1 ok, 2.75 #1 tf_error")
}

func TestPatchesFollowARemappedMap(t *testing.T) {
	wall := &msg.OccupancyGridUpdate{Header: msg.Header{FrameID: "map"}, X: 20, Width: 1, Height: 30, Data: slices.Repeat([]int8{100}, 30)}
	b := bagOf(t, entry{0, "/site", room("map", 0)}, entry{0, "/pose", pose(1, 1)}, entry{0, goalTopic, pose(3, 1)},
		entry{0.5, "/site_updates", wall}, entry{0.75, "/gridstar/cancel", new(msg.Empty)})
	wantStory(t, eventsOf(t, b, options(ros.Remap{From: "map", To: "site"})), "0 #1 ok, 0.5 #1 waiting, 0.5 #1 no_path, 0.75 #1 cancelled")
}

func TestAddedGoalsAreInTheMapsFrameAndEachIsAnswered(t *testing.T) {
	robot := pose(1, 1)
	robot.Header.FrameID = "site"
	o := options()
	o.Settings.PlannerFrequency = 0
	o.Goals = []Goal{{costmap.Pose{X: 1, Y: 1}, 5 * time.Second}, {costmap.Pose{X: 9}, 0}, {costmap.Pose{X: 3, Y: 1}, 0}}
	b := bagOf(t, entry{0, "/map", room("/site", 15)}, entry{0, "/pose", robot})
	wantStory(t, eventsOf(t, b, o), "0 #1 goal_outside, 0 #2 ok, 5 #3 arrived")
}

func TestSearchesAreBoundedByWork(t *testing.T) {
	o := options()
	o.Settings.MaxPlanningTime = 1e-7
	b := bagOf(t, entry{0, "/map", room("map", 15)}, entry{0, "/pose", pose(1, 1)}, entry{0, goalTopic, pose(3, 1)})
	wantStory(t, eventsOf(t, b, o), "0 #1 timeout")
}

func TestALeapInTimeIsSkippedAndACancelledRunStops(t *testing.T) {
	b := bagOf(t, entry{0, "/map", room("map", 0)}, entry{0, "/pose", pose(1, 1)}, entry{0, goalTopic, pose(1.5, 1)}, entry{1e9, "/pose", pose(1.5, 1)})
	events := eventsOf(t, b, options())
	wantStory(t, events[maxIdleSteps-1:], "3599 #1 ok, 1e+09 #1 arrived")
	ctx, cancel := context.WithCancel(t.Context())
	if err := must(New(b, options())).Run(ctx, func(*Event) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestMissingInputsAreNamedWithFittingTopics(t *testing.T) {
	o := options()
	o.Settings.KeepoutTopic = "mask"
	_, err := New(bagOf(t, entry{0, "/map", pose(0, 0)}, entry{0, "/site\x1b", room("map", 0)}, entry{0, "/odom", new(msg.Odometry)}), o)
	for _, want := range []string{
		`no map on /map: give map:=TOPIC (fitting topics: /site\x1b)`, "no pose on /pose", "(fitting topics: /map, /odom)",
		"no goal on " + goalTopic, "no keep-out mask on /mask", "PoseStamped on /map, which is of the wrong type",
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q is missing from %v", want, err)
		}
	}
}

var usual = Tolerances{Deviation: 0.1, Length: 0.02, Clearance: 0.02}

func differences(t *testing.T, input, expected *bag.Reader, o Options, tolerances Tolerances) string {
	t.Helper()
	r := must(New(input, o))
	c := r.Compare(must(ReadBaseline(expected, "", o.Names)), tolerances)
	check(t, r.Run(t.Context(), c.Add))
	var all []string
	for _, v := range c.Finish() {
		for _, d := range v.Differences {
			all = append(all, fmt.Sprintf("#%d %s", v.Goal, d))
		}
	}
	return strings.Join(all, "\n")
}

// wantLines checks that there is one line for each part, which holds it.
func wantLines(t *testing.T, name, text string, parts ...string) {
	t.Helper()
	if !slices.EqualFunc(slices.Collect(strings.Lines(text)), parts, strings.Contains) {
		t.Errorf("%s: got\n%s\nwant %q", name, text, parts)
	}
}

// recording returns events as a recorder would get them, some seconds late.
func recording(events []*Event, late float64) (entries []entry) {
	for _, e := range events {
		at := e.Time.Sub(timeAt(0)).Seconds() + late
		entries = append(entries, entry{at, "/gridstar/status", e.Status})
		if e.Plan != nil {
			entries = append(entries, entry{at + late, "/gridstar/plan", e.Plan})
		}
	}
	return entries
}

func TestComparingWithAnEarlierRun(t *testing.T) {
	base := []entry{{0, "/map", room("map", 15)}, {0, "/pose", pose(1, 1)}, {1, goalTopic, pose(3, 1)}, {3.5, goalTopic, pose(1, 2)}, {4, "/other", new(msg.Empty)}}
	with := func(more ...entry) *bag.Reader { return bagOf(t, slices.Concat(base, more)...) }
	events := eventsOf(t, with(), options())
	earlier := bagOf(t, recording(events, 0)...)
	wantLines(t, "the same", differences(t, with(), earlier, options(), Tolerances{}))
	wantLines(t, "recorded late", differences(t, with(), bagOf(t, recording(events, 0.2)...), options(), usual))

	bold := options()
	bold.Settings.Costmap.InflationRadius = 0
	wantLines(t, "no inflation", differences(t, with(), earlier, bold, usual), "the deviation is", "the length is", "the clearance is")
	wantLines(t, "tolerated", differences(t, with(), earlier, bold, Tolerances{Deviation: 1, Length: 0.5, Clearance: 0.5}))

	closed := with(entry{1.5, "/map", room("map", 30)}, entry{1.7, "/map", room("map", 15)})
	wantLines(t, "closed for a moment", differences(t, closed, earlier, options(), usual), "#1 the status is ok then no_path then ok, expected ok")
	patient := usual
	patient.Status = 300 * time.Millisecond
	wantLines(t, "a moment is tolerated", differences(t, closed, earlier, options(), patient))

	detour := with(entry{1.2, "/map", room("map", 22)}, entry{1.3, "/map", room("map", 15)})
	if got := differences(t, detour, earlier, options(), usual); !strings.Contains(got, "at 1.200 s, the deviation") {
		t.Errorf("a path between the expected ones is not compared: %s", got)
	}
	more := with(entry{4, goalTopic, pose(9, 9)})
	wantLines(t, "a goal more", differences(t, more, earlier, options(), usual), "#3 the status is goal_outside, expected absent")
	wantLines(t, "a goal less", differences(t, with(), bagOf(t, recording(eventsOf(t, more, options()), 0)...), options(), usual), "#3 the status is absent")

	midRun := bagOf(t, entry{3.2, "/map", room("map", 15)}, entry{3.2, "/pose", pose(1, 1)}, base[3], base[4])
	wantLines(t, "recorded from mid-run", differences(t, midRun, bagOf(t, recording(events[len(events)-2:], 0)...), options(), usual))
}

func TestComparingWithAnotherPlanner(t *testing.T) {
	input := bagOf(t, entry{0, "/map", room("map", 0)}, entry{0, "/pose", pose(0.55, 1.05)}, entry{1, goalTopic, pose(3.55, 1.05)}, entry{1.5, goalTopic, pose(9, 9)})
	const topic = "/move_base/NavfnROS/plan"
	straight, inOdom := pathThrough(0.55, 1.05, 3.55, 1.05), pathThrough(0, 0)
	inOdom.Header.FrameID = "odom"
	for name, c := range map[string]struct {
		paths []entry
		want  []string
	}{
		"the same":        {[]entry{{-50, topic, pathThrough(7, 7)}, {1.1, topic, straight}, {1.6, topic, pathThrough()}}, nil},
		"the robot drove": {[]entry{{1.4, topic, pathThrough(1.5, 1.05, 3.55, 1.05)}}, nil},
		"a bend": {[]entry{{1, topic, pathThrough(0.55, 1.05, 2.05, 1.85, 3.55, 1.05)}}, []string{
			"the deviation is 0.800 m", "the length is 3.000 m, expected 3.400 m",
		}},
		"a short end":   {[]entry{{1.1, topic, pathThrough(0.55, 1.05, 3.05, 1.05)}}, []string{"the deviation is 0.500 m", "the length"}},
		"another frame": {[]entry{{1.1, topic, inOdom}}, []string{`frame is "map", expected "odom"`}},
		"other goals":   {[]entry{{1.6, topic, straight}}, []string{"#1 the status is ok, expected no path", "#2 the status is goal_outside, expected a path"}},
	} {
		wantLines(t, name, differences(t, input, bagOf(t, c.paths...), options(), usual), c.want...)
	}
	for want, entries := range map[string][]entry{
		"(fitting topics: /a, /b)": {{0, "/a", straight}, {0, "/b", straight}},
		"(fitting topics: none)":   {{0, "/pose", pose(0, 0)}},
		"on no map":                {{0, "/a", pathThrough(math.NaN(), 0)}},
	} {
		if _, err := ReadBaseline(bagOf(t, entries...), "", options().Names); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Users keep their baselines for years. Never rewrite these files: add one when what is written changes.
func TestStoredBaselinesStillOpen(t *testing.T) {
	paths := must(filepath.Glob("testdata/baseline-*.bag"))
	if len(paths) == 0 {
		t.Fatal("no baseline is stored")
	}
	for _, path := range paths {
		input, large := openFile(t, "testdata/room.bag"), options()
		wantLines(t, path, differences(t, input, openFile(t, path), options(), Tolerances{Deviation: 0.2, Length: 0.1, Clearance: 0.1}))
		large.Settings.Costmap.RobotRadius = 0.6
		if got := differences(t, input, openFile(t, path), large, usual); !strings.Contains(got, "the deviation is") {
			t.Errorf("%s: a larger robot gives %q", path, got)
		}
	}
}

func TestTheEarlyStopFindsTheSameDeviation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	walk := func() polyline {
		p := polyline{{}}
		for range random.IntN(60) {
			last := p[len(p)-1]
			p = append(p, costmap.Point{X: last.X + 0.03*random.Float64(), Y: last.Y + 0.06*(random.Float64()-0.5)})
		}
		return p
	}
	for range 200 {
		a, b, want := walk(), walk(), 0.0
		for _, point := range a {
			near, _ := b.nearest(point, 0, -1)
			want = max(want, near.Distance(point))
		}
		if got, _ := a.farthest(b); math.Abs(got-want) > 1e-12 {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
