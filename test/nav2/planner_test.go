package nav2_test

import (
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"gridstar/costmap"
	"gridstar/test/realros"
	"gridstar/test/safetytest"
	"gridstar/test/workload"
)

var (
	stockRobot = costmap.Options{RobotRadius: 0.22}
	west, east = costmap.Pose{X: 1.5, Y: 3}, costmap.Pose{X: 8.5, Y: 3, Yaw: 3}
)

// twoRooms is 10 x 6 m, and its wall at x = 5 has a door of 0.7 m at y = 3 and one of 1.2 m at y = 5.1.
func twoRooms() *costmap.Grid {
	grid := &costmap.Grid{Geometry: costmap.Geometry{Width: 200, Height: 120, Resolution: 0.05}, Data: make([]int8, 200*120)}
	return workload.Fill(grid, image.Rect(0, 0, 200, 2), image.Rect(0, 118, 200, 120), image.Rect(0, 0, 2, 120), image.Rect(198, 0, 200, 120),
		image.Rect(99, 0, 101, 53), image.Rect(99, 67, 101, 90), image.Rect(99, 114, 101, 120))
}

var narrowDoor, wideDoor = image.Rect(99, 53, 101, 67), image.Rect(99, 90, 101, 114)

func door(path []costmap.Pose) string {
	if path[slices.IndexFunc(path, func(p costmap.Pose) bool { return p.X > 5 })].Y < 4 {
		return "narrow"
	}
	return "wide"
}

func leastGap(world *costmap.Grid, robot costmap.Options, path []costmap.Pose) float64 {
	gap, walls := 1.0, safetytest.Walls(world)
	for _, pose := range path {
		gap = walls.Gap(robot, pose, gap)
	}
	return gap
}

func (r *rig) changeMap(grid *costmap.Grid) {
	r.publishMap("map", grid)
	r.awaitCosts(func(costs []byte) bool { return showsWalls(costs, grid) })
}

// fails requires an error code and an explanation, as far as the branch passes them on.
func (r *rig) fails(start, goal costmap.Pose, code int, reason string) {
	r.tb.Helper()
	answer := r.ask(start, goal)
	if answer.State != aborted || r.branch >= jazzy && answer.Code != code || r.branch >= lyrical && !strings.Contains(answer.Message, reason) {
		r.tb.Errorf("from %v to %v: got state %d, code %d and %q; want code %d and %q", start, goal, answer.State, answer.Code, answer.Message, code, reason)
	}
	r.server.Await(reason)
}

func TestOneNameGivesPathsThatSuitNav2(t *testing.T) {
	r := newRig(t, exampleMap())
	start, goal := costmap.Pose{X: 1.5, Y: 1.5, Yaw: -2.4}, costmap.Pose{X: 18, Y: 13.9, Yaw: -3.1}
	r.startPlanner(start)
	r.server.Await("use_astar is not a setting")
	path := r.path(start, goal)
	if last := path[len(path)-1]; path[0].Point() != start.Point() || last.Point() != goal.Point() || math.Abs(last.TurnTo(goal)) > 1e-9 {
		t.Errorf("the path runs from %v to %v", path[0], last)
	}
	for i := range path[1:] {
		if step := path[i].Point().Distance(path[i+1].Point()); step < 0.02 || step > 0.03 {
			t.Fatalf("step %d is %v m, not half a cell", i, step)
		}
	}
	if gap := leastGap(r.grid, stockRobot, path); gap < 0.1 || !r.do(command{What: "valid"}).OK {
		t.Errorf("the path has a gap of %v m, or Nav2 finds it invalid", gap)
	}
	if still := r.path(start, costmap.Pose{X: start.X, Y: start.Y, Yaw: 0.7}); len(still) != 1 || math.Abs(still[0].Yaw-0.7) > 1e-9 {
		t.Errorf("a half turn on the spot is %v", still)
	}

	via := costmap.Pose{X: 6.5, Y: 13}
	paths := [][]costmap.Pose{r.do(command{What: "through", Name: "GridBased", Poses: []costmap.Pose{start, via, goal}}).Poses}
	if r.branch >= lyrical {
		paths = append(paths, r.path(start, via, goal))
	}
	for _, path := range paths {
		if !slices.ContainsFunc(path, func(p costmap.Pose) bool { return p.Point() == via.Point() }) || path[len(path)-1].Point() != goal.Point() {
			t.Error("the path misses the via point or the goal")
		}
	}
}

func TestViaPointsMakeOnePath(t *testing.T) {
	r := newRig(t, twoRooms())
	if r.branch < lyrical {
		t.Skip("this branch has no via points")
	}
	r.startPlanner(west)
	indexOf := func(path []costmap.Pose, via costmap.Pose) int {
		t.Helper()
		at := slices.IndexFunc(path, func(p costmap.Pose) bool { return p.Point().Distance(via.Point()) < 1e-6 })
		if at < 0 {
			t.Fatalf("the path misses %v", via)
		}
		return at
	}
	first, second := costmap.Pose{X: 3, Y: 1}, costmap.Pose{X: 3.5, Y: 4.8}
	path := r.path(west, first, second, east)
	if indexOf(path, first) > indexOf(path, second) {
		t.Error("the via points are out of order")
	}
	for i := 1; i < len(path)-1; i++ {
		if turn := math.Abs(path[i-1].TurnTo(path[i])); turn > 0.5 {
			t.Errorf("with no headings set, the path turns %.2f rad at %v", turn, path[i])
		}
	}
	for range 2 { // the request still lists the point that the robot is past
		indexOf(r.path(path[indexOf(path, first)+20], first, second, east), first)
	}

	first.Yaw = -2
	path = r.path(west, first, second, east)
	for _, via := range []costmap.Pose{first, second} {
		if got := path[indexOf(path, via)]; math.Abs(got.TurnTo(via)) > 1e-9 {
			t.Errorf("the path has %v at the via point %v", got, via)
		}
	}
	if answer := r.ask(west, first, costmap.Pose{X: 20}, east); answer.Code != 204 || !strings.Contains(answer.Message, "from via point 1 to via point 2") {
		t.Errorf("a via point off the map gives %+v", answer)
	}
}

func TestFailuresAreExplained(t *testing.T) {
	r := newRig(t, workload.Fill(twoRooms(), image.Rect(130, 4, 180, 44)))
	r.startPlanner(west)
	inBlock := costmap.Pose{X: 7.75, Y: 1.2}
	r.fails(costmap.Pose{X: -1}, east, 203, "the start (-1")
	r.fails(west, costmap.Pose{X: 11}, 204, "the goal (11")
	r.fails(inBlock, east, 205, "the start (7.75")
	r.fails(west, inBlock, 208, "the goal (7.75")
	if path := r.path(west, costmap.Pose{X: 7.75, Y: 2.1}); path[len(path)-1].Y < 2.42 || path[len(path)-1].Y > 2.6 {
		t.Errorf("the tolerance ends the path at %v", path[len(path)-1])
	}
	r.set("tolerance", 0)
	r.fails(west, costmap.Pose{X: 7.75, Y: 2.1}, 206, "inside an obstacle")

	r.changeMap(workload.Fill(twoRooms(), wideDoor, image.Rect(99, 53, 101, 59)))
	r.fails(west, east, 208, "0.40 m")
	realros.Eventually(t, "the markers", func() bool {
		markers := r.place(west, costmap.Pose{}, nil).Markers
		_, hasGap := markers["gap"]
		return hasGap && strings.Contains(markers["label"], "0.40 m")
	})
	r.changeMap(twoRooms())
	r.path(west, east)
	realros.Eventually(t, "the markers to go", func() bool { return len(r.place(west, costmap.Pose{}, nil).Markers) == 0 })
}

func TestLayersFiltersAndTheFootprintCount(t *testing.T) {
	r := newRig(t, twoRooms())
	robot := costmap.Pose{X: 3.5, Y: 3}
	r.startPlanner(robot, costmapParameters(`filters: [keepout_filter],
		keepout_filter: {plugin: 'nav2_costmap_2d::KeepoutFilter', enabled: true, filter_info_topic: /filter_info}`))
	takes := func(want, why string) {
		t.Helper()
		if got := door(r.path(robot, east)); got != want {
			t.Fatalf("%s, the path takes the %s door", why, got)
		}
	}
	inDoor := r.index(costmap.Point{X: 4.975, Y: 3.01})
	sense := func(world *costmap.Grid, shut bool) {
		r.awaitCosts(func(costs []byte) bool {
			robot.Yaw = math.Remainder(robot.Yaw+0.004, 0.02)
			r.place(robot, costmap.Pose{}, world)
			return costs[inDoor] == costmap.Lethal && shut || costs[inDoor] < costmap.Inscribed && !shut
		})
	}
	takes("narrow", "with nothing in the way")
	sense(workload.Fill(twoRooms(), narrowDoor), true)
	takes("wide", "with a sensed obstacle")
	sense(twoRooms(), false)
	takes("narrow", "once that has gone")

	mask := workload.Fill(&costmap.Grid{Geometry: r.grid.Geometry, Data: make([]int8, len(r.grid.Data))}, narrowDoor)
	r.publishMap("mask", mask)
	r.awaitCosts(func(costs []byte) bool { return costs[inDoor] == costmap.Lethal })
	takes("wide", "with a keep-out")
	clear(mask.Data)
	r.publishMap("mask", mask)
	r.publishMap("map", r.grid) // has the costmap drawn again
	r.awaitCosts(func(costs []byte) bool { return costs[inDoor] < costmap.Inscribed })
	takes("narrow", "without it")

	// Only one side is wide, so the costmap's own band leaves the narrow door open.
	laden := costmap.Options{Footprint: safetytest.Box(0.45, 0.45, 0.6, 0.2)}
	var corners []costmap.Pose
	for _, corner := range laden.Footprint {
		corners = append(corners, costmap.Pose{X: corner.X, Y: corner.Y})
	}
	r.do(command{What: "footprint", Poses: corners})
	realros.Eventually(t, "the new footprint", func() bool { return door(r.path(robot, east)) == "wide" })
	if gap := leastGap(r.grid, laden, r.path(robot, east)); gap < 0.01 {
		t.Errorf("the laden robot has a gap of %v m", gap)
	}
}

func TestTheRouteDoesNotFlap(t *testing.T) {
	r := newRig(t, workload.Fill(twoRooms(), image.Rect(40, 50, 60, 70)))
	r.startPlanner(west)
	sides := func() map[bool]bool {
		seen := map[bool]bool{}
		for _, y := range []float64{3.13, 2.87, 3.12, 2.88} {
			path := r.path(costmap.Pose{X: 0.8, Y: y}, east)
			seen[path[slices.IndexFunc(path, func(p costmap.Pose) bool { return p.X > 2.5 })].Y > 3] = true
		}
		return seen
	}
	if len(sides()) != 1 {
		t.Error("the route changes sides")
	}
	r.set("replan_margin", 0.0)
	if len(sides()) != 2 {
		t.Error("the route keeps its side without a margin too")
	}
}

func TestParameters(t *testing.T) {
	grid := twoRooms()
	for y := range grid.Height {
		for x := 120; x < 140; x++ {
			grid.Data[y*grid.Width+x] = costmap.OccupancyUnknown
		}
	}
	r := newRig(t, grid)
	r.startPlanner(west, plannerParameters("GridBased: {plugin: gridstar_nav2/GridstarPlanner, cost_travel_multiplier: 3}"))
	has := func(key, want string) {
		t.Helper()
		if got := r.do(command{What: "get", Name: "GridBased." + key}).Message; got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
	}
	has("tolerance", "double 0.500000")
	has("inflation_radius", "string auto")
	has("cost_travel_multiplier", "integer 3")
	r.path(west, east)
	r.set("allow_unknown", false)
	r.fails(west, east, 208, "unknown")
	if answer := r.do(command{What: "set", Name: "GridBased.motion_model", Value: "tank"}); answer.OK || !strings.Contains(answer.Message, "grid, dubins") {
		t.Errorf("a bad value gives %+v", answer)
	}
	has("motion_model", "string grid")

	r.transition("planner_server", deactivate, cleanUp)
	if left := r.server.Descendants(); len(left) > 0 {
		t.Errorf("cleaning up leaves the processes %v", left)
	}
	r.transition("planner_server", configure, activate)
	r.awaitCosts(func(costs []byte) bool { return showsWalls(costs, grid) })
	r.fails(west, east, 208, "unknown")
	r.set("allow_unknown", true)
	r.set("pose_spacing", 0.5)
	if poses := len(r.path(west, east)); poses > 20 {
		t.Errorf("7 m have %d poses", poses)
	}
}

func TestAMisspeltParameterStopsTheServer(t *testing.T) {
	r := newRig(t, twoRooms())
	server := r.spawn("nav2_planner", "planner_server", oneName, plannerParameters("GridBased: {allow_unknwn: false}"))
	if r.do(command{What: "transition", Name: "planner_server", Number: configure}).OK {
		t.Error("the server was configured")
	}
	server.Await("did you mean allow_unknown?")
}

func TestTimeoutAndCancel(t *testing.T) {
	r := newRig(t, workload.DogLegs())
	start, goal := costmap.Pose{X: 5, Y: 25}, costmap.Pose{X: 48, Y: 25}
	r.startPlanner(start, costmapParameters("footprint: '[[0.65,0.2],[-0.15,0.2],[-0.15,-0.2],[0.65,-0.2]]'"))
	r.set("max_planning_time", 0.02)
	r.fails(start, goal, 207, "ran out of time")
	r.set("max_planning_time", 0)
	r.set("max_search_mb", 2000)
	if r.branch == humble {
		return // it cannot cancel a planner
	}
	if answer := r.do(command{What: "plan", Name: "GridBased", Poses: []costmap.Pose{start, goal}, Number: 50}); answer.State != cancelled {
		t.Errorf("a cancel gives %+v", answer)
	}
	r.path(start, costmap.Pose{X: 10, Y: 30})
}

// isStopped reports whether every thread of a process has stopped.
func isStopped(pid int) bool {
	threads, _ := filepath.Glob("/proc/" + strconv.Itoa(pid) + "/task/*/status")
	return len(threads) > 0 && !slices.ContainsFunc(threads, func(file string) bool {
		status, _ := os.ReadFile(file)
		return !strings.Contains(string(status), "State:\tT")
	})
}

func TestTheChildIsReplacedAndLeftNowhere(t *testing.T) {
	r := newRig(t, twoRooms())
	r.startPlanner(west)
	r.set("max_planning_time", 0.5)
	signalChild := func(signal syscall.Signal) int {
		children := r.server.Descendants()
		if len(children) != 1 {
			t.Fatalf("the server's children are %v", children)
		}
		check(t, syscall.Kill(children[0], signal))
		return children[0]
	}
	want := r.path(west, east)
	signalChild(syscall.SIGKILL)
	if !slices.Equal(r.path(west, east), want) {
		t.Error("a new child gives another path")
	}
	frozen := signalChild(syscall.SIGSTOP)
	realros.Eventually(t, "the child to stop", func() bool { return isStopped(frozen) })
	r.fails(west, east, 200, "did not answer in time")
	r.path(west, east)

	child := r.server.Descendants()[0]
	r.server.Signal(syscall.SIGKILL)
	realros.Eventually(t, "the child to end", func() bool {
		command, _ := os.ReadFile("/proc/" + strconv.Itoa(child) + "/cmdline")
		return len(command) == 0
	})
}
