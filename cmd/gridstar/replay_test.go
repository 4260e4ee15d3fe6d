package main

import (
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gridstar/ros/bag"
	"gridstar/ros/msg"
)

// replayFolder is a working folder that holds room.bag, whose robot is on /pose.
type replayFolder struct {
	*testing.T
	dir string
}

func newReplayFolder(t *testing.T) replayFolder {
	t.Parallel()
	f := replayFolder{t, t.TempDir()}
	data, err := os.ReadFile("../../ros/replay/testdata/room.bag")
	f.check(err)
	f.write("room.bag", data)
	return f
}

func (f replayFolder) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f replayFolder) write(name string, data []byte) {
	f.check(os.WriteFile(filepath.Join(f.dir, name), data, 0o600))
}

func (f replayFolder) read(name string) []byte {
	data, err := os.ReadFile(filepath.Join(f.dir, name))
	f.check(err)
	return data
}

// extend writes room.bag and one more message as an lz4 bag.
func (f replayFolder) extend(name string, c bag.Connection, data []byte) {
	room := f.read("room.bag")
	r, err := bag.NewReader(f.Context(), bytes.NewReader(room), int64(len(room)))
	f.check(err)
	file, err := os.Create(filepath.Join(f.dir, name))
	f.check(err)
	defer file.Close()
	w := bag.NewWriter(file, bag.LZ4)
	for m, err := range r.Messages(func(*bag.Connection) bool { return true }) {
		f.check(err)
		f.check(w.Write(*m.Connection, m.Time, m.Data))
	}
	f.check(w.Write(c, time.Unix(101, 0), data))
	f.check(w.Close())
}

// replay requires an exit status, and that the output holds a text.
func (f replayFolder) replay(status int, text string, args ...string) string {
	f.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(f.Context(), "gridstar", append([]string{"replay"}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = f.dir, &stdout, &stderr
	err := cmd.Run()
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(stdout.String()+stderr.String(), text) ||
		(status == exitBadInput && strings.Count(stderr.String(), "\n") != 1) {
		f.Fatalf("%q: got %v, want status %d and %q:\n%.2000s%s", args, err, status, text, &stdout, &stderr)
	}
	return stdout.String()
}

const onPose = "--set=pose_topic=pose"

func TestReplayRepeatsInEveryFormat(t *testing.T) {
	f := newReplayFolder(t)
	printed := map[string]string{}
	for _, format := range []string{"text", "json", "csv", "geojson"} {
		printed[format] = f.replay(0, "goal_outside", "room.bag", onPose, "--goal", "-1,2@2.5", "--goal", "1,1@3", "--format", format, "--out", "a.bag", "--png", "a.png")
		again := f.replay(0, "arrived", "room.bag", "--goal=1,1@3", "_pose_topic:=robot", "robot:=pose", "--goal=-1,2@2.5", "--format", format, "--out", "b.bag")
		if again != printed[format] || !bytes.Equal(f.read("a.bag"), f.read("b.bag")) || bytes.Contains(f.read("a.bag"), []byte("total_ms")) {
			t.Errorf("%s: two runs differ, or hold a timing", format)
		}
	}
	var event struct {
		Time, Cost float64
		Status     string
		Poses      [][3]float64
		Cells      [][2]int
	}
	lines := strings.Split(strings.TrimSpace(printed["json"]), "\n")
	f.check(json.Unmarshal([]byte(lines[1]), &event))
	if event.Time != 101 || event.Status != "ok" || event.Cost < 2 || event.Poses[len(event.Poses)-1] != [3]float64{3, 1, 0} {
		t.Errorf("got %+v", event)
	}
	if len(event.Cells) < 2 {
		t.Errorf("got the cells %v, want a route", event.Cells)
	}
	var collection struct{ Features []json.RawMessage }
	f.check(json.Unmarshal([]byte(printed["geojson"]), &collection))
	rows, err := csv.NewReader(strings.NewReader(printed["csv"])).ReadAll()
	if err != nil || len(rows) != len(lines)+1 || len(collection.Features) != len(lines) {
		t.Errorf("got %d lines, %d rows and %d features: %v", len(lines), len(rows), len(collection.Features), err)
	}
	_, _, err = image.Decode(bytes.NewReader(f.read("a.png")))
	f.check(err)
}

func TestReplayExpectsAndUsersTextStaysText(t *testing.T) {
	f := newReplayFolder(t)
	f.replay(0, "", "room.bag", onPose, "--out", "base.bag")
	f.replay(0, "agrees", "room.bag", onPose, "--expect", "base.bag")
	f.replay(1, "goal 1 differs: at 1.000 s, the deviation", "room.bag", onPose, "--expect", "base.bag", "--set", "robot_radius=0.7", "--png", "both.png")

	const name, frame = `a <b> & "é".bag`, "]]></failure>&amp;\x00"
	other := &msg.Path{Header: msg.Header{FrameID: frame}, Poses: make([]msg.PoseStamped, 1)}
	f.extend(name, bag.Connection{Topic: "/other/plan", Type: other.Type()}, other.Encode(nil))
	f.replay(1, "1 of 2 goals", name, onPose, "--expect", name, "--expect-topic", "other/plan", "--junit", "report.xml")
	var suite junitSuite
	f.check(xml.Unmarshal(f.read("report.xml"), &suite))
	if suite.Tests != 2 || suite.Failures != 1 || suite.Cases[0].Class != name || suite.Cases[1].Failure != nil ||
		!strings.Contains(suite.Cases[0].Failure.Text, `]]></failure>&amp;\x00`) {
		t.Errorf("got %s", f.read("report.xml"))
	}
}

func TestReplayTakesTheBagsSettingsAsTheLowestLayer(t *testing.T) {
	f := newReplayFolder(t)
	withSettings := func(name, text string) {
		c := bag.Connection{Topic: "/gridstar/settings", Type: msg.Type{Name: "std_msgs/String"}}
		f.extend(name, c, append(binary.LittleEndian.AppendUint32(nil, uint32(len(text))), text...))
	}
	withSettings("set.bag", "pose_topic: pose\nrobot_radius: 1.5\n")
	if printed := f.replay(0, "using the bag's settings", "set.bag"); strings.Contains(printed, " ok") {
		t.Errorf("a robot of 1.5 m has a path:\n%s", printed)
	}
	for _, text := range []string{"robot_radius: 0.1\n", "global_costmap: {robot_radius: 0.1}\n"} {
		f.write("small.yaml", []byte(text))
		f.replay(0, "goal 1  ok", "set.bag", "--config", "small.yaml")
	}
	withSettings("long.bag", strings.Repeat(" ", 1<<20+1))
	f.replay(2, "limit of 1 MiB", "long.bag")
	withSettings("bad.bag", "robot_radius: wide\n")
	f.replay(2, "/gridstar/settings", "bad.bag")
	withSettings("typo.bag", "robot_raduis: 1\n")
	f.replay(2, "drop that topic with rosbag filter", "typo.bag")
}

func TestReplayOfBadInputLosesNothing(t *testing.T) {
	f := newReplayFolder(t)
	room := f.read("room.bag")
	f.write("cut.bag", room[:len(room)-20])
	f.replay(0, "cut.bag: the bag's index is cut off or damaged: whole messages found: 4", "cut.bag", onPose)

	damaged := bytes.Clone(room)
	damaged[bytes.Index(room, []byte("BZh"))+100]++
	f.write("damaged.bag", damaged)
	f.write("kept.bag", []byte("kept"))
	f.replay(2, "damaged.bag: the chunk at byte", "damaged.bag", onPose, "--out", "kept.bag")
	f.replay(2, "no pose on /tf", "room.bag", "--out", "kept.bag")
	f.replay(2, "both read and written", "room.bag", onPose, "--out", "./room.bag")
	f.replay(2, "kept.bag: this is not a ROS 1 bag", "room.bag", onPose, "--expect", "kept.bag")
	f.replay(2, "give --expect-topic", "room.bag", onPose, "--expect", "room.bag")
	f.replay(2, "absent.bag: no such file", "absent.bag")
	f.replay(2, "the folder holds no ROS 2 bag", ".")
	f.replay(2, "not a regular file", os.DevNull)
	f.replay(2, "can write to", "room.bag", onPose, "--out", "absent/out.bag")
	f.replay(2, "not a time", "room.bag", "--goal", "1,1@-2")
	f.replay(2, "not a ROS argument", "room.bag", "map=site")
	f.replay(2, "--length-tolerance is NaN", "room.bag", "--length-tolerance", "nan")
	f.replay(2, "give --expect FILE", "room.bag", "--junit", "report.xml")
	if files, _ := os.ReadDir(f.dir); len(files) != 4 || string(f.read("kept.bag")) != "kept" || !bytes.Equal(f.read("room.bag"), room) {
		t.Errorf("the folder now holds %v", files)
	}
}
