package rosbag2

import (
	"bytes"
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"gridstar/ros/bag"
	"gridstar/ros/msg"
	"gridstar/test/rosbags"
)

type decoded struct {
	Topic    string
	Latching bool
	Time     time.Time
	Message  msg.Message
}

// decodeAll decodes the messages of every type that ROS 1 and ROS 2 share, and requires each to occur.
func decodeAll(t *testing.T, r *bag.Reader) (all []decoded) {
	t.Helper()
	for _, blank := range []func() msg.Message{
		blankOf[msg.Empty], blankOf[msg.String], blankOf[msg.Clock], blankOf[msg.DiagnosticStatus], blankOf[msg.TFMessage],
		blankOf[msg.LaserScan], blankOf[msg.PoseStamped], blankOf[msg.PoseWithCovarianceStamped], blankOf[msg.Odometry],
		blankOf[msg.Path], blankOf[msg.OccupancyGrid], blankOf[msg.OccupancyGridUpdate],
	} {
		before := len(all)
		for m, err := range r.Messages(func(c *bag.Connection) bool { return c.Type.MD5 == blank().Type().MD5 }) {
			check(t, err)
			d := decoded{m.Connection.Topic, m.Connection.Latching, m.Time, blank()}
			check(t, m.Decode(d.Message))
			all = append(all, d)
		}
		if len(all) == before {
			t.Errorf("there is no %T", blank())
		}
	}
	return all
}

func blankOf[T any, P interface {
	*T
	msg.Message
}]() msg.Message {
	return P(new(T))
}

// fingerprint returns the digest and the time of change of everything in a folder, and makes it read-only.
func fingerprint(t *testing.T, folder string) map[string]string {
	t.Helper()
	prints := map[string]string{}
	check(t, filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		check(t, err)
		data, _ := os.ReadFile(path) // a folder has none
		digest := sha256.Sum256(data)
		prints[path] = info.ModTime().String() + string(digest[:])
		t.Cleanup(func() { check(t, os.Chmod(path, 0o700)) })
		return os.Chmod(path, 0o500)
	}))
	return prints
}

func TestBagsOfRosbagsHoldWhatItsROS1BagDoes(t *testing.T) {
	const killed = "sqlite3_killed"
	recorded, spools := t.TempDir(), t.TempDir()
	names := append([]string{killed}, rosbags.Whole...)
	rosbags.Record(t, recorded, append(names, "ros1.bag")...)
	folder := filepath.Join(t.TempDir(), "file:a b?mode=rw#%41 é*[")
	check(t, os.Rename(recorded, folder))
	before := fingerprint(t, folder)

	data, err := os.ReadFile(filepath.Join(folder, "ros1.bag"))
	check(t, err)
	ros1, err := bag.NewReader(t.Context(), bytes.NewReader(data), int64(len(data)))
	check(t, err)
	want := decodeAll(t, ros1)
	t.Setenv("TMPDIR", spools)
	for _, name := range names {
		b, err := Open(t.Context(), filepath.Join(folder, name))
		check(t, err)
		if diff := cmp.Diff(want, decodeAll(t, b.Reader)); diff != "" {
			t.Errorf("%s:\n%.2000s", name, diff)
		}
		if (len(b.Losses()) > 0) != (name == killed) {
			t.Errorf("%s has the losses %q", name, b.Losses())
		}
		check(t, b.Close())
	}
	if diff := cmp.Diff(before, fingerprint(t, folder)); diff != "" {
		t.Errorf("the bags have changed:\n%s", diff)
	}
	if left, err := os.ReadDir(spools); err != nil || len(left) > 0 {
		t.Errorf("the temporary folder holds %v, with the error %v", left, err)
	}
}
