package e2e_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gridstar/costmap"
	"gridstar/costmap/mapfile"
	"gridstar/ros/bag"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
	"gridstar/test/prereq"
)

// replayed is a line of replay --format json.
type replayed struct {
	Goal   int
	Status string
	Cost   float64
}

// parseReplayed reads the JSON among a program's output, and drops waiting and repeats.
func parseReplayed(t *testing.T, output string) (events []replayed) {
	t.Helper()
	for line := range strings.Lines(output) {
		var e replayed
		if !strings.HasPrefix(line, "{") {
			continue
		}
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatalf("%v in %.300s", err, line)
		}
		if e.Status != "waiting" {
			events = append(events, e)
		}
	}
	return slices.Compact(events)
}

// printBag prints a bag's statuses as replay does, and then its paths, as rosbag's Python API decodes them.
const printBag = `
import json, sys, rosbag
bag = rosbag.Bag(sys.argv[1])
for _, m, _ in bag.read_messages("/gridstar/status"):
    v = {pair.key: pair.value for pair in m.values}
    print(json.dumps({"goal": int(v.get("goal_number", 0)), "status": v["status"], "cost": float(v.get("cost", 0))}))
for _, m, _ in bag.read_messages("/gridstar/plan"):
    print("path in", m.header.frame_id, "to", [(p.pose.position.x, p.pose.position.y) for p in m.poses[-1:]])
`

func TestRosToolsAcceptAReplaysBag(t *testing.T) {
	prereq.Programs(t, "rosbag")
	core := start(t)
	input, err := filepath.Abs("../../ros/replay/testdata/room.bag")
	if err != nil {
		t.Fatal(err)
	}
	want := parseReplayed(t, core.Run(binary(), "replay", input, "--set", "pose_topic=pose", "--format", "json", "--out", "out.bag"))
	contains(t, core.Run("rosbag", "info", "out.bag"), "/gridstar/plan", "nav_msgs/Path", "/gridstar/status", "diagnostic_msgs/DiagnosticStatus")
	read := core.Python(printBag, "out.bag").Succeed()
	contains(t, read, "path in map to [(3.0, 1.0)]\npath in map to []")
	if got := parseReplayed(t, read); len(want) != 2 || !slices.Equal(got, want) {
		t.Errorf("Python reads %v, want %v", got, want)
	}

	// The player loops, so it does not matter when the listeners connect.
	core.Spawn("rosbag", "play", "--quiet", "--loop", "out.bag")
	plans, statuses := core.Spawn("rostopic", "echo", "/gridstar/plan/poses[0]"), core.Spawn("rostopic", "echo", "/gridstar/status")
	plans.Await("x: 1.0")
	statuses.Await("goal_blocked")
}

// recordedRobot takes each step only when the node has answered the one before and the recorder has written
// all of it, so the order in the bag is the same however slow either is.
const recordedRobot = `
import io, queue, sys, rospy
from diagnostic_msgs.msg import DiagnosticStatus
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Path
from std_msgs.msg import String

def recorded(message):
    data = io.BytesIO()
    message.serialize(data)
    while True:
        try:
            with open("live.bag.active", "rb") as bag:
                if data.getvalue()[4:] in bag.read():  # rospy numbers a latched message anew for each subscriber
                    return
        except FileNotFoundError:
            pass
        filler.publish("x" * 1024)  # closes the recorder's chunk, which then reaches the file
        rospy.sleep(0.02)

def grid(wall):
    m = OccupancyGrid(data=[100 if x == 50 and y < wall else 0 for y in range(60) for x in range(100)])
    m.header.frame_id, m.info.resolution, m.info.width, m.info.height, m.info.origin.orientation.w = "map", 0.1, 100, 60, 1
    return m

def pose(x, y):
    m = PoseStamped()
    m.header.frame_id, m.pose.position.x, m.pose.position.y, m.pose.orientation.w = "map", x, y, 1
    return m

rospy.init_node("robot")
filler = rospy.Publisher("filler", String, queue_size=1)
statuses, plans = queue.Queue(), queue.Queue()
rospy.Subscriber("gridstar/status", DiagnosticStatus, statuses.put)
rospy.Subscriber("gridstar/plan", Path, plans.put)
MAP, POSE, GOAL = (rospy.Publisher(topic, kind, queue_size=1, latch=True) for topic, kind in [
    ("map", OccupancyGrid), ("pose", PoseStamped), ("move_base_simple/goal", PoseStamped)])

for publisher, message, answer in [
    (MAP, grid(30), None), (POSE, pose(1, 1), None), (GOAL, pose(9, 1), "ok"),
    (MAP, grid(60), "no_path"), (MAP, grid(45), "ok"), (GOAL, pose(5.05, 1), "goal_blocked"),
    (GOAL, pose(20, 1), "goal_outside"), (GOAL, pose(2, 5), "ok"), (POSE, pose(2, 5), "arrived"), (GOAL, pose(8, 2), "ok"),
]:
    message.header.stamp = rospy.Time.now()
    publisher.publish(message)
    recorded(message)
    if answer:
        status = statuses.get()
        while not status.message.startswith(answer):
            status = statuses.get()
        recorded(status)
        recorded(plans.get())
`

func TestARecordedLiveRunReplaysToTheSameStatusesAndCosts(t *testing.T) {
	prereq.Programs(t, "rosbag")
	core := start(t)
	settings := []string{"_pose_topic:=pose", "_planner_frequency:=0", "_max_planning_time:=0"}
	core.Spawn(binary(), append([]string{"node"}, settings...)...)
	recorder := core.Spawn("rosbag", "record", "--chunksize=1", "-O", "live.bag", "__name:=recorder",
		"/filler", "/map", "/pose", "/move_base_simple/goal", "/gridstar/plan", "/gridstar/status")
	core.Python(recordedRobot).Succeed()
	core.Run("rosnode", "kill", "/recorder")
	recorder.Wait()

	live := parseReplayed(t, core.Python(printBag, "live.bag").Succeed())
	got := parseReplayed(t, core.Run(binary(), append([]string{"replay", "live.bag", "--format", "json"}, settings...)...))
	alike := func(a, b replayed) bool {
		return a.Goal == b.Goal && a.Status == b.Status && math.Abs(a.Cost-b.Cost) <= 1e-3*b.Cost
	}
	if len(live) != 8 || !slices.EqualFunc(got, live, alike) {
		t.Errorf("the replay gives\n%v\nand the live run gave\n%v", got, live)
	}
	// The node may have picked other routes of the same cost.
	expect := []string{"replay", "live.bag", "--expect", "live.bag", "--deviation-tolerance=1", "--clearance-tolerance=0.2"}
	contains(t, core.Run(binary(), append(expect, settings...)...), "agrees", "5 goals")
}

func TestTheScarabBagReplays(t *testing.T) {
	input := prereq.Data(t, "bags/scarab/example.bag")
	core := prepare(t)
	events := parseReplayed(t, core.Run(binary(), "replay", input, "--set", "pose_topic=/scarab1/amcl_pose", "--goal", "-2.5,4.6", "--format", "json"))
	if len(events) < 10 || slices.ContainsFunc(events[:10], func(e replayed) bool { return e.Status != "ok" }) {
		t.Fatalf("got %v", events)
	}
	// The robot starts 4.9 m from the goal, along a corridor, and drives to it.
	if first := events[0].Cost; first < 4.8 || first > 5.5 || events[9].Cost > 1 {
		t.Errorf("the costs do not fall from about 5 m: %v", events)
	}
}

var bagMegabytes = flag.Int("bag-mb", 0, "run BenchmarkReplay on a bag of this many megabytes")

// writeSensorBag writes a robot that creeps through the example map, with a camera of 9 MB/s and a laser.
func writeSensorBag(b *testing.B, path string, size int) (ours int) {
	b.Helper()
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	site, err := mapfile.Load(exampleMap())
	check(err)
	file, err := os.Create(path)
	check(err)
	defer file.Close()
	w := bag.NewWriter(file, bag.Plain)
	noise := make([]byte, 640*480)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for tick, written := 0, 0; written < size; tick++ { // at 100 Hz
		now := time.Unix(1e9, 0).Add(time.Duration(tick) * 10 * time.Millisecond)
		header := msg.Header{Stamp: msg.TimeOf(now), FrameID: "map"}
		put := func(topic string, m msg.Message) {
			check(w.Write(bag.Connection{Topic: topic, Type: m.Type()}, now, m.Encode(nil)))
			ours++
		}
		sense := func(topic string, hertz, bytes int) {
			if tick*hertz%100 < hertz {
				check(w.Write(bag.Connection{Topic: topic, Type: msg.Type{Name: "sensors/Raw", MD5: "*"}}, now, noise[:bytes]))
				written += bytes
			}
		}
		if tick == 0 {
			put("/map", bridge.GridMessage(site.Grid, "map", now))
		}
		at := msg.Transform{Translation: msg.Vector3{X: 1.5 + 0.3*math.Sin(float64(tick)/500), Y: 1.5}, Rotation: msg.QuaternionOf(0)}
		put("/tf", &msg.TFMessage{Transforms: []msg.TransformStamped{{Header: header, ChildFrameID: "base_link", Transform: at}}})
		if tick%2000 == 0 {
			goals := [...]costmap.Pose{{X: 17.5, Y: 11.45}, {X: 2, Y: 9}}
			put("/move_base_simple/goal", &msg.PoseStamped{Header: header, Pose: bridge.PoseMessage(goals[tick/2000%2])})
		}
		sense("/camera/image_raw", 30, len(noise))
		sense("/scan", 40, 4400)
		sense("/imu", 100, 320)
	}
	check(w.Close())
	check(file.Sync()) // or the kernel would write it out while the readers are timed
	return ours
}

// measureChild runs a program, and prints the seconds and the peak kilobytes that it took. A child's peak starts at
// its parent's size, so the parent is a bare interpreter and not the benchmark.
const measureChild = `
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - began, usage.ru_maxrss)
sys.exit(status != 0)
`

const readTopics = `
import sys, time, rosbag
began = time.perf_counter()
count = sum(1 for _ in rosbag.Bag(sys.argv[1]).read_messages(["/map", "/tf", "/move_base_simple/goal"]))
print("read", count, "in", time.perf_counter() - began)
`

// BenchmarkReplay times a whole replay, plans included, beside Python's rosbag only reading the same topics.
// Python's time leaves out its start and its imports. Both read the file from the page cache, if it fits.
func BenchmarkReplay(b *testing.B) {
	if *bagMegabytes == 0 {
		b.Skip("give -bag-mb, such as -bag-mb=2000")
	}
	prereq.Programs(b, "rosbag")
	if output, err := build(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	path := filepath.Join(b.TempDir(), "sensors.bag")
	messages := writeSensorBag(b, path, *bagMegabytes*1e6)
	// measure returns the last word that a program printed, and what it took.
	measure := func(want string, args ...string) (last string, seconds, megabytes float64) {
		output, err := exec.CommandContext(b.Context(), "/usr/bin/python3", append([]string{"-S", "-c", measureChild}, args...)...).CombinedOutput()
		if err != nil || !bytes.Contains(output, []byte(want)) {
			b.Fatalf("%v, or no %q in: %.2000s", err, want, output)
		}
		words := strings.Fields(string(output))
		slices.Reverse(words)
		seconds, _ = strconv.ParseFloat(words[1], 64)
		kilobytes, _ := strconv.ParseFloat(words[0], 64)
		return words[2], seconds, kilobytes / 1024
	}
	var ours, theirs, ourPeak, theirPeak float64
	for b.Loop() {
		_, seconds, peak := measure("goal 1  ok", binary(), "replay", path)
		ours, ourPeak = ours+seconds, max(ourPeak, peak)
		reading, _, peak := measure(fmt.Sprintf("read %d in", messages), "/usr/bin/python3", "-c", readTopics, path)
		seconds, _ = strconv.ParseFloat(reading, 64)
		theirs, theirPeak = theirs+seconds, max(theirPeak, peak)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours/float64(b.N), "replay-s")
	b.ReportMetric(ourPeak, "replay-MiB")
	b.ReportMetric(theirs/float64(b.N), "python-s")
	b.ReportMetric(theirPeak, "python-MiB")
	b.ReportMetric(theirs/ours, "times-faster")
}
