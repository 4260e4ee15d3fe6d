package main

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A node saved this bag. It must never be made anew: users' own have to go on replaying.
func TestSavedFailureOfTheFirstVersionReplays(t *testing.T) {
	f := newReplayFolder(t)
	data, err := os.ReadFile("../../ros/replay/testdata/failure-1.bag")
	f.check(err)
	f.write("failure.bag", data)
	f.replay(0, "no_path", "failure.bag")
	f.write("none.geojson", []byte(`{"type": "FeatureCollection", "features": []}`))
	for _, set := range []string{"robot_radius=0.2", "zones=none.geojson"} {
		f.replay(0, `"status":"ok"`, "failure.bag", "--set", set, "--format", "json")
	}
}

func TestCarBacksUpThroughReplay(t *testing.T) {
	f := newReplayFolder(t)
	car, err := filepath.Abs("../../config/car.yaml")
	f.check(err)
	printed := f.replay(0, `"goal":1,"status":"ok"`, "room.bag", onPose, "--config", car, "--format", "json", "move_base_simple/goal:=none", "--goal", "0.5,1@1.5")
	var path struct{ Poses [][3]float64 }
	f.check(json.Unmarshal([]byte(strings.Split(printed, "\n")[1]), &path))
	if len(path.Poses) < 3 || slices.ContainsFunc(path.Poses, func(p [3]float64) bool { return math.Abs(p[2]) > 0.1 }) {
		t.Errorf("the car does not back up straight: %v", path.Poses)
	}
}

// Today's default would back away from the wall.
func TestSavedFailureOfTheFirstVersionKeepsItsDefaults(t *testing.T) {
	bag, err := filepath.Abs("../../ros/replay/testdata/failure-1-nose-in.bag")
	f := newReplayFolder(t)
	f.check(err)
	f.replay(0, "back it away first", bag)
	f.replay(0, `"status":"ok"`, bag, "--set", "reversing=needed", "--format", "json")
}
