package ros

import (
	"cmp"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"gridstar/ros/internal/tcpros"
	"gridstar/ros/msg"
)

const (
	defaultQueueSize = 100
	// smallFrame is the buffer that encoding starts with.
	smallFrame = 256
)

// PublisherConf describes a publisher of messages of type T.
type PublisherConf[T any] struct {
	Node  *Node
	Topic string
	// Latch gives each new subscriber the last message.
	Latch bool
	// QueueSize is how many messages wait for a slow subscriber, within MaxQueueBytes. It defaults
	// to 100. The oldest is dropped first, and the newest never.
	QueueSize int
	// OnConnect, if set, supplies the first message for each new subscriber, or nil for none, in
	// place of a latched one. It runs on that subscriber's goroutine, which Subscribers already
	// counts, so whatever is published meanwhile follows it.
	OnConnect func() *T
}

// Publisher sends messages on one topic.
type Publisher[T any] struct {
	*topicWriter

	encode func(*T) []byte
}

// NewPublisher advertises a topic. If the master is away, it is told when it returns.
func NewPublisher[T any, P Message[T]](conf PublisherConf[T]) (*Publisher[T], error) {
	n := conf.Node
	topic, err := n.names.resolveChecked(conf.Topic)
	if err != nil {
		return nil, err
	}
	p := newPublisher[T, P](conf, topic)
	if err := add(n, n.publishers, topic, p.topicWriter, nil); err != nil {
		return nil, err
	}
	return p, nil
}

func newPublisher[T any, P Message[T]](conf PublisherConf[T], topic string) *Publisher[T] {
	w := &topicWriter{
		node: conf.Node, topic: topic, kind: P(new(T)).Type(),
		latching: conf.Latch, keepLast: conf.Latch && conf.OnConnect == nil,
		queueSize: cmp.Or(max(conf.QueueSize, 0), defaultQueueSize),
		outboxes:  map[*outbox]struct{}{},
	}
	encode := func(m *T) []byte { return tcpros.AppendFrame(make([]byte, 0, smallFrame), P(m).Encode) }
	if conf.OnConnect != nil {
		w.greet = func() []byte {
			if m := conf.OnConnect(); m != nil {
				return encode(m)
			}
			return nil
		}
	}
	return &Publisher[T]{topicWriter: w, encode: encode}
}

// Publish encodes the message once and queues it for every subscriber. It never waits on the
// network, and the caller may change m afterwards. With no subscriber and nothing to latch it does nothing.
func (p *Publisher[T]) Publish(m *T) {
	if p.keepLast || p.Subscribers() > 0 {
		p.enqueue(p.encode(m))
	}
}

// topicWriter is the part of a publisher that deals only in encoded frames, which are shared and read-only.
type topicWriter struct {
	node      *Node
	topic     string
	kind      msg.Type
	latching  bool
	keepLast  bool
	queueSize int
	greet     func() []byte
	dropped   atomic.Uint64
	senders   sync.WaitGroup

	mu       sync.Mutex
	outboxes map[*outbox]struct{}
	last     []byte
	finished bool
}

// outbox holds the frames that wait for one subscriber. topicWriter.mu guards it.
type outbox struct {
	conn   net.Conn
	frames [][]byte
	bytes  int
	wake   signal
}

func (o *outbox) pop() []byte {
	frame := o.frames[0]
	o.frames[0] = nil
	o.frames, o.bytes = o.frames[1:], o.bytes-len(frame)
	return frame
}

// Topic returns the topic's global name.
func (w *topicWriter) Topic() string { return w.topic }

// Subscribers returns how many subscribers are connected.
func (w *topicWriter) Subscribers() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.outboxes)
}

// Dropped returns how many messages slow subscribers have lost, all together.
func (w *topicWriter) Dropped() uint64 { return w.dropped.Load() }

// Close gives subscribers a second to take what is queued, and withdraws the topic.
func (w *topicWriter) Close() {
	w.finish()
	w.senders.Wait()
	remove(w.node, w.node.publishers, w.topic, w)
}

// finish starts the flush.
func (w *topicWriter) finish() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.finished {
		return
	}
	w.finished, w.last = true, nil
	for o := range w.outboxes {
		_ = o.conn.SetWriteDeadline(time.Now().Add(flushTimeout))
		o.wake.raise()
	}
}

func (w *topicWriter) enqueue(frame []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.finished {
		return
	}
	if w.keepLast {
		w.last = frame
	}
	for o := range w.outboxes {
		for len(o.frames) > 0 && (len(o.frames) >= w.queueSize || o.bytes+len(frame) > MaxQueueBytes) {
			o.pop()
			w.dropped.Add(1)
		}
		o.frames, o.bytes = append(o.frames, frame), o.bytes+len(frame)
		o.wake.raise()
	}
}

// attach starts queueing for a subscriber and returns the frame that was latched at that moment.
func (w *topicWriter) attach(o *outbox) (latched []byte, ok bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.finished {
		return nil, false
	}
	w.outboxes[o] = struct{}{}
	w.senders.Add(1)
	return w.last, true
}

func (w *topicWriter) detach(o *outbox) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.outboxes, o)
	w.senders.Done()
}

// next waits for a frame. It returns nil once the subscriber has gone, or all is flushed.
func (w *topicWriter) next(o *outbox, gone <-chan struct{}) (frame []byte) {
	for {
		w.mu.Lock()
		if len(o.frames) > 0 {
			frame = o.pop()
		}
		finished := w.finished
		w.mu.Unlock()
		if frame != nil || finished {
			return frame
		}
		select {
		case <-o.wake:
		case <-gone:
			return nil
		}
	}
}

// serve feeds one subscriber. A stalled one is never cut off, because rospy would not dial again.
func (w *topicWriter) serve(conn net.Conn, peer string) {
	o := &outbox{conn: conn, wake: newSignal()}
	frame, ok := w.attach(o)
	if !ok {
		return
	}
	defer w.detach(o)
	defer w.node.peers.add(peer, "o", w.topic)()
	gone := make(chan struct{})
	w.node.tasks.Go(func() {
		_, _ = io.Copy(io.Discard, conn) // subscribers send nothing, so this waits for the end
		close(gone)
	})
	if w.header().Write(conn) != nil {
		return
	}
	if w.greet != nil {
		frame = w.greet()
	}
	if frame == nil {
		frame = w.next(o, gone)
	}
	for ; frame != nil; frame = w.next(o, gone) {
		if _, err := conn.Write(frame); err != nil {
			return
		}
	}
}

func (w *topicWriter) header() tcpros.Header {
	header := tcpros.Header{
		"callerid": w.node.Name(), "topic": w.topic, "latching": "0",
		"type": w.kind.Name, "md5sum": w.kind.MD5, "message_definition": w.kind.Definition,
	}
	if w.latching {
		header["latching"] = "1"
	}
	return header
}
