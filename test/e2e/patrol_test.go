package e2e_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"gridstar/costmap"
	"gridstar/costmap/mapfile"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
	"gridstar/test/safetytest"
)

// aisle is a one-way zone along the x axis.
type aisle struct {
	orb.Bound
	direction float64 // 1 is east, and -1 west
}

func box(left, bottom, right, top float64) orb.Bound {
	return orb.Bound{Min: orb.Point{left, bottom}, Max: orb.Point{right, top}}
}

func (a aisle) holds(p costmap.Pose) bool { return a.Contains(orb.Point{p.X, p.Y}) }

var (
	depotFloor = box(0.1, 0.1, 7.9, 5.8)
	shelves    = []orb.Bound{box(2.5, 1.6, 5.5, 2.2), box(2.5, 3.7, 5.5, 4.3)}
	aisles     = []aisle{{box(2.5, 0.1, 5.5, 1.6), 1}, {box(2.5, 2.2, 5.5, 3.7), -1}, {box(2.5, 4.3, 5.5, 5.8), 1}}

	// The short way from the second to the third is against the north aisle. The lawful one passes over the fifth.
	patrol = []costmap.Point{{X: 4, Y: 0.85}, {X: 6.7, Y: 2}, {X: 4, Y: 5.05}, {X: 6.7, Y: 4}, {X: 4, Y: 2.95}}
)

// depot returns a hall in which two shelves make three aisles.
func depot() *costmap.Grid {
	grid := &costmap.Grid{Geometry: costmap.Geometry{Width: 160, Height: 118, Resolution: 0.05}, Data: make([]int8, 160*118)}
	for i := range grid.Data {
		centre := grid.Centre(costmap.Cell{X: i % grid.Width, Y: i / grid.Width})
		at := orb.Point{centre.X, centre.Y}
		if !depotFloor.Contains(at) || slices.ContainsFunc(shelves, func(shelf orb.Bound) bool { return shelf.Contains(at) }) {
			grid.Data[i] = costmap.OccupancyFull
		}
	}
	return grid
}

func writeAisles(t *testing.T) string {
	t.Helper()
	var zones []costmap.Zone
	for _, a := range aisles {
		zones = append(zones, costmap.Zone{Area: orb.MultiPolygon{a.ToPolygon()}, OneWay: true, Heading: math.Acos(a.direction)})
	}
	text, err := mapfile.FormatZones(zones)
	check(t, err)
	file := filepath.Join(t.TempDir(), "aisles.geojson")
	check(t, os.WriteFile(file, text, 0o600))
	return file
}

func TestARobotPatrolsOneWayAislesAndDocks(t *testing.T) {
	for name, c := range map[string]struct{ yaw, approach float64 }{"nose first": {math.Pi, 1}, "backing in": {0, -1}} {
		t.Run(name, func(t *testing.T) {
			core, dock := start(t), costmap.Pose{X: 0.8, Y: 2.3, Yaw: c.yaw} // 0.2 m from the west wall
			core.Run("rosparam", "set", "/use_sim_time", "true")
			core.Spawn(binary(), "node", "--set", "footprint=[[0.5, 0.33], [0.5, -0.33], [-0.5, -0.33], [-0.5, 0.33]]",
				"--set", "zones="+writeAisles(t), "--set", fmt.Sprint("approach_distance=", c.approach), "--set", "pose_timeout=10")
			core.Spawn(filepath.Join(checkout, "bin", "pure-pursuit"), "plan:=gridstar/plan")
			trip := &msg.Path{Header: msg.Header{FrameID: "map"}}
			for _, point := range patrol {
				trip.Poses = append(trip.Poses, msg.PoseStamped{Pose: msg.Pose{Position: msg.Point{X: point.X, Y: point.Y}}})
			}
			trip.Poses = append(trip.Poses, msg.PoseStamped{Pose: bridge.PoseMessage(dock)})

			run := simulate(t, core, depot(), dock, trip)

			checkWaypoints(t, run)
			checkDirections(t, run)
			checkDocking(t, run.trace, dock)
			walls, body := safetytest.Walls(depot()), costmap.Options{Footprint: safetytest.Box(0.5, 0.5, 0.33, 0.33)}
			if i := slices.IndexFunc(run.trace, func(p costmap.Pose) bool { return walls.Gap(body, p, 0.01) == 0 }); i >= 0 {
				t.Errorf("the robot touches a wall at %v", run.trace[i])
			}
			t.Logf("%d paths in %.0f simulated seconds", len(run.paths), tick.Seconds()*float64(len(run.trace)))
		})
	}
}

// checkWaypoints requires the robot to pass each waypoint in order, and the status to count them as it does.
func checkWaypoints(t *testing.T, run simulatedRun) {
	t.Helper()
	rest := run.trace
	for i, point := range patrol {
		at := slices.IndexFunc(rest, func(p costmap.Pose) bool { return p.Point().Distance(point) < 0.15 })
		if at < 0 {
			t.Fatalf("the robot misses waypoint %d", i+1)
		}
		rest = rest[at:]
	}
	var counts []string
	for _, status := range run.statuses {
		if i := slices.IndexFunc(status.Values, func(v msg.KeyValue) bool { return v.Key == "via_passed" }); i >= 0 {
			counts = append(counts, status.Values[i].Value)
		}
	}
	if got := strings.Join(slices.Compact(counts), " "); got != "0 1 2 3 4 5" {
		t.Errorf("via_passed runs %s", got)
	}
}

// checkDirections allows a path no step against an aisle, and the robot no more than a wobble.
func checkDirections(t *testing.T, run simulatedRun) {
	t.Helper()
	for _, a := range aisles {
		for i, poses := range run.paths {
			if back, at := a.setback(poses); back > 1e-6 {
				t.Errorf("path %d goes %.3f m the wrong way at %v", i, back, at)
			}
		}
		if back, at := a.setback(run.trace); back > 0.03 {
			t.Errorf("the robot goes %.3f m the wrong way at %v", back, at)
		}
	}
}

// setback returns the most ground that a motion loses during one visit to the aisle, and where.
func (a aisle) setback(poses []costmap.Pose) (most float64, at costmap.Pose) {
	farthest := math.Inf(-1)
	for _, p := range poses {
		if !a.holds(p) {
			farthest = math.Inf(-1)
			continue
		}
		farthest = max(farthest, a.direction*p.X)
		if lost := farthest - a.direction*p.X; lost > most {
			most, at = lost, p
		}
	}
	return most, at
}

// checkDocking requires the body, and its travel, to keep within 10 degrees of the dock's axis over the last half metre.
func checkDocking(t *testing.T, trace []costmap.Pose, dock costmap.Pose) {
	t.Helper()
	const limit = 10 * math.Pi / 180
	end := trace[len(trace)-1]
	if end.Point().Distance(dock.Point()) > 0.2 {
		t.Fatalf("the robot ends at %v", end)
	}
	for _, p := range slices.Backward(trace) {
		if turn := math.Abs(dock.TurnTo(p)); turn > limit {
			t.Fatalf("at %v the robot is %.0f degrees off the dock's axis", p, turn*180/math.Pi)
		}
		if p.Point().Distance(end.Point()) >= 0.5 {
			if math.Atan2(math.Abs(p.Y-end.Y), p.X-end.X) > limit {
				t.Errorf("the last half metre runs from %v to %v", p, end)
			}
			return
		}
	}
	t.Error("the robot never left the dock")
}
