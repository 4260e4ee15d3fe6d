package rosbag2

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"testing"

	"github.com/pierrec/lz4/v4"

	"gridstar/ros/bag"
)

// mcapOptions are those of a writer.
type mcapOptions struct {
	compression                       string
	checksums                         bool
	noChunks, noIndexes, noStatistics bool
	noSummary                         bool
}

var mcapKinds = []mcapOptions{
	{}, {checksums: true}, {compression: "lz4"}, {compression: "zstd", checksums: true},
	{noChunks: true}, {noIndexes: true}, {noStatistics: true}, {noSummary: true},
}

func u16(v int) []byte              { return le.AppendUint16(nil, uint16(v)) }
func u32(v uint32) []byte           { return le.AppendUint32(nil, v) }
func u64[T int | int64](v T) []byte { return le.AppendUint64(nil, uint64(v)) }
func nested(data []byte) []byte     { return append(u32(uint32(len(data))), data...) }
func text(s string) []byte          { return nested([]byte(s)) }

func mcapRecord(op byte, fields ...[]byte) []byte {
	content := slices.Concat(fields...)
	return slices.Concat([]byte{op}, u64(len(content)), content)
}

// descriptions has a schema and two channels, of which the first is transient local.
func descriptions() []byte {
	all := mcapRecord(opSchema, u16(1), text("std_msgs/msg/String"), text("ros2msg"), text("string data"))
	for i, durability := range []string{"transient_local", "volatile"} {
		notes := slices.Concat(text("offered_qos_profiles"), text("- durability: "+durability))
		all = append(all, mcapRecord(opChannel, u16(i+1), u16(1), text(fmt.Sprint("/topic", i+1)), text("cdr"), nested(notes))...)
	}
	return all
}

func (o mcapOptions) checksum(data []byte) []byte {
	if !o.checksums {
		return u32(0)
	}
	return u32(crc32.ChecksumIEEE(data))
}

func (o mcapOptions) store(records []byte) []byte {
	switch o.compression {
	case "zstd":
		return compress(records)
	case "lz4":
		var stored bytes.Buffer
		w := lz4.NewWriter(&stored)
		_ = w.Apply(lz4.BlockSizeOption(lz4.Block64Kb))
		_, _ = w.Write(records) // a buffer takes everything
		_ = w.Close()
		return stored.Bytes()
	}
	return records
}

// build writes an MCAP file with four messages to a chunk.
func (o mcapOptions) build(all []sample) []byte {
	const opHeader, opMessageIndex = 0x01, 0x07
	file := append([]byte(mcapMagic), mcapRecord(opHeader, text("ros2"), text(""))...)
	summary, records := descriptions(), descriptions()
	for group := range slices.Chunk(all, 4) {
		entries := make([][]byte, 3)
		first, last := group[0].time, group[0].time
		for _, m := range group {
			first, last = min(first, m.time), max(last, m.time)
			entries[m.topic] = slices.Concat(entries[m.topic], u64(m.time), u64(len(records)))
			records = append(records, mcapRecord(opMessage, u16(m.topic), u32(0), u64(m.time), u64(0), []byte(m.data))...)
		}
		if o.noChunks {
			file, records = append(file, records...), nil
			continue
		}
		start, stored := len(file), o.store(records)
		file = append(file, mcapRecord(opChunk, u64(first), u64(last), u64(len(records)), o.checksum(records), text(o.compression), u64(len(stored)), stored)...)
		end, places := len(file), []byte(nil)
		for topic := 1; topic <= 2 && !o.noIndexes; topic++ {
			places = slices.Concat(places, u16(topic), u64(len(file)))
			file = append(file, mcapRecord(opMessageIndex, u16(topic), nested(entries[topic]))...)
		}
		summary = append(summary, mcapRecord(opChunkIndex, u64(first), u64(last), u64(start), u64(end-start), nested(places),
			u64(len(file)-end), text(o.compression), u64(len(stored)), u64(len(records)))...)
		records = nil
	}
	file = append(file, mcapRecord(opDataEnd, u32(0))...)
	start := len(file)
	if !o.noStatistics {
		summary = append(summary, mcapRecord(opStatistics, u64(len(all)), make([]byte, 38))...)
	}
	if o.noSummary {
		summary, start = nil, 0
	}
	summary = slices.Concat(summary, []byte{opFooter}, u64(footerSize), u64(start), u64(0))
	return slices.Concat(file, summary, o.checksum(summary), []byte(mcapMagic))
}

func readMCAP(ctx context.Context, file *io.SectionReader) (*bag.Reader, error) {
	s, err := openMCAP(ctx, file)
	if err != nil {
		return nil, err
	}
	return s.index().Reader(s), nil
}

func mustOpenMCAP(t *testing.T, data []byte) *bag.Reader {
	t.Helper()
	r, err := readMCAP(t.Context(), sectionOf(data))
	check(t, err)
	return r
}

func TestMCAPOfAnyLayoutComesInTimeOrder(t *testing.T) {
	want := samples(21, 300_000) // several runs, if there are no chunks
	shuffled := slices.Concat(want[10:], want[:10])
	for _, o := range mcapKinds {
		r := mustOpenMCAP(t, o.build(shuffled))
		topics := r.Topics()
		if !slices.Equal(mustRead(t, r), want) || len(r.Losses()) > 0 {
			t.Errorf("%+v: the messages differ, with the losses %q", o, r.Losses())
		}
		if len(topics) != 2 || topics[0].Messages != 11 || !topics[0].Latching || topics[1].Latching || topics[0].Type.Name != "std_msgs/String" {
			t.Errorf("%+v: got the topics %v", o, topics)
		}
	}
}

func TestMCAPCutAnywhereKeepsItsWholeMessages(t *testing.T) {
	all := samples(10, 20)
	for _, o := range mcapKinds {
		data, before := o.build(all), 0
		for size := len(mcapMagic); size < len(data); size++ {
			r := mustOpenMCAP(t, data[:size])
			got := mustRead(t, r)
			if !slices.Equal(got, all[:len(got)]) || len(got) < before || len(r.Losses()) == 0 {
				t.Fatalf("%+v cut at %d: got %v after %d, with the losses %q", o, size, got, before, r.Losses())
			}
			before = len(got)
			if o.compression == "" && before < len(all) && bytes.Contains(data[:size], []byte(all[before].data)) {
				t.Fatalf("%+v cut at %d: message %d is whole, and lost", o, size, before)
			}
		}
		if before != len(all) {
			t.Errorf("%+v: without its last byte it has %d messages", o, before)
		}
	}
}

func TestMCAPDamage(t *testing.T) {
	all := samples(12, 0)
	whole := mcapOptions{checksums: true}.build(all)
	damaged := bytes.Replace(whole, []byte("message 5"), []byte("massage 5"), 1)
	_, err := readAll(mustOpenMCAP(t, damaged), everything)
	wantError(t, err, "cannot be read: its checksum is wrong")

	r := mustOpenMCAP(t, damaged[:len(damaged)-1])
	wantLoss(t, r, "is lost: its checksum is wrong")
	if got := mustRead(t, r); !slices.Equal(got, slices.Concat(all[:4], all[8:])) {
		t.Errorf("a scan gives %v", got)
	}

	badSummary := slices.Clone(whole)
	badSummary[bytes.LastIndex(whole, []byte("/topic1"))+1]++
	r = mustOpenMCAP(t, badSummary)
	wantLoss(t, r, bag.DamagedIndex+": whole messages found: 12")

	third := bytes.Index(whole, []byte("message 8")) - 80
	r = mustOpenMCAP(t, append(whole[:third:third], make([]byte, 5000)...)) // as after a power cut
	wantLoss(t, r, bag.NoIndex+": whole messages found: 8")
}

func TestMCAPPastALimitIsRefused(t *testing.T) {
	chunk := func(compression string, size int, records []byte) []byte {
		return mcapRecord(opChunk, u64(0), u64(0), u64(size), u32(0), text(compression), u64(len(records)), records)
	}
	hugeWindow := []byte(zstdMagic + "\x00\xa0\x01\x00\x00")
	for want, records := range map[string][]byte{
		"a chunk of 1073741825 bytes is over the limit": chunk("zstd", bag.MaxChunkSize+1, compress(nil)),
		"128 MiB for a window":                          chunk("zstd", 10, hugeWindow),
		"header of 1048577 bytes is over the limit":     append([]byte{opChannel}, u64(bag.MaxHeaderSize+1)...),
		`compression is "brotli", not none`:             chunk("brotli", 10, nil),
	} {
		_, err := readMCAP(t.Context(), sectionOf(append([]byte(mcapMagic), records...)))
		wantError(t, err, want)
	}

	// The message is mostly a hole in the file.
	head := slices.Concat([]byte(mcapMagic), descriptions(), []byte{opMessage}, u64(messageHeadSize+bag.MaxMessageSize+1), u16(1))
	r, err := readMCAP(t.Context(), io.NewSectionReader(zeroPadded(head), 0, int64(len(head))+20+bag.MaxMessageSize+1))
	check(t, err)
	if _, err := readAll(r, everything); !errors.Is(err, bag.ErrLimit) {
		t.Errorf("a long message gives %v", err)
	}
}

// zeroPadded is a file that goes on with zeros.
type zeroPadded []byte

func (z zeroPadded) ReadAt(p []byte, pos int64) (int, error) {
	clear(p)
	copy(p, z[min(pos, int64(len(z))):])
	return len(p), nil
}

func TestMCAPImagesAreNotRead(t *testing.T) {
	for _, o := range []mcapOptions{{}, {noChunks: true}, {noSummary: true}} {
		data := o.build(samples(40, 1<<20))
		file := &countingFile{ReaderAt: bytes.NewReader(data)}
		r, err := readMCAP(t.Context(), io.NewSectionReader(file, 0, int64(len(data))))
		check(t, err)
		got, err := readAll(r, firstTopic)
		if err != nil || len(got) != 20 || file.bytes > len(data)/40 {
			t.Errorf("%+v: read %d bytes of %d for %d messages, with the error %v", o, file.bytes, len(data), len(got), err)
		}
	}
}

func TestScansCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	data := mcapOptions{noSummary: true}.build(samples(4, 0))
	_, mcapErr := readMCAP(ctx, sectionOf(data))
	_, sqliteErr := readDatabase(ctx, t, sectionOf(buildSQLite(t, samples(4, 0), "")))
	_, zstdErr := expand(ctx, io.Discard, sectionOf(compress(data)), FreeExpansion)
	for _, err := range []error{mcapErr, sqliteErr, zstdErr} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzMCAP(f *testing.F) {
	for _, o := range mcapKinds {
		data := o.build(samples(6, 3))
		f.Add(data)
		f.Add(data[:len(data)/2])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, err := readMCAP(t.Context(), sectionOf(data)); err == nil {
			checkConsistent(t, r)
		}
	})
}
