package bag

import (
	"cmp"
	"container/heap"
	"errors"
	"fmt"
	"iter"
	"slices"
)

const (
	// readAhead is how many bytes of other chunks' messages are kept while one chunk is read.
	readAhead = 64 << 20
	// messageOverhead is what a message takes in memory beside its data.
	messageOverhead = 64
)

// Messages yields the messages of the wanted connections by time, and in the order of the file where times are equal.
// Chunks that hold none of them are not read. An error is the last thing yielded.
func (b *Reader) Messages(wanted func(*Connection) bool) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		m := b.newMerger(wanted, readAhead)
		latched := latches{}
		for len(m.queue) > 0 {
			message, err := m.next()
			if err == nil && len(b.parts) > 1 && latched.repeats(message, m.latest) {
				continue
			}
			message.Time = b.timeOf(message.Time)
			if !yield(message, err) || err != nil {
				return
			}
		}
	}
}

// source is a part that is being merged.
type source struct {
	*part
	order  int // among the parts
	wanted Selection
}

// sorted returns a chunk's wanted messages by time, and in the order of the file where times are equal.
func (s *source) sorted(c *Chunk) ([]Message, error) {
	messages, err := s.storage.Messages(c, s.wanted)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(messages, func(a, b Message) int { return a.Time.Compare(b.Time) })
	if len(messages) == 0 || int64(len(messages)) != s.wanted.CountIn(c) || messages[0].Time.Before(c.start.time()) {
		return nil, errors.New("a chunk does not hold what the index says")
	}
	return messages, nil
}

func (s *source) expanded(m Message) (_ Message, err error) {
	if s.Expand == nil {
		return m, nil
	}
	if m.Data, err = s.Expand(m.Data); err != nil {
		return Message{}, fmt.Errorf("%sa message on %.200q cannot be read: %w", s.prefix(), m.Connection.Topic, err)
	}
	return m, nil
}

// cursor is a place in a chunk's sorted messages.
type cursor struct {
	source     *source
	chunk      *Chunk
	head       stamp     // no later than the next message, and its time if that is in ahead
	ahead      []Message // the next messages, as many as there is room for
	done, left int64
}

// merger merges chunks, however they overlap. When it holds too much it forgets the latest messages of each,
// and reads those chunks again in their turn.
type merger struct {
	latest       *source // of the message that next returned last
	queue        cursors
	holding      map[*cursor]bool
	held, budget int // bytes
}

func (b *Reader) newMerger(wanted func(*Connection) bool, budget int) *merger {
	m := &merger{holding: map[*cursor]bool{}, budget: budget}
	for order, p := range b.parts {
		s := &source{part: p, order: order, wanted: Selection{}}
		for id, c := range p.Connections {
			if wanted(c) {
				s.wanted[id] = c
			}
		}
		for i := range p.chunks {
			if c := &p.chunks[i]; s.wanted.CountIn(c) > 0 {
				m.queue = append(m.queue, &cursor{source: s, chunk: c, head: c.start, left: s.wanted.CountIn(c)})
			}
		}
	}
	heap.Init(&m.queue)
	return m
}

func (m *merger) next() (Message, error) {
	for len(m.queue[0].ahead) == 0 {
		c := m.queue[0]
		if err := m.load(c); err != nil {
			return Message{}, fmt.Errorf("%sthe chunk at %s %d cannot be read: %w", c.source.prefix(), c.source.unit, c.chunk.Pos, err)
		}
		m.advance(c)
	}
	c := m.queue[0]
	message := c.ahead[0]
	m.latest = c.source
	m.release(c.ahead[:1])
	c.ahead, c.done, c.left = c.ahead[1:], c.done+1, c.left-1
	m.advance(c)
	return c.source.expanded(message)
}

// advance moves the queue's first cursor to where its next message belongs.
func (m *merger) advance(c *cursor) {
	if len(c.ahead) > 0 {
		c.head = stamp(c.ahead[0].Time.UnixNano())
		heap.Fix(&m.queue, 0)
		return
	}
	delete(m.holding, c)
	if c.left == 0 {
		heap.Pop(&m.queue)
	}
}

func (m *merger) load(c *cursor) error {
	for m.held > m.budget {
		for other := range m.holding {
			keep := len(other.ahead) / 2
			kept := append([]Message(nil), other.ahead[:keep]...)
			m.release(other.ahead[keep:])
			if other.ahead = kept; keep == 0 {
				delete(m.holding, other)
			}
		}
	}
	messages, err := c.source.sorted(c.chunk)
	if err != nil {
		return err
	}
	clear(messages[:c.done])
	c.ahead, m.holding[c] = messages[c.done:], true
	m.held += sizeOf(c.ahead)
	return nil
}

func (m *merger) release(messages []Message) {
	m.held -= sizeOf(messages)
	clear(messages)
}

func sizeOf(messages []Message) (bytes int) {
	for i := range messages {
		bytes += len(messages[i].Data) + messageOverhead
	}
	return bytes
}

// cursors is a heap with the earliest first.
type cursors []*cursor

func (q cursors) Len() int      { return len(q) }
func (q cursors) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *cursors) Push(c any)   { *q = append(*q, c.(*cursor)) }

func (q cursors) Less(i, j int) bool {
	a, b := q[i], q[j]
	if a.head != b.head {
		return a.head < b.head
	}
	return cmp.Or(cmp.Compare(a.source.order, b.source.order), cmp.Compare(a.chunk.Pos, b.chunk.Pos)) < 0
}

func (q *cursors) Pop() any {
	last := len(*q) - 1
	c := (*q)[last]
	(*q)[last], *q = nil, (*q)[:last]
	return c
}
