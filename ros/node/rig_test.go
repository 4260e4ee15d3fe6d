package node_test

import (
	"context"
	"math"
	"runtime"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/ros"
	"gridstar/ros/bridge"
	"gridstar/ros/master"
	"gridstar/ros/msg"
	"gridstar/ros/node"
	"gridstar/test/realros"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rig is an embedded master and a robot that talks to the planner through it.
type rig struct {
	t       testing.TB
	uri     string
	robot   *ros.Node
	maps    *ros.Publisher[msg.OccupancyGrid]
	poses   *ros.Publisher[msg.PoseStamped]
	goals   *ros.Publisher[msg.PoseStamped]
	cancels *ros.Publisher[msg.Empty]

	plans    *recording[msg.Path]
	statuses *recording[msg.DiagnosticStatus]
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// newRig has the robot stand at (1, 1).
func newRig(t testing.TB) *rig {
	t.Helper()
	core := must(master.Start(t.Context(), master.Conf{}))(t)
	t.Cleanup(core.Close)
	r := &rig{t: t, uri: core.URI()}
	r.robot = r.join("robot")
	r.maps = latched[msg.OccupancyGrid](t, r.robot, "map")
	r.poses = latched[msg.PoseStamped](t, r.robot, "pose")
	r.goals = latched[msg.PoseStamped](t, r.robot, "move_base_simple/goal")
	r.cancels = latched[msg.Empty](t, r.robot, "gridstar/cancel")
	r.plans = record[msg.Path](r, "gridstar/plan")
	r.statuses = record[msg.DiagnosticStatus](r, "gridstar/status")
	r.poses.Publish(at(1, 1))
	return r
}

func (r *rig) conf(name string) ros.NodeConf {
	return ros.NodeConf{Name: name, MasterURI: r.uri, Host: realros.Host}
}

func (r *rig) join(name string) *ros.Node {
	r.t.Helper()
	n := must(ros.NewNode(r.t.Context(), r.conf(name)))(r.t)
	r.t.Cleanup(n.Close)
	return n
}

// background runs a node until stop is called or the test ends.
func (r *rig) background(run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(r.t.Context())
	ended := make(chan error, 1)
	go func() { ended <- run(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			r.t.Error(err)
		}
	})
	r.t.Cleanup(stop)
	return stop
}

// startPlanner returns once the planner's outputs are connected. Unless sets say otherwise it has
// no timers, so whatever it publishes answers an input.
func (r *rig) startPlanner(sets ...string) (stop func()) {
	r.t.Helper()
	layers := config.Layers{Sets: append([]string{"pose_topic=pose", "planner_frequency=0", "max_planning_time=0"}, sets...)}
	stop = r.background(func(ctx context.Context) error { return node.Run(ctx, r.conf("gridstar"), layers) })
	r.statuses.await("the first status", func(*msg.DiagnosticStatus) bool { return true })
	r.statuses.rewind()
	realros.Eventually(r.t, "the plan topic", func() bool { return r.plans.subscriber.Publishers() > 0 })
	return stop
}

func (r *rig) awaitStatus(word string) {
	r.t.Helper()
	r.statuses.await("the status "+word, func(s *msg.DiagnosticStatus) bool { return strings.HasPrefix(s.Message, word) })
}

func (r *rig) awaitPathTo(x, y float64) *msg.Path {
	r.t.Helper()
	return r.plans.await("a path", func(p *msg.Path) bool { return endsAt(p, x, y) })
}

func (r *rig) awaitEmptyPath() {
	r.t.Helper()
	r.plans.await("an empty path", func(p *msg.Path) bool { return len(p.Poses) == 0 && p.Header.FrameID == "map" })
}

// awaitSearch returns while the planner is inside a search.
func (r *rig) awaitSearch() {
	r.t.Helper()
	r.awaitCall("planner.(*Planner).Plan")
}

func (r *rig) awaitCall(function string) {
	r.t.Helper()
	stacks := make([]byte, 1<<20)
	realros.Eventually(r.t, function, func() bool {
		return strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), function)
	})
}

func (r *rig) makePlan(goal *msg.PoseStamped) (*msg.Path, error) {
	var response msg.GetPlanResponse
	err := r.robot.CallService(r.t.Context(), "gridstar/make_plan", msg.GetPlan, &msg.GetPlanRequest{Start: *at(1, 1), Goal: *goal}, &response)
	return &response.Plan, err
}

func latched[T any, P ros.Message[T]](t testing.TB, n *ros.Node, topic string) *ros.Publisher[T] {
	t.Helper()
	return must(ros.NewPublisher[T, P](ros.PublisherConf[T]{Node: n, Topic: topic, Latch: true}))(t)
}

// recording is every message of a topic, with a cursor that await moves.
type recording[T any] struct {
	t          testing.TB
	subscriber *ros.Subscriber
	mutex      sync.Mutex
	messages   []*T
	cursor     int
}

func record[T any, P ros.Message[T]](r *rig, topic string) *recording[T] {
	r.t.Helper()
	rec := &recording[T]{t: r.t}
	rec.subscriber = must(ros.NewSubscriber[T, P](ros.SubscriberConf[T]{Node: r.robot, Topic: topic, Callback: func(m *T) {
		rec.mutex.Lock()
		defer rec.mutex.Unlock()
		rec.messages = append(rec.messages, m)
	}}))(r.t)
	return rec
}

func (rec *recording[T]) all() []*T {
	rec.mutex.Lock()
	defer rec.mutex.Unlock()
	return rec.messages
}

func (rec *recording[T]) rewind() { rec.cursor = 0 }

// await returns the next wanted message.
func (rec *recording[T]) await(what string, wanted func(*T) bool) (found *T) {
	rec.t.Helper()
	realros.Eventually(rec.t, what, func() bool {
		for _, m := range rec.all()[rec.cursor:] {
			if rec.cursor++; wanted(m) {
				found = m
				break
			}
		}
		return found != nil
	})
	return found
}

func at(x, y float64) *msg.PoseStamped {
	return &msg.PoseStamped{Header: msg.Header{FrameID: "map"}, Pose: bridge.PoseMessage(costmap.Pose{X: x, Y: y})}
}

func endsAt(p *msg.Path, x, y float64) bool {
	if len(p.Poses) == 0 {
		return false
	}
	end := p.Poses[len(p.Poses)-1].Pose.Position
	return math.Hypot(end.X-x, end.Y-y) < 1e-6
}

const resolution = 0.05

// floor returns a free square of cells.
func floor(side int) *costmap.Grid {
	return &costmap.Grid{Geometry: costmap.Geometry{Width: side, Height: side, Resolution: resolution}, Data: make([]int8, side*side)}
}

// divided returns a floor with a wall down its middle column and a door of 20 cells from the given row.
func divided(side, door int) *costmap.Grid {
	grid := floor(side)
	for y := range side {
		if y < door || y >= door+20 {
			grid.Data[y*side+side/2] = costmap.OccupancyFull
		}
	}
	return grid
}

// usesDoor reports whether a path crosses the wall of divided, and only by its door.
func usesDoor(p *msg.Path, side, door int) (crossed bool) {
	wall := (float64(side/2) + 0.5) * resolution
	for i := 1; i < len(p.Poses); i++ {
		a, b := p.Poses[i-1].Pose.Position, p.Poses[i].Pose.Position
		if (a.X < wall) != (b.X < wall) {
			row := (a.Y + (b.Y-a.Y)*(wall-a.X)/(b.X-a.X)) / resolution
			if crossed = row > float64(door) && row < float64(door+20); !crossed {
				break
			}
		}
	}
	return crossed
}

// message gives every map the same stamp.
func message(grid *costmap.Grid) *msg.OccupancyGrid {
	return bridge.GridMessage(grid, "map", msg.Time{Sec: 1}.Time())
}
