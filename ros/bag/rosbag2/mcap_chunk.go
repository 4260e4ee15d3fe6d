package rosbag2

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"gridstar/ros/bag"
	"gridstar/ros/bag/internal/stream"
)

// layout is where and how a chunk's records are stored.
type layout struct {
	compression string // empty for none
	start, end  int64  // in the file
	size        int64  // when expanded
	checksum    uint32 // of the expanded records; 0 for none
	cut         bool   // the file ends before the chunk does
}

// readLayout reads a chunk's record up to the records in it.
func (s *records) readLayout(r record) (layout, error) {
	const timesSize, fixedSize, longestName = 16, 32, 64
	recordEnd := s.Pos + r.size
	f := s.fields(fixedSize)
	f.take(timesSize)
	l := layout{size: f.size(), checksum: f.uint32()}
	nameSize := int64(f.uint32())
	if f.err != nil || nameSize > longestName {
		return l, cmp.Or(f.err, errDamagedChunk)
	}
	f = s.fields(nameSize + 8)
	l.compression = string(f.take(nameSize))
	l.start, l.end = s.Pos, s.Pos+f.size()
	if f.err != nil || l.end > recordEnd {
		return l, cmp.Or(f.err, errDamagedChunk)
	}
	if l.end > s.End {
		l.end, l.cut = s.End, true
	}
	if l.compression == "" {
		l.size = l.end - l.start
	}
	return l, stream.CheckLimit("a chunk", l.size, bag.MaxChunkSize)
}

var (
	errDamagedChunk = errors.New("a chunk's header is damaged")
	errCompression  = errors.New("not none, lz4 or zstd")
	errChecksum     = errors.New("its checksum is wrong")
)

// chunkReader reads chunks one at a time, and reuses its buffers.
type chunkReader struct {
	*records
	stored *bufio.Reader
	lz4    *lz4.Reader
	zstd   *zstd.Decoder
}

var chunkReaders = sync.Pool{New: func() any {
	return &chunkReader{newRecords(), bufio.NewReaderSize(nil, 1<<16), lz4.NewReader(nil), newDecoder()}
}}

// layoutOf finds the whole records of a chunk, or of a run of them that lie outside any.
func (c *chunkReader) layoutOf(file *io.SectionReader, chunk *bag.Chunk) (layout, error) {
	c.OpenFile(file, chunk.Pos, file.Size())
	r, err := c.next()
	if err != nil || r.op != opChunk {
		return layout{start: chunk.Pos, end: chunk.Pos + chunk.Size, size: chunk.Size}, err
	}
	l, err := c.readLayout(r)
	if l.cut {
		l.size = chunk.Size
	}
	return l, err
}

// source returns a chunk's expanded bytes.
func (c *chunkReader) source(file io.ReaderAt, l layout) (io.Reader, error) {
	c.stored.Reset(io.NewSectionReader(file, l.start, l.end-l.start))
	switch l.compression {
	case "":
		return c.stored, nil
	case "lz4":
		c.lz4.Reset(c.stored)
		return c.lz4, nil
	case "zstd":
		return c.zstd, c.zstd.Reset(c.stored)
	}
	return nil, fmt.Errorf("a chunk's compression is %.20q, %w", l.compression, errCompression)
}

// walk calls visit for each record of a chunk, which must read or skip its content.
// It returns the bytes of the records that were whole.
func (c *chunkReader) walk(file io.ReaderAt, l layout, visit func(record) error) (whole int64, err error) {
	checksum := crc32.NewIEEE()
	if l.compression == "" && l.checksum == 0 {
		c.OpenFile(file, l.start, l.start+l.size) // so what is skipped is not read
	} else {
		source, err := c.source(file, l)
		if err != nil {
			return 0, namingLimit(err)
		}
		c.OpenExpanded(io.TeeReader(source, checksum), l.size)
	}
	for first := c.Pos; c.More(); whole = c.Pos - first {
		r, err := c.next()
		if err == nil {
			err = visit(r)
		}
		if err != nil {
			return whole, namingLimit(err)
		}
	}
	if l.cut {
		return whole, nil
	}
	if err := c.VerifyEnd(); err != nil {
		return whole, err
	}
	if l.checksum != 0 && l.checksum != checksum.Sum32() {
		return whole, errChecksum
	}
	return whole, nil
}
