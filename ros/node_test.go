package ros_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"gridstar/ros"
	"gridstar/ros/internal/xmlrpc"
	"gridstar/ros/msg"
	"gridstar/ros/param"
	"gridstar/test/realros"
)

func TestNodeWaitsForTheMaster(t *testing.T) {
	m := startMaster(t, 0)
	m.Close()
	log := new(logBook)
	conf := ros.NodeConf{Name: "n", MasterURI: m.URI(), Host: realros.Host, Logger: log.logger()}
	joined := make(chan *ros.Node)
	go func() { joined <- must(ros.NewNode(t.Context(), conf)) }()
	log.await(t, "waiting for the ROS master")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := ros.NewNode(ctx, conf)
	equal(t, errors.Is(err, context.Canceled), true)

	startMaster(t, portOf(m.URI()))
	receive(t, joined).Close()
}

func TestMasterRestart(t *testing.T) {
	m := startMaster(t, 0)
	a, log := joinLogged(t, m.URI(), "a")
	check(a.SetParam(t.Context(), "~radius", param.Float(0.3)))
	provide(a, straightLine)
	inbox, _ := listen[msg.Clock](a, "in")
	oldPeer := fakePublisher(t, m.URI(), "/in")()

	m.Close()
	log.await(t, "lost the ROS master")
	equal[param.Value](t, must(a.GetParam(t.Context(), "~radius")), param.Float(0.3))
	latch(a, "out", 1)

	b := join(t, startMaster(t, portOf(m.URI())).URI(), "b")
	log.await(t, "registered with the ROS master again")
	equal[param.Value](t, must(b.GetParam(t.Context(), "a/radius")), param.Float(0.3))
	check(b.CallService(t.Context(), "a/make_plan", msg.GetPlan, new(msg.GetPlanRequest), new(msg.GetPlanResponse)))
	out, _ := listen[msg.Clock](b, "out")
	equal(t, receive(t, out), tick(1))
	latch(b, "in", 2)
	equal(t, receive(t, inbox), tick(2))
	must(oldPeer.Write(tick(3).Encode([]byte{8, 0, 0, 0}))) // the new master has never heard of this one
	equal(t, receive(t, inbox), tick(3))
}

func TestNewMasterKeepsItsOwnParameters(t *testing.T) {
	m := startMaster(t, 0)
	n := joinAs(t, ros.NodeConf{
		Name: "n", MasterURI: m.URI(), Host: realros.Host, Params: param.Dict{"kept": param.Int(1), "changed": param.Int(1)},
	})
	// Only the node's registration and one parameter go, so this master looks new and partly filled.
	must(xmlrpc.Call(t.Context(), m.URI(), "setParam", param.String("/test"), param.String("/n"), param.Dict{"changed": param.Int(2)}))
	must(xmlrpc.Call(t.Context(), m.URI(), "unregisterPublisher", param.Strings("/n", "/rosout", n.URI())...))
	equal[param.Value](t, must(n.GetParam(t.Context(), "~")), param.Dict{"kept": param.Int(1), "changed": param.Int(2)})
}

func TestNewerNodeKeepsTheName(t *testing.T) {
	uri := startMaster(t, 0).URI()
	older, newer := join(t, uri, "n"), join(t, uri, "n")
	receive(t, older.Done())
	equal(t, errors.Is(older.Err(), ros.ErrShutdown), true)
	if _, err := ros.NewPublisher(ros.PublisherConf[msg.Clock]{Node: older, Topic: "n"}); !errors.Is(err, ros.ErrShutdown) {
		t.Fatalf("a node that was shut down advertised: %v", err)
	}
	older.Close()
	equal[param.Value](t, must(xmlrpc.Call(t.Context(), uri, "lookupNode", param.Strings("/test", "/n")...)), param.String(newer.URI()))
	check(newer.Err())
}

func TestCloseLeavesNothingOnTheMaster(t *testing.T) {
	uri := startMaster(t, 0).URI()
	n := join(t, uri, "n")
	latch(n, "out", 1)
	listen[msg.Clock](n, "out") // nobody takes the message, so the callback is blocked
	provide(n, straightLine)
	connect(t, n)
	n.Close()
	equal(t, errors.Is(n.Err(), ros.ErrClosed), true)
	_, err := xmlrpc.Call(t.Context(), uri, "lookupNode", param.Strings("/test", "/n")...)
	equal(t, errors.Is(err, xmlrpc.ErrRefused), true)
}

func TestSimTimeStampsTheLog(t *testing.T) {
	uri := startMaster(t, 0).URI()
	sim := join(t, uri, "sim")
	equal(t, sim.SimTime(), false)
	check(sim.SetParam(t.Context(), "/use_sim_time", param.Bool(true)))
	ticks := make(chan time.Time, 2)
	n := joinAs(t, ros.NodeConf{Name: "n", MasterURI: uri, Host: realros.Host, OnClock: func(now time.Time) { ticks <- now }})
	equal(t, msg.TimeOf(n.Now()), msg.Time{})
	clock := latch(sim, "/clock", 110)
	equal(t, receive(t, ticks).Unix(), 110)
	clock.Publish(tick(100))
	equal(t, receive(t, ticks).Unix(), 100)

	n.Logger().With("goal", 3).Warn("no path", "why", "a wall")
	n.Logger().Debug("not for /rosout")
	entries, _ := listen[msg.Log](sim, "/rosout")
	got := receive(t, entries)
	equal(t, []any{got.Name, got.Msg, got.Level, got.Header.Stamp}, []any{"/n", `no path goal=3 why="a wall"`, int8(4), msg.Time{Sec: 100}})
	contains(t, got.File, "node_test.go")
}
