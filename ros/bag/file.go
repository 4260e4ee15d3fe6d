package bag

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"gridstar/ros/bag/internal/stream"
)

// ros1File is the [Storage] of a ROS 1 bag.
type ros1File struct {
	*Index
	file    io.ReaderAt
	size    int64
	indexed bool
}

// NewReader reads the index of the bag in file. Where that is missing or damaged it reads the whole file
// instead, until ctx ends.
func NewReader(ctx context.Context, file io.ReaderAt, size int64) (*Reader, error) {
	b := &ros1File{file: file, size: size}
	s := newRecordStream()
	s.OpenFile(file, 0, size)
	first, err := s.Take(nil, min(size, int64(len(magic))))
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
	if err := cmp.Or(header.err, s.Skip(header.size)); err != nil {
		return nil, fmt.Errorf("the bag's header is damaged: %w", err)
	}
	body, reason := s.Pos, NoIndex
	if indexPos >= body {
		s.OpenFile(file, indexPos, size)
		err := b.readIndex(s, connections, chunks, body)
		if b.indexed = err == nil; b.indexed {
			return b.Reader(b), nil
		} else if errors.Is(err, ErrLimit) {
			return nil, err
		}
		reason = DamagedIndex
	}
	s.OpenFile(file, body, size)
	if err := b.scan(ctx, s); err != nil {
		return nil, err
	}
	b.NoteScan(reason)
	return b.Reader(b), nil
}

func checkMagic(first string) error {
	switch {
	case first == magic:
		return nil
	case first == "":
		return errors.New("the file is empty; give a bag")
	case strings.HasPrefix(first, "#ROSBAG V1"), strings.HasPrefix(first, "#ROSRECORD"):
		return errors.New("the bag is older than version 2.0; convert it with rosbag fix")
	case strings.HasPrefix(first, "SQLite"), strings.HasPrefix(first, "\x89MCAP"):
		return errors.New("this is a ROS 2 or MCAP recording; open it with package rosbag2")
	}
	return fmt.Errorf("this is not a ROS 1 bag, which starts with %q, nor an MCAP or sqlite3 file", strings.TrimSpace(magic))
}

func (b *ros1File) readIndex(s *recordStream, connections, chunks uint32, body int64) error {
	b.Index = NewIndex("byte")
	indexPos := s.Pos
	if indexPos > s.End {
		return stream.ErrCutOff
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
		if c.Pos < body || c.Pos >= indexPos {
			return errors.New("a chunk lies outside the file")
		}
		b.Add(c)
	}
	return b.Check()
}

func (b *ros1File) readChunkInfo(s *recordStream) (Chunk, error) {
	r, err := s.nextOf(opChunkInfo)
	if err != nil {
		return Chunk{}, err
	}
	info := Chunk{Pos: r.int64("chunk_pos"), start: r.stamp("start_time"), end: r.stamp("end_time")}
	if r.err != nil || r.size%countEntrySize != 0 || r.size > countEntrySize*int64(len(b.Connections)) {
		return info, errors.New("a chunk's description is damaged")
	}
	data, err := s.Take(nil, r.size)
	for entry := range slices.Chunk(data, countEntrySize) {
		n := count{le.Uint32(entry), le.Uint32(entry[4:])}
		if b.Connections[n.id] == nil {
			return info, errors.New("a chunk names an unknown connection")
		}
		info.counts = append(info.counts, n)
	}
	return info, err
}

// addConnection reads the data of a connection's record.
func (b *ros1File) addConnection(s *recordStream, r *record) error {
	id := r.uint32("conn")
	if r.err != nil || b.Connections[id] != nil {
		return cmp.Or(r.err, s.Skip(r.size))
	}
	if err := cmp.Or(stream.CheckLimit("a connection's description", r.size, MaxHeaderSize), b.Reserve(r.size+int64(len(r.fields)))); err != nil {
		return err
	}
	data, err := s.Take(nil, r.size)
	if err != nil {
		return err
	}
	connection, err := parseConnection(r.fields, data)
	if err == nil {
		b.Connections[id] = &connection
	}
	return err
}

// Opening implements [Storage] with the time of the file's first message record, which need not be the earliest.
// It is the epoch if that cannot be read; the damage is reported if the chunk's messages are wanted.
func (b *ros1File) Opening() time.Time {
	var at stamp
	if len(b.chunks) == 0 {
		return at.time()
	}
	chunks := b.borrowChunkReader()
	defer chunkReaders.Put(chunks)
	l, err := chunks.layout(&b.chunks[0])
	if err != nil {
		return at.time()
	}
	_, _ = chunks.walk(l, func(r *record) error {
		if r.op != opMessage {
			return chunks.Skip(r.size)
		}
		at = r.stamp("time")
		return io.EOF
	})
	return at.time()
}
