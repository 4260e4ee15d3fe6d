package node

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

func TestFolderRemovesOnlyItsOldestBags(t *testing.T) {
	folder := bagFolder{t.TempDir(), 250}
	in := func(name string) string { return filepath.Join(folder.path, name) }
	const own = "gridstar-000001-20200101T000000Z-no_path-AAAAAA.bag"
	foreign := []string{in("run.bag"), in("keep-" + own), in(own + ".orig"), in("gridstar-000002.bag")}
	for _, path := range append(foreign, in(own+".part")) {
		if err := os.WriteFile(path, make([]byte, 1000), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("run.bag", in(own)); err != nil {
		t.Fatal(err)
	}
	add := func(size int, fault error) (string, error) {
		return folder.add(planner.StatusNoPath, func(w io.WriteSeeker) error {
			_, err := w.Write(make([]byte, size))
			return errors.Join(err, fault)
		})
	}
	var saved []string
	for range 4 {
		path, err := add(100, nil)
		if err != nil {
			t.Fatal(err)
		}
		saved = append(saved, path)
	}
	if _, err := add(251, nil); err == nil {
		t.Error("a bag over the limit is saved")
	}
	if _, err := add(100, syscall.ENOSPC); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("a full disk gives %v", err)
	}
	want := slices.Sorted(slices.Values(slices.Concat(foreign, saved[2:], []string{in(own)})))
	if got, _ := filepath.Glob(in("*")); !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestSaverTellsFailuresFromRetries(t *testing.T) {
	var log bytes.Buffer
	s := newFailureSaver(config.Defaults(), slog.New(slog.NewTextHandler(&log, nil)))
	cells := []int8{0}
	failed := func(status planner.Status, x float64) bridge.Output {
		return bridge.Output{Failure: &bridge.Failure{Status: status, Request: planner.Request{Goal: costmap.Pose{X: x}}, Map: costmap.Grid{Data: cells}}}
	}
	first, tuned := new(config.Settings), new(config.Settings)
	for i, step := range []struct {
		out      bridge.Output
		settings *config.Settings
		saved    int
	}{
		{failed(planner.StatusNoPath, 1), first, 1},
		{failed(planner.StatusNoPath, 1.01), first, 0},
		{failed(planner.StatusGoalBlocked, 1), first, 1},
		{failed(planner.StatusNoPath, 2), first, 1},
		{bridge.Output{Plan: new(msg.Path)}, first, 0},
		{failed(planner.StatusNoPath, 1), first, 0},
		{bridge.Output{Plan: &msg.Path{Poses: make([]msg.PoseStamped, 2)}}, first, 0},
		{failed(planner.StatusNoPath, 1), first, 1},
		{failed(planner.StatusNoPath, 1), tuned, 1},
	} {
		if s.offer(step.out, step.settings); len(s.queue) != step.saved {
			t.Fatalf("step %d queues %d failures", i, len(s.queue))
		}
		if step.saved > 0 && &(<-s.queue).Map.Data[0] == &cells[0] {
			t.Fatal("the writer shares the loop's map")
		}
	}
	for x := range maxUnwritten + 1 { // nothing writes, as on a disk that hangs
		s.offer(failed(planner.StatusTimeout, float64(x)), tuned)
	}
	if strings.Count(log.String(), "not saved") != 1 {
		t.Errorf("the log is %q", &log)
	}
}
