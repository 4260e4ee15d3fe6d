package rosbag2

import (
	"cmp"
	"context"
	"errors"

	"gridstar/ros/bag"
)

// mcapScan finds the channels and the chunks of a file by reading it from the front.
type mcapScan struct {
	*mcapFile
	outer *records
	inner *chunkReader
	run   bag.Chunk // the records since the last chunk
}

// scan fills the index, notes what it cannot read, and reports whether it reached the end of the data section.
func (m *mcapFile) scan(ctx context.Context) (ended bool, err error) {
	s := mcapScan{mcapFile: m, outer: newRecords(), inner: chunkReaders.Get().(*chunkReader)}
	defer chunkReaders.Put(s.inner)
	s.outer.OpenFile(m.file, int64(len(mcapMagic)), m.file.Size())
	s.run.Pos = s.outer.Pos
	for s.outer.More() && !ended {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		pos := s.outer.Pos
		ended, err = s.step()
		if isRefusal(err) {
			return false, err
		}
		if err != nil {
			m.LoseTail(m.file.Size()-pos, err)
			break
		}
	}
	m.Add(s.run)
	return ended, nil
}

// isRefusal tells a file that cannot be read from one that has lost something.
func isRefusal(err error) bool {
	return errors.Is(err, bag.ErrLimit) || errors.Is(err, errCompression)
}

// step reads one record of the data section.
func (s *mcapScan) step() (ended bool, err error) {
	pos := s.outer.Pos
	r, err := s.outer.next()
	if err != nil {
		return false, err
	}
	if r.op == opDataEnd || r.op == opFooter {
		return true, nil
	}
	if r.op == opChunk {
		err = s.addChunk(pos, r)
		s.startRun()
		return false, err
	}
	if err := s.take(s.outer, r, &s.run); err != nil {
		return false, err
	}
	s.run.Size = s.outer.Pos - s.run.Pos
	if s.run.Size >= runBytes {
		s.startRun()
	}
	return false, nil
}

func (s *mcapScan) startRun() {
	s.Add(s.run)
	s.run = bag.Chunk{Pos: s.outer.Pos}
}

func (s *mcapScan) addChunk(pos int64, r record) error {
	end := min(s.outer.Pos+r.size, s.outer.End)
	l, err := s.outer.readLayout(r)
	if err != nil {
		return err
	}
	c := bag.Chunk{Pos: pos}
	c.Size, err = s.inner.walk(s.file, l, func(r record) error { return s.take(s.inner.records, r, &c) })
	switch {
	case isRefusal(err):
		return err
	case l.cut:
		s.AddUnfinished(c, l.end-l.start, l.compression != "")
	case err != nil:
		s.LoseChunk(pos, err)
	default:
		s.Add(c)
	}
	return s.outer.Skip(end - s.outer.Pos)
}

// take counts a message in its chunk, or takes in another record.
func (s *mcapScan) take(from *records, r record, c *bag.Chunk) error {
	if r.op != opMessage {
		return s.describe(from, r)
	}
	channel, recorded, size, err := from.messageHead(r)
	if err := cmp.Or(err, from.Skip(max(0, size))); err != nil {
		return err
	}
	return s.Count(c, channel, 1, recorded, recorded)
}
