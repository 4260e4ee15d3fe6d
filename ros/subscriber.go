package ros

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"sync"
	"sync/atomic"

	"gridstar/ros/internal/tcpros"
	"gridstar/ros/internal/xmlrpc"
	"gridstar/ros/msg"
	"gridstar/ros/param"
)

const readBuffer = 32 << 10

// SubscriberConf describes a subscriber to messages of type T.
type SubscriberConf[T any] struct {
	Node  *Node
	Topic string
	// Callback gets every message, one at a time, and owns it. There is no queue: while it runs,
	// publishers are held back by TCP. It may be called before the constructor returns.
	Callback func(*T)
}

// RawSubscriberConf describes a subscriber that leaves decoding to its callback.
type RawSubscriberConf struct {
	Node  *Node
	Topic string
	// Type is what publishers must send. By default any type will do.
	Type msg.Type
	// Callback is called as that of SubscriberConf is.
	Callback func(Frame)
}

// Frame is a message that has not been decoded.
type Frame struct {
	Type      msg.Type // as the publisher states it
	Publisher string   // the node's name
	Latched   bool
	Data      []byte // owned by the receiver
}

// Subscriber receives one topic from all of its publishers. A node can have one for each topic.
type Subscriber struct {
	node    *Node
	topic   string
	kind    msg.Type
	ctx     context.Context
	cancel  context.CancelFunc
	stopped chan struct{}
	readers tasks
	live    atomic.Int32
	dropped atomic.Uint64

	turn   sync.Mutex // held while handle runs
	handle func(Frame) error

	mu sync.Mutex
	// listed has an entry for each publisher that has a reader, which is true while the master lists it.
	listed map[string]bool
}

// NewSubscriber subscribes to a topic. If the master is away, it is told when it returns.
func NewSubscriber[T any, P Message[T]](conf SubscriberConf[T]) (*Subscriber, error) {
	return subscribe(conf.Node, conf.Topic, P(new(T)).Type(), func(frame Frame) error {
		m := new(T)
		if err := P(m).Decode(frame.Data); err != nil {
			return err
		}
		conf.Callback(m)
		return nil
	})
}

// NewRawSubscriber subscribes to the undecoded messages of a topic.
func NewRawSubscriber(conf RawSubscriberConf) (*Subscriber, error) {
	return subscribe(conf.Node, conf.Topic, cmp.Or(conf.Type, msg.Type{Name: "*", MD5: "*"}), func(frame Frame) error {
		conf.Callback(frame)
		return nil
	})
}

func subscribe(n *Node, name string, kind msg.Type, handle func(Frame) error) (*Subscriber, error) {
	topic, err := n.names.resolveChecked(name)
	if err != nil {
		return nil, err
	}
	s := &Subscriber{node: n, topic: topic, kind: kind, handle: handle, stopped: make(chan struct{}), listed: map[string]bool{}}
	s.readers.onPanic = n.conf.OnPanic
	s.ctx, s.cancel = context.WithCancel(n.ctx)
	if err := add(n, n.subscribers, topic, s, s.awaitReaders); err != nil {
		s.cancel()
		return nil, err
	}
	return s, nil
}

// Topic returns the topic's global name.
func (s *Subscriber) Topic() string { return s.topic }

// Publishers returns how many publishers are connected.
func (s *Subscriber) Publishers() int { return int(s.live.Load()) }

// Dropped returns how many messages were cut short, too long or malformed. Each is also logged.
func (s *Subscriber) Dropped() uint64 { return s.dropped.Load() }

// Close ends the subscription and waits for a running callback, which therefore must not call it.
func (s *Subscriber) Close() {
	s.cancel()
	<-s.stopped
	remove(s.node, s.node.subscribers, s.topic, s)
}

func (s *Subscriber) awaitReaders() {
	<-s.ctx.Done()
	s.mu.Lock() // after this no reader starts
	clear(s.listed)
	s.mu.Unlock()
	s.readers.group.Wait()
	close(s.stopped)
}

// setPublishers takes the master's whole list. A connection to a publisher that is not on it lasts
// until the publisher closes it: a last message may be on its way, or the master may be a new one.
func (s *Subscriber) setPublishers(uris []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for uri := range s.listed {
		s.listed[uri] = false
	}
	s.list(uris)
}

func (s *Subscriber) addPublishers(uris []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list(uris)
}

func (s *Subscriber) list(uris []string) {
	if s.ctx.Err() != nil {
		return
	}
	ignored := 0
	for _, uri := range uris {
		if _, reading := s.listed[uri]; !reading {
			if len(s.listed) >= MaxConnections {
				ignored++
				continue
			}
			s.readers.Go(func() { s.follow(uri) })
		}
		s.listed[uri] = true
	}
	if ignored > 0 {
		s.node.log.Warn("too many publishers", "topic", s.topic, "limit", MaxConnections, "ignored", ignored)
	}
}

// keep reports whether a publisher is still listed, and forgets it if not.
func (s *Subscriber) keep(uri string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.listed[uri] {
		delete(s.listed, uri)
	}
	return s.listed[uri]
}

// follow reads from one publisher, and dials again for as long as the master lists it.
func (s *Subscriber) follow(uri string) {
	delay, warned := firstRedial, false
	for {
		frames, err := s.read(uri)
		if frames > 0 {
			delay, warned = firstRedial, false
		}
		if !pause(s.ctx, delay) || !s.keep(uri) {
			return
		}
		// Only now is it clear that the publisher was not just leaving.
		if err != nil && !warned {
			s.node.log.Warn("cannot read from a publisher", "topic", s.topic, "publisher", uri, "error", err)
			warned = true
		}
		delay = min(2*delay, lastRedial)
	}
}

// read handles one connection. Its error says why none could be made.
func (s *Subscriber) read(uri string) (frames int, err error) {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	conn, header, err := s.connect(ctx, uri)
	if err != nil {
		return 0, err
	}
	defer s.node.peers.add(uri, "i", s.topic)()
	s.live.Add(1)
	defer s.live.Add(-1)
	frame := Frame{
		Type:      msg.Type{Name: header["type"], MD5: header["md5sum"], Definition: header["message_definition"]},
		Publisher: header["callerid"], Latched: header.Flag("latching"),
	}
	stream := bufio.NewReaderSize(conn, readBuffer)
	for ; ; frames++ {
		if _, ended := stream.Peek(1); ended != nil {
			return frames, nil // it ended between messages, so none is lost
		}
		data, cut := tcpros.ReadFrame(stream, MaxMessageSize)
		if cut != nil {
			s.drop(frame.Publisher, cut)
			return frames, nil
		}
		s.deliver(frame, data)
	}
}

func (s *Subscriber) deliver(frame Frame, data []byte) {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.ctx.Err() != nil {
		return
	}
	frame.Data = data
	if err := s.handle(frame); err != nil {
		s.drop(frame.Publisher, err)
	}
}

func (s *Subscriber) drop(publisher string, reason error) {
	if s.ctx.Err() != nil {
		return
	}
	if errors.Is(reason, io.ErrUnexpectedEOF) {
		reason = fmt.Errorf("it was cut short: %w", reason)
	}
	s.node.log.Warn("dropped a message", "topic", s.topic, "publisher", publisher, "error", reason)
	s.dropped.Add(1)
}

func (s *Subscriber) connect(ctx context.Context, uri string) (net.Conn, tcpros.Header, error) {
	args := append(param.Strings(s.node.Name(), s.topic), param.List{param.Strings(protocolName)})
	reply, err := xmlrpc.Call(ctx, uri, "requestTopic", args...)
	if err != nil {
		return nil, nil, err
	}
	offer, _ := reply.(param.List)
	if len(offer) != 3 {
		return nil, nil, errors.New("the publisher offers no TCPROS address")
	}
	host, _ := offer[1].(param.String)
	port, _ := offer[2].(param.Int)
	return dial(ctx, net.JoinHostPort(string(host), strconv.Itoa(int(port))), tcpros.Header{
		"callerid": s.node.Name(), "topic": s.topic, "tcp_nodelay": "1",
		"type": s.kind.Name, "md5sum": s.kind.MD5, "message_definition": s.kind.Definition,
	})
}
