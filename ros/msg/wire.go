package msg

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"unsafe"
)

var errShort = errors.New("the message is cut short")

// reader takes fields off the front of a message. After its first error it yields zeros.
type reader struct {
	data []byte
	err  error
	last string // the latest string: a path repeats its frame in every pose

	cdr       bool
	bigEndian bool
	size      int // of all the fields, from whose start CDR aligns each
}

// finish returns the error, if any, of having read a whole message.
func (r *reader) finish(m Message) error {
	padded := r.cdr && len(r.data) <= maxPadding
	if r.err == nil && len(r.data) > 0 && !padded {
		r.err = fmt.Errorf("%d bytes follow the message's end", len(r.data))
	}
	if r.err != nil {
		return fmt.Errorf("bad %s: %w", m.Type().Name, r.err)
	}
	return nil
}

// fail drops the rest of the message, and keeps the first error.
func (r *reader) fail(err error) {
	r.data = nil
	if r.err == nil {
		r.err = err
	}
}

// zeros stands in for a fixed-size field that is missing.
var zeros [4 * 8]byte

func (r *reader) take(n int) []byte {
	if n > len(r.data) {
		r.fail(errShort)
		return zeros[:]
	}
	field := r.data[:n:n]
	r.data = r.data[n:]
	return field
}

// count reads an array's length, and refuses one whose elements, of at least minSize bytes each, cannot follow.
func (r *reader) count(minSize uint64) int {
	n := r.uint32()
	if uint64(n)*minSize > uint64(len(r.data)) {
		r.fail(errShort)
		return 0
	}
	return int(n)
}

func (r *reader) int8() int8       { return int8(r.take(1)[0]) }
func (r *reader) int32() int32     { return int32(r.uint32()) }
func (r *reader) float32() float32 { return math.Float32frombits(r.uint32()) }
func (r *reader) uint32() uint32   { return binary.LittleEndian.Uint32(r.numbers(1, 4)) }
func (r *reader) float64() float64 { return float64At(r.numbers(1, 8), 0) }

// numbers takes up to four numbers of one size, in little-endian order whatever the message's.
func (r *reader) numbers(count, size int) []byte {
	if r.cdr {
		r.align(size)
	}
	if r.bigEndian {
		return swapped(r.take(count*size), size)
	}
	return r.take(count * size)
}

func float64At(numbers []byte, i int) float64 {
	return math.Float64frombits(binary.LittleEndian.Uint64(numbers[8*i:]))
}

func (r *reader) bool() bool {
	v := r.int8()
	if v != 0 && v != 1 {
		r.fail(fmt.Errorf("a bool is %d", v))
	}
	return v == 1
}

func (r *reader) string() string {
	text := r.take(r.count(1))
	if r.cdr {
		text = r.unterminated(text)
	}
	if string(text) != r.last {
		r.last = string(text)
	}
	return r.last
}

// cells reads an int8 array without copying it.
func (r *reader) cells() []int8 {
	raw := r.take(r.count(1))
	if len(raw) == 0 {
		return nil
	}
	return unsafe.Slice((*int8)(unsafe.Pointer(&raw[0])), len(raw)) //nolint:gosec // Same size and alignment.
}

// makeArray reads an array's length and returns that many zero elements.
func makeArray[T any](r *reader, minSize uint64) []T {
	if n := r.count(minSize); n > 0 {
		return make([]T, n)
	}
	return nil
}

func appendUint32(buf []byte, v uint32) []byte   { return binary.LittleEndian.AppendUint32(buf, v) }
func appendCount(buf []byte, n int) []byte       { return appendUint32(buf, uint32(n)) }
func appendFloat32(buf []byte, v float32) []byte { return appendUint32(buf, math.Float32bits(v)) }
func appendString(buf []byte, s string) []byte   { return append(appendCount(buf, len(s)), s...) }

func appendBool(buf []byte, v bool) []byte {
	if v {
		return append(buf, 1)
	}
	return append(buf, 0)
}

func appendInt32s(buf []byte, values ...int32) []byte {
	for _, v := range values {
		buf = appendUint32(buf, uint32(v))
	}
	return buf
}

func appendFloat64s(buf []byte, values ...float64) []byte {
	for _, v := range values {
		buf = binary.LittleEndian.AppendUint64(buf, math.Float64bits(v))
	}
	return buf
}

func appendCells(buf []byte, cells []int8) []byte {
	raw := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(cells))), len(cells)) //nolint:gosec // Same size and alignment.
	return append(appendCount(buf, len(raw)), raw...)
}
