package ros_test

import (
	"encoding/binary"
	"io"
	"net"
	"slices"
	"sync/atomic"
	"testing"

	"gridstar/ros"
	"gridstar/ros/internal/tcpros"
	"gridstar/ros/msg"
)

func TestLatchedMessagesOfEveryPublisherArrive(t *testing.T) {
	a, b := pair(t)
	latch(a, "n", 1).Publish(tick(2))
	inbox, _ := listen[msg.Clock](b, "n")
	equal(t, receive(t, inbox), tick(2))
	latch(b, "n", 3)
	equal(t, receive(t, inbox), tick(3))
}

func TestSlowCallbackLosesNothingAndCloseFlushes(t *testing.T) {
	const count = 1000
	a, b := pair(t)
	inbox, _ := listen[msg.Clock](b, "n")
	p := must(ros.NewPublisher(ros.PublisherConf[msg.Clock]{Node: a, Topic: "n", QueueSize: count}))
	awaitSubscribers(t, p, 1)
	for i := range uint32(count) {
		p.Publish(tick(i))
	}
	a.Close()
	for i := range uint32(count) {
		equal(t, receive(t, inbox), tick(i))
	}
}

func TestRawSubscriberGetsTypeAndBytes(t *testing.T) {
	a, b := pair(t)
	latch(a, "n", 7)
	frames := make(chan ros.Frame)
	must(ros.NewRawSubscriber(ros.RawSubscriberConf{Node: b, Topic: "n", Callback: forward(b, frames)}))
	equal(t, receive(t, frames), ros.Frame{Type: tick(7).Type(), Publisher: "/a", Latched: true, Data: tick(7).Encode(nil)})
}

func TestOnConnectGreetsOnlyTheNewSubscriber(t *testing.T) {
	a, b := pair(t)
	var greetings atomic.Uint32
	p := must(ros.NewPublisher(ros.PublisherConf[msg.Clock]{
		Node: a, Topic: "n", Latch: true, OnConnect: func() *msg.Clock { return tick(greetings.Add(1)) },
	}))
	p.Publish(nil) // would panic if it were encoded with nobody listening
	first, _ := listen[msg.Clock](a, "n")
	equal(t, receive(t, first), tick(1))
	second, s := listen[msg.Clock](b, "n")
	equal(t, receive(t, second), tick(2))
	p.Publish(tick(9))
	equal(t, receive(t, first), tick(9))
	equal(t, receive(t, second), tick(9))
	s.Close()
	awaitSubscribers(t, p, 1)
}

func TestLargeGrid(t *testing.T) {
	a, b := pair(t)
	grid := &msg.OccupancyGrid{Info: msg.MapMetaData{Width: 5000, Height: 5000}, Data: slices.Repeat([]int8{-1, 0, 100, 7, 65}, 5_000_000)}
	must(ros.NewPublisher(ros.PublisherConf[msg.OccupancyGrid]{Node: a, Topic: "map", Latch: true})).Publish(grid)
	inbox, _ := listen[msg.OccupancyGrid](b, "map")
	equal(t, slices.Equal(receive(t, inbox).Data, grid.Data), true)
}

func TestStalledSubscriberLosesOldMessagesAndDelaysNobody(t *testing.T) {
	const count, size = 100, 1 << 20
	for name, queueSize := range map[string]int{"by count": 2, "by bytes": 10 * count} {
		t.Run(name, func(t *testing.T) {
			a, b := pair(t)
			p := must(ros.NewPublisher(ros.PublisherConf[msg.OccupancyGrid]{Node: a, Topic: "map", QueueSize: queueSize}))
			resumes := handshake(t, a, tcpros.Header{"topic": "/map", "md5sum": "*"})
			healthy, _ := listen[msg.OccupancyGrid](b, "map")
			awaitSubscribers(t, p, 2)
			grid := &msg.OccupancyGrid{Data: make([]int8, size)}
			for grid.Header.Seq < count {
				grid.Header.Seq++
				p.Publish(grid)
				equal(t, receive(t, healthy).Header.Seq, grid.Header.Seq)
			}
			var got msg.OccupancyGrid
			var received uint64
			for ; got.Header.Seq != count; received++ {
				check(got.Decode(must(tcpros.ReadFrame(resumes, ros.MaxMessageSize))))
			}
			if p.Dropped() == 0 || received+p.Dropped() != count {
				t.Fatalf("%d received and %d dropped of %d", received, p.Dropped(), count)
			}
			grid.Data = make([]int8, 32*size)
			p.Publish(grid)
			a.Close() // must return although that message is stuck
		})
	}
}

func TestBrokenStreamsAreCountedAndDialledAgain(t *testing.T) {
	uri := startMaster(t, 0).URI()
	n, log := joinLogged(t, uri, "n")
	inbox, s := listen[msg.Clock](n, "n")
	accept := fakePublisher(t, uri, "/n")
	whole := tcpros.AppendFrame(nil, tick(5).Encode)

	conn := accept()
	must(conn.Write(whole[:7]))
	conn.Close()
	log.await(t, "cut short")

	must(accept().Write(binary.LittleEndian.AppendUint32(nil, ros.MaxMessageSize+1)))
	log.await(t, "too long")

	must(accept().Write(append([]byte{1, 0, 0, 0, 0}, whole...)))
	equal(t, receive(t, inbox), tick(5))
	equal(t, s.Dropped(), 3)
	equal(t, s.Publishers(), 1)
}

func TestWrongTypeIsExplained(t *testing.T) {
	uri := startMaster(t, 0).URI()
	latch(join(t, uri, "a"), "n", 1)
	b, log := joinLogged(t, uri, "b")
	listen[msg.Path](b, "n")
	log.await(t, "/n is rosgraph_msgs/Clock")
}

func TestTopicCanBeUsedAgainOnlyAfterClose(t *testing.T) {
	a, b := pair(t)
	p := latch(a, "n", 1)
	if _, err := ros.NewPublisher(ros.PublisherConf[msg.Path]{Node: a, Topic: "/n"}); err == nil {
		t.Fatal("a second publisher was accepted")
	}
	inbox, _ := listen[msg.Clock](b, "n")
	equal(t, receive(t, inbox), tick(1))
	p.Close()
	latch(a, "n", 2)
	equal(t, receive(t, inbox), tick(2))
}

func TestConnectionsAreBounded(t *testing.T) {
	n, _ := pair(t)
	p := latch(n, "n", 1)
	var conn net.Conn
	for range ros.MaxConnections {
		conn = handshake(t, n, tcpros.Header{"topic": "/n", "md5sum": "*"})
	}
	contains(t, string(must(io.ReadAll(connect(t, n)))), "limit of 256 connections")
	conn.Close()
	awaitSubscribers(t, p, ros.MaxConnections-1)
}
