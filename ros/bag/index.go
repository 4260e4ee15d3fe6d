package bag

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"gridstar/ros/bag/internal/stream"
)

// Storage is a file whose messages are fetched a chunk at a time. Several goroutines may use it.
type Storage interface {
	// Messages returns a chunk's wanted messages in the order of the file.
	Messages(c *Chunk, wanted Selection) ([]Message, error)
	// Opening returns the time at which a recorder that splits a bag puts its copies of latched messages in this file.
	Opening() time.Time
}

// Selection maps the numbers of the wanted connections to them.
type Selection map[uint32]*Connection

// CountIn returns how many of a chunk's messages are wanted.
func (s Selection) CountIn(c *Chunk) (messages int64) {
	for _, n := range c.counts {
		if s[n.id] != nil {
			messages += int64(n.messages)
		}
	}
	return messages
}

// Chunk is what is known of a run of messages without reading it.
type Chunk struct {
	Pos        int64 // where it starts in the file
	Size       int64 // how much of it a scan found whole; only its storage reads this
	start, end stamp
	counts     []count
	slots      map[uint32]int // of the connections in counts, until the chunk is added to an index
}

// count is how many messages of one connection a chunk holds.
type count struct{ id, messages uint32 }

// Index is what a file says of its contents, or what a scan has found in its place.
type Index struct {
	Connections map[uint32]*Connection
	// Expand, if not nil, turns a message's stored bytes into its data. It is called only when that is yielded.
	Expand func([]byte) ([]byte, error)

	unit         string
	descriptions int64 // bytes
	chunks       []Chunk
	losses       []string
}

// The usual reasons for [Index.NoteScan].
const (
	NoIndex      = "the bag has no index, so its recording did not end cleanly"
	DamagedIndex = "the bag's index is cut off or damaged"
)

// NewIndex returns an empty index of a file whose positions count in a unit, such as "byte".
func NewIndex(unit string) *Index { return &Index{Connections: map[uint32]*Connection{}, unit: unit} }

// Reader returns a reader of the file. The index must not change afterwards.
func (x *Index) Reader(s Storage) *Reader {
	return &Reader{parts: []*part{{Index: *x, storage: s}}}
}

// Reserve counts the bytes of a connection's description against [MaxConnectionBytes].
func (x *Index) Reserve(bytes int64) error {
	const overhead = 256 // what even an empty description takes in memory
	x.descriptions += bytes + overhead
	return stream.CheckLimit("a list of connections", x.descriptions, MaxConnectionBytes)
}

// Count notes that a chunk holds more messages of a connection, between two times.
func (x *Index) Count(c *Chunk, id, messages uint32, first, last time.Time) error {
	if x.Connections[id] == nil {
		return errors.New("a message's connection is not described")
	}
	if first.Unix() < 0 || last.Before(first) || last.Unix() > math.MaxUint32 {
		return errors.New("a message's time is not between 1970 and 2106")
	}
	if c.slots == nil {
		c.slots, c.start = map[uint32]int{}, math.MaxInt64
	}
	slot, seen := c.slots[id]
	if !seen {
		slot = len(c.counts)
		c.slots[id] = slot
		c.counts = append(c.counts, count{id: id})
	}
	c.counts[slot].messages += messages
	c.start, c.end = min(c.start, stamp(first.UnixNano())), max(c.end, stamp(last.UnixNano()))
	return nil
}

// Add lists a chunk, if it holds messages.
func (x *Index) Add(c Chunk) {
	c.slots = nil
	if len(c.counts) > 0 {
		x.chunks = append(x.chunks, c)
	}
}

// AddUnfinished lists the whole messages of a chunk in which the file ends, after so many stored bytes.
func (x *Index) AddUnfinished(c Chunk, stored int64, compressed bool) {
	x.Add(c)
	if compressed {
		x.Lose("the last chunk is unfinished: of its %d compressed bytes, all after the first %d expanded ones is lost", stored, c.Size)
	} else {
		x.Lose("the last chunk is unfinished: %d bytes are lost, and all that the recorder had not written", stored-c.Size)
	}
}

// Check puts chunks that were added in any order in that of the file, and requires them to differ.
func (x *Index) Check() error {
	slices.SortFunc(x.chunks, func(a, b Chunk) int { return cmp.Compare(a.Pos, b.Pos) })
	for i := 1; i < len(x.chunks); i++ {
		if x.chunks[i].Pos == x.chunks[i-1].Pos {
			return errors.New("a chunk is listed twice")
		}
	}
	return nil
}

// Span returns the times of the first and the last message. Both are the epoch if there is none.
func (x *Index) Span() (start, end time.Time) { return x.Reader(nil).Span() }

// Total returns the number of messages.
func (x *Index) Total() (messages int64) {
	for i := range x.chunks {
		messages += Selection(x.Connections).CountIn(&x.chunks[i])
	}
	return messages
}

// Lose adds to [Reader.Losses].
func (x *Index) Lose(format string, values ...any) {
	x.losses = append(x.losses, fmt.Sprintf(format, values...))
}

// LoseChunk notes a chunk that a scan cannot read. None of its messages is used, since it may have failed its checksum.
func (x *Index) LoseChunk(pos int64, cause error) {
	const most = 10 // that are named one by one
	if len(x.losses) < most {
		x.Lose("the chunk at %s %d is lost: %v", x.unit, pos, cause)
	} else if len(x.losses) == most {
		x.Lose("more chunks are lost")
	}
}

// LoseTail notes that a scan cannot go on.
func (x *Index) LoseTail(bytes int64, cause error) {
	x.Lose("the last %d bytes of the file are lost: %v", bytes, cause)
}

// NoteScan opens the losses with why the file had to be scanned, and what was found.
func (x *Index) NoteScan(reason string) {
	start, end := x.Span()
	found := fmt.Sprintf("%s: whole messages found: %d, over %.3f s", reason, x.Total(), end.Sub(start).Seconds())
	x.losses = slices.Insert(x.losses, 0, found)
}
