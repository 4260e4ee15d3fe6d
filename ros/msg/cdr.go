package msg

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// A CDR message opens with two bytes that name its representation, and two of options.
const (
	cdrHeaderSize   = 4
	cdrBigEndian    = 0
	cdrLittleEndian = 1
)

// maxPadding is how many bytes may follow a CDR message, which DDS rounds up to a multiple of four.
const maxPadding = 3

func decodeCDR(data []byte, m portable) error {
	r := reader{data: data, cdr: true}
	representation := binary.BigEndian.Uint16(r.take(cdrHeaderSize))
	if representation != cdrBigEndian && representation != cdrLittleEndian {
		return fmt.Errorf("bad %s: its representation is %#04x, and only plain CDR, 0 or 1, can be read", m.Type().Name, representation)
	}
	r.bigEndian = representation == cdrBigEndian
	r.size = len(r.data)
	m.read(&r)
	return r.finish(m)
}

// align skips to the next multiple of size, which is a power of two.
func (r *reader) align(size int) { r.take((len(r.data) - r.size) & (size - 1)) }

// swapped returns a copy of big-endian numbers of one size in little-endian order.
func swapped(numbers []byte, size int) []byte {
	numbers = slices.Clone(numbers)
	for number := range slices.Chunk(numbers, size) {
		slices.Reverse(number)
	}
	return numbers
}

// unterminated returns a string's bytes without their closing zero, which some writers leave out of an empty one.
func (r *reader) unterminated(text []byte) []byte {
	if len(text) == 0 {
		return nil
	}
	if text[len(text)-1] != 0 {
		r.fail(errors.New("a string lacks its closing zero"))
	}
	return text[:len(text)-1]
}
