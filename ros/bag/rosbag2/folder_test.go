package rosbag2

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gridstar/ros/bag"
)

func metadataOf(lines ...string) []byte {
	return []byte("rosbag2_bagfile_information:\n  " + strings.Join(lines, "\n  "))
}

func TestFoldersAsRecordersLeaveThem(t *testing.T) {
	all := samples(16, 100_000)
	first, second := mcapOptions{}.build(all[:8]), mcapOptions{}.build(all[8:])
	packed := compress(second)
	both := metadataOf("relative_file_paths: [run/a_0.mcap, a_1.mcap.zstd]")
	for _, c := range []struct {
		files    map[string][]byte
		messages int
		loss     string
	}{
		{map[string][]byte{metadataName: both, "a_0.mcap": first, "a_1.mcap.zstd": packed, "notes.txt": nil}, 16, ""},
		{map[string][]byte{metadataName: both, "a_0.mcap": first, "a_1.mcap.zstd": packed, "a_1.mcap": second[:99]}, 16, ""},
		{map[string][]byte{metadataName: both, "a_0.mcap": first, "a_1.mcap": second}, 16, ""},
		{map[string][]byte{metadataName: both, "a_0.mcap": first}, 8, `"a_1.mcap.zstd" is missing`},
		{map[string][]byte{metadataName: both, "a_0.mcap": first, "b.mcap": second}, 8, `"b.mcap" is not read`},
		{map[string][]byte{metadataName: both, "a_0.mcap": first, "a_1.mcap.zstd": packed[:len(packed)*3/4]}, 13, "a_1.mcap.zstd: the compressed file is cut off"},
		{map[string][]byte{metadataName: both[:40], "a_0.mcap": first, "a_1.mcap": second}, 16, "metadata.yaml is cut off or damaged"},
		{map[string][]byte{"a_0.mcap": first, "a_1.mcap": second, "a_1.mcap.zstd": packed[:99], "._a_0.mcap": {1}}, 16, "has no metadata.yaml"},
		{map[string][]byte{"a_0.mcap": first, "a_1.mcap": nil}, 8, "a_1.mcap: the file is empty"},
		{map[string][]byte{"a_0.mcap": first, "a_1.db3": buildSQLite(t, all[8:], "")}, 16, "has no metadata.yaml"},
	} {
		r, err := openFiles(t, c.files)
		check(t, err)
		wantLoss(t, r, c.loss)
		if got := mustRead(t, r); !slices.Equal(got, all[:c.messages]) || (c.loss == "" && len(r.Losses()) > 0) {
			t.Errorf("for %q: got %d messages and the losses %q, want the first %d", c.loss, len(got), r.Losses(), c.messages)
		}
	}
}

func TestFoldersThatCannotBeReadAreNamed(t *testing.T) {
	const listed = "relative_file_paths: [a.mcap]"
	whole := mcapOptions{}.build(samples(8, 1000))
	damaged := compress(whole)
	damaged[len(damaged)/2]++
	for want, files := range map[string]map[string][]byte{
		"the folder holds no ROS 2 bag":        {"a.bag": nil},
		`"a.mcap" is missing`:                  {metadataName: metadataOf(listed)},
		`storage is "rosbag_v2"`:               {metadataName: metadataOf(listed, "storage_identifier: rosbag_v2")},
		`compression is "xz"`:                  {metadataName: metadataOf(listed, "compression_format: xz")},
		"over the limit of 8 MiB":              {metadataName: make([]byte, MaxMetadataSize+1)},
		"a.mcap: this is neither":              {"a.mcap": []byte("text")},
		"once expanded, this is neither":       {"a.mcap.zstd": compress(make([]byte, 99))},
		"the compressed file cannot be read":   {"a.mcap.zstd": damaged},
		"a.mcap and b.mcap hold the same reco": {"a.mcap": whole, "b.mcap": whole},
	} {
		_, err := openFiles(t, files)
		wantError(t, err, want)
	}
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "absent"))
	_, _, err := new(Bag).expandFile(t.Context(), sectionOf(compress(whole)))
	wantError(t, err, "set TMPDIR")
}

// bomb returns a zstd frame of zeros that does not state its size.
func bomb(mebibytes int) []byte {
	const block, lastBlock = "\x02\x00\x10\x00", "\x01\x00\x00" // one zero 128 Ki times, and nothing
	return []byte(zstdMagic + "\x00\x58" + strings.Repeat(block, 8*mebibytes) + lastBlock)
}

func TestBombsAreRefused(t *testing.T) {
	header := compress([]byte(mcapMagic + strings.Repeat(" ", 20)))
	size, err := expand(t.Context(), io.Discard, sectionOf(slices.Concat(header, bomb(8))), 8<<20)
	if err != nil || size != 8<<20+28 {
		t.Errorf("within the limit, got %d bytes and the error %v", size, err)
	}
	if _, err := expand(t.Context(), io.Discard, sectionOf(slices.Concat(header, bomb(1<<14))), 8<<20); !errors.Is(err, bag.ErrLimit) {
		t.Errorf("a file gives %v", err)
	}
	claim := slices.Concat([]byte(zstdMagic+"\xe0"), u64(bag.MaxMessageSize+1), []byte("\x01\x00\x00"))
	for _, data := range [][]byte{claim, bomb(1 << 10)} {
		r, err := openFiles(t, map[string][]byte{"a.mcap": mcapOptions{}.build([]sample{{1, 1, "small"}, {2, 2, string(data)}})})
		check(t, err)
		_, err = readAll(r, firstTopic)
		check(t, err)
		_, err = readAll(r, everything)
		wantError(t, err, `a message on "/topic2" cannot be read: zstd data is over the limit`)
	}
}

func FuzzMetadata(f *testing.F) {
	const topics = "topics_with_message_count:\n  - topic_metadata:\n      name: /map\n      offered_qos_profiles: "
	f.Add(metadataOf("storage_identifier: mcap", "relative_file_paths: [../a.mcap]", topics+"[{durability: transient_local}]"))
	f.Add(metadataOf("compression_format: &z zstd", "relative_file_paths: [*z]", topics+`"- durability: 1\n"`))
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := parseMetadata(text)
		if err != nil {
			return
		}
		if latched := m.latched(); len(latched) > len(m.Topics) {
			t.Errorf("%v are latched, of %d topics", latched, len(m.Topics))
		}
		present := map[string]bool{"a.mcap": true, "a.mcap.zstd": true}
		if names, _ := chooseFiles(present, m.files()); slices.ContainsFunc(names, func(name string) bool { return !present[name] }) {
			t.Errorf("%q are not all in the folder", names)
		}
	})
}

func FuzzExpand(f *testing.F) {
	header := compress(mcapOptions{}.build(samples(4, 10)))
	f.Add(header)
	f.Add(slices.Concat(header, bomb(1)))
	f.Fuzz(func(t *testing.T, data []byte) {
		var expanded bytes.Buffer
		size, err := expand(t.Context(), &expanded, sectionOf(data), 0)
		if expanded.Len() > MaxExpansionRatio*len(data) || (err == nil && size != int64(expanded.Len())) {
			t.Errorf("%d bytes expand to %d, and %d are reported", len(data), expanded.Len(), size)
		}
	})
}
