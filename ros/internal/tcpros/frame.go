// Package tcpros reads and writes the stream of ROS 1 topics and services: a connection header,
// then frames, each behind its length as a little-endian uint32.
package tcpros

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

// PrefixSize is the length of a frame's prefix.
const PrefixSize = 4

const (
	// trustedSize is how much is allocated on a peer's word alone.
	trustedSize = 1 << 20
	// growth is how many times more than has arrived is allocated beyond that.
	growth = 16
)

// ErrTooLong marks a frame whose length is over the reader's limit.
var ErrTooLong = errors.New("frame is too long")

// AppendFrame appends the frame whose body encode appends, ready for a single write.
func AppendFrame(buf []byte, encode func([]byte) []byte) []byte {
	start := len(buf)
	buf = encode(append(buf, 0, 0, 0, 0))
	binary.LittleEndian.PutUint32(buf[start:], uint32(min(uint64(len(buf)-start-PrefixSize), math.MaxUint32)))
	return buf
}

// ReadFrame returns the next body in a buffer of its own. The error is io.EOF only if the stream
// ended between frames.
func ReadFrame(r io.Reader, limit uint32) ([]byte, error) {
	var prefix [PrefixSize]byte
	if _, err := io.ReadFull(r, prefix[:]); err != nil {
		return nil, err
	}
	size := binary.LittleEndian.Uint32(prefix[:])
	if size > limit {
		return nil, fmt.Errorf("%w: %d bytes, and the limit is %d", ErrTooLong, size, limit)
	}
	body, err := readBody(r, int(size))
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return body, err
}

// readBody allocates a long body only once a part of it has come. Only that part is copied.
func readBody(r io.Reader, size int) ([]byte, error) {
	var head []byte
	if size > trustedSize {
		var err error
		if head, err = readBody(r, size/growth); err != nil {
			return nil, err
		}
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(r, body[copy(body, head):]); err != nil {
		return nil, err
	}
	return body, nil
}
