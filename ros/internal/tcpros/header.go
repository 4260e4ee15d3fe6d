package tcpros

import (
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
)

// MaxHeader is the longest connection header, in bytes.
const MaxHeader = 1 << 20

// Header holds the fields that each end sends first.
type Header map[string]string

// Write sends the header in one write.
func (h Header) Write(w io.Writer) error {
	_, err := w.Write(AppendFrame(nil, func(buf []byte) []byte {
		for _, key := range slices.Sorted(maps.Keys(h)) {
			buf = AppendFrame(buf, func(buf []byte) []byte { return append(buf, key+"="+h[key]...) })
		}
		return buf
	}))
	return err
}

// ReadHeader reads a header and nothing past it.
func ReadHeader(r io.Reader) (Header, error) {
	data, err := ReadFrame(r, MaxHeader)
	if err != nil {
		return nil, err
	}
	header := Header{}
	for len(data) > 0 {
		if len(data) < PrefixSize || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-PrefixSize) {
			return nil, errors.New("a field runs past the end of the connection header")
		}
		end := PrefixSize + int(binary.LittleEndian.Uint32(data))
		key, value, ok := strings.Cut(string(data[PrefixSize:end]), "=")
		if !ok {
			return nil, errors.New("a field of the connection header has no '='")
		}
		header[key], data = value, data[end:]
	}
	return header, nil
}

// Flag reports whether a field such as latching or persistent is on.
func (h Header) Flag(key string) bool {
	return h[key] == "1" || strings.EqualFold(h[key], "true")
}

// Accepts reports whether the header's md5sum agrees with ours. "*" agrees with any.
func (h Header) Accepts(md5 string) bool {
	return h["md5sum"] == md5 || h["md5sum"] == "*" || md5 == "*"
}
