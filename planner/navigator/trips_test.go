package navigator_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/navigator"
)

// openFloor returns a free map that is 5 m high and some metres wide, and has the origin inside it.
func openFloor(width int) *costmap.Grid {
	geometry := costmap.Geometry{Width: 10 * width, Height: 50, Resolution: 0.1, Origin: costmap.Pose{X: -1, Y: -1}}
	return &costmap.Grid{Geometry: geometry, Data: make([]int8, 500*width)}
}

// forEachRobot runs a test with each kind of robot at the origin of a floor that is 5 m wide.
func forEachRobot(t *testing.T, tolerance float64, test func(*testing.T, *navigator.Navigator)) {
	t.Helper()
	for name, change := range map[string]func(*navigator.Options){
		"disc": func(*navigator.Options) {},
		"polygon": func(o *navigator.Options) {
			o.Costmap.Footprint = []costmap.Point{{X: 0.4, Y: 0.2}, {X: 0.4, Y: -0.2}, {X: -0.2, Y: -0.2}, {X: -0.2, Y: 0.2}}
		},
		"car": func(o *navigator.Options) {
			o.Planner.MotionModel, o.Planner.MinimumTurningRadius = planner.MotionReedsShepp, 0.4
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := navigator.Options{
				Costmap: costmap.DefaultOptions(), Planner: planner.DefaultOptions(),
				DefaultTolerance: tolerance, XYGoalTolerance: 0.1, YawGoalTolerance: 0.1,
			}
			change(&o)
			n, err := navigator.New(o)
			if err != nil {
				t.Fatal(err)
			}
			setFloor(t, n, 5)
			n.SetPose(costmap.Pose{})
			test(t, n)
		})
	}
}

func setFloor(t *testing.T, n *navigator.Navigator, width int) {
	t.Helper()
	if err := n.SetMap(openFloor(width)); err != nil {
		t.Fatal(err)
	}
}

func nextPath(t *testing.T, n *navigator.Navigator) planner.Path {
	t.Helper()
	report := n.Step(t.Context(), epoch)
	expect(t, report, "ok, path")
	return report.Path
}

// follow moves the robot along a path until there is news.
func follow(t *testing.T, n *navigator.Navigator, path planner.Path) *navigator.Report {
	t.Helper()
	for _, pose := range path.Poses {
		n.SetPose(pose)
		if report := n.Step(t.Context(), epoch); report != nil {
			return report
		}
	}
	t.Fatal("there is no news at the path's end")
	return nil
}

func end(path planner.Path) costmap.Pose { return path.Poses[len(path.Poses)-1] }

var corners = []planner.Via{{Pose: costmap.Pose{X: 3}}, {Pose: costmap.Pose{X: 3, Y: 3, Yaw: math.Pi}, HasHeading: true}}

func TestRoundTripArrivesOnlyAfterItsViaPoints(t *testing.T) {
	forEachRobot(t, 0, func(t *testing.T, n *navigator.Navigator) {
		n.BeginGoal()
		n.PlaceTrip(corners, costmap.Pose{})
		path := nextPath(t, n)
		for passed := 1; passed <= len(corners); passed++ {
			report := follow(t, n, path)
			expect(t, report, "ok, path")
			path = report.Path
			if n.Trip().ViaPassed != passed || path.ViaPassed != passed || len(path.ViaIndices) != len(corners)-passed {
				t.Fatalf("%d are passed, and the path leaves out %d and has %v; want %d", n.Trip().ViaPassed, path.ViaPassed, path.ViaIndices, passed)
			}
		}
		expect(t, follow(t, n, path), "arrived, stop")
	})
}

func TestNewGoalKeepsNothingOfAHalfDrivenTrip(t *testing.T) {
	forEachRobot(t, 0, func(t *testing.T, n *navigator.Navigator) {
		for _, via := range [][]planner.Via{corners, nil} {
			n.SetPose(costmap.Pose{})
			n.BeginGoal()
			n.PlaceTrip(corners, costmap.Pose{})
			follow(t, n, nextPath(t, n))
			n.BeginGoal()
			n.PlaceTrip(via, costmap.Pose{})
			if report := n.Watch(epoch); report != nil || n.Trip().ViaPassed != 0 {
				t.Fatalf("%d via points are passed, and the report is %v", n.Trip().ViaPassed, report)
			}
			path := nextPath(t, n)
			visits := slices.ContainsFunc(path.Poses, func(p costmap.Pose) bool { return p.Y > 2.9 })
			if path.Kept || len(path.ViaIndices) != len(via) || visits != (via != nil) {
				t.Errorf("the path has the via points %v, want %d; kept is %v", path.ViaIndices, len(via), path.Kept)
			}
		}
	})
}

func TestPathGrowsWithTheMap(t *testing.T) {
	forEachRobot(t, 20, func(t *testing.T, n *navigator.Navigator) {
		far := costmap.Pose{X: 12, Y: 1}
		n.SetGoal(far)
		var path planner.Path
		for _, width := range []int{5, 8, 11} {
			setFloor(t, n, width)
			path = nextPath(t, n)
			short := float64(width-1) - end(path).X
			// The guide's diagonals overstate a car's way, so it may go straight on to a place that is up to a cell further off.
			isNearest := math.Abs(end(path).Y-far.Y) <= 0.15 || strings.HasSuffix(t.Name(), "car") && path.GoalOffset < far.X-end(path).X+0.1
			if short < 0.2 || short > 0.7 || !isNearest || math.Abs(path.GoalOffset-far.Point().Distance(end(path).Point())) > 1e-6 {
				t.Fatalf("on %d m of map the path ends at %v, with an offset of %v", width, end(path), path.GoalOffset)
			}
			n.SetPose(end(path)) // just as the next map comes
		}
		report := n.Step(t.Context(), epoch)
		expect(t, report, "arrived, stop")
		if math.Abs(report.Path.GoalOffset-path.GoalOffset) > 1e-6 {
			t.Errorf("it arrives %v m short, want %v", report.Path.GoalOffset, path.GoalOffset)
		}

		n.SetPose(costmap.Pose{})
		n.SetGoal(far)
		nextPath(t, n)
		setFloor(t, n, 15)
		if path = nextPath(t, n); end(path).Point().Distance(far.Point()) > 1e-6 || path.GoalOffset != 0 {
			t.Errorf("with the goal on the map the path ends at %v", end(path))
		}
	})
}
