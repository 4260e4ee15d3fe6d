package bridge_test

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
	"gridstar/test/workload"
)

func withLaser(s *config.Settings) { s.ScanTopic = "scan" }

// seeing returns a rig whose robot, with a laser at its base, holds a path from (1, 1) to (4, 1) on a map.
func seeing(t *testing.T, grid *costmap.Grid, change func(*config.Settings)) *rig {
	t.Helper()
	r := newRig(t, func(s *config.Settings) { withLaser(s); change(s) })
	r.sendTransform(bridge.InputStaticTF, "base_link", "laser", 0, 0, 0)
	r.begin(grid, 1, 1, 4, 1)
	r.expectStatus("waiting: no scan has arrived yet on scan")
	r.look(grid)
	r.expectPath(1, 1, 4, 1)
	return r
}

func (r *rig) look(world *costmap.Grid) {
	r.sendScan(workload.Sweep(world, costmap.Pose{X: 1, Y: 1}, 720, nil))
}

func (r *rig) sendScan(m *msg.LaserScan) {
	r.sendRobot(1, 1, 0)
	m.Header.Stamp = msg.TimeOf(r.now)
	r.send(bridge.InputScan, m)
}

// watch has the laser see a world twice a second.
func (r *rig) watch(world *costmap.Grid, span time.Duration) {
	for range span / (time.Second / 2) {
		r.look(world)
		r.run(time.Second / 2)
	}
}

// marked returns the lethal cells of the costmap.
func (r *rig) marked() (cells []image.Point) {
	r.run(0)
	costs := r.bridge.Costmap(r.now)
	for i, value := range costs.Data {
		if value == costmap.OccupancyFull {
			cells = append(cells, image.Pt(i%int(costs.Info.Width), i/int(costs.Info.Width)))
		}
	}
	return cells
}

func (r *rig) expectMarks(within image.Rectangle) {
	r.Helper()
	cells := r.marked()
	if len(cells) == 0 != within.Empty() || slices.ContainsFunc(cells, func(c image.Point) bool { return !c.In(within) }) {
		r.Fatalf("the lethal cells are %v, want some within %v", cells, within)
	}
}

var crate = image.Rect(48, 14, 56, 26)

func same(*config.Settings) {}

func TestLaserMarksACrateThatOutlastsNewMapsAndClearsItButNoWall(t *testing.T) {
	r := seeing(t, room(), same)
	r.look(filled(room(), crate))
	for _, pose := range bridge.PosesOf(r.expectPath(1, 1, 4, 1)) {
		if pose.X > 2.35 && pose.X < 2.5 && math.Abs(pose.Y-1) < 0.55 || r.withdrawals != 1 {
			t.Fatalf("the path passes %v, after %d withdrawals", pose, r.withdrawals)
		}
	}
	shifted := emptyGrid(120, 100)
	shifted.Origin.X = -1
	r.sendMap(shifted, "map")
	r.expectMarks(crate.Add(image.Pt(20, 0)))
	r.sendMap(room(), "map")
	r.expectMarks(crate)
	wall := image.Rect(48, 20, 49, 21)
	r.sendMap(filled(room(), wall), "map")
	r.look(room())
	r.expectMarks(wall)
}

func TestRangesThatSayNothingNeitherMarkNorClear(t *testing.T) {
	for distance, clears := range map[float64]bool{math.Inf(1): true, 20: true, 21: true, 15: true, math.NaN(): false, math.Inf(-1): false, 0: false, 0.05: false} {
		r := seeing(t, room(), same)
		scan := workload.Sweep(filled(room(), crate), costmap.Pose{X: 1, Y: 1}, 720, nil)
		r.sendScan(scan)
		scan.Ranges = slices.Repeat([]float32{float32(distance)}, 720)
		scan.Ranges[0] = 9
		r.sendScan(scan)
		if got := len(r.marked()); clears != (got == 0) {
			t.Errorf("after ranges of %v there are %d marks", distance, got)
		}
	}
}

func TestReturnsOnTheRobotAndNoiseOnWallsAreNoObstacles(t *testing.T) {
	walls := filled(room(), image.Rect(0, 0, 100, 4), image.Rect(90, 0, 100, 100))
	r := seeing(t, walls, same)
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		r.run(time.Second / 40)
		scan := workload.Sweep(walls, costmap.Pose{X: 1, Y: 1}, 720, random)
		for beam := range 200 { // the rim of its body, behind the laser
			scan.Ranges[beam] = float32(0.22 + 0.01*random.NormFloat64())
		}
		r.sendScan(scan)
	}
	if extra := len(r.marked()) - 4*100 - 10*96; extra > 0 {
		t.Errorf("%d cells are marked", extra)
	}
	r.expectSilence()

	leg := image.Rect(25, 18, 27, 22) // 0.03 m ahead of the body
	r.run(time.Second / 40)
	r.sendMap(room(), "map")
	r.look(filled(room(), leg))
	r.expectMarks(leg)
}

func TestScanIsPlacedAtItsStampFromALaserThatIsUpsideDown(t *testing.T) {
	r, beside := seeing(t, room(), same), image.Rect(40, 50, 46, 56)
	r.send(bridge.InputStaticTF, &msg.TFMessage{Transforms: []msg.TransformStamped{{
		Header: msg.Header{FrameID: "base_link"}, ChildFrameID: "laser",
		Transform: msg.Transform{Translation: msg.Vector3{X: 0.1, Z: 0.3}, Rotation: msg.Quaternion{X: 1}},
	}}})
	mirrored := func(world *costmap.Grid) *msg.LaserScan {
		scan := workload.Sweep(world, costmap.Pose{X: 1 + 0.1*math.Cos(0.2), Y: 1 + 0.1*math.Sin(0.2), Yaw: 0.2}, 720, nil)
		slices.Reverse(scan.Ranges[1:])
		return scan
	}
	scan := mirrored(filled(room(), beside))
	r.run(20 * time.Millisecond)
	scan.Header.Stamp = msg.TimeOf(r.now)
	r.send(bridge.InputScan, scan) // before tf has reached it, in the middle of a turn
	r.run(20 * time.Millisecond)
	r.sendRobot(1, 1, 0.4)
	r.expectMarks(beside)
	empty := mirrored(room())
	empty.Header = scan.Header
	r.send(bridge.InputScan, empty)
	r.expectMarks(image.Rectangle{})
}

func TestMarksThatAreNoLongerSeenExpire(t *testing.T) {
	r := seeing(t, room(), func(s *config.Settings) { s.SensorTimeout = 0 })
	r.watch(filled(room(), crate), 40*time.Second)
	r.run(29 * time.Second)
	r.expectMarks(crate)
	r.run(time.Second)
	r.expectMarks(image.Rectangle{})
}

func TestSilentOrUselessSensorStopsTheRobotButNotTheGoal(t *testing.T) {
	r := seeing(t, room(), func(s *config.Settings) { s.PlannerPatience = 30 })
	r.run(time.Second)
	r.expectStop("waiting: no scan has arrived on scan for sensor_timeout (1s)")
	if _, err := r.bridge.MakePlan(t.Context(), r.now, &msg.GetPlanRequest{Goal: stamped("map", 2, 2, 0)}); err == nil || r.bridge.Health().SensorErr == nil {
		t.Error("make_plan or the health ignores the silence")
	}
	r.look(room())
	r.expectPath(1, 1, 4, 1)
	lost := workload.Sweep(room(), costmap.Pose{}, 8, nil)
	lost.Header.FrameID = "nowhere"
	r.sendScan(lost)
	r.run(time.Second)
	r.expectStop("waiting: a message on scan is refused", `no frame "nowhere"`)
	r.run(time.Minute)
	r.look(room())
	r.expectPath(1, 1, 4, 1)

	frozen, blank := workload.Sweep(room(), costmap.Pose{}, 8, nil), workload.Sweep(room(), costmap.Pose{}, 8, nil)
	blank.Ranges = slices.Repeat([]float32{float32(math.NaN())}, 8)
	for reason, scan := range map[string]*msg.LaserScan{"the same stamp": frozen, "is a measurement": blank} {
		frozen.Header.Stamp = msg.TimeOf(r.now)
		for range 3 {
			r.run(400 * time.Millisecond)
			r.sendRobot(1, 1, 0)
			r.send(bridge.InputScan, scan)
		}
		r.expect(1, "waiting", reason)
		r.look(room())
		r.expectPath(1, 1, 4, 1)
	}
}

func TestRollingGridInAnotherFrameMarksAndClearsWithinItsWindow(t *testing.T) {
	r := newRig(t, func(s *config.Settings) { s.ObstacleTopic = "local" })
	r.begin(room(), 1, 1, 4, 1)
	window := func(x float64, areas ...image.Rectangle) *msg.OccupancyGrid {
		grid := filled(emptyGrid(10, 10), areas...)
		grid.Resolution, grid.Origin.X, grid.Data[0] = 0.1, x, 99
		return bridge.GridMessage(grid, "odom", r.now)
	}
	r.send(bridge.InputObstacles, window(0, image.Rect(4, 4, 6, 6)))
	r.run(time.Second)
	r.expectStatus("waiting: the grid on local cannot be placed")
	r.sendTransform(bridge.InputStaticTF, "map", "odom", 3, 0.5, math.Pi/2)
	r.expectPath(1, 1, 4, 1)
	block := image.Rect(48, 18, 52, 22)
	if r.expectMarks(block); len(r.marked()) != 16 {
		t.Errorf("the block has the cells %v", r.marked())
	}
	r.send(bridge.InputObstacles, window(2))
	r.expectMarks(block)
	r.send(bridge.InputObstacles, window(0.1, image.Rect(3, 4, 5, 6)))
	r.expectMarks(block)
	r.send(bridge.InputObstacleUpdate, &msg.OccupancyGridUpdate{X: 3, Y: 4, Width: 2, Height: 2, Data: make([]int8, 4)})
	r.expectMarks(image.Rectangle{})
	r.plans = nil
	r.run(3 * time.Second)
	r.expectStop("waiting: no obstacle grid has arrived on local")
}

// twoDoors has a wall at x = 2.5 with a door ahead of the robot, and another 8 m aside.
func twoDoors() *costmap.Grid {
	return filled(emptyGrid(100, 200), image.Rect(50, 0, 51, 10), image.Rect(50, 30, 51, 180))
}

var person = image.Rect(48, 16, 54, 24)

func (r *rig) expectLength(least, most float64) {
	r.Helper()
	if length, _ := strconv.ParseFloat(r.value("length"), 64); r.value("status") != "ok" || length < least || length > most {
		r.Fatalf("%q, with a length of %v", r.status.Message, length)
	}
}

func TestRobotWaitsForAPersonBeforeALongDetour(t *testing.T) {
	r, blocked := seeing(t, twoDoors(), periodic), filled(twoDoors(), person)
	r.watch(blocked, 9*time.Second)
	r.expectStatus("waiting: a sensed obstacle at (2.4", "m longer")
	r.look(twoDoors())
	r.expectPath(1, 1, 4, 1)
	r.expectLength(3, 3.1)

	r.sendGoal("map", 4, 1.1, 0) // a new goal waits too
	r.watch(blocked, 9*time.Second+time.Second/2)
	r.expectStatus("waiting: a sensed obstacle")
	r.watch(blocked, time.Second)
	r.expectLength(15, 20)
	blind := workload.Sweep(room(), costmap.Pose{}, 8, nil)
	blind.Ranges = []float32{9, 0, 0, 0, 0, 0, 0, 0}
	for range 80 { // out of sight, the obstacle is remembered for as long as the detour lasts
		r.sendScan(blind)
		r.run(time.Second / 2)
	}
	r.expectLength(15, 20)
}

func TestFailureNamesWhatClosedTheOnlyDoorAndNotAGapThatWasAlwaysTooNarrow(t *testing.T) {
	building := func() *costmap.Grid { return filled(twoDoors(), image.Rect(50, 189, 51, 200)) }
	stray := image.Rect(34, 22, 36, 24) // in the way too, but can be passed
	for name, closeDoor := range map[string]func(*rig){
		"a sensed obstacle": func(r *rig) { r.look(filled(building(), person, stray)) },
		"an obstacle":       func(r *rig) { r.sendMap(filled(building(), person, stray), "map") },
	} {
		r := seeing(t, building(), same)
		closeDoor(r)
		r.expectStop("no_path: "+name+" at (2.4", "has closed the way")
		r.expectValue("cause", "closed")
	}
	r := newRig(t, nil)
	r.sendMap(building(), "map")
	r.send(bridge.InputMapUpdate, &msg.OccupancyGridUpdate{X: 50, Y: 16, Width: 1, Height: 8, Data: slices.Repeat([]int8{100}, 8)})
	r.sendRobot(1, 1, 0)
	r.sendGoal("map", 4, 1, 0)
	r.expectStop("no_path: an obstacle at (2.5", "has closed the way")
}

func TestObstacleThatIsStillThereDoesNotExpire(t *testing.T) {
	r := seeing(t, room(), same)
	near := image.Rect(30, 16, 32, 24)
	scan := workload.Sweep(filled(room(), near), costmap.Pose{X: 1, Y: 1}, 720, nil)
	scan.RangeMin = 0.45
	r.sendScan(scan)
	for beam, distance := range scan.Ranges { // it steps closer than the laser can measure
		if distance < 1 {
			scan.Ranges[beam] = float32(math.Inf(-1))
		}
	}
	for range 80 {
		r.run(time.Second / 2)
		r.sendScan(scan)
	}
	r.expectMarks(near)

	r = newRig(t, func(s *config.Settings) { s.ObstacleTopic, s.SensorTimeout = "local", 0 })
	r.send(bridge.InputObstacles, bridge.GridMessage(filled(room(), crate), "map", r.now))
	r.sendMap(room(), "map")
	r.run(100 * time.Second)
	r.now = r.now.Add(-time.Second) // nor does a step of the clock lose it
	r.sendRobot(1, 1, 0)
	r.expectMarks(crate)
}

func TestLateTransformsOfATurningRobotPaintNoWalls(t *testing.T) {
	walls := filled(room(), image.Rect(0, 0, 100, 4), image.Rect(90, 0, 100, 100))
	r, began := seeing(t, walls, same), time.Unix(100, 0)
	before := r.marked()
	for tick := 1; tick < 40; tick++ {
		r.run(50 * time.Millisecond)
		scan := workload.Sweep(walls, costmap.Pose{X: 1, Y: 1, Yaw: 0.8 * r.now.Sub(began).Seconds()}, 360, nil)
		scan.Header.Stamp = msg.TimeOf(r.now)
		r.send(bridge.InputScan, scan)
		if late := r.now.Add(-250 * time.Millisecond); late.After(began) {
			r.send(bridge.InputTF, &msg.TFMessage{Transforms: []msg.TransformStamped{{
				Header: msg.Header{Stamp: msg.TimeOf(late), FrameID: "map"}, ChildFrameID: "base_link",
				Transform: msg.Transform{Translation: msg.Vector3{X: 1, Y: 1}, Rotation: msg.QuaternionOf(0.8 * late.Sub(began).Seconds())},
			}}})
		}
	}
	r.run(time.Second) // the last scans are never covered
	if after := r.marked(); len(after) != len(before) {
		t.Errorf("%d cells are marked", len(after)-len(before))
	}
}

func TestPassersByDoNotRenewTheWaitAndAWaitOutlastsAFailure(t *testing.T) {
	r, blocked := seeing(t, twoDoors(), same), filled(twoDoors(), person)
	r.watch(blocked, 6*time.Second)
	r.watch(twoDoors(), time.Second)
	r.expectLength(3, 3.1)
	r.watch(blocked, 4*time.Second)
	r.expectLength(15, 20)

	r = seeing(t, twoDoors(), same)
	r.watch(blocked, time.Second)
	r.sendMap(filled(twoDoors(), image.Rect(50, 180, 51, 200)), "map")
	r.sendGoal("map", 4, 1, 0)
	r.watch(blocked, 15*time.Second)
	r.expectValue("status", "no_path")
}
