package bridge_test

import (
	"math"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

func TestGoalIsPlannedOnTheMapBeforeIt(t *testing.T) {
	r := driving(t, nil)
	for i := range 100 {
		r.sendMap(room(), "map")
		if i%2 == 0 {
			r.expectSilence()
		}
		r.sendMap(walledRoom(3), "map") // the same size and stamp
		r.sendGoal("map", 4, 1, 0)
		r.checkDetour(r.expectPath(1, 1, 4, 1))
		if got, want := r.value("map_number"), strconv.Itoa(2*i+3); got != want {
			t.Fatalf("the status names map %s, want %s", got, want)
		}
	}
}

func TestNewMapRechecksThePath(t *testing.T) {
	r := driving(t, nil)
	r.sendMap(walledRoom(3), "map")
	r.checkDetour(r.expectPath(1, 1, 4, 1))
	r.sendMap(walledRoom(5), "map")
	r.expectStop("no_path")
	r.sendMap(walledRoom(5), "map")
	r.expectSilence()
	r.sendMap(room(), "map")
	r.expectPath(1, 1, 4, 1)
	r.sendMap(emptyGrid(60, 60), "map")
	r.expectStop("goal_outside")
}

func TestGoalBeyondAGrowingMapIsKept(t *testing.T) {
	r := driving(t, nil)
	r.sendGoal("map", 8, 1, 0)
	r.expectStop("goal_outside", "8.00", "5.00")
	r.sendMap(emptyGrid(200, 100), "map")
	r.expectPath(1, 1, 8, 1)
}

func TestRotatedOriginMovesPathAndCostmap(t *testing.T) {
	plan := func(origin costmap.Pose) *msg.Path {
		r, grid := newRig(t, nil), walledRoom(3)
		grid.Origin = origin
		start, goal := grid.Centre(costmap.Cell{X: 20, Y: 20}), grid.Centre(costmap.Cell{X: 80, Y: 20})
		r.sendMap(grid, "map")
		r.sendRobot(start.X, start.Y, origin.Yaw)
		r.sendGoal("map", goal.X, goal.Y, origin.Yaw+2)
		if got := r.bridge.Costmap(r.now).Info.Origin; !samePose(bridge.PoseOf(got), origin) {
			t.Errorf("the costmap's origin is %v, want %v", got, origin)
		}
		return r.expectPath(start.X, start.Y, goal.X, goal.Y)
	}
	plain, rotated := plan(costmap.Pose{}), plan(costmap.Pose{X: 3, Y: -2, Yaw: 1})
	if len(plain.Poses) != len(rotated.Poses) {
		t.Fatalf("%d poses became %d", len(plain.Poses), len(rotated.Poses))
	}
	sin, cos := math.Sincos(1)
	for i, pose := range plain.Poses {
		p := bridge.PoseOf(pose.Pose)
		want := costmap.Pose{X: 3 + p.X*cos - p.Y*sin, Y: -2 + p.X*sin + p.Y*cos, Yaw: p.Yaw + 1}
		if got := bridge.PoseOf(rotated.Poses[i].Pose); !samePose(got, want) {
			t.Fatalf("pose %d is %v, want %v", i, got, want)
		}
	}
}

func samePose(a, b costmap.Pose) bool {
	return a.Point().Distance(b.Point()) < 1e-6 && math.Abs(math.Remainder(a.Yaw-b.Yaw, 2*math.Pi)) < 1e-6
}

func TestMapWithoutQuaternionOrFrame(t *testing.T) {
	r := newRig(t, nil)
	m := bridge.GridMessage(walledRoom(3), "", r.now)
	m.Info.Origin.Orientation = msg.Quaternion{}
	r.send(bridge.InputMap, m)
	r.send(bridge.InputMap, m)
	r.sendRobot(1, 1, 0)
	r.sendGoal("map", 4, 1, 0)
	r.checkDetour(r.expectPath(1, 1, 4, 1))
	r.expectLog("WARN the quaternion of the map's origin is zero")
	r.expectLog("WARN the map names no frame")
	if got := r.bridge.Costmap(r.now).Info.Origin.Orientation; got != (msg.Quaternion{W: 1}) {
		t.Errorf("the costmap's orientation is %v", got)
	}
}

func TestBadMapLeavesTheOldOneInUse(t *testing.T) {
	for reason, spoil := range map[string]func(*msg.OccupancyGrid){
		"holds 5 values":  func(m *msg.OccupancyGrid) { m.Data = m.Data[:5] },
		"the limit is":    func(m *msg.OccupancyGrid) { m.Info.Width = 1 << 30 },
		"resolution is 0": func(m *msg.OccupancyGrid) { m.Info.Resolution = 0 },
		"not finite":      func(m *msg.OccupancyGrid) { m.Info.Origin.Orientation.Z = math.NaN() },
		"tilted":          func(m *msg.OccupancyGrid) { m.Info.Origin.Orientation = msg.Quaternion{X: 1} },
	} {
		r, m := driving(t, nil), bridge.GridMessage(walledRoom(5), "other", time.Time{})
		spoil(m)
		r.send(bridge.InputMap, m)
		r.expectSilence()
		r.expectLog(reason)
		r.sendGoal("map", 4, 2, 0)
		r.expectPath(1, 1, 4, 2)
	}
}

func TestMapFrameChangeStopsTheFollowerInItsOwnFrame(t *testing.T) {
	r := driving(t, nil)
	r.sendMap(room(), "floor2")
	r.expectStop("waiting", `"floor2"`)
	r.sendTransform(bridge.InputStaticTF, "floor2", "map", 0, 2, 0)
	r.expectPath(1, 3, 4, 3)

	r = driving(t, nil)
	r.sendTransform(bridge.InputStaticTF, "floor2", "map", 0, 2, 0)
	r.sendMap(room(), "floor2")
	plans := r.expect(2, "ok")
	r.checkEmpty(plans[0])
	r.checkPath(plans[1], 1, 3, 4, 3)
}

func TestCostmapMessage(t *testing.T) {
	r := newRig(t, func(s *config.Settings) {
		s.Costmap.RobotRadius, s.Costmap.InflationRadius = 0.05, 0.1
		s.Costmap.FootprintPadding, s.Costmap.InflateUnknownAreas = costmap.HalfCell, false
	})
	if r.bridge.Costmap(r.now) != nil || r.costmapChanged {
		t.Error("there is a costmap before any map")
	}
	grid := emptyGrid(5, 1)
	grid.Data[0] = costmap.OccupancyFull
	for _, last := range []int8{costmap.OccupancyUnknown, costmap.OccupancyFree} {
		grid.Data[4], r.costmapChanged = last, false
		r.sendMap(grid, "/map")
		r.run(0)
		want := bridge.GridMessage(&costmap.Grid{Geometry: grid.Geometry, Data: []int8{100, 99, 76, 0, last}}, "map", r.now)
		if diff := cmp.Diff(want, r.bridge.Costmap(r.now)); diff != "" || !r.costmapChanged {
			t.Errorf("changed: %v\n%s", r.costmapChanged, diff)
		}
	}
}

func TestResolutionSurvivesTheWire(t *testing.T) {
	for _, resolution := range []float64{0.05, 0.025, 0.1, 0.03, 1, 0.012345} {
		grid := emptyGrid(1, 1)
		grid.Resolution = resolution
		if got, err := bridge.GridOf(bridge.GridMessage(grid, "map", time.Time{})); err != nil || got.Resolution != resolution {
			t.Errorf("%v came back as %v, %v", resolution, got, err)
		}
	}
}
