package limits_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gridstar/costmap"
	"gridstar/ros"
	"gridstar/ros/bridge"
	"gridstar/ros/master"
	"gridstar/ros/msg"
	"gridstar/test/realros"
)

// graph is the capped node on an embedded master, with a robot that stands at (1, 1) in a room.
type graph struct {
	*testing.T
	node   *exec.Cmd
	log    string // the node's output, a file
	robot  *ros.Node
	maps   *ros.Publisher[msg.OccupancyGrid]
	goals  *ros.Publisher[msg.PoseStamped]
	plan   atomic.Pointer[msg.Path]
	target float64 // the x of the latest goal
}

func room() *msg.OccupancyGrid {
	geometry := costmap.Geometry{Width: 100, Height: 100, Resolution: 0.05}
	return bridge.GridMessage(&costmap.Grid{Geometry: geometry, Data: make([]int8, 100*100)}, "map", time.Unix(1, 0))
}

func at(x, y float64) *msg.PoseStamped {
	return &msg.PoseStamped{Header: msg.Header{FrameID: "map"}, Pose: bridge.PoseMessage(costmap.Pose{X: x, Y: y})}
}

func latched[T any, P ros.Message[T]](g *graph, topic string) *ros.Publisher[T] {
	g.Helper()
	publisher, err := ros.NewPublisher[T, P](ros.PublisherConf[T]{Node: g.robot, Topic: topic, Latch: true})
	check(g.T, err)
	return publisher
}

// start returns once the node, which advertises host, has planned.
func start(t *testing.T, host string) *graph {
	t.Helper()
	core, err := master.Start(t.Context(), master.Conf{})
	check(t, err)
	t.Cleanup(core.Close)
	g := &graph{T: t, log: filepath.Join(t.TempDir(), "log"), target: 2}
	g.node = capped(t, nil, "node", "--set=pose_topic=pose", "__master:="+core.URI(), "__hostname:="+host)
	log, err := os.Create(g.log)
	check(t, err)
	defer log.Close()
	g.node.Stderr = log
	check(t, g.node.Start())
	t.Cleanup(func() {
		_ = g.node.Wait() // the test's end has killed it
		if t.Failed() {
			t.Logf("%.4000s", g.read(g.log))
		}
	})
	g.robot, err = ros.NewNode(t.Context(), ros.NodeConf{Name: "robot", MasterURI: core.URI(), Host: realros.Host})
	check(t, err)
	t.Cleanup(g.robot.Close)
	_, err = ros.NewSubscriber(ros.SubscriberConf[msg.Path]{Node: g.robot, Topic: "gridstar/plan", Callback: g.plan.Store})
	check(t, err)
	g.maps, g.goals = latched[msg.OccupancyGrid](g, "map"), latched[msg.PoseStamped](g, "move_base_simple/goal")
	g.maps.Publish(room())
	latched[msg.PoseStamped](g, "pose").Publish(at(1, 1))
	g.stillPlans()
	return g
}

func (g *graph) read(path string) string {
	g.Helper()
	data, err := os.ReadFile(path)
	check(g.T, err)
	return string(data)
}

// stillPlans requires a path to a new goal in the room.
func (g *graph) stillPlans() {
	g.Helper()
	g.target += 0.1
	g.goals.Publish(at(g.target, 4))
	realros.Eventually(g.T, "a path to the goal", func() bool {
		path := g.plan.Load()
		return path != nil && len(path.Poses) > 0 && math.Abs(path.Poses[len(path.Poses)-1].Pose.Position.X-g.target) < 1e-6
	})
}

func (g *graph) refuses(reason string) {
	g.Helper()
	realros.Eventually(g.T, "the refusal "+reason, func() bool { return strings.Contains(g.read(g.log), reason) })
	g.stillPlans()
}

func TestBadMessagesLeaveTheLastGoodMap(t *testing.T) {
	g := start(t, realros.Host)
	for reason, spoil := range map[string]func(*msg.OccupancyGrid){
		"resolution is 0;":         func(m *msg.OccupancyGrid) { m.Info.Resolution = 0 },
		"resolution is NaN":        func(m *msg.OccupancyGrid) { m.Info.Resolution = float32(math.NaN()) },
		"resolution is +Inf":       func(m *msg.OccupancyGrid) { m.Info.Resolution = float32(math.Inf(1)) },
		"100 metres a cell":        func(m *msg.OccupancyGrid) { m.Info.Resolution = 1e30 },
		"limit is 500 cells":       func(m *msg.OccupancyGrid) { m.Info.Resolution = 0.001 },
		"{-Inf 0 0} is not finite": func(m *msg.OccupancyGrid) { m.Info.Origin.Position.X = math.Inf(-1) },
		"{0 0 NaN} is not finite":  func(m *msg.OccupancyGrid) { m.Info.Origin.Orientation.Z = math.NaN() },
		"400000000 in all":         func(m *msg.OccupancyGrid) { m.Info.Width, m.Info.Height = 60_000, 60_000 },
		"9999":                     func(m *msg.OccupancyGrid) { m.Data = m.Data[1:] },
		"name has 1025 bytes":      func(m *msg.OccupancyGrid) { m.Header.FrameID = strings.Repeat("a", 1025) },
	} {
		m := room()
		for i := range m.Data {
			m.Data[i] = costmap.OccupancyFull // no path, were it taken
		}
		spoil(m)
		g.maps.Publish(m)
		g.refuses(reason)
	}

	patches := latched[msg.OccupancyGridUpdate](g, "map_updates")
	patches.Publish(&msg.OccupancyGridUpdate{X: math.MaxInt32, Width: math.MaxUint32, Height: 1})
	g.refuses("are not within the map's 100 x 100")

	var frames msg.TFMessage
	for i := range 10_001 {
		frames.Transforms = append(frames.Transforms, msg.TransformStamped{
			Header: msg.Header{FrameID: "map"}, ChildFrameID: fmt.Sprint("tag", i), Transform: msg.Transform{Rotation: msg.QuaternionOf(0)},
		})
	}
	latched[msg.TFMessage](g, "/tf_static").Publish(&frames)
	g.refuses("limit of 10000 frames")

	huge := room()
	huge.Data = make([]int8, ros.MaxMessageSize)
	g.maps.Publish(huge)
	g.refuses("the limit is 268435456")
}

func TestAFloodOfGoalsEndsWithTheLastAndCanBeCancelled(t *testing.T) {
	g := start(t, realros.Host)
	for i := range 50_000 {
		g.goals.Publish(at(4, 2+float64(i)/50_000))
	}
	g.stillPlans()
	latched[msg.Empty](g, "gridstar/cancel").Publish(&msg.Empty{})
	realros.Eventually(t, "the empty path", func() bool { return len(g.plan.Load().Poses) == 0 })
}

func (g *graph) tune(key, value string) error {
	request := &msg.ReconfigureRequest{Config: msg.Config{Strs: []msg.Parameter[string]{{Name: key, Value: value}}}}
	return g.robot.CallService(g.Context(), "gridstar/set_parameters", msg.Reconfigure, request, &msg.ReconfigureResponse{})
}

func TestTuningIsBoundedAndNamesNoFile(t *testing.T) {
	g := start(t, realros.Host)
	check(t, g.tune("robot_base_frame", "base"))
	for _, c := range [][3]string{
		{"zones", "site.geojson", "not a setting that can change"},
		{"keepout_mask", "mask.yaml", "not a setting that can change"},
		{"failure_folder", "failures", "not a setting that can change"},
		{"footprint", nestedAliases(), "footprint cannot be"},
		{"footprint", "{" + strings.Repeat("a,", 100_000) + "}", "footprint cannot be"},
		{"footprint", "[" + repeat("[0.%d, 0.1], ", 257) + "]", "limit is 256"},
		{"inflation_radius", "26", "limit is 500 cells"},
	} {
		if err := g.tune(c[0], c[1]); !errors.Is(err, ros.ErrServiceFailed) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %q", c[0], err, c[2])
		}
	}
	g.goals.Publish(at(9, 9)) // a failure, which a failure_folder would record
	realros.Eventually(t, "the empty path", func() bool { return len(g.plan.Load().Poses) == 0 })
	g.stillPlans()
	if written, err := os.ReadDir(g.node.Dir); err != nil || len(written) > 0 {
		t.Errorf("the node wrote %v (%v)", written, err)
	}
}

// ports returns the addresses of the node's XML-RPC and TCPROS ports. Only the first answers in HTTP.
func (g *graph) ports() (xmlrpc, tcpros string) {
	g.Helper()
	for _, port := range listeners(g.T, g.node.Process.Pid) {
		if strings.HasPrefix(g.exchange(port.String(), "GET / HTTP/1.0\r\n\r\n"), "HTTP/") {
			xmlrpc = port.String()
		} else {
			tcpros = port.String()
		}
	}
	return xmlrpc, tcpros
}

func (g *graph) exchange(address, request string) string {
	g.Helper()
	conn, err := net.Dial("tcp", address)
	check(g.T, err)
	defer conn.Close()
	_, _ = io.WriteString(conn, request) // the refusal may come first
	reply, _ := io.ReadAll(conn)         // and end in a reset
	return string(reply)
}

func TestPortsRefuseWhatIsPastALimit(t *testing.T) {
	g := start(t, realros.Host)
	xmlrpc, tcpros := g.ports()
	post := func(length int, body string) string {
		return fmt.Sprintf("POST / HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s", length, body)
	}
	nested := "<methodCall><params><param>" + strings.Repeat("<value><array><data>", 100)
	for _, c := range [][3]string{
		{xmlrpc, post(1<<30, ""), "limit of 16777216 bytes"},
		{xmlrpc, post(len(nested), nested), "limit of 64"},
		{tcpros, "\xff\xff\xff\x7f", "limit is 1048576"},
	} {
		if reply := g.exchange(c[0], c[1]); !strings.Contains(reply, c[2]) {
			t.Errorf("got %q, want %q", reply, c[2])
		}
	}
	realros.Eventually(t, "the refusal of one connection too many", func() bool {
		for range ros.MaxConnections {
			conn, err := net.Dial("tcp", tcpros)
			check(t, err)
			defer conn.Close()
		}
		defer g.stillPlans()
		return strings.Contains(g.exchange(tcpros, ""), "limit of 256 connections")
	})
}
