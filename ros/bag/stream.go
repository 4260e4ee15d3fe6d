package bag

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
)

var (
	errCutOff = errors.New("a record is cut off")
	// ErrLimit marks a file that passes one of the package's limits.
	ErrLimit = errors.New("over the limit")
)

func checkLimit(what string, size, limit int64) error {
	if size > limit {
		return fmt.Errorf("%s of %d bytes is %w of %d MiB", what, size, ErrLimit, limit>>20)
	}
	return nil
}

// stream reads records from a part of a file, or from a chunk as it expands.
type stream struct {
	in       *bufio.Reader
	file     io.ReaderAt // nil for an expanding chunk, which can only be read through
	pos, end int64
	header   []byte
}

// window is how much is read around a record: enough for a run of poses, and little of a camera's image.
const window = 4096

func newStream() *stream { return &stream{in: bufio.NewReaderSize(nil, window)} }

func (s *stream) openFile(file io.ReaderAt, pos, end int64) {
	s.in.Reset(io.NewSectionReader(file, pos, max(0, end-pos)))
	s.file, s.pos, s.end = file, pos, end
}

func (s *stream) openExpanded(source io.Reader, size int64) {
	s.in.Reset(source)
	s.file, s.pos, s.end = nil, 0, size
}

func (s *stream) more() bool { return s.pos < s.end }

func (s *stream) skip(n int64) error {
	if n > s.end-s.pos {
		return errCutOff
	}
	if s.file != nil && n > int64(s.in.Buffered()) {
		s.openFile(s.file, s.pos+n, s.end)
		return nil
	}
	s.pos += n
	_, err := s.in.Discard(int(n))
	return cutOff(err)
}

// read returns the next n bytes, in buf if they fit. An expanding chunk must deliver a part of them
// before the rest is allocated, since nothing else vouches for its size.
func (s *stream) read(buf []byte, n int64) ([]byte, error) {
	const trusted, growth = 1 << 20, 8
	if n > s.end-s.pos {
		return nil, errCutOff
	}
	s.pos += n
	for buf = buf[:0]; int64(len(buf)) < n; {
		have, next := len(buf), int(n)
		if s.file == nil {
			next = int(min(n, max(trusted, growth*int64(have))))
		}
		buf = slices.Grow(buf, next-have)[:next]
		if _, err := io.ReadFull(s.in, buf[have:]); err != nil {
			return nil, cutOff(err)
		}
	}
	return buf, nil
}

// next reads a record up to its data, which the caller must read or skip.
func (s *stream) next() (r record, err error) {
	if s.header, err = s.read(s.header, 4); err != nil {
		return r, err
	}
	size := int64(le.Uint32(s.header))
	if size > MaxHeaderSize {
		return r, fmt.Errorf("a record's header claims %d bytes, and the limit is %d MiB", size, MaxHeaderSize>>20)
	}
	if s.header, err = s.read(s.header, size+4); err != nil {
		return r, err
	}
	r.fields, r.size = s.header[:size], int64(le.Uint32(s.header[size:]))
	r.op = r.fixed("op", 1)[0]
	return r, r.err
}

// nextOf is next for a record that must be of one kind.
func (s *stream) nextOf(op byte) (record, error) {
	r, err := s.next()
	if err == nil && r.op != op {
		err = r.misplaced()
	}
	return r, err
}

// verifyEnd reads past the end of an expanded chunk, which makes the decompressor test its checksum.
func (s *stream) verifyEnd() error {
	switch _, err := s.in.ReadByte(); {
	case err == nil:
		return errors.New("a chunk expands to more than its stated size")
	case !errors.Is(err, io.EOF):
		return err
	}
	return nil
}

func cutOff(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutOff
	}
	return err
}
