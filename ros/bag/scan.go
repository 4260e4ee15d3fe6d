package bag

import (
	"cmp"
	"context"
	"errors"
)

// scan finds the connections and the chunks of a bag without its index, and notes what it cannot read.
func (b *ros1File) scan(ctx context.Context, s *recordStream) error {
	b.Index = NewIndex("byte")
	chunks := b.borrowChunkReader()
	defer chunkReaders.Put(chunks)
	for s.More() {
		if err := ctx.Err(); err != nil {
			return err
		}
		pos := s.Pos
		switch err := b.scanRecord(s, chunks); {
		case errors.Is(err, ErrLimit):
			return err
		case err != nil:
			b.LoseTail(b.size-pos, err)
			return nil
		}
	}
	return nil
}

func (b *ros1File) scanRecord(s *recordStream, chunks *chunkReader) error {
	pos := s.Pos
	r, err := s.next()
	if err != nil {
		return err
	}
	if r.op != opChunk {
		return s.Skip(r.size)
	}
	l, err := layoutOf(&r, s.Pos, b.size)
	if err != nil {
		return err
	}
	c, err := b.scanChunk(chunks, l)
	c.Pos = pos
	switch {
	case errors.Is(err, ErrLimit):
		return err
	case l.cut:
		b.AddUnfinished(c, l.end-l.start, l.compression != Plain)
	case err != nil:
		b.LoseChunk(pos, err)
	default:
		b.Add(c)
	}
	return s.Skip(l.end - l.start)
}

// scanChunk describes the whole records of a chunk, even if it returns an error.
func (b *ros1File) scanChunk(chunks *chunkReader, l layout) (c Chunk, err error) {
	c.Size, err = chunks.walk(l, func(r *record) error {
		if r.op == opConnection {
			return b.addConnection(chunks.recordStream, r)
		}
		id, at := r.uint32("conn"), r.stamp("time")
		if err := cmp.Or(r.err, chunks.Skip(r.size)); err != nil {
			return err
		}
		return b.Count(&c, id, 1, at.time(), at.time())
	})
	return c, err
}
