package node_test

import (
	"bytes"
	"context"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/ros"
	"gridstar/ros/bag"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
	"gridstar/ros/node"
	"gridstar/ros/replay"
	"gridstar/test/realros"
)

func fileOf(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// onlyBag returns the one file in a folder.
func onlyBag(t *testing.T, folder string) string {
	t.Helper()
	paths := must(filepath.Glob(filepath.Join(folder, "*")))(t)
	if len(paths) != 1 {
		t.Fatalf("the folder holds %q, want one bag", paths)
	}
	return paths[0]
}

// replayed returns the last status that a bag gives with its own settings.
func replayed(t *testing.T, path string) (status string) {
	t.Helper()
	data := must(os.ReadFile(path))(t)
	saved := must(bag.NewReader(t.Context(), bytes.NewReader(data), int64(len(data))))(t)
	file := fileOf(t, filepath.Join(t.TempDir(), "settings.yaml"), string(must(replay.Settings(saved))(t)))
	s := must(config.LoadWithSite(config.Layers{Files: []string{file}}))(t).Settings
	must(0, replay.AddSite(saved, &s))(t)
	run := must(replay.New(saved, replay.Options{Settings: s, Names: must(ros.NewResolver("", "gridstar", nil))(t)}))(t)
	must(0, run.Run(t.Context(), func(e *replay.Event) error { status = e.Status.Message; return nil }))(t)
	return status
}

func (r *rig) reconfigure(c msg.Config) error {
	return r.robot.CallService(r.t.Context(), "gridstar/set_parameters", msg.Reconfigure, &msg.ReconfigureRequest{Config: c}, new(msg.ReconfigureResponse))
}

// The way is closed only by the map, a patch, a mask file, a mask topic, a zone and a tuned radius together.
func TestSavedFailureNeedsNoneOfTheRobotsFiles(t *testing.T) {
	r, site, folder := newRig(t), t.TempDir(), filepath.Join(t.TempDir(), "new")
	zones := fileOf(t, filepath.Join(site, "zones.geojson"), `{"type": "Feature", "properties": {"name": "dock", "keepout": true},
		"geometry": {"type": "Polygon", "coordinates": [[[2.5, 3], [2.6, 3], [2.6, 4.3], [2.5, 4.3]]]}}`)
	fileOf(t, filepath.Join(site, "mask.pgm"), "P2 1 10 255\n"+strings.Repeat("0\n", 10))
	maskFile := fileOf(t, filepath.Join(site, "mask.yaml"),
		"{image: mask.pgm, resolution: 0.1, origin: [2.5, 2, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.196}")
	grid, mask := floor(120), floor(120)
	for y := range 20 {
		grid.Data[y*120+50], mask.Data[(y+20)*120+50] = 100, 100
	}
	stop := r.startPlanner("failure_folder="+folder, "zones="+zones, "keepout_mask="+maskFile, "keepout_topic=keepout", "planner_frequency=100")
	latched[msg.OccupancyGrid](t, r.robot, "keepout").Publish(message(mask))
	r.maps.Publish(message(grid))
	r.goals.Publish(at(4, 1))
	r.awaitStatus("ok")
	for _, key := range []string{"failure_folder", "failure_folder_mb"} {
		if r.reconfigure(msg.Config{Strs: []msg.Parameter[string]{{Name: key, Value: "1"}}}) == nil {
			t.Errorf("a peer has changed %s", key)
		}
	}
	must(0, r.reconfigure(msg.Config{Doubles: []msg.Parameter[float64]{{Name: "robot_radius", Value: 0.45}}}))(t)
	r.patcher().Publish(block(50, 100, 1, 20, 100))
	explained := func(s *msg.DiagnosticStatus) bool { return strings.Contains(s.Message, "gap") }
	live := r.statuses.await("the cause", explained).Message
	r.goals.Publish(at(4, 1))
	r.statuses.await("the answer to a retry", explained)
	stop()

	must(0, os.RemoveAll(site))(t)
	if got := replayed(t, onlyBag(t, folder)); got != live || !strings.HasPrefix(got, "no_path") {
		t.Errorf("the replay says %q, and the node said %q", got, live)
	}
}

func TestSavedFailureOfARemappedNodeOnTF(t *testing.T) {
	for status, set := range map[string]string{"no_path": "max_planning_time=0", "timeout": "max_planning_time=1e-9"} {
		t.Run(status, func(t *testing.T) {
			r, folder := newRig(t), t.TempDir()
			conf := r.conf("gridstar")
			conf.Remaps = []ros.Remap{{From: "site", To: "map"}}
			stop := r.background(func(ctx context.Context) error {
				return node.Run(ctx, conf, config.Layers{Sets: []string{"failure_folder=" + folder, "map_topic=site", set}})
			})
			robot := msg.TransformStamped{Header: msg.Header{FrameID: "../floor"}, ChildFrameID: "base_link"}
			robot.Transform.Translation, robot.Transform.Rotation = msg.Vector3{X: 1, Y: 1}, msg.QuaternionOf(1)
			latched[msg.TFMessage](t, r.robot, "/tf_static").Publish(&msg.TFMessage{Transforms: []msg.TransformStamped{robot}})
			grid, goal := message(divided(200, 200)), at(9, 1)
			grid.Header.FrameID, goal.Header.FrameID = "../floor", "../floor"
			r.maps.Publish(grid)
			r.goals.Publish(goal)
			r.awaitStatus(status)
			stop()
			if path := onlyBag(t, folder); !strings.HasPrefix(replayed(t, path), status) || strings.Contains(filepath.Base(path), "floor") {
				t.Errorf("%s gives %q", path, replayed(t, path))
			}
		})
	}
}

func TestNodePlansOnWhenFailuresCannotBeSaved(t *testing.T) {
	r := newRig(t)
	log := record[msg.Log](r, "/rosout")
	r.startPlanner("failure_folder=" + fileOf(t, filepath.Join(t.TempDir(), "a file"), ""))
	realros.Eventually(t, "the log", func() bool { return log.subscriber.Publishers() > 1 })
	r.maps.Publish(message(floor(100)))
	r.goals.Publish(at(40, 1))
	log.await("the error", func(m *msg.Log) bool { return strings.Contains(m.Msg, "a failed plan is not saved") })
	r.goals.Publish(at(4, 1))
	r.awaitPathTo(4, 1)
}

func TestCarBacksUpThroughMakePlan(t *testing.T) {
	r := newRig(t)
	r.background(func(ctx context.Context) error {
		return node.Run(ctx, r.conf("gridstar"), config.Layers{Files: []string{"../../config/car.yaml"}, Sets: []string{"max_planning_time=0"}})
	})
	grid := floor(120)
	grid.Origin = costmap.Pose{X: -2, Y: -2}
	r.maps.Publish(message(grid))
	r.awaitStatus("waiting: no goal")
	path := must(r.makePlan(at(0, 1)))(t)
	if !endsAt(path, 0, 1) {
		t.Fatalf("the plan is %v", path)
	}
	for _, p := range path.Poses {
		if pose := bridge.PoseOf(p.Pose); math.Abs(pose.Yaw) > 0.1 {
			t.Fatalf("the car turns round, at %v", pose)
		}
	}
}
