package gazebo_test

import (
	"encoding/binary"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"

	"gridstar/ros"
	"gridstar/ros/msg"
	"gridstar/test/realros"
)

// report, laser and order are what testdata/bridge.cpp writes and reads.
type (
	report struct {
		Time     float64 // seconds
		Position r2.Vec
		Yaw      float64
		Contacts float64 // of the robot with anything but the ground, summed over every physics step
		Models   float64
		Beams    float64 // if not zero, a laser and this many ranges follow
	}
	laser struct {
		Mount                                             msg.Transform
		AngleMin, AngleMax, AngleStep, RangeMin, RangeMax float64
	}
	order struct{ Left, Right, CrateNorth, ModelSize float64 }
)

// bridge stands in for gazebo_ros: cmd_vel in, /clock, the true pose on /tf and the ray sensor on scan out.
type bridge struct {
	report // the latest
	laser  laser
	ranges []float64 // that came with the report

	crateNorth float64 // metres that the next step moves the crate by

	t        *testing.T
	robot    robot
	plugin   net.Conn
	clock    *ros.Publisher[msg.Clock]
	tf       *ros.Publisher[msg.TFMessage]
	scans    *ros.Publisher[msg.LaserScan]
	commands chan msg.Twist // holds the newest
}

// startGazebo runs gzserver, from the installation at prefix, on a world.
func startGazebo(t *testing.T, core *realros.Core, node *ros.Node, prefix, world string, robot robot) *bridge {
	socket := filepath.Join(core.Home, "bridge")
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	check(t, err)
	defer func() { _ = listener.Close() }()
	share := filepath.Join(prefix, "share/gazebo-11")
	core.Spawn("env", "-i", "BRIDGE_SOCKET="+socket, "HOME="+core.Home, "PATH="+os.Getenv("PATH"),
		"GAZEBO_MODEL_DATABASE_URI=", "GAZEBO_MASTER_URI=http://"+realros.Host+":11345",
		"GAZEBO_IP="+realros.Host, "IGN_IP="+realros.Host, "GAZEBO_RESOURCE_PATH="+share, "GAZEBO_MODEL_PATH="+share+"/models",
		"GAZEBO_PLUGIN_PATH="+filepath.Join(prefix, "lib"),
		filepath.Join(prefix, "bin/gzserver"), "--verbose", "-s", "libgridstar_bridge.so", world)

	b := &bridge{t: t, robot: robot, commands: make(chan msg.Twist, 1)}
	b.clock, b.tf = advertise[msg.Clock](t, node, "/clock"), advertise[msg.TFMessage](t, node, "/tf")
	b.scans = advertise[msg.LaserScan](t, node, "scan")
	subscribe(t, node, "cmd_vel", func(m *msg.Twist) {
		select {
		case <-b.commands:
		default:
		}
		b.commands <- *m
	})
	check(t, listener.SetDeadline(time.Now().Add(realros.Timeout)))
	b.plugin, err = listener.Accept()
	check(t, err)
	t.Cleanup(func() { _ = b.plugin.Close() })
	b.receive()
	return b
}

func (b *bridge) receive() {
	check(b.t, b.plugin.SetReadDeadline(time.Now().Add(realros.Timeout)))
	check(b.t, binary.Read(b.plugin, binary.NativeEndian, &b.report))
	if b.ranges = make([]float64, int(b.Beams)); b.Beams > 0 {
		check(b.t, binary.Read(b.plugin, binary.NativeEndian, &b.laser))
		check(b.t, binary.Read(b.plugin, binary.NativeEndian, b.ranges))
	}
}

// advance runs the world for 40 ms under the follower's next command, and adds the model, if any.
// Waiting for that command makes a busy machine slow the world down instead of leaving the robot unsteered.
func (b *bridge) advance(model []byte) {
	var command msg.Twist
	select {
	case command = <-b.commands:
	case <-time.After(realros.Timeout):
		b.t.Fatal("the follower sends no commands")
	}
	forward, spin := command.Linear.X/wheelRadius, command.Angular.Z*b.robot.wheelSeparation/2/wheelRadius
	data, err := binary.Append(nil, binary.NativeEndian, order{forward - spin, forward + spin, b.crateNorth, float64(len(model))})
	check(b.t, err)
	b.crateNorth = 0
	_, err = b.plugin.Write(append(data, model...))
	check(b.t, err)
	b.receive()
}

// step advances the world and tells ROS.
func (b *bridge) step() {
	b.advance(nil)
	b.clock.Publish(&msg.Clock{Clock: b.header().Stamp})
	b.tf.Publish(&msg.TFMessage{Transforms: []msg.TransformStamped{{
		Header: b.header(), ChildFrameID: "base_link",
		Transform: msg.Transform{Translation: msg.Vector3{X: b.Position.X, Y: b.Position.Y}, Rotation: msg.QuaternionOf(b.Yaw)},
	}}})
	if b.Beams > 0 {
		b.publishScan()
	}
}

func (b *bridge) publishScan() {
	l, stamp := b.laser, b.header().Stamp
	b.tf.Publish(&msg.TFMessage{Transforms: []msg.TransformStamped{{
		Header: msg.Header{FrameID: "base_link", Stamp: stamp}, ChildFrameID: "laser", Transform: l.Mount,
	}}})
	scan := msg.LaserScan{
		Header:   msg.Header{FrameID: "laser", Stamp: stamp},
		AngleMin: float32(l.AngleMin), AngleMax: float32(l.AngleMax), AngleIncrement: float32(l.AngleStep),
		RangeMin: float32(l.RangeMin), RangeMax: float32(l.RangeMax),
	}
	for _, metres := range b.ranges {
		scan.Ranges = append(scan.Ranges, float32(metres))
	}
	b.scans.Publish(&scan)
}

// insert returns once Gazebo has put an SDF model in the world. ROS hears nothing meanwhile.
func (b *bridge) insert(model []byte) {
	before := b.Models
	b.advance(model)
	realros.Eventually(b.t, "Gazebo to load a model", func() bool {
		b.advance(nil)
		return b.Models > before
	})
}

func (b *bridge) header() msg.Header {
	return msg.Header{FrameID: "map", Stamp: msg.TimeOf(time.Unix(0, int64(b.Time*1e9)))}
}

func advertise[T any, P ros.Message[T]](t *testing.T, node *ros.Node, topic string) *ros.Publisher[T] {
	publisher, err := ros.NewPublisher[T, P](ros.PublisherConf[T]{Node: node, Topic: topic})
	check(t, err)
	return publisher
}

func subscribe[T any, P ros.Message[T]](t *testing.T, node *ros.Node, topic string, callback func(*T)) {
	_, err := ros.NewSubscriber[T, P](ros.SubscriberConf[T]{Node: node, Topic: topic, Callback: callback})
	check(t, err)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
