package node_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gridstar/ros/msg"
)

// strip is a zone from x = 2 to 3, and from y = 0 to a height.
func strip(properties string, height float64) string {
	return fmt.Sprintf(`{"type": "Feature", "properties": {"name": "strip", %s},
		"geometry": {"type": "Polygon", "coordinates": [[[2, 0], [3, 0], [3, %v], [2, %[2]v]]]}}`, properties, height)
}

func (r *rig) expectReload(success bool, parts ...string) {
	r.t.Helper()
	var response msg.TriggerResponse
	must(0, r.robot.CallService(r.t.Context(), "gridstar/reload", msg.Trigger, new(msg.TriggerRequest), &response))(r.t)
	for _, part := range parts {
		if response.Success != success || !strings.Contains(response.Message, part) {
			r.t.Fatalf("got %+v, want success %v and %q", response, success, part)
		}
	}
}

func highest(p *msg.Path) (y float64) {
	for _, pose := range p.Poses {
		y = max(y, pose.Pose.Position.Y)
	}
	return y
}

func TestReloadReplacesTheRulesUnlessAFileIsBad(t *testing.T) {
	r, zones := newRig(t), fileOf(t, filepath.Join(t.TempDir(), "zones.geojson"), strip(`"one_way": 0`, 3))
	r.startPlanner("zones=" + zones)
	r.expectReload(true, "zones: 1, masks: 0") // before any map
	r.maps.Publish(message(floor(100)))
	r.goals.Publish(at(4, 1))
	if y := highest(r.awaitPathTo(4, 1)); y > 1.1 {
		t.Fatalf("the first path rises to %v", y)
	}
	record[msg.OccupancyGrid](r, "gridstar/costmap").await("the costmap", func(*msg.OccupancyGrid) bool { return true })
	patches := record[msg.OccupancyGridUpdate](r, "gridstar/costmap_updates")

	fileOf(t, zones, strip(`"keepout": true`, 3))
	r.expectReload(true, "the rules are reloaded")
	r.awaitEmptyPath()
	if y := highest(r.awaitPathTo(4, 1)); y < 3.2 {
		t.Errorf("the path round the keep-out rises only to %v", y)
	}
	patches.await("the keep-out", func(p *msg.OccupancyGridUpdate) bool {
		x, y := 50-int(p.X), 20-int(p.Y)
		return x >= 0 && y >= 0 && x < int(p.Width) && y < int(p.Height) && p.Data[y*int(p.Width)+x] == 100
	})

	fileOf(t, zones, strip(`"one_way": "left"`, 3))
	r.expectReload(false, "the rules stay as they were: zones: "+zones, `one_way "left"`)
	must(0, r.reconfigure(msg.Config{Doubles: []msg.Parameter[float64]{{Name: "robot_radius", Value: 0.25}}}))(t)
	if y := highest(must(r.makePlan(at(4, 1)))(t)); y < 3.2 {
		t.Errorf("after a bad file and a change of settings the path rises only to %v", y)
	}

	fileOf(t, zones, strip(`"keepout": false`, 3))
	r.expectReload(true, "zones: 0", "warning: ", "strip")
	if y := highest(must(r.makePlan(at(4, 1)))(t)); y > 1.1 {
		t.Errorf("with the zone switched off the path rises to %v", y)
	}
}

func TestReloadSaysWhenThereAreNoFiles(t *testing.T) {
	r := newRig(t)
	r.startPlanner()
	r.expectReload(false, "neither zones nor keepout_mask names a file")
}

func TestSavedTripsReplayToTheSameFailure(t *testing.T) {
	header := msg.Header{FrameID: "map"}
	for want, c := range map[string]struct {
		send func(*rig)
		set  string
	}{
		"no_path: leg 2 of 3, from via point 1 to via point 2: ": {func(r *rig) {
			latched[msg.Path](r.t, r.robot, "gridstar/waypoints").Publish(&msg.Path{Poses: []msg.PoseStamped{*at(1, 3), *at(4, 3), *at(4, 1)}})
		}, "approach_distance=0"},
		"no_path: none of the 2 goals": {func(r *rig) {
			latched[msg.PoseArray](r.t, r.robot, "gridstar/goals").Publish(&msg.PoseArray{Header: header, Poses: []msg.Pose{at(4, 3).Pose, at(4, 1).Pose}})
		}, "approach_distance=0"},
		"goal_blocked: ": {func(r *rig) { r.goals.Publish(at(3.5, 1)) }, "approach_distance=1.2"},
	} {
		t.Run(want, func(t *testing.T) {
			r, folder := newRig(t), t.TempDir()
			zones := fileOf(t, filepath.Join(t.TempDir(), "zones.geojson"), strip(`"cost": 1`, 1))
			stop := r.startPlanner("zones="+zones, "failure_folder="+folder, c.set)
			fileOf(t, zones, strip(`"one_way": 180`, 5))
			r.expectReload(true, "zones: 1")
			r.maps.Publish(message(floor(100)))
			c.send(r)
			live := r.statuses.await("the cause", hasCause).Message
			stop()
			if got := replayed(t, onlyBag(t, folder)); got != live || !strings.HasPrefix(got, want) || !strings.Contains(got, `"strip"`) {
				t.Errorf("the replay says %q, and the node said %q", got, live)
			}
		})
	}
}

func hasCause(s *msg.DiagnosticStatus) bool {
	return slices.ContainsFunc(s.Values, func(v msg.KeyValue) bool { return v.Key == "cause" })
}
