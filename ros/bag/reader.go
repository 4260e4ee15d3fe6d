package bag

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
)

// Reader reads one bag, or several as one. It does not change once it is made, so several goroutines may use it.
type Reader struct{ parts []*part }

// part is one bag file.
type part struct {
	name    string // empty unless it is one of several
	opening stamp  // the time of the file's first message record; set by Join
	file    io.ReaderAt
	size    int64
	indexed bool
	losses  []string
	contents
}

// contents is what a bag's index says, or what a scan has found in its place.
type contents struct {
	connections     map[uint32]*Connection
	connectionBytes int64
	chunks          []chunk
}

// NewReader reads the index of the bag in file. Where that is missing or damaged it reads the whole file
// instead, until ctx ends.
func NewReader(ctx context.Context, file io.ReaderAt, size int64) (*Reader, error) {
	b := &part{file: file, size: size}
	reader := &Reader{parts: []*part{b}}
	s := newStream()
	s.openFile(file, 0, size)
	first, err := s.read(nil, min(size, int64(len(magic))))
	if err = cmp.Or(err, checkMagic(string(first))); err != nil {
		return nil, err
	}
	header, err := s.nextOf(opBagHeader)
	if err != nil {
		return nil, fmt.Errorf("the bag's header is damaged: %w", err)
	}
	if encryptor := header.text("encryptor"); encryptor != "" && encryptor != "rosbag/NoEncryptor" {
		return nil, errors.New("the bag is encrypted; run rosbag decrypt on it")
	}
	indexPos, connections, chunks := header.int64("index_pos"), header.uint32("conn_count"), header.uint32("chunk_count")
	if err := cmp.Or(header.err, s.skip(header.size)); err != nil {
		return nil, fmt.Errorf("the bag's header is damaged: %w", err)
	}
	body, reason := s.pos, "the bag has no index, so its recording did not end cleanly"
	if indexPos >= body {
		s.openFile(file, indexPos, size)
		err := b.readIndex(s, connections, chunks, body)
		if b.indexed = err == nil; b.indexed {
			return reader, nil
		} else if errors.Is(err, ErrLimit) {
			return nil, err
		}
		reason = "the bag's index is cut off or damaged"
	}
	s.openFile(file, body, size)
	if err := b.scan(ctx, s); err != nil {
		return nil, err
	}
	var messages int
	for _, topic := range reader.Topics() {
		messages += topic.Messages
	}
	start, end := reader.Span()
	found := fmt.Sprintf("%s: whole messages found: %d, over %.3f s", reason, messages, end.Sub(start).Seconds())
	b.losses = slices.Insert(b.losses, 0, found)
	return reader, nil
}

func checkMagic(first string) error {
	switch {
	case first == magic:
		return nil
	case first == "":
		return errors.New("the file is empty; give a ROS 1 bag")
	case strings.HasPrefix(first, "#ROSBAG V1"), strings.HasPrefix(first, "#ROSRECORD"):
		return errors.New("the bag is older than version 2.0; convert it with rosbag fix")
	case strings.HasPrefix(first, "SQLite"), strings.HasPrefix(first, "\x89MCAP"):
		return errors.New("this is a ROS 2 or MCAP recording; convert it to a ROS 1 bag")
	}
	return fmt.Errorf("this is not a ROS 1 bag, which starts with %q", strings.TrimSpace(magic))
}

func (b *part) readIndex(s *stream, connections, chunks uint32, body int64) error {
	b.contents = contents{connections: map[uint32]*Connection{}}
	indexPos := s.pos
	if indexPos > s.end {
		return errCutOff
	}
	for range connections {
		r, err := s.nextOf(opConnection)
		if err == nil {
			err = b.addConnection(s, &r)
		}
		if err != nil {
			return err
		}
	}
	for range chunks {
		c, err := b.readChunkInfo(s)
		if err != nil {
			return err
		}
		if c.pos < body || c.pos >= indexPos {
			return errors.New("a chunk lies outside the file")
		}
		if len(c.counts) > 0 {
			b.chunks = append(b.chunks, c)
		}
	}
	slices.SortFunc(b.chunks, func(a, b chunk) int { return cmp.Compare(a.pos, b.pos) })
	for i := 1; i < len(b.chunks); i++ {
		if b.chunks[i].pos == b.chunks[i-1].pos {
			return errors.New("a chunk is listed twice")
		}
	}
	return nil
}

func (c *contents) readChunkInfo(s *stream) (chunk, error) {
	r, err := s.nextOf(opChunkInfo)
	if err != nil {
		return chunk{}, err
	}
	info := chunk{pos: r.int64("chunk_pos"), start: r.stamp("start_time"), end: r.stamp("end_time")}
	if r.err != nil || r.size%countEntrySize != 0 || r.size > countEntrySize*int64(len(c.connections)) {
		return info, errors.New("a chunk's description is damaged")
	}
	data, err := s.read(nil, r.size)
	for entry := range slices.Chunk(data, countEntrySize) {
		n := count{le.Uint32(entry), le.Uint32(entry[4:])}
		if c.connections[n.id] == nil {
			return info, errors.New("a chunk names an unknown connection")
		}
		info.counts = append(info.counts, n)
	}
	return info, err
}

// addConnection reads the data of a connection's record.
func (c *contents) addConnection(s *stream, r *record) error {
	const overhead = 256 // bytes that even an empty description takes in memory
	id := r.uint32("conn")
	if r.err != nil || c.connections[id] != nil {
		return cmp.Or(r.err, s.skip(r.size))
	}
	c.connectionBytes += r.size + int64(len(r.fields)) + overhead
	err := cmp.Or(checkLimit("a connection's description", r.size, MaxHeaderSize),
		checkLimit("a list of connections", c.connectionBytes, MaxConnectionBytes))
	if err != nil {
		return err
	}
	data, err := s.read(nil, r.size)
	if err != nil {
		return err
	}
	connection, err := parseConnection(r.fields, data)
	if err == nil {
		c.connections[id] = &connection
	}
	return err
}

// Losses says, for a person, what is missing from a bag that was not closed or is cut off. It is empty for a whole one.
func (b *Reader) Losses() (losses []string) {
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
	return first.time(), last.time()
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
				messages[p.connections[n.id]] += int(n.messages)
			}
		}
	}
	var topics []Topic
	for _, p := range b.parts {
		for _, id := range slices.Sorted(maps.Keys(p.connections)) {
			if c := p.connections[id]; messages[c] > 0 {
				topics = append(topics, Topic{c, messages[c]})
				delete(messages, c)
			}
		}
	}
	return topics
}
