package bag

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
)

// maxLosses is how many damaged chunks are named one by one.
const maxLosses = 10

// scan finds the connections and the chunks of a bag without its index, and notes what it cannot read.
func (b *part) scan(ctx context.Context, s *stream) error {
	b.contents = contents{connections: map[uint32]*Connection{}}
	chunks := newChunkReader(b)
	for s.more() {
		if err := ctx.Err(); err != nil {
			return err
		}
		pos := s.pos
		switch err := b.scanRecord(s, chunks); {
		case errors.Is(err, ErrLimit):
			return err
		case err != nil:
			b.losses = append(b.losses, fmt.Sprintf("the last %d bytes of the file are lost: %v", b.size-pos, err))
			return nil
		}
	}
	return nil
}

func (b *part) scanRecord(s *stream, chunks *chunkReader) error {
	pos := s.pos
	r, err := s.next()
	if err != nil {
		return err
	}
	if r.op != opChunk {
		return s.skip(r.size)
	}
	l, err := layoutOf(&r, s.pos, b.size)
	if err != nil {
		return err
	}
	c, err := b.scanChunk(chunks, l)
	c.pos = pos
	switch {
	case errors.Is(err, ErrLimit):
		return err
	case l.cut && l.compression == Plain:
		b.losses = append(b.losses, fmt.Sprintf("the last chunk is unfinished: %d bytes are lost, and all that the recorder had not written", l.size-c.whole))
	case l.cut:
		b.losses = append(b.losses, fmt.Sprintf("the last chunk is unfinished: of its %d compressed bytes, all after the first %d expanded ones is lost", l.end-l.start, c.whole))
	case err != nil:
		c.counts = nil // it may have failed its checksum
		if len(b.losses) < maxLosses {
			b.losses = append(b.losses, fmt.Sprintf("the chunk at byte %d is lost: %v", pos, err))
		} else if len(b.losses) == maxLosses {
			b.losses = append(b.losses, "more chunks are lost")
		}
	}
	if len(c.counts) > 0 {
		b.chunks = append(b.chunks, c)
	}
	return s.skip(l.end - l.start)
}

// scanChunk describes the whole records of a chunk, even if it returns an error.
func (b *part) scanChunk(chunks *chunkReader, l layout) (c chunk, err error) {
	c.start = math.MaxInt64
	slots := map[uint32]int{}
	c.whole, err = chunks.walk(l, func(r *record) error {
		if r.op == opConnection {
			return b.addConnection(chunks.stream, r)
		}
		id, at := r.uint32("conn"), r.stamp("time")
		if err := cmp.Or(r.err, chunks.skip(r.size)); err != nil {
			return err
		}
		if b.connections[id] == nil {
			return errors.New("a message's connection is not described")
		}
		slot, seen := slots[id]
		if !seen {
			slot, slots[id] = len(c.counts), len(c.counts)
			c.counts = append(c.counts, count{id: id})
		}
		c.counts[slot].messages++
		c.start, c.end = min(c.start, at), max(c.end, at)
		return nil
	})
	return c, err
}
