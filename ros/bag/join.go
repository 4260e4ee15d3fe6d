package bag

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Join returns a reader of several bags as one, such as the parts that rosbag record --split writes. The keys name
// them in errors and losses. Messages are merged by time, in the memory that one bag takes; where times are equal,
// the bag that starts first comes first. The copies of latched messages with which --repeat-latched opens a part
// are not yielded, though Topics counts them. It is an error if one bag is a copy of another.
func Join(bags map[string]*Reader) (*Reader, error) {
	var summaries []summary
	for name, b := range bags {
		if len(bags) == 1 {
			return b, nil
		}
		start, end := b.Span()
		summaries = append(summaries, summary{name, start, end, b.Topics()})
	}
	slices.SortFunc(summaries, summary.compare)
	joined := new(Reader)
	shared := map[Connection]*Connection{}
	for i, s := range summaries {
		if original := slices.IndexFunc(summaries[:i], s.isCopyOf); original >= 0 {
			return nil, fmt.Errorf("%s and %s hold the same recording; give only one of them", summaries[original].name, s.name)
		}
		for _, loss := range bags[s.name].losses {
			joined.losses = append(joined.losses, s.name+": "+loss)
		}
		for _, p := range bags[s.name].parts {
			joined.parts = append(joined.parts, p.joinedAs(s.name, shared))
		}
	}
	return joined, nil
}

// summary is what orders a bag among others, and tells it from them.
type summary struct {
	name       string
	start, end time.Time
	topics     []Topic
}

// compare orders by time and then by name, with run_9 before run_10.
func (s summary) compare(other summary) int {
	return cmp.Or(s.start.Compare(other.start), s.end.Compare(other.end), cmp.Compare(len(s.name), len(other.name)), cmp.Compare(s.name, other.name))
}

// isCopyOf reports whether two bags have as many messages from the same publishers over the same span.
// Bags of a single instant, as under a paused clock, cannot be told apart in that way.
func (s summary) isCopyOf(other summary) bool {
	return s.end.After(s.start) && s.start.Equal(other.start) && s.end.Equal(other.end) && maps.Equal(s.counts(), other.counts())
}

func (s summary) counts() map[Connection]int {
	counts := map[Connection]int{}
	for _, t := range s.topics {
		counts[*t.Connection] += t.Messages
	}
	return counts
}

// joinedAs returns a named copy of the part, in which a publisher has the same connection as in the other parts.
func (b *part) joinedAs(name string, shared map[Connection]*Connection) *part {
	joined := *b
	joined.name = cmp.Or(b.name, name)
	joined.opening = b.storage.Opening()
	joined.Connections = map[uint32]*Connection{}
	for id, c := range b.Connections {
		shared[*c] = cmp.Or(shared[*c], c)
		joined.Connections[id] = shared[*c]
	}
	return &joined
}
