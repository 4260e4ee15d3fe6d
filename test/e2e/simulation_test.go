package e2e_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"gridstar/costmap"
	"gridstar/ros"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
	"gridstar/test/realros"
)

const (
	// tick is the simulated time that passes for each of the follower's commands, so a busy machine slows the whole run alike.
	tick       = 80 * time.Millisecond
	longestRun = 5 * time.Minute

	wheelLag    = 0.15 // seconds
	noiseMemory = 3.0  // seconds
)

// rover has a differential drive with lagging wheels, and a pose error that wanders by 2 cm and 0.01 rad.
type rover struct {
	truth, drift    costmap.Pose
	speed, turnRate float64
	random          *rand.Rand
}

func (r *rover) drive(command *msg.Twist) {
	dt := tick.Seconds()
	response, kept := 1-math.Exp(-dt/wheelLag), math.Exp(-dt/noiseMemory)
	r.speed += response * (command.Linear.X - r.speed)
	r.turnRate += response * (command.Angular.Z - r.turnRate)
	sin, cos := math.Sincos(r.truth.Yaw + r.turnRate*dt/2)
	r.truth = costmap.Pose{X: r.truth.X + cos*r.speed*dt, Y: r.truth.Y + sin*r.speed*dt, Yaw: r.truth.Yaw + r.turnRate*dt}
	wander := func(x, deviation float64) float64 {
		return kept*x + deviation*math.Sqrt(1-kept*kept)*r.random.NormFloat64()
	}
	r.drift = costmap.Pose{X: wander(r.drift.X, 0.02), Y: wander(r.drift.Y, 0.02), Yaw: wander(r.drift.Yaw, 0.01)}
}

func (r *rover) estimate(now time.Time) *msg.TFMessage {
	return &msg.TFMessage{Transforms: []msg.TransformStamped{{
		Header: msg.Header{Stamp: msg.TimeOf(now), FrameID: "map"}, ChildFrameID: "base_link",
		Transform: msg.Transform{
			Translation: msg.Vector3{X: r.truth.X + r.drift.X, Y: r.truth.Y + r.drift.Y},
			Rotation:    msg.QuaternionOf(r.truth.Yaw + r.drift.Yaw),
		},
	}}}
}

// simulatedRun is where a rover truly was at each tick, and what the planner published.
type simulatedRun struct {
	trace    []costmap.Pose
	paths    [][]costmap.Pose
	statuses []*msg.DiagnosticStatus
}

// simulate sends a rover on a trip, and returns once it has arrived and come to rest.
func simulate(t *testing.T, core *realros.Core, grid *costmap.Grid, from costmap.Pose, trip *msg.Path) simulatedRun {
	t.Helper()
	node, err := ros.NewNode(t.Context(), ros.NodeConf{Name: "rover", MasterURI: core.URI, Host: realros.Host})
	check(t, err)
	defer node.Close()
	paths, statuses := listen[msg.Path](t, node, "gridstar/plan"), listen[msg.DiagnosticStatus](t, node, "gridstar/status")
	commands := listen[msg.Twist](t, node, "cmd_vel")
	clock, transforms := advertise[msg.Clock](t, node, "/clock"), advertise[msg.TFMessage](t, node, "/tf")
	realros.Eventually(t, "the planner and the follower", func() bool { return statuses.latest() != nil && transforms.Subscribers() == 2 })
	now := time.Unix(100, 0)
	advertise[msg.OccupancyGrid](t, node, "map").Publish(bridge.GridMessage(grid, "map", now))
	advertise[msg.Path](t, node, "gridstar/waypoints").Publish(trip)

	var run simulatedRun
	robot := rover{truth: from, random: rand.New(rand.NewPCG(1, 0))}
	for end := now.Add(longestRun); !strings.HasPrefix(statuses.latest().Message, "arrived") || math.Abs(robot.speed) > 1e-3; now = now.Add(tick) {
		if status := statuses.latest(); now.After(end) || strings.Contains(status.Message, "given up") {
			t.Fatalf("the robot is at %v, and the status is %v", robot.truth, status)
		}
		run.trace = append(run.trace, robot.truth)
		before := commands.latest()
		clock.Publish(&msg.Clock{Clock: msg.TimeOf(now)})
		transforms.Publish(robot.estimate(now))
		realros.Eventually(t, "a command", func() bool { return commands.latest() != before })
		robot.drive(commands.latest())
	}
	for _, path := range paths.all() {
		run.paths = append(run.paths, bridge.PosesOf(path))
	}
	run.statuses = statuses.all()
	return run
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func advertise[T any, P ros.Message[T]](t *testing.T, node *ros.Node, topic string) *ros.Publisher[T] {
	t.Helper()
	publisher, err := ros.NewPublisher[T, P](ros.PublisherConf[T]{Node: node, Topic: topic, Latch: true})
	check(t, err)
	return publisher
}

// heard is every message of a topic.
type heard[T any] struct {
	mutex    sync.Mutex
	messages []*T
}

func listen[T any, P ros.Message[T]](t *testing.T, node *ros.Node, topic string) *heard[T] {
	t.Helper()
	h := new(heard[T])
	_, err := ros.NewSubscriber[T, P](ros.SubscriberConf[T]{Node: node, Topic: topic, Callback: func(m *T) {
		h.mutex.Lock()
		defer h.mutex.Unlock()
		h.messages = append(h.messages, m)
	}})
	check(t, err)
	return h
}

func (h *heard[T]) all() []*T {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.messages
}

// latest returns nil before the first message.
func (h *heard[T]) latest() *T {
	if all := h.all(); len(all) > 0 {
		return all[len(all)-1]
	}
	return nil
}
