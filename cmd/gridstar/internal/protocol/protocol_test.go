package protocol

import (
	"bytes"
	"errors"
	"io"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTheBytesOfAFrame(t *testing.T) {
	got := NewFrame([]byte("old")).Text("a", "b=c").Numbers("n", 1).More(-2).Bytes()
	want := "\x1f\x00\x00\x00" + "\x05\x00\x00\x00a=b=c" + "\x12\x00\x00\x00n=\x00\x00\x00\x00\x00\x00\xf0\x3f\x00\x00\x00\x00\x00\x00\x00\xc0"
	if string(got) != want {
		t.Errorf("got %q", got)
	}
	for size := 1; size < len(want); size++ {
		if _, err := Read(bytes.NewReader(got[:size])); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%d bytes give %v", size, err)
		}
	}
}

func TestBadNumbersAreRefused(t *testing.T) {
	fields, _ := Parse(NewFrame(nil).Numbers("nan", math.NaN()).Numbers("inf", math.Inf(-1)).Numbers("two", 1, 2).Text("text", "1").Bytes()[lengthBytes:])
	for _, name := range []string{"nan", "inf", "two", "text", "absent"} {
		if got, err := fields.Numbers(name, 1); err == nil {
			t.Errorf("%s gives %v", name, got)
		}
	}
}

// Whatever parses is written again as the same fields.
func FuzzParse(f *testing.F) {
	f.Add(NewFrame(nil).Text("call", "plan").Numbers("queries", 1, 2, 3).Text("call", "").Bytes())
	f.Add([]byte("\x05\x00\x00\x00\xff\xff\xff\xff="))
	f.Fuzz(func(t *testing.T, data []byte) {
		body, readErr := Read(bytes.NewReader(data))
		fields, err := Parse(body)
		if readErr != nil || err != nil {
			return
		}
		frame := NewFrame(nil)
		for name := range fields {
			for _, text := range fields.Texts(name) {
				frame.Text(name, text)
			}
		}
		again, err := Parse(frame.Bytes()[lengthBytes:])
		if diff := cmp.Diff(fields, again); err != nil || diff != "" || len(frame.Bytes()) != lengthBytes+len(body) {
			t.Errorf("%v %s", err, diff)
		}
	})
}
