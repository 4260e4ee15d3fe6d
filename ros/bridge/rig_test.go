package bridge_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

// rig drives a bridge as a node would, and collects what it publishes.
type rig struct {
	*testing.T
	bridge *bridge.Bridge
	now    time.Time

	plans          []*msg.Path // since the last expectation
	statuses       []*msg.DiagnosticStatus
	markers        []*msg.MarkerArray
	status         *msg.DiagnosticStatus // latched
	logs           string
	costmapChanged bool
	withdrawals    int // of blocked paths, which are not among the plans and statuses
	results        []*msg.MoveBaseActionResult
	feedback       []*msg.MoveBaseActionFeedback
	failure        *bridge.Failure
}

// newRig has no pose timeout, no periodic planning and endless patience, unless change sets them.
func newRig(t *testing.T, change func(*config.Settings)) *rig {
	t.Helper()
	settings := config.Defaults()
	settings.PlannerFrequency, settings.PoseTimeout, settings.PlannerPatience = 0, 0, 0
	if change != nil {
		change(&settings)
	}
	b, err := bridge.New(settings, bridge.Options{Name: "/gridstar"})
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{T: t, bridge: b, now: time.Unix(100, 0)}
	r.expectStatus("waiting: no map")
	return r
}

// driving returns a rig whose robot, at (1, 1) in an empty room, holds a path to (4, 1).
func driving(t *testing.T, change func(*config.Settings)) *rig {
	t.Helper()
	r := newRig(t, change)
	r.sendMap(room(), "map")
	r.sendRobot(1, 1, 0)
	r.sendGoal("map", 4, 1, 0)
	r.expectPath(1, 1, 4, 1)
	return r
}

// room returns an empty map of 5 x 5 m.
func room() *costmap.Grid { return emptyGrid(100, 100) }

func emptyGrid(width, height int) *costmap.Grid {
	return &costmap.Grid{Geometry: costmap.Geometry{Width: width, Height: height, Resolution: 0.05}, Data: make([]int8, width*height)}
}

// walledRoom returns a room with a wall at x = 2.5 that rises from y = 0 to a height in metres.
func walledRoom(height int) *costmap.Grid {
	grid := room()
	for y := range height * 20 {
		grid.Data[y*grid.Width+50] = costmap.OccupancyFull
	}
	return grid
}

func stamped(frame string, x, y, yaw float64) msg.PoseStamped {
	return msg.PoseStamped{Header: msg.Header{FrameID: frame}, Pose: bridge.PoseMessage(costmap.Pose{X: x, Y: y, Yaw: yaw})}
}

func (r *rig) send(input bridge.Input, m msg.Message) {
	r.bridge.Receive(r.now, bridge.Frame{Input: input, Type: m.Type().Name, Data: m.Encode(nil)})
}

func (r *rig) sendMap(grid *costmap.Grid, frame string) {
	r.send(bridge.InputMap, bridge.GridMessage(grid, frame, time.Unix(1, 0)))
}

func (r *rig) sendGoal(frame string, x, y, yaw float64) {
	r.send(bridge.InputGoal, new(stamped(frame, x, y, yaw)))
}

func (r *rig) sendTransform(input bridge.Input, parent, child string, x, y, yaw float64) {
	r.send(input, &msg.TFMessage{Transforms: []msg.TransformStamped{{
		Header:       msg.Header{Stamp: msg.TimeOf(r.now), FrameID: parent},
		ChildFrameID: child,
		Transform:    msg.Transform{Translation: msg.Vector3{X: x, Y: y}, Rotation: msg.QuaternionOf(yaw)},
	}}})
}

func (r *rig) sendRobot(x, y, yaw float64) {
	r.sendTransform(bridge.InputTF, "map", "base_link", x, y, yaw)
}

// run lets time pass, and steps only when the bridge asks for it.
func (r *rig) run(span time.Duration) {
	r.Helper()
	end := r.now.Add(span)
	for range 100 {
		at, ok := r.bridge.NextStep()
		if !ok || at.After(end) {
			r.now = end
			return
		}
		if at.After(r.now) {
			r.now = at
		}
		r.collect(r.bridge.Step(r.Context(), r.now))
	}
	r.Fatal("the bridge never stops asking for steps")
}

func (r *rig) collect(out bridge.Output) {
	r.results, r.costmapChanged = append(r.results, out.Action.Results...), r.costmapChanged || out.CostmapChanged
	if out.Action.Feedback != nil {
		r.feedback = append(r.feedback, out.Action.Feedback)
	}
	if out.Failure != nil {
		r.failure = out.Failure
	}
	if out.Status != nil && strings.HasPrefix(out.Status.Message, "waiting: the path is blocked") {
		r.checkEmpty(out.Plan)
		r.withdrawals++
		out.Plan, out.Status = nil, nil
	}
	if out.Plan != nil {
		r.plans = append(r.plans, out.Plan)
	}
	if out.Status != nil {
		r.statuses, r.status = append(r.statuses, out.Status), out.Status
	}
	if out.Markers != nil {
		r.markers = append(r.markers, out.Markers)
	}
	for _, line := range out.Logs {
		r.logs += line.Level.String() + " " + line.Text + "\n"
	}
}

// expect steps, then requires a new status that starts with prefix and holds each part, and a number of new plans.
func (r *rig) expect(plans int, prefix string, parts ...string) []*msg.Path {
	r.Helper()
	r.run(0)
	if len(r.statuses) == 0 || !strings.HasPrefix(r.status.Message, prefix) || len(r.plans) != plans {
		r.Fatalf("got %d plans and %d statuses, the latched one %v; want %d plans and %q", len(r.plans), len(r.statuses), r.status, plans, prefix)
	}
	for _, part := range parts {
		if !strings.Contains(r.status.Message, part) {
			r.Fatalf("status %q lacks %q", r.status.Message, part)
		}
	}
	published := r.plans
	r.plans, r.statuses = nil, nil
	return published
}

func (r *rig) expectStatus(prefix string, parts ...string) {
	r.Helper()
	r.expect(0, prefix, parts...)
}

func (r *rig) expectStop(prefix string, parts ...string) {
	r.Helper()
	r.checkEmpty(r.expect(1, prefix, parts...)[0])
}

func (r *rig) checkEmpty(plan *msg.Path) {
	r.Helper()
	if want := (msg.Header{Stamp: msg.TimeOf(r.now), FrameID: "map"}); len(plan.Poses) > 0 || plan.Header != want {
		r.Fatalf("got %d poses under %v, want none under %v", len(plan.Poses), plan.Header, want)
	}
}

func (r *rig) expectPath(startX, startY, goalX, goalY float64) *msg.Path {
	r.Helper()
	plan := r.expect(1, "ok")[0]
	r.checkPath(plan, startX, startY, goalX, goalY)
	return plan
}

func (r *rig) checkPath(plan *msg.Path, startX, startY, goalX, goalY float64) {
	r.Helper()
	if len(plan.Poses) == 0 {
		r.Fatal("the plan is empty")
	}
	first, last := plan.Poses[0].Pose.Position, plan.Poses[len(plan.Poses)-1].Pose.Position
	if math.Hypot(first.X-startX, first.Y-startY) > 1e-6 || math.Hypot(last.X-goalX, last.Y-goalY) > 1e-6 {
		r.Fatalf("the path runs from %v to %v, want (%v, %v) to (%v, %v)", first, last, startX, startY, goalX, goalY)
	}
	for _, pose := range plan.Poses {
		if want := (msg.Header{Stamp: msg.TimeOf(r.now), FrameID: r.value("map_frame")}); pose.Header != want || plan.Header != want {
			r.Fatalf("a pose has header %v and its path %v, want %v", pose.Header, plan.Header, want)
		}
	}
}

func (r *rig) expectSilence() {
	r.Helper()
	r.run(0)
	if len(r.plans)+len(r.statuses) > 0 {
		r.Fatalf("got %d plans and status %v, want nothing", len(r.plans), r.status)
	}
}

func (r *rig) expectLog(text string) {
	r.Helper()
	if n := strings.Count(r.logs, text); n != 1 {
		r.Fatalf("%q is logged %d times, want once:\n%s", text, n, r.logs)
	}
}

func (r *rig) value(key string) string {
	for _, pair := range r.status.Values {
		if pair.Key == key {
			return pair.Value
		}
	}
	return ""
}

// checkDetour requires a path to pass above the wall of walledRoom(3).
func (r *rig) checkDetour(plan *msg.Path) {
	r.Helper()
	for i := 1; i < len(plan.Poses); i++ {
		if a, b := plan.Poses[i-1].Pose.Position, plan.Poses[i].Pose.Position; (a.X < 2.5) != (b.X < 2.5) && min(a.Y, b.Y) < 3 {
			r.Fatalf("the path crosses the wall between %v and %v", a, b)
		}
	}
}
