package navigator_test

import (
	"context"
	"fmt"
	"image"
	"log"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/navigator"
)

var (
	epoch       = time.Unix(0, 0)
	start, goal = costmap.Pose{X: 1, Y: 1}, costmap.Pose{X: 4, Y: 1, Yaw: math.Pi}
)

// room returns a map of 5 x 5 m with a wall at x = 2.5, some cells long.
func room(wall int) *costmap.Grid {
	grid := &costmap.Grid{Geometry: costmap.Geometry{Width: 50, Height: 50, Resolution: 0.1}, Data: make([]int8, 2500)}
	for y := range wall {
		grid.Data[y*50+25] = costmap.OccupancyFull
	}
	return grid
}

func setMap(t *testing.T, n *navigator.Navigator, wall int) {
	t.Helper()
	if err := n.SetMap(room(wall)); err != nil {
		t.Fatal(err)
	}
}

// ready returns a navigator with a map, a pose and a goal.
func ready(t *testing.T, o navigator.Options, wall int) *navigator.Navigator {
	t.Helper()
	o.Costmap, o.Planner, o.XYGoalTolerance, o.YawGoalTolerance = costmap.DefaultOptions(), planner.DefaultOptions(), 0.1, 0.1
	n, err := navigator.New(o)
	if err != nil {
		t.Fatal(err)
	}
	setMap(t, n, wall)
	n.SetPose(start)
	n.SetGoal(goal)
	return n
}

func expect(t *testing.T, report *navigator.Report, want string) {
	t.Helper()
	got := "nothing"
	switch {
	case report == nil:
	case !report.Publish:
		got = string(report.Status)
	case len(report.Path.Poses) == 0:
		got = string(report.Status) + ", stop"
	default:
		got = string(report.Status) + ", path"
	}
	if got != want {
		t.Fatalf("got %s, want %s: %.300s", got, want, fmt.Sprint(report))
	}
}

func cancelled() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

func TestReplansAtItsFrequency(t *testing.T) {
	n, period := ready(t, navigator.Options{PlannerFrequency: 4}, 0), 250*time.Millisecond
	expect(t, n.Step(t.Context(), epoch), "ok, path")
	if at, ok := n.NextStep(); !ok || at.Sub(epoch) != period {
		t.Errorf("the next step is at %v, %v", at, ok)
	}
	n.SetPose(costmap.Pose{X: 2, Y: 1})
	expect(t, n.Step(t.Context(), epoch.Add(period-1)), "nothing")
	report := n.Step(t.Context(), epoch.Add(period))
	expect(t, report, "ok, path")
	if report.Path.Poses[0].X != 2 || !report.Repeat {
		t.Errorf("the path starts at %v; repeat is %v", report.Path.Poses[0], report.Repeat)
	}
}

func TestFailureIsRetriedQuietly(t *testing.T) {
	n := ready(t, navigator.Options{PlannerFrequency: 1}, 50)
	expect(t, n.Step(t.Context(), epoch), "no_path, stop")
	expect(t, n.Step(t.Context(), epoch), "no_path") // with its explanation
	expect(t, n.Step(t.Context(), epoch.Add(time.Second)), "nothing")
	n.SetGoal(goal)
	expect(t, n.Step(t.Context(), epoch.Add(time.Second)), "no_path, stop")
	n.SetPose(costmap.Pose{X: 4, Y: 4})
	expect(t, n.Step(t.Context(), epoch.Add(time.Second)), "ok, path")
}

func TestArrivalNeedsBothTolerances(t *testing.T) {
	n := ready(t, navigator.Options{PlannerFrequency: 1}, 0)
	expect(t, n.Step(t.Context(), epoch), "ok, path")
	for _, pose := range []costmap.Pose{{X: 3.85, Y: 1, Yaw: math.Pi}, {X: 4, Y: 1, Yaw: 3}} {
		n.SetPose(pose)
		expect(t, n.Step(t.Context(), epoch), "nothing")
	}
	n.SetPose(costmap.Pose{X: 3.95, Y: 1, Yaw: -3.1})
	expect(t, n.Step(t.Context(), epoch), "arrived, stop")
	if _, ok := n.NextStep(); ok {
		t.Error("it wants a step after arriving")
	}
}

func TestEndOfTheOldPathIsNoArrivalAtANewGoal(t *testing.T) {
	n := ready(t, navigator.Options{}, 0)
	expect(t, n.Step(t.Context(), epoch), "ok, path")
	n.SetPose(goal)
	n.SetGoal(start)
	expect(t, n.Step(t.Context(), epoch), "ok, path")
}

func TestPreemptionWithdrawsOnlyABadPath(t *testing.T) {
	n, later := ready(t, navigator.Options{PlannerFrequency: 1}, 0), epoch.Add(time.Second)
	expect(t, n.Step(t.Context(), epoch), "ok, path")
	expect(t, n.Step(cancelled(), later), "nothing")
	expect(t, n.Step(t.Context(), later), "ok, path")
	setMap(t, n, 30)
	expect(t, n.Step(cancelled(), later), "waiting, stop")
	expect(t, n.Step(t.Context(), later), "ok, path")
}

func TestEscapeIsWithdrawnOnlyWhenItLosesRoom(t *testing.T) {
	n := ready(t, navigator.Options{}, 30)
	n.SetPose(costmap.Pose{X: 2.3, Y: 1.05})
	if report := n.Step(t.Context(), epoch); report.Path.EscapeLength == 0 {
		t.Fatalf("no escape: %+v", report)
	}
	for _, c := range []struct {
		cell image.Point
		want string
	}{{image.Pt(5, 45), "nothing"}, {image.Pt(22, 11), "waiting, stop"}} {
		if err := n.Patch(image.Rectangle{c.cell, c.cell.Add(image.Pt(1, 1))}, []int8{100}); err != nil {
			t.Fatal(err)
		}
		expect(t, n.Step(cancelled(), epoch), c.want) // no search can replace the path
	}
}

func TestBoundedSearchTimesOut(t *testing.T) {
	expired, cancel := context.WithDeadline(t.Context(), epoch)
	defer cancel()
	expect(t, ready(t, navigator.Options{}, 30).Step(expired, epoch), "timeout, stop")
	expect(t, ready(t, navigator.Options{MaxWork: 1}, 30).Step(t.Context(), epoch), "timeout, stop")
}

func TestFollowerNeverHoldsAStalePath(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, frequency := range []float64{0, 2} {
		n, now := ready(t, navigator.Options{PlannerFrequency: frequency}, 0), epoch
		wanted, hasGoal, hasPose, wall := goal, true, true, 0
		var held []costmap.Pose
		for step := range 2000 {
			for range random.IntN(3) {
				switch random.IntN(8) {
				case 0:
					n.ClearGoal(planner.StatusCancelled, "cancelled")
					hasGoal = false
				case 1:
					n.ClearPose(navigator.StatusTFError, "lost")
					hasPose = false
				case 2:
					n.Interrupt("interrupted")
				case 3:
					wall = []int{0, 30, 50}[random.IntN(3)]
					setMap(t, n, wall)
				case 4, 5:
					wanted.Y, hasGoal = 0.5+4*random.Float64(), true
					n.SetGoal(wanted)
				default:
					n.SetPose(start)
					hasPose = true
				}
			}
			now = now.Add(100 * time.Millisecond)
			ctx := t.Context()
			if random.IntN(4) == 0 {
				ctx = cancelled()
			}
			if at, ok := n.NextStep(); ok && !at.After(now) {
				if report := n.Step(ctx, now); report != nil && report.Publish {
					held = report.Path.Poses
				}
			}
			possible := hasGoal && hasPose && wall < 50
			at, ok := n.NextStep()
			if len(held) == 0 && possible && (!ok || at.After(now)) {
				t.Fatalf("step %d: a reachable goal has no path and no step is due", step)
			}
			if len(held) > 0 && (!possible || held[len(held)-1].Point().Distance(wanted.Point()) > 1e-9) {
				t.Fatalf("step %d: the follower holds a stale path", step)
			}
			for _, pose := range held {
				if cell, _ := n.Costmap().Geometry().CellAt(pose.Point()); n.Costmap().At(cell) >= costmap.Inscribed {
					t.Fatalf("step %d: the follower's path is blocked at %v", step, pose)
				}
			}
		}
	}
}

func Example() {
	n, err := navigator.New(navigator.Options{Costmap: costmap.DefaultOptions(), Planner: planner.DefaultOptions(), XYGoalTolerance: 0.1})
	if err != nil {
		log.Fatal(err)
	}
	floor := costmap.Grid{Geometry: costmap.Geometry{Width: 50, Height: 50, Resolution: 0.1}, Data: make([]int8, 2500)}
	if err := n.SetMap(&floor); err != nil {
		log.Fatal(err)
	}
	n.SetGoal(costmap.Pose{X: 4, Y: 1})
	for _, x := range []float64{1, 2.5, 3.95} {
		n.SetPose(costmap.Pose{X: x, Y: 1})
		if report := n.Step(context.Background(), time.Now()); report != nil {
			fmt.Println(x, report.Status)
		}
	}
	// Output:
	// 1 ok
	// 3.95 arrived
}
