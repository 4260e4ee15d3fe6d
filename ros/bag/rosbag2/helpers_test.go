package rosbag2

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"gridstar/ros/bag"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantError(tb testing.TB, err error, text string) {
	tb.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		tb.Errorf("got the error %v, want %q", err, text)
	}
}

func wantLoss(tb testing.TB, r *bag.Reader, text string) {
	tb.Helper()
	if losses := strings.Join(r.Losses(), "\n"); !strings.Contains(losses, text) {
		tb.Errorf("got the losses %q, want %q", losses, text)
	}
}

// sample is a message on /topic1 or /topic2.
type sample struct {
	topic int
	time  int64
	data  string
}

// samples alternate between the topics, in time order. Those on /topic2 have so many more bytes, which do not compress.
func samples(n, extra int) (all []sample) {
	noise := rand.NewChaCha8([32]byte{})
	for i := range n {
		data := make([]byte, i%2*extra)
		_, _ = noise.Read(data)
		all = append(all, sample{1 + i%2, int64(i + 1), fmt.Sprintf("message %d%s", i, data)})
	}
	return all
}

func everything(*bag.Connection) bool   { return true }
func firstTopic(c *bag.Connection) bool { return c.Topic == "/topic1" }

func readAll(r *bag.Reader, wanted func(*bag.Connection) bool) (all []sample, err error) {
	for m, err := range r.Messages(wanted) {
		if err != nil {
			return all, err
		}
		topic := m.Connection.Topic
		all = append(all, sample{int(topic[len(topic)-1] - '0'), m.Time.UnixNano(), string(m.Data)})
	}
	return all, nil
}

func mustRead(tb testing.TB, r *bag.Reader) []sample {
	tb.Helper()
	all, err := readAll(r, everything)
	check(tb, err)
	return all
}

func sectionOf(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// countingFile counts the bytes that are read from it.
type countingFile struct {
	io.ReaderAt
	bytes int
}

func (f *countingFile) ReadAt(p []byte, pos int64) (int, error) {
	f.bytes += len(p)
	return f.ReaderAt.ReadAt(p, pos)
}

func compress(data []byte) []byte { return zstd.EncodeTo(nil, data) }

// openFiles opens a folder that holds the files.
func openFiles(tb testing.TB, files map[string][]byte) (*bag.Reader, error) {
	tb.Helper()
	folder := tb.TempDir()
	for name, data := range files {
		check(tb, os.WriteFile(filepath.Join(folder, name), data, 0o600))
	}
	b, err := Open(tb.Context(), folder)
	if err != nil {
		return nil, err
	}
	tb.Cleanup(func() { check(tb, b.Close()) })
	return b.Reader, nil
}

// checkConsistent requires of any file that opens that its messages come in order, and are as many as it lists.
func checkConsistent(t *testing.T, r *bag.Reader) {
	t.Helper()
	all, err := readAll(r, everything)
	if !slices.IsSortedFunc(all, func(a, b sample) int { return cmp.Compare(a.time, b.time) }) {
		t.Fatal("the messages are out of order")
	}
	listed := 0
	for _, topic := range r.Topics() {
		listed += topic.Messages
	}
	if err == nil && listed != len(all) {
		t.Fatalf("read %d messages of %d", len(all), listed)
	}
}
