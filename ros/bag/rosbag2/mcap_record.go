package rosbag2

import (
	"encoding/binary"
	"errors"
	"math"
	"time"

	"gridstar/ros/bag"
	"gridstar/ros/bag/internal/stream"
)

// The kinds of MCAP record that are read. Others are skipped.
const (
	opFooter     = 0x02
	opSchema     = 0x03
	opChannel    = 0x04
	opMessage    = 0x05
	opChunk      = 0x06
	opChunkIndex = 0x08
	opStatistics = 0x0b
	opDataEnd    = 0x0f
)

// Sizes in bytes.
const (
	recordHeadSize  = 9  // a record's kind and length
	messageHeadSize = 22 // a channel, a sequence number, and the times of recording and of publishing
	footerSize      = 20 // two positions and a checksum
)

var le = binary.LittleEndian

// records reads MCAP's records from a file or a chunk.
type records struct {
	*stream.Reader
	buffer []byte
}

func newRecords() *records { return &records{Reader: stream.New()} }

// record is the head of a record, whose content comes next in its stream.
type record struct {
	op   byte
	size int64
}

func (s *records) next() (record, error) {
	f := s.fields(recordHeadSize)
	r := record{op: f.take(1)[0], size: f.size()}
	if f.err == nil && r.op == 0 {
		return r, errors.New("a record is of no kind")
	}
	return r, f.err
}

// fields reads the next n bytes, which are valid until it is called again.
func (s *records) fields(n int64) fields {
	err := stream.CheckLimit("a record's header", n, bag.MaxHeaderSize)
	if err != nil {
		return fields{err: err}
	}
	s.buffer, err = s.Take(s.buffer, n)
	return fields{s.buffer, err}
}

// messageHead reads a message up to its data, and returns the size of that.
func (s *records) messageHead(r record) (channel uint32, recorded time.Time, size int64, err error) {
	f := s.fields(min(r.size, messageHeadSize))
	channel = f.uint16()
	f.take(4)
	recorded = f.time()
	f.take(8)
	return channel, recorded, r.size - messageHeadSize, f.err
}

var errShortRecord = errors.New("a record is too short for its fields")

// fields are taken off the front of a record's content. After the first error they are zero.
type fields struct {
	data []byte
	err  error
}

// zeros stands in for a number that is missing.
var zeros [8]byte

func (f *fields) take(n int64) []byte {
	if f.err == nil && n > int64(len(f.data)) {
		f.err = errShortRecord
	}
	if f.err != nil {
		return zeros[:min(n, int64(len(zeros)))]
	}
	field := f.data[:n]
	f.data = f.data[n:]
	return field
}

func (f *fields) uint16() uint32 { return uint32(le.Uint16(f.take(2))) }
func (f *fields) uint32() uint32 { return le.Uint32(f.take(4)) }

// size reads a length, a position or a count. It is capped far above any true one, so that sums do not overflow.
func (f *fields) size() int64 { return int64(min(le.Uint64(f.take(8)), math.MaxInt64/8)) }

func (f *fields) time() time.Time {
	return time.Unix(0, int64(min(le.Uint64(f.take(8)), math.MaxInt64)))
}

// nested reads what stands behind a length: a string, an array or a map.
func (f *fields) nested() fields {
	data := f.take(int64(f.uint32()))
	return fields{data, f.err}
}

func (f *fields) string() string { return string(f.nested().data) }

func (f *fields) more() bool { return f.err == nil && len(f.data) > 0 }
