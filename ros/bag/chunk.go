package bag

import (
	"bufio"
	"cmp"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/pierrec/lz4/v4"

	"gridstar/ros/bag/internal/stream"
)

// layout is where and how a chunk's records are stored.
type layout struct {
	compression Compression
	start, end  int64 // in the file
	size        int64 // when expanded
	cut         bool  // the file ends before the chunk does, so size is only a bound
}

// layoutOf interprets a chunk's record, whose data starts at start.
func layoutOf(r *record, start, fileSize int64) (layout, error) {
	l := layout{compression: Compression(r.text("compression")), start: start, end: start + r.size, size: int64(r.uint32("size"))}
	if r.size == 0 { // the recorder fills in the sizes when it closes the chunk
		l.size = MaxChunkSize
	}
	if r.size == 0 || l.end > fileSize {
		l.end, l.cut = fileSize, true
	}
	if l.compression == Plain {
		l.size = l.end - l.start
	}
	return l, cmp.Or(r.err, stream.CheckLimit("a chunk", l.size, MaxChunkSize))
}

// chunkReader reads chunks one at a time, and reuses its buffers.
type chunkReader struct {
	*recordStream
	bag        *ros1File
	compressed *bufio.Reader
	lz4        *lz4.Reader
}

var chunkReaders = sync.Pool{New: func() any {
	return &chunkReader{recordStream: newRecordStream(), compressed: bufio.NewReaderSize(nil, 1<<16), lz4: lz4.NewReader(nil)}
}}

// borrowChunkReader returns a reader of the file's chunks, to be put back in chunkReaders.
func (b *ros1File) borrowChunkReader() *chunkReader {
	c := chunkReaders.Get().(*chunkReader)
	c.bag = b
	return c
}

// Messages implements [Storage].
func (b *ros1File) Messages(ch *Chunk, wanted Selection) ([]Message, error) {
	c := b.borrowChunkReader()
	defer chunkReaders.Put(c)
	return c.messages(ch, wanted)
}

// open points the stream at a chunk's records.
func (c *chunkReader) open(l layout) error {
	c.compressed.Reset(io.NewSectionReader(c.bag.file, l.start, l.end-l.start))
	switch l.compression {
	case Plain:
		c.OpenFile(c.bag.file, l.start, l.start+l.size)
	case BZ2:
		c.OpenExpanded(bzip2.NewReader(c.compressed), l.size)
	case LZ4:
		c.lz4.Reset(c.compressed)
		c.OpenExpanded(c.lz4, l.size)
	default:
		return fmt.Errorf("a chunk's compression is %.20q, not none, bz2 or lz4", l.compression)
	}
	return nil
}

// walk calls visit for each record of a chunk, which must read or skip its data.
// It returns the bytes of the records that were whole.
func (c *chunkReader) walk(l layout, visit func(*record) error) (whole int64, err error) {
	if err := c.open(l); err != nil {
		return 0, err
	}
	var r record
	for first := c.Pos; c.More(); whole = c.Pos - first {
		if r, err = c.next(); err != nil {
			return whole, err
		}
		if r.op != opMessage && r.op != opConnection {
			return whole, r.misplaced()
		}
		if err := visit(&r); err != nil {
			return whole, err
		}
	}
	if l.cut {
		return whole, nil
	}
	return whole, c.VerifyEnd()
}

// layout reads a chunk's record.
func (c *chunkReader) layout(ch *Chunk) (layout, error) {
	c.OpenFile(c.bag.file, ch.Pos, c.bag.size)
	head, err := c.nextOf(opChunk)
	if err != nil {
		return layout{}, err
	}
	return layoutOf(&head, c.Pos, c.bag.size)
}

// messages returns a chunk's wanted messages in the order of the file.
func (c *chunkReader) messages(ch *Chunk, wanted Selection) ([]Message, error) {
	l, err := c.layout(ch)
	if err != nil {
		return nil, err
	}
	if l.cut {
		l.size = ch.Size
	}
	var messages []Message
	take := func(r *record) error {
		if r.op != opMessage {
			return c.Skip(r.size)
		}
		m := Message{Connection: wanted[r.uint32("conn")], Time: r.stamp("time").time()}
		if r.err != nil || m.Connection == nil {
			return cmp.Or(r.err, c.Skip(r.size))
		}
		err := stream.CheckLimit("a message", r.size, MaxMessageSize)
		if err == nil {
			m.Data, err = c.Take(nil, r.size)
			messages = append(messages, m)
		}
		return err
	}
	if l.compression == Plain && c.bag.indexed {
		err = c.visitIndexed(ch, l, wanted, take)
	} else {
		_, err = c.walk(l, take)
	}
	return messages, err
}

// visitIndexed visits only the wanted messages of a plain chunk, by the index records that follow it.
func (c *chunkReader) visitIndexed(ch *Chunk, l layout, wanted Selection, visit func(*record) error) error {
	offsets, err := c.offsets(ch, l, wanted)
	if err != nil {
		return err
	}
	if err := c.open(l); err != nil {
		return err
	}
	var r record
	for _, offset := range offsets {
		gap := l.start + int64(offset) - c.Pos
		if gap < 0 {
			return errors.New("the index points into a message")
		}
		if err := c.Skip(gap); err != nil {
			return err
		}
		// Some writers point at the connection record that comes before a topic's first message.
		for r.op = opConnection; r.op == opConnection; {
			if r, err = c.next(); err != nil {
				return err
			}
			if err := visit(&r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *chunkReader) offsets(ch *Chunk, l layout, wanted Selection) ([]uint32, error) {
	var offsets []uint32
	var entries []byte
	c.OpenFile(c.bag.file, l.end, c.bag.size)
	for total := wanted.CountIn(ch); int64(len(offsets)) < total; {
		r, err := c.nextOf(opIndex)
		if err != nil {
			return nil, err
		}
		switch {
		case r.size%indexEntrySize != 0 || r.size > l.size:
			err = errors.New("an index record does not fit its chunk")
		case wanted[r.uint32("conn")] == nil:
			entries, err = entries[:0], c.Skip(r.size)
		default:
			entries, err = c.Take(entries, r.size)
		}
		if err != nil {
			return nil, err
		}
		for entry := range slices.Chunk(entries, indexEntrySize) {
			offsets = append(offsets, le.Uint32(entry[8:]))
		}
	}
	slices.Sort(offsets)
	return offsets, nil
}
