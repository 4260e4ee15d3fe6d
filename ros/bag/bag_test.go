package bag

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"gridstar/ros/bag/internal/stream"
	"gridstar/ros/msg"
)

func everything(*Connection) bool { return true }

func connection(topic, caller string) *Connection {
	return &Connection{Topic: topic, Type: new(msg.Empty).Type(), CallerID: caller, Latching: caller != ""}
}

// build writes a bag that has a chunk for each group of messages.
func build(tb testing.TB, compression Compression, chunks ...[]Message) []byte {
	tb.Helper()
	file, err := os.Create(filepath.Join(tb.TempDir(), "test.bag"))
	check(tb, err)
	defer file.Close()
	w := NewWriter(file, compression)
	for _, messages := range chunks {
		for _, m := range messages {
			check(tb, w.Write(*m.Connection, m.Time, m.Data))
		}
		w.closeChunk()
	}
	check(tb, w.Close())
	data, err := os.ReadFile(file.Name())
	check(tb, err)
	return data
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func open(tb testing.TB, data []byte) *Reader {
	tb.Helper()
	r, err := NewReader(tb.Context(), bytes.NewReader(data), int64(len(data)))
	check(tb, err)
	return r
}

func readAll(tb testing.TB, data []byte, wanted func(*Connection) bool) (messages []Message, err error) {
	r, err := NewReader(tb.Context(), bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	for m, err := range r.Messages(wanted) {
		if err != nil {
			return messages, err
		}
		messages = append(messages, m)
	}
	return messages, nil
}

func same(a, b []Message) bool {
	return slices.EqualFunc(a, b, func(a, b Message) bool {
		return *a.Connection == *b.Connection && a.Time.Equal(b.Time) && bytes.Equal(a.Data, b.Data)
	})
}

func byTime(a, b Message) int { return a.Time.Compare(b.Time) }

// randomChunks overlap in time, and many of their times are equal.
func randomChunks(seed uint64, chunks, each int) [][]Message {
	random := rand.New(rand.NewPCG(seed, 0))
	connections := []*Connection{connection("/a", ""), connection("/a", "/other"), connection("/b", "")}
	all := make([][]Message, chunks)
	for i := range all {
		for j := range 1 + random.IntN(each) {
			data := fmt.Appendf(make([]byte, random.IntN(40)), "%d.%d", i, j)
			all[i] = append(all[i], Message{connections[random.IntN(3)], time.Unix(1+random.Int64N(30), 5), data})
		}
	}
	return all
}

func setField(data []byte, name string, value ...byte) []byte {
	data = slices.Clone(data)
	copy(data[bytes.Index(data, []byte(name+"="))+len(name)+1:], value)
	return data
}

func unindexed(data []byte) []byte { return setField(data, "index_pos", make([]byte, 8)...) }

func TestOverlappingChunksMergeAsAStableSortWithinAnyBudget(t *testing.T) {
	onlyA := func(c *Connection) bool { return c.Topic == "/a" }
	for seed := range uint64(12) {
		chunks := randomChunks(seed, 20, 15)
		want := slices.DeleteFunc(slices.Concat(chunks...), func(m Message) bool { return !onlyA(m.Connection) })
		slices.SortStableFunc(want, byTime)
		data := build(t, []Compression{Plain, LZ4}[seed%2], chunks...)
		if seed%3 == 0 {
			data = unindexed(data)
		}
		const largestChunk = 15 * (50 + messageOverhead)
		for _, budget := range []int{0, 3000, readAhead} {
			var got []Message
			for m := open(t, data).newMerger(onlyA, budget); len(m.queue) > 0; {
				message, err := m.next()
				check(t, err)
				got = append(got, message)
				held := 0
				for _, c := range m.queue {
					held += sizeOf(c.ahead)
				}
				if held > budget+largestChunk {
					t.Fatalf("seed %d: %d bytes are held on a budget of %d", seed, held, budget)
				}
			}
			if !same(got, want) {
				t.Fatalf("seed %d, budget %d: the messages differ", seed, budget)
			}
		}
	}
}

func TestACutAnywhereKeepsEveryWholeMessage(t *testing.T) {
	chunks := randomChunks(1, 3, 4)
	data, written := build(t, Plain, chunks...), slices.Concat(chunks...)
	ends := make([]int, len(written))
	for i, m := range written {
		record := le.AppendUint32(nil, uint32(len(m.Data)))
		ends[i] = bytes.Index(data, append(record, m.Data...)) + 4 + len(m.Data)
	}
	for size := len(magic) + 8 + bagHeaderSize; size < len(data); size++ {
		whole, _ := slices.BinarySearch(ends, size+1)
		want := slices.Clone(written[:whole])
		slices.SortStableFunc(want, byTime)
		got, err := readAll(t, data[:size], everything)
		if err != nil || !same(got, want) || len(open(t, data[:size]).Losses()) == 0 {
			t.Fatalf("cut at %d: got %d messages and %v, want %d and a note of the loss", size, len(got), err, len(want))
		}
	}
}

func TestADamagedChunkIsAnErrorOrANamedLoss(t *testing.T) {
	a := connection("/a", "")
	one := func(second int64, text string) []Message { return []Message{{a, time.Unix(second, 0), []byte(text)}} }
	data := build(t, LZ4, one(1, "first"), one(2, "zq8#kw0!"), one(3, "third"))
	data[bytes.Index(data, []byte("zq8#"))]++
	if got, err := readAll(t, data, everything); len(got) != 1 || err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("with an index: got %d messages and %v", len(got), err)
	}
	got, err := readAll(t, unindexed(data), everything)
	if losses := open(t, unindexed(data)).Losses(); err != nil || !same(got, append(one(1, "first"), one(3, "third")...)) || len(losses) != 2 {
		t.Errorf("without: got %d messages, %v and %q", len(got), err, losses)
	}
}

type countingFile struct {
	io.ReaderAt
	bytes int
}

func (f *countingFile) ReadAt(p []byte, offset int64) (int, error) {
	f.bytes += len(p)
	return f.ReaderAt.ReadAt(p, offset)
}

func TestOnlyWantedRecordsAreRead(t *testing.T) {
	scan, pose := connection("/scan", ""), connection("/pose", "")
	noise := rand.NewChaCha8([32]byte{})
	chunks := make([][]Message, 10)
	for i := range 2000 {
		m := Message{scan, time.Unix(int64(1+i), 0), make([]byte, 3000)}
		_, _ = noise.Read(m.Data)
		if i == 700 {
			m.Connection = pose
		}
		chunks[i/200] = append(chunks[i/200], m)
	}
	for compression, most := range map[Compression]int{Plain: 8 * stream.Window, LZ4: 700_000} {
		data := build(t, compression, chunks...)
		file := &countingFile{ReaderAt: bytes.NewReader(data)}
		r, err := NewReader(t.Context(), file, int64(len(data)))
		check(t, err)
		var got []Message
		for m, err := range r.Messages(func(c *Connection) bool { return *c == *pose }) {
			check(t, err)
			got = append(got, m)
		}
		if !same(got, chunks[3][100:101]) || file.bytes > most {
			t.Errorf("%s: read %d of %d bytes for %d messages", compression, file.bytes, len(data), len(got))
		}
	}
}

func TestClaimedSizesAllocateLittle(t *testing.T) {
	// claiming returns a bag whose one message, in a chunk of the greatest size, claims a size.
	claiming := func(size uint32) []byte {
		file, err := os.Create(filepath.Join(t.TempDir(), "test.bag"))
		check(t, err)
		defer file.Close()
		w := NewWriter(file, LZ4)
		check(t, w.Write(*connection("/a", ""), time.Unix(1, 0), nil))
		le.PutUint32(w.records[len(w.records)-4:], size)
		check(t, w.Close())
		data, err := os.ReadFile(file.Name())
		check(t, err)
		return setField(data, "size", le.AppendUint32(nil, MaxChunkSize)...)
	}
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"chunk":           {setField(claiming(0), "size", 255, 255, 255, 255), ErrLimit},
		"unindexed chunk": {unindexed(setField(claiming(0), "size", 255, 255, 255, 255)), ErrLimit},
		"message":         {claiming(MaxMessageSize + 1), ErrLimit},
		"absent message":  {claiming(MaxMessageSize), stream.ErrCutOff},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := readAll(t, c.data, everything)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, c.want) || allocated > 16<<20 {
			t.Errorf("%s: got %v after allocating %d bytes, want %v", name, err, allocated, c.want)
		}
	}
}

func TestOtherFilesAreNamed(t *testing.T) {
	encrypted := appendRecord([]byte(magic), newHeader(opBagHeader).withText("encryptor", "rosbag/AesCbcEncryptor"), nil)
	for data, want := range map[string]string{
		"": "empty", "#ROSBAG V1.2\n": "rosbag fix", "SQLite format 3\x00": "ROS 2", "\x89MCAP0\r\n": "MCAP", "image: a.pgm": "not a ROS 1 bag",
		magic: "header is damaged", magic + "\xff\xff\xff\xff": "limit is 1 MiB", string(encrypted): "rosbag decrypt",
	} {
		if _, err := readAll(t, []byte(data), everything); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", data, err, want)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, compression := range []Compression{Plain, LZ4} {
		data := build(f, compression, randomChunks(2, 2, 3)...)
		f.Add(data)
		// Without the header's padding, most mutations hit something.
		header := newHeader(opBagHeader).withInt64("index_pos", 0).withUint32("conn_count", 0).withUint32("chunk_count", 0)
		f.Add(append(appendRecord([]byte(magic), header, nil), data[len(magic)+8+bagHeaderSize:]...))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		messages, err := readAll(t, data, everything)
		if !slices.IsSortedFunc(messages, byTime) {
			t.Fatal("the messages are out of order")
		}
		if err != nil {
			return
		}
		listed := 0
		for _, topic := range open(t, data).Topics() {
			listed += topic.Messages
		}
		if listed != len(messages) {
			t.Fatalf("read %d messages of %d", len(messages), listed)
		}
	})
}
