package bag

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/pierrec/lz4/v4"

	"gridstar/ros/bag/internal/stream"
	"gridstar/ros/msg"
)

const (
	// chunkThreshold is the size at which a chunk is closed: rosbag's own.
	chunkThreshold = 768 << 10
	// bagHeaderSize is the padded size of the first record's header and data, which rosbag's tools overwrite in place.
	bagHeaderSize = 4096
)

// Writer writes a bag, and holds one chunk at a time. After an error every call returns that error.
type Writer struct {
	file        io.WriteSeeker
	compression Compression
	pos         int64
	err         error

	ids         map[Connection]int
	connections []byte // their records, for the index
	infos       []byte // the chunks' descriptions, likewise
	chunks      int

	records    []byte // of the open chunk
	entries    map[int][]indexEntry
	start, end stamp
}

type indexEntry struct {
	at     stamp
	offset int
}

// NewWriter starts a bag in an empty file, with Plain or LZ4 chunks. The bag has no index until Close.
func NewWriter(file io.WriteSeeker, compression Compression) *Writer {
	w := &Writer{file: file, compression: compression, ids: map[Connection]int{}, entries: map[int][]indexEntry{}}
	if compression != Plain && compression != LZ4 {
		w.err = fmt.Errorf("a bag cannot be written with compression %q", compression)
	}
	w.putHeader(0)
	return w
}

// Write adds a message, given without a length prefix, and does not keep data. Times may come in any order.
// Time zero is stored as one nanosecond, the earliest that rosbag plays.
func (w *Writer) Write(c Connection, at time.Time, data []byte) error {
	w.err = cmp.Or(w.err, stream.CheckLimit("a message", int64(len(data)), MaxMessageSize))
	if c.Encoding != msg.ROS1 {
		w.err = cmp.Or(w.err, fmt.Errorf("a ROS 1 bag cannot hold a message in the encoding %q", c.Encoding))
	}
	if at.Unix() > math.MaxUint32 {
		w.err = cmp.Or(w.err, fmt.Errorf("a bag cannot hold a time in the year %d", at.Year()))
	}
	if w.err != nil {
		return w.err
	}
	when := stamp(1)
	if at.After(when.time()) {
		when = stamp(at.UnixNano())
	}
	if len(w.records) == 0 {
		w.start, w.end = when, when
	}
	id, known := w.ids[c]
	if !known {
		id = len(w.ids)
		w.ids[c] = id
		w.records, w.connections = appendConnection(w.records, id, &c), appendConnection(w.connections, id, &c)
	}
	w.start, w.end = min(w.start, when), max(w.end, when)
	w.entries[id] = append(w.entries[id], indexEntry{when, len(w.records)})
	w.records = appendRecord(w.records, newHeader(opMessage).withUint32("conn", id).withStamp("time", when), data)
	if len(w.records) >= chunkThreshold {
		w.closeChunk()
	}
	return w.err
}

// Close writes the last chunk and the index. It does not close the file.
func (w *Writer) Close() error {
	w.closeChunk()
	indexPos := w.pos
	w.put(w.connections, w.infos)
	if w.err == nil {
		_, w.err = w.file.Seek(0, io.SeekStart)
	}
	w.putHeader(indexPos)
	err := w.err
	w.err = cmp.Or(err, errors.New("the bag is closed"))
	return err
}

func (w *Writer) closeChunk() {
	if len(w.records) == 0 {
		return
	}
	var indexes, counts []byte
	for _, id := range slices.Sorted(maps.Keys(w.entries)) {
		entries := w.entries[id]
		slices.SortStableFunc(entries, func(a, b indexEntry) int { return cmp.Compare(a.at, b.at) })
		header := newHeader(opIndex).withUint32("ver", indexVersion).withUint32("conn", id).withUint32("count", len(entries))
		indexes = appendHead(indexes, header, indexEntrySize*len(entries))
		for _, e := range entries {
			indexes = le.AppendUint32(e.at.appendTo(indexes), uint32(e.offset))
		}
		counts = le.AppendUint32(le.AppendUint32(counts, uint32(id)), uint32(len(entries)))
	}
	info := newHeader(opChunkInfo).withUint32("ver", indexVersion).withInt64("chunk_pos", w.pos).
		withStamp("start_time", w.start).withStamp("end_time", w.end).withUint32("count", len(w.entries))
	w.infos, w.chunks = appendRecord(w.infos, info, counts), w.chunks+1

	stored := w.records
	if w.compression == LZ4 {
		var packed bytes.Buffer
		packer := lz4.NewWriter(&packed)
		err := packer.Apply(lz4.BlockSizeOption(lz4.Block1Mb))
		_, writeErr := packer.Write(w.records)
		w.err = cmp.Or(w.err, err, writeErr, packer.Close())
		stored = packed.Bytes()
	}
	header := newHeader(opChunk).withText("compression", string(w.compression)).withUint32("size", len(w.records))
	w.put(appendHead(nil, header, len(stored)), stored, indexes)
	w.records = w.records[:0]
	clear(w.entries)
}

func (w *Writer) putHeader(indexPos int64) {
	header := newHeader(opBagHeader).withInt64("index_pos", indexPos).withUint32("conn_count", len(w.ids)).withUint32("chunk_count", w.chunks)
	w.put(appendRecord([]byte(magic), header, bytes.Repeat([]byte{' '}, bagHeaderSize-len(header))))
}

func (w *Writer) put(parts ...[]byte) {
	for _, part := range parts {
		if w.err == nil {
			_, w.err = w.file.Write(part)
			w.pos += int64(len(part))
		}
	}
}
