// Package stream reads the records of a bag file, whatever its format, without trusting the lengths in them.
package stream

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
)

var (
	// ErrCutOff means that the bytes end before a record does.
	ErrCutOff = errors.New("a record is cut off")
	// ErrLimit marks a size that passes a limit.
	ErrLimit = errors.New("over the limit")
)

// CheckLimit returns an [ErrLimit] that names what is too large, or nil. Both sizes are in bytes.
func CheckLimit(what string, size, limit int64) error {
	if size > limit {
		return fmt.Errorf("%s of %d bytes is %w of %d MiB", what, size, ErrLimit, limit>>20)
	}
	return nil
}

// Window is how much is read around a record: enough for a run of poses, and little of a camera's image.
const Window = 4096

// Reader reads from a part of a file, or from a chunk as it expands.
type Reader struct {
	Pos, End int64 // read-only
	in       *bufio.Reader
	file     io.ReaderAt // nil for a source that can only be read through
}

// New returns a reader with nothing to read.
func New() *Reader { return &Reader{in: bufio.NewReaderSize(nil, Window)} }

// OpenFile starts on the bytes of a file from pos to end.
func (s *Reader) OpenFile(file io.ReaderAt, pos, end int64) {
	s.in.Reset(io.NewSectionReader(file, pos, max(0, end-pos)))
	s.file, s.Pos, s.End = file, pos, end
}

// OpenExpanded starts on a source that is said to hold size bytes.
func (s *Reader) OpenExpanded(source io.Reader, size int64) {
	s.in.Reset(source)
	s.file, s.Pos, s.End = nil, 0, size
}

// More reports whether bytes remain.
func (s *Reader) More() bool { return s.Pos < s.End }

// Skip passes n bytes, in a file without reading them.
func (s *Reader) Skip(n int64) error {
	if n > s.End-s.Pos {
		return ErrCutOff
	}
	if s.file != nil && n > int64(s.in.Buffered()) {
		s.OpenFile(s.file, s.Pos+n, s.End)
		return nil
	}
	s.Pos += n
	_, err := s.in.Discard(int(n))
	return cutOff(err)
}

// Take returns the next n bytes, in buf if they fit. An expanding chunk must deliver a part of them
// before the rest is allocated, since nothing else vouches for its size.
func (s *Reader) Take(buf []byte, n int64) ([]byte, error) {
	const trusted, growth = 1 << 20, 8
	if n > s.End-s.Pos {
		return nil, ErrCutOff
	}
	s.Pos += n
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

// VerifyEnd reads past the end of an expanded chunk, which makes the decompressor test its checksum.
func (s *Reader) VerifyEnd() error {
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
		return ErrCutOff
	}
	return err
}
