package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"gridstar/ros/bag"
)

// split writes a bag's first messages as one lz4 bag, and the rest as another.
func (f replayFolder) split(name string, first int, parts ...string) {
	data := f.read(name)
	r, err := bag.NewReader(f.Context(), bytes.NewReader(data), int64(len(data)))
	f.check(err)
	for part, name := range parts {
		file, err := os.Create(filepath.Join(f.dir, name))
		f.check(err)
		w, seen := bag.NewWriter(file, bag.LZ4), 0
		for m, err := range r.Messages(func(*bag.Connection) bool { return true }) {
			f.check(err)
			if (seen < first) == (part == 0) {
				f.check(w.Write(*m.Connection, m.Time, m.Data))
			}
			seen++
		}
		f.check(w.Close())
		f.check(file.Close())
	}
}

func TestSplitBagsReplayAsOne(t *testing.T) {
	f := newReplayFolder(t)
	whole := f.replay(0, "goal 2", "room.bag", onPose, "--out", "base.bag")
	f.split("room.bag", 2, "run_0.bag", "run_1.bag")
	f.split("base.bag", 2, "base_0.bag", "base_1.bag")
	for _, args := range [][]string{
		{"run_0.bag", "run_1.bag", onPose},
		{"run_1.bag", onPose, "run_0.bag"},
		{"_pose_topic:=robot", "run_1.bag", "--format", "text", "robot:=pose", "--format=text", "run_0.bag"},
		{"run_1.bag", onPose, "--", "run_0.bag"},
	} {
		if got := f.replay(0, "as one bag: run_0.bag, run_1.bag", args...); got != whole {
			t.Errorf("%q: got\n%swant\n%s", args, got, whole)
		}
	}
	f.replay(0, "agrees", "--expect", "base_1.bag", "--expect", "base_0.bag", "room.bag", onPose)
	f.replay(0, "in base_0.bag and 1 more for 2 goals", "room.bag", onPose, "--expect", "base_*.bag")
	f.replay(1, "differs", "room.bag", onPose, "--expect", "base_0.bag")
}

func TestBadPartsAreNamed(t *testing.T) {
	f := newReplayFolder(t)
	f.split("room.bag", 2, "run_0.bag", "run_1.bag")
	second := f.read("run_1.bag")
	f.write("copy.bag", second)
	f.write("cut.bag", second[:len(second)-20])
	f.write("empty.bag", nil)
	damaged := bytes.Clone(second)
	damaged[bytes.Index(second, []byte("\x04\x22\x4d\x18"))+100]++
	f.write("damaged.bag", damaged)
	f.check(os.Symlink("run_0.bag", filepath.Join(f.dir, "link.bag")))

	f.replay(2, "link.bag and run_0.bag are the same file", "run_0.bag", "run_1.bag", "link.bag", onPose)
	f.replay(2, "room.bag and room.bag are the same file", "room.bag", onPose, "--expect", "room.bag", "--expect", "room.bag")
	f.replay(2, "copy.bag and run_1.bag hold the same recording", "run_0.bag", "run_1.bag", "copy.bag", onPose)
	f.replay(0, "warning: cut.bag: the bag's index is cut off", "run_0.bag", "cut.bag", onPose)
	f.replay(2, "empty.bag: the file is empty", "run_0.bag", "empty.bag", onPose)
	f.replay(2, "damaged.bag: the chunk at byte", "run_0.bag", "damaged.bag", onPose)
	f.replay(2, "run_1.bag is both read and written", "run_0.bag", "run_1.bag", onPose, "--out", "run_1.bag")
	f.replay(2, "run_1.bag is both read and written", "room.bag", onPose, "--expect", "run_*.bag", "--junit", "run_1.bag")
	f.replay(2, "absent_*.bag: no such file", "room.bag", onPose, "--expect", "absent_*.bag")
	f.replay(2, "name a bag too", "map:=site")
	if !bytes.Equal(f.read("run_1.bag"), second) {
		t.Error("an input has changed")
	}
}
