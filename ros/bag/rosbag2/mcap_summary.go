package rosbag2

import (
	"cmp"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"gridstar/ros/bag"
)

var (
	errNoFooter   = errors.New("the file has no footer")
	errNotIndexed = errors.New("the summary does not list every message") // as the writer's options may have it
	errSummary    = errors.New("the summary is damaged")
)

// readSummary fills the index from the section that a closed file has at its end.
func (m *mcapFile) readSummary() error {
	s := newRecords()
	start, end, err := m.findSummary(s)
	if err != nil {
		return err
	}
	stated := int64(-1) // the number of messages
	// The kinds of record may come in any order, and each of these needs the one before.
	for _, op := range [...]byte{opSchema, opChannel, opChunkIndex, opStatistics} {
		for s.OpenFile(m.file, start, end); s.More(); {
			r, err := s.next()
			switch {
			case err != nil || r.size > s.End-s.Pos:
				return errSummary
			case r.op != op:
				err = s.Skip(r.size)
			case op == opChunkIndex:
				err = m.addChunkIndex(s.fields(r.size), start)
			case op == opStatistics:
				f := s.fields(r.size)
				stated, err = f.size(), f.err
			default:
				err = m.describe(s, r)
			}
			if err != nil {
				return err
			}
		}
	}
	if m.Total() != stated {
		return errNotIndexed
	}
	return m.Check()
}

// findSummary reads the footer, and tests the summary's checksum if it has one.
func (m *mcapFile) findSummary(s *records) (start, end int64, err error) {
	const tailSize = int64(recordHeadSize + footerSize + len(mcapMagic))
	end = max(0, m.file.Size()-tailSize)
	s.OpenFile(m.file, end, m.file.Size())
	r, _ := s.next() // the error repeats in f
	f := s.fields(tailSize - recordHeadSize)
	start = f.size()
	f.take(8)
	checksum := f.uint32()
	switch {
	case f.err != nil || r != (record{opFooter, footerSize}) || string(f.data) != mcapMagic:
		return 0, 0, errNoFooter
	case start == 0:
		return 0, 0, errNotIndexed
	case start > end:
		return 0, 0, errSummary
	case checksum == 0:
		return start, end, nil
	}
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, io.NewSectionReader(m.file, start, end-start+recordHeadSize+footerSize-crc32.Size))
	if err == nil && sum.Sum32() != checksum {
		err = errSummary
	}
	return start, end, err
}

// messageIndex is the place of the record that lists one channel's messages in a chunk.
type messageIndex struct {
	channel uint32
	pos     int64
}

// addChunkIndex lists a chunk. The message indexes follow it without gaps, so their positions give their lengths,
// and those the numbers of messages, with nothing but the summary being read.
func (m *mcapFile) addChunkIndex(f fields, summaryStart int64) error {
	const emptyIndexSize, entrySize = recordHeadSize + 6, 16
	first, last := f.time(), f.time()
	c := bag.Chunk{Pos: f.size()}
	length := f.size()
	var indexes []messageIndex
	list := f.nested()
	for list.more() {
		indexes = append(indexes, messageIndex{list.uint16(), list.size()})
	}
	end := c.Pos + length + f.size()
	if f.err != nil || list.err != nil || end > summaryStart {
		return errSummary
	}
	slices.SortFunc(indexes, func(a, b messageIndex) int { return cmp.Compare(b.pos, a.pos) })
	for _, index := range indexes {
		entries := end - index.pos - emptyIndexSize
		end = index.pos
		if entries < 0 || entries%entrySize != 0 || entries > math.MaxUint32 || m.Connections[index.channel] == nil {
			return errNotIndexed
		}
		if entries == 0 {
			continue
		}
		if err := m.Count(&c, index.channel, uint32(entries/entrySize), first, last); err != nil {
			return err
		}
	}
	m.Add(c)
	return nil
}
