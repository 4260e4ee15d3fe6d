package bag

import (
	"maps"
	"slices"
	"time"
)

// Reader reads one bag, or several as one. It does not change once it is made, so several goroutines may use it.
type Reader struct {
	parts  []*part
	losses []string                  // besides those of the parts
	retime func(time.Time) time.Time // nil for the times as recorded
}

// part is one file.
type part struct {
	Index
	storage Storage
	name    string    // empty unless it is one of several
	opening time.Time // set by Join
}

// WithLosses returns the same bag with more losses, such as a file that is missing.
func (b *Reader) WithLosses(losses ...string) *Reader {
	changed := *b
	changed.losses = slices.Concat(b.losses, losses)
	return &changed
}

// Retimed returns the same bag on another clock, which gives the time for each recorded one and must never go back.
// [Join] goes by the recorded times.
func (b *Reader) Retimed(clock func(recorded time.Time) time.Time) *Reader {
	changed := *b
	changed.retime = clock
	return &changed
}

func (b *Reader) timeOf(recorded time.Time) time.Time {
	if b.retime == nil {
		return recorded
	}
	return b.retime(recorded)
}

// Losses says, for a person, what is missing from a bag that was not closed or is cut off. It is empty for a whole one.
func (b *Reader) Losses() []string {
	losses := slices.Clone(b.losses)
	for _, p := range b.parts {
		for _, loss := range p.losses {
			losses = append(losses, p.prefix()+loss)
		}
	}
	return losses
}

// prefix starts a message about the part.
func (b *part) prefix() string {
	if b.name == "" {
		return ""
	}
	return b.name + ": "
}

// Span returns the times of the first and the last message. Both are the epoch if there is none.
func (b *Reader) Span() (start, end time.Time) {
	var first, last stamp
	found := false
	for _, p := range b.parts {
		for _, c := range p.chunks {
			if !found || c.start < first {
				first = c.start
			}
			last = max(last, c.end, c.start)
			found = true
		}
	}
	return b.timeOf(first.time()), b.timeOf(last.time())
}

// Topic is a connection and the number of its messages.
type Topic struct {
	*Connection
	Messages int
}

// Topics lists the connections that have messages, in the bag's order. A topic appears once for each of its publishers.
func (b *Reader) Topics() []Topic {
	messages := map[*Connection]int{}
	for _, p := range b.parts {
		for _, c := range p.chunks {
			for _, n := range c.counts {
				messages[p.Connections[n.id]] += int(n.messages)
			}
		}
	}
	var topics []Topic
	for _, p := range b.parts {
		for _, id := range slices.Sorted(maps.Keys(p.Connections)) {
			if c := p.Connections[id]; messages[c] > 0 {
				topics = append(topics, Topic{c, messages[c]})
				delete(messages, c)
			}
		}
	}
	return topics
}
