package rosbag2

import (
	"cmp"
	"context"
	"errors"
	"io"

	"gridstar/ros/bag"
	"gridstar/ros/bag/internal/stream"
)

// mcapFile is the storage of an MCAP file.
type mcapFile struct {
	contents
	file      *io.SectionReader
	typeNames map[uint32]string // by schema
}

func newMCAPFile(file *io.SectionReader) *mcapFile {
	return &mcapFile{contents{bag.NewIndex("byte")}, file, map[uint32]string{}}
}

// openMCAP reads a file's summary. Where that is missing, damaged or does not list every message, it scans the file.
func openMCAP(ctx context.Context, file *io.SectionReader) (storage, error) {
	m := newMCAPFile(file)
	summaryErr := m.readSummary()
	if summaryErr == nil || errors.Is(summaryErr, bag.ErrLimit) {
		return m, summaryErr
	}
	m = newMCAPFile(file)
	ended, err := m.scan(ctx)
	switch {
	case err != nil:
		return nil, err
	case errors.Is(summaryErr, errNoFooter) && !ended:
		m.NoteScan(bag.NoIndex)
	case !errors.Is(summaryErr, errNotIndexed):
		m.NoteScan(bag.DamagedIndex)
	}
	return m, nil
}

// describe takes in a schema or a channel, and skips any other record.
func (m *mcapFile) describe(s *records, r record) error {
	switch r.op {
	case opSchema:
		return m.addSchema(s, r)
	case opChannel:
		return m.addChannel(s.fields(r.size))
	}
	return s.Skip(r.size)
}

// addSchema keeps a schema's name, and skips its definition.
func (m *mcapFile) addSchema(s *records, r record) error {
	const mostForName = stream.Window
	f := s.fields(min(r.size, mostForName))
	id, name := f.uint16(), f.string()
	if f.err != nil {
		return f.err
	}
	if _, known := m.typeNames[id]; !known {
		m.typeNames[id] = name
		if err := m.Reserve(int64(len(name))); err != nil {
			return err
		}
	}
	return s.Skip(max(0, r.size-mostForName))
}

func (m *mcapFile) addChannel(f fields) error {
	id, schema := f.uint16(), f.uint16()
	t := topic{name: f.string(), typeName: m.typeNames[schema], encoding: f.string()}
	notes := f.nested()
	for notes.more() {
		if key, value := notes.string(), notes.string(); key == "offered_qos_profiles" {
			t.profiles = value
		}
	}
	if notes.err != nil {
		return notes.err
	}
	return m.addTopic(id, t)
}

// Messages implements [bag.Storage].
func (m *mcapFile) Messages(c *bag.Chunk, wanted bag.Selection) ([]bag.Message, error) {
	s := chunkReaders.Get().(*chunkReader)
	defer chunkReaders.Put(s)
	l, err := s.layoutOf(m.file, c)
	if err != nil {
		return nil, err
	}
	var messages []bag.Message
	_, err = s.walk(m.file, l, func(r record) error {
		if r.op != opMessage {
			return s.Skip(r.size)
		}
		channel, recorded, size, err := s.messageHead(r)
		if err != nil || wanted[channel] == nil {
			return cmp.Or(err, s.Skip(max(0, size)))
		}
		if err := stream.CheckLimit("a message", size, bag.MaxMessageSize); err != nil {
			return err
		}
		data, err := s.Take(nil, size)
		messages = append(messages, bag.Message{Connection: wanted[channel], Time: recorded, Data: data})
		return err
	})
	return messages, err
}
