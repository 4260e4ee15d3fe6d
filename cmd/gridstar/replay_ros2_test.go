package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gridstar/test/rosbags"
)

func newROS2Folder(t *testing.T, recordings ...string) replayFolder {
	f := newReplayFolder(t)
	rosbags.Record(t, f.dir, recordings...)
	return f
}

const (
	ros1Goals = "move_base_simple/goal:=goal_pose"
	agrees    = `agrees with "/plan"`
)

func TestROS2BagsReplayAsTheSameRunInROS1Does(t *testing.T) {
	f := newROS2Folder(t, append([]string{"ros1.bag"}, rosbags.Whole...)...)
	want := f.replay(0, "goal 1  arrived", "ros1.bag", ros1Goals, "--out", "base.bag")
	for _, name := range rosbags.Whole {
		if got := f.replay(0, agrees+" in "+name+" for 2 goals", name, "--expect", name); got != want {
			t.Errorf("%s: got\n%swant\n%s", name, got, want)
		}
	}
	parts, err := filepath.Glob(filepath.Join(f.dir, "sqlite3_split", "*.db3"))
	f.check(err)
	for _, input := range [][]string{{"mcap/"}, {"mcap/metadata.yaml"}, {"mcap/mcap.mcap"}, {"sqlite3_file_zstd/sqlite3_file_zstd.db3.zstd"}, parts} {
		f.replay(0, "agrees", append(input, "--expect", "base.bag", "--deviation-tolerance", "0")...)
	}
	f.replay(0, agrees, "ros1.bag", ros1Goals, "--expect", "mcap_split/*.zstd")
	f.replay(1, "goal 2 differs", "mcap", "--expect", "mcap", "--expect-topic", "/local_plan")

	for text, setting := range map[string]string{"no_path": "scan_topic=scan", "goal_blocked": "obstacle_topic=global_costmap/costmap", "ok": "pose_topic=odom"} {
		want := f.replay(0, text, "ros1.bag", ros1Goals, "--set", setting, "--set", "robot_radius=0.9", "--set", "inflation_radius=1")
		if got := f.replay(0, text, "mcap", "--set", setting, "--set", "robot_radius=0.9", "--set", "inflation_radius=1"); got != want {
			t.Errorf("with %s: got\n%swant\n%s", setting, got, want)
		}
	}
}

func TestNav2sTopicsStandIn(t *testing.T) {
	f := newROS2Folder(t, "mcap", "no_goals", "no_tf", "no_map", "wall_clock", "reset")
	want := f.replay(0, "goal 2  ok", "mcap")
	for name, note := range map[string]string{
		"no_goals": "from the ends of the paths on /plan", "no_tf": "pose from /amcl_pose", "wall_clock": "not recorded on the time of its /clock",
	} {
		if got := f.replay(0, note, name, "--expect", name); got != want {
			t.Errorf("%s: got\n%swant\n%s", name, got, want)
		}
	}
	if got := f.replay(0, "planning on /global_costmap/costmap", "no_map"); !strings.Contains(got, "7.000 s  goal 2  goal_blocked") {
		t.Errorf("the costmap's patch does not block the goal:\n%s", got)
	}
	f.replay(0, "older than pose_timeout", "wall_clock", "/clock:=none")
	f.replay(2, "jumps back by 7.500 s", "reset")
	f.replay(2, "no map on /site", "no_map", "map:=site")
	f.replay(2, "no pose on /other", "no_tf", "/tf:=/other", "/tf_static:=/other")
	f.replay(2, "no goal on /mine", "mcap", "move_base_simple/goal:=mine")
	if got := f.replay(0, "goal 1  ok", "no_goals", "--goal", "2,4"); strings.Contains(got, "goal 2") {
		t.Errorf("goals are taken from the paths beside --goal:\n%s", got)
	}
}

func TestBadROS2BagsAreNamed(t *testing.T) {
	f := newROS2Folder(t, "mcap", "mcap_zstd", "sqlite3", "sqlite3_killed", "json")
	f.replay(0, "warning: sqlite3_killed: the folder has no metadata.yaml", "sqlite3_killed", "--expect", "sqlite3_killed")
	for name, file := range map[string]string{"cut.mcap": "mcap/mcap.mcap", "cut.db3": "sqlite3/sqlite3.db3"} {
		data := f.read(file)
		f.write(name, data[:len(data)/2])
		if got := f.replay(0, "whole messages found", name); !strings.Contains(got, "goal 1  ok") || strings.Contains(got, "goal 2") {
			t.Errorf("half of %s gives\n%s", file, got)
		}
	}
	damaged := f.read("mcap_zstd/mcap_zstd.mcap")
	clear(damaged[200:300])
	f.write("damaged.mcap", damaged)
	f.replay(2, "damaged.mcap: the chunk at byte", "damaged.mcap")
	f.replay(2, `json: /tf_static: its encoding is "json"`, "json")
	f.replay(2, `its encoding is "json"`, "mcap", "--expect", "json", "--expect-topic", "plan")
	f.replay(2, "ignoring the sensor_msgs/msg/Image on /image", "mcap", "map:=image")
	f.replay(2, "are the same file", "mcap", "mcap/mcap.mcap")
	f.replay(2, "hold the same recording", "mcap", "mcap_zstd")
	for _, output := range []string{"mcap/mcap.mcap", "mcap/metadata.yaml", "sqlite3_killed/live.db3-wal"} {
		f.replay(2, "both read and written", "mcap", "--expect", "sqlite3_killed", "--out", output)
	}
	f.check(os.Remove(filepath.Join(f.dir, "mcap/mcap.mcap")))
	f.replay(2, `"mcap.mcap" is missing`, "mcap")
}
