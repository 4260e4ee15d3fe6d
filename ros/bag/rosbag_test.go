package bag

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gridstar/test/prereq"
)

func python(t *testing.T, script string, args ...string) string {
	t.Helper()
	prereq.Programs(t, "rosbag")
	cmd := exec.CommandContext(t.Context(), "/usr/bin/python3", append([]string{"-c", script}, args...)...)
	var problems strings.Builder
	cmd.Stderr = &problems
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &problems)
	}
	return string(output)
}

const listMessages = `
import hashlib, sys, rosbag
for topic, m, t in rosbag.Bag(sys.argv[1]).read_messages(raw=True):
    print("%020d" % t.to_nsec(), topic, m[0], m[2], hashlib.sha256(m[1]).hexdigest())
`

// matchesRosbag compares a file's messages, with and without its index, to rosbag's. That orders equal times otherwise.
func matchesRosbag(t *testing.T, path string) {
	t.Helper()
	want := slices.Sorted(strings.Lines(python(t, listMessages, path)))
	data, err := os.ReadFile(path)
	check(t, err)
	if losses := open(t, data).Losses(); len(losses) > 0 {
		t.Errorf("a whole bag has losses: %q", losses)
	}
	for _, data := range [][]byte{data, unindexed(data)} {
		messages, err := readAll(t, data, everything)
		check(t, err)
		var got []string
		for _, m := range messages {
			c := m.Connection
			got = append(got, fmt.Sprintf("%020d %s %s %s %x\n", m.Time.UnixNano(), c.Topic, c.Type.Name, c.Type.MD5, sha256.Sum256(m.Data)))
		}
		if slices.Sort(got); !slices.Equal(got, want) || !slices.IsSortedFunc(messages, byTime) {
			t.Errorf("got %d messages that differ from rosbag's %d, or are out of order", len(got), len(want))
		}
	}
}

func TestRealBagsReadAsInRosbag(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(prereq.Data(t, "bags"), "*", "*.bag"))
	if err != nil || len(paths) == 0 {
		t.Fatal("no bags found", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			matchesRosbag(t, path)
		})
	}
}

func TestRosbagReadsWhatIsWritten(t *testing.T) {
	for _, compression := range []Compression{Plain, LZ4} {
		chunks := randomChunks(3, 5, 20)
		chunks[2][0].Data = make([]byte, 3<<20) // several lz4 blocks
		path := filepath.Join(t.TempDir(), "test.bag")
		check(t, os.WriteFile(path, build(t, compression, chunks...), 0o600))
		matchesRosbag(t, path)
	}
}

func TestARecorderKilledInMidChunk(t *testing.T) {
	const record = `
import os, sys, genpy, rosbag
from std_msgs.msg import String
file = open(sys.argv[1], "w+b")
bag = rosbag.Bag(file, "w", compression=sys.argv[2], chunk_threshold=10000)
for i in range(25):
    bag.write("/text", String("x" * 1000), genpy.Time(1 + i))
file.flush()
os._exit(0)
`
	// A compressor still holds the last five.
	for compression, want := range map[Compression]int{Plain: 25, BZ2: 20, LZ4: 20} {
		path := filepath.Join(t.TempDir(), "test.bag.active")
		python(t, record, path, string(compression))
		data, err := os.ReadFile(path)
		check(t, err)
		messages, err := readAll(t, data, everything)
		losses := strings.Join(open(t, data).Losses(), "; ")
		if err != nil || len(messages) != want || !strings.Contains(losses, "no index") || !strings.Contains(losses, "unfinished") {
			t.Errorf("%s: got %d messages, %v and %q, want %d", compression, len(messages), err, losses, want)
		}
	}
}
