// Package protocol reads and writes the frames that gridstar serve exchanges with its parent; see docs/protocol.md.
package protocol

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
)

// Version changes only when a client of the one before would go wrong.
const Version = "1"

// Limits on a frame.
const (
	MaxBytes  = 512 << 20
	MaxFields = 4096
)

const lengthBytes, numberBytes = 4, 8

// ErrTooLong is a frame over MaxBytes. Nothing after it can be read.
var ErrTooLong = fmt.Errorf("the frame is over the limit of %d MiB", MaxBytes>>20)

// Read returns the body of the next frame. Its memory grows with what arrives, not with what the length claims.
func Read(r io.Reader) ([]byte, error) {
	const firstRead = 64 << 10
	var length [lengthBytes]byte
	if _, err := io.ReadFull(r, length[:]); err != nil {
		return nil, err
	}
	size := int64(binary.LittleEndian.Uint32(length[:]))
	if size > MaxBytes {
		return nil, ErrTooLong
	}
	body := bytes.NewBuffer(make([]byte, 0, min(size, firstRead)+bytes.MinRead))
	_, err := io.CopyN(body, r, size)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return body.Bytes(), err
}

// Fields holds the values of a frame by name, in their order.
type Fields map[string][][]byte

// Parse splits a frame's body into its fields, which share its memory.
func Parse(body []byte) (Fields, error) {
	fields := Fields{}
	for count := 1; len(body) > 0; count++ {
		if count > MaxFields {
			return nil, fmt.Errorf("the frame has over %d fields", MaxFields)
		}
		if len(body) < lengthBytes || int64(binary.LittleEndian.Uint32(body)) > int64(len(body)-lengthBytes) {
			return nil, fmt.Errorf("field %d runs past the end of its frame", count)
		}
		end := lengthBytes + int(binary.LittleEndian.Uint32(body))
		name, value, found := bytes.Cut(body[lengthBytes:end], []byte("="))
		if !found {
			return nil, fmt.Errorf("field %d has no = after its name", count)
		}
		fields[string(name)] = append(fields[string(name)], value)
		body = body[end:]
	}
	return fields, nil
}

// Bytes returns a field's last value, or nil.
func (f Fields) Bytes(name string) []byte {
	if values := f[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return nil
}

// Text returns a field's last value, or "".
func (f Fields) Text(name string) string { return string(f.Bytes(name)) }

// Texts returns all the values of a field.
func (f Fields) Texts(name string) []string {
	texts := make([]string, len(f[name]))
	for i, value := range f[name] {
		texts[i] = string(value)
	}
	return texts
}

// Rows returns a field as any number of rows of finite numbers.
func (f Fields) Rows(name string, columns int) ([][]float64, error) {
	value := f.Bytes(name)
	if len(value)%(columns*numberBytes) != 0 {
		return nil, fmt.Errorf("%s has %d bytes; it takes rows of %d numbers, of %d bytes each", name, len(value), columns, numberBytes)
	}
	numbers, rows := make([]float64, len(value)/numberBytes), make([][]float64, len(value)/numberBytes/columns)
	for i := range numbers {
		numbers[i] = math.Float64frombits(binary.LittleEndian.Uint64(value[i*numberBytes:]))
		if !(math.Abs(numbers[i]) <= math.MaxFloat64) {
			return nil, fmt.Errorf("%s holds %v; give finite numbers", name, numbers[i])
		}
	}
	for i := range rows {
		rows[i] = numbers[i*columns:][:columns]
	}
	return rows, nil
}

// Numbers returns a field that must hold so many finite numbers.
func (f Fields) Numbers(name string, count int) ([]float64, error) {
	if size := len(f.Bytes(name)); size != count*numberBytes {
		return nil, fmt.Errorf("%s has %d bytes; it takes %d, which is %d for each number", name, size, count*numberBytes, numberBytes)
	}
	rows, err := f.Rows(name, count)
	if err != nil {
		return nil, err
	}
	return rows[0], nil
}

// Frame is a frame that is being written, with its length in front.
type Frame struct {
	bytes []byte
	field int // where the last field begins
}

// NewFrame returns an empty frame that reuses a buffer's memory.
func NewFrame(buffer []byte) *Frame { return &Frame{bytes: append(buffer[:0], 0, 0, 0, 0)} }

// Text adds a field.
func (f *Frame) Text(name, value string) *Frame {
	f.field = len(f.bytes)
	f.bytes = append(append(append(append(f.bytes, 0, 0, 0, 0), name...), '='), value...)
	return f.More()
}

// Numbers adds a field.
func (f *Frame) Numbers(name string, values ...float64) *Frame {
	return f.Text(name, "").More(values...)
}

// More adds numbers to the last field.
func (f *Frame) More(values ...float64) *Frame {
	for _, value := range values {
		f.bytes = binary.LittleEndian.AppendUint64(f.bytes, math.Float64bits(value))
	}
	binary.LittleEndian.PutUint32(f.bytes[f.field:], uint32(len(f.bytes)-f.field-lengthBytes))
	return f
}

// Bytes returns the frame as it is sent.
func (f *Frame) Bytes() []byte {
	binary.LittleEndian.PutUint32(f.bytes, uint32(len(f.bytes)-lengthBytes))
	return f.bytes
}
