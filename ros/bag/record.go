package bag

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"gridstar/ros/bag/internal/stream"
	"gridstar/ros/msg"
)

const magic = "#ROSBAG V2.0\n"

// The kinds of record.
const (
	opMessage    = 2
	opBagHeader  = 3
	opIndex      = 4
	opChunk      = 5
	opChunkInfo  = 6
	opConnection = 7
)

const (
	indexVersion   = 1
	indexEntrySize = 12 // a time, and an offset in the chunk
	countEntrySize = 8  // a connection, and its messages in the chunk
)

var le = binary.LittleEndian

// stamp is a time in nanoseconds since the epoch.
type stamp int64

func stampAt(data []byte) stamp { return stamp(le.Uint32(data))*1e9 + stamp(le.Uint32(data[4:])) }

func (s stamp) time() time.Time { return time.Unix(0, int64(s)) }

func (s stamp) appendTo(buf []byte) []byte {
	return le.AppendUint32(le.AppendUint32(buf, uint32(s/1e9)), uint32(s%1e9))
}

// fields is a list of name=value pairs, each behind its length.
type fields []byte

func (f fields) lookup(name string) []byte {
	for len(f) >= 4 && int64(le.Uint32(f)) <= int64(len(f)-4) {
		end := 4 + int(le.Uint32(f))
		if rest, ok := bytes.CutPrefix(f[4:end], []byte(name)); ok && len(rest) > 0 && rest[0] == '=' {
			return rest[1:]
		}
		f = f[end:]
	}
	return nil
}

func (f fields) text(name string) string { return string(f.lookup(name)) }

func (f fields) with(name string, value []byte) fields {
	f = le.AppendUint32(f, uint32(len(name)+1+len(value)))
	return append(append(append(f, name...), '='), value...)
}

func (f fields) withText(name, value string) fields { return f.with(name, []byte(value)) }

func (f fields) withUint32(name string, v int) fields {
	return f.with(name, le.AppendUint32(make([]byte, 0, 4), uint32(v)))
}

func (f fields) withInt64(name string, v int64) fields {
	return f.with(name, le.AppendUint64(make([]byte, 0, 8), uint64(v)))
}

func (f fields) withStamp(name string, s stamp) fields {
	return f.with(name, s.appendTo(make([]byte, 0, 8)))
}

func newHeader(op byte) fields { return make(fields, 0, 128).with("op", []byte{op}) }

// appendHead appends all of a record but its data.
func appendHead(buf []byte, header fields, dataSize int) []byte {
	return le.AppendUint32(append(le.AppendUint32(buf, uint32(len(header))), header...), uint32(dataSize))
}

func appendRecord(buf []byte, header fields, data []byte) []byte {
	return append(appendHead(buf, header, len(data)), data...)
}

// record is a record's header, whose data comes next in its stream. A missing number reads as zero and sets err.
type record struct {
	fields       // valid until the stream's next record
	op     byte  // the kind
	size   int64 // of the data
	err    error
}

// recordStream reads a bag's records.
type recordStream struct {
	*stream.Reader
	header []byte
}

func newRecordStream() *recordStream { return &recordStream{Reader: stream.New()} }

// next reads a record up to its data, which the caller must read or skip.
func (s *recordStream) next() (r record, err error) {
	if s.header, err = s.Take(s.header, 4); err != nil {
		return r, err
	}
	size := int64(le.Uint32(s.header))
	if size > MaxHeaderSize {
		return r, fmt.Errorf("a record's header claims %d bytes, and the limit is %d MiB", size, MaxHeaderSize>>20)
	}
	if s.header, err = s.Take(s.header, size+4); err != nil {
		return r, err
	}
	r.fields, r.size = s.header[:size], int64(le.Uint32(s.header[size:]))
	r.op = r.fixed("op", 1)[0]
	return r, r.err
}

// nextOf is next for a record that must be of one kind.
func (s *recordStream) nextOf(op byte) (record, error) {
	r, err := s.next()
	if err == nil && r.op != op {
		err = r.misplaced()
	}
	return r, err
}

func (r *record) fixed(name string, size int) []byte {
	value := r.lookup(name)
	if len(value) != size {
		r.err = fmt.Errorf("a record lacks its field %q", name)
		return make([]byte, size)
	}
	return value
}

func (r *record) uint32(name string) uint32 { return le.Uint32(r.fixed(name, 4)) }
func (r *record) int64(name string) int64   { return int64(le.Uint64(r.fixed(name, 8))) }
func (r *record) stamp(name string) stamp   { return stampAt(r.fixed(name, 8)) }

func (r *record) misplaced() error { return fmt.Errorf("a record of kind %d is out of place", r.op) }

func appendConnection(buf []byte, id int, c *Connection) []byte {
	data := fields{}.withText("topic", c.Topic).withText("type", c.Type.Name).withText("md5sum", c.Type.MD5).
		withText("message_definition", c.Type.Definition)
	if c.CallerID != "" {
		data = data.withText("callerid", c.CallerID)
	}
	if c.Latching {
		data = data.withText("latching", "1")
	}
	return appendRecord(buf, newHeader(opConnection).withUint32("conn", id).withText("topic", c.Topic), data)
}

// parseConnection takes the topic from the record's header, since a tool that renames a topic changes only that.
func parseConnection(header, data fields) (Connection, error) {
	c := Connection{
		Topic:    header.text("topic"),
		Type:     msg.Type{Name: data.text("type"), MD5: data.text("md5sum"), Definition: data.text("message_definition")},
		CallerID: data.text("callerid"),
		Latching: data.text("latching") == "1",
	}
	if c.Topic == "" {
		return c, errors.New("a connection has no topic")
	}
	return c, nil
}
