package tcpros

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"runtime"
	"testing"
)

func TestFramesOfEverySizeClass(t *testing.T) {
	for _, size := range []int{0, 1, trustedSize, trustedSize + 1, growth*trustedSize + growth + 1} {
		body := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(body)
		frame := AppendFrame(nil, func(buf []byte) []byte { return append(buf, body...) })
		if got, err := ReadFrame(bytes.NewReader(frame), uint32(size)); err != nil || !bytes.Equal(got, body) {
			t.Errorf("%d bytes: wrong body, error %v", size, err)
		}
		if _, err := ReadFrame(bytes.NewReader(frame[:len(frame)-1]), uint32(size)); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%d bytes cut short: %v", size, err)
		}
	}
}

func TestClaimedLengthIsNotAllocated(t *testing.T) {
	const claimed = 200 << 20
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := ReadFrame(bytes.NewReader(binary.LittleEndian.AppendUint32(nil, claimed)), claimed)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, io.ErrUnexpectedEOF) || used > 2*trustedSize {
		t.Errorf("allocated %d bytes, error %v", used, err)
	}
}

func TestHeaders(t *testing.T) {
	got, err := ReadHeader(bytes.NewReader([]byte("\x09\x00\x00\x00\x05\x00\x00\x00a=b=c")))
	if err != nil || !maps.Equal(got, Header{"a": "b=c"}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, bad := range []string{"GET / HTTP/1.1\r\n", "\x01\x00\x00\x00x", "\x04\x00\x00\x00\xff\xff\xff\xff", "\x05\x00\x00\x00\x01\x00\x00\x00x"} {
		if _, err := ReadHeader(bytes.NewReader([]byte(bad))); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func FuzzHeader(f *testing.F) {
	f.Add([]byte("\x0f\x00\x00\x00\x05\x00\x00\x00a=b=c\x02\x00\x00\x00d="))
	f.Fuzz(func(t *testing.T, data []byte) {
		header, err := ReadHeader(bytes.NewReader(data))
		if err != nil {
			return
		}
		var written bytes.Buffer
		if err := header.Write(&written); err != nil {
			t.Fatal(err)
		}
		if again, err := ReadHeader(&written); err != nil || !maps.Equal(header, again) {
			t.Fatalf("%q came back as %q, error %v", header, again, err)
		}
	})
}
