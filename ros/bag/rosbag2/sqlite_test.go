package rosbag2

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gridstar/ros/bag"
	"gridstar/ros/msg"
)

const pageSize = 1024

// buildSQLite writes a database, and then runs more statements on it.
func buildSQLite(tb testing.TB, all []sample, statements string) []byte {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "test.db3")
	db, err := sql.Open("sqlite", path)
	check(tb, err)
	db.SetMaxOpenConns(1)
	run := func(query string, values ...any) {
		_, err := db.ExecContext(tb.Context(), query, values...)
		check(tb, err)
	}
	run(`PRAGMA page_size = 1024; PRAGMA synchronous = OFF; BEGIN;
		CREATE TABLE topics(id INTEGER PRIMARY KEY, name TEXT, type TEXT, serialization_format TEXT, offered_qos_profiles TEXT);
		CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id INTEGER, timestamp INTEGER, data BLOB);
		INSERT INTO topics VALUES (1, '/topic1', 'std_msgs/msg/String', 'cdr', '- durability: 1'), (2, '/topic2', 'a/msg/B', 'cdr', '- durability: 2')`)
	for _, m := range all {
		run("INSERT INTO messages VALUES (NULL, ?, ?, ?)", m.topic, m.time, []byte(m.data))
	}
	run("COMMIT;" + statements)
	check(tb, db.Close())
	data, err := os.ReadFile(path)
	check(tb, err)
	return data
}

func readDatabase(ctx context.Context, tb testing.TB, file *io.SectionReader) (*bag.Reader, error) {
	tb.Helper()
	db, err := openDatabase(file, nil)
	if err != nil {
		return nil, err
	}
	tb.Cleanup(func() { check(tb, db.Close()) })
	s, err := readSQLite(ctx, db)
	if err != nil {
		return nil, err
	}
	return s.index().Reader(s), nil
}

func mustOpenSQLite(t *testing.T, data []byte) *bag.Reader {
	t.Helper()
	r, err := readDatabase(t.Context(), t, sectionOf(data))
	check(t, err)
	return r
}

func TestSQLiteComesInTimeOrder(t *testing.T) {
	want := samples(runRows+100, 0)
	for statements, latching := range map[string]bool{
		"":                          true,
		"PRAGMA journal_mode = WAL": true,
		"ALTER TABLE topics DROP COLUMN offered_qos_profiles":                     false,
		"INSERT INTO messages VALUES (NULL, 3, 1, 'of a topic that was removed')": true,
	} {
		r := mustOpenSQLite(t, buildSQLite(t, slices.Concat(want[50:], want[:50]), statements))
		topics := r.Topics()
		if !slices.Equal(mustRead(t, r), want) || len(r.Losses()) > 0 || topics[0].Latching != latching || topics[1].Latching {
			t.Errorf("after %q: got the topics %v and the losses %q, or other messages", statements, topics, r.Losses())
		}
	}
}

func TestEncodingsAreNamed(t *testing.T) {
	for format, want := range map[string]msg.Encoding{"cdr": msg.CDR, "ros1": msg.ROS1, "json": "json", "": "unnamed"} {
		r := mustOpenSQLite(t, buildSQLite(t, samples(1, 0), "UPDATE topics SET serialization_format = '"+format+"'"))
		if got := r.Topics()[0].Encoding; got != want {
			t.Errorf("%q gives %q", format, got)
		}
	}
}

func TestSQLiteCutAnywhereKeepsTheRowsBefore(t *testing.T) {
	const rowsInPage = 18 // which SQLite may store after their data
	all := samples(80, 3*pageSize)
	data := buildSQLite(t, all, "")
	for size := 100; size < len(data); size += pageSize / 2 {
		r := mustOpenSQLite(t, data[:size])
		wantLoss(t, r, "the database was not closed or is cut off")
		got := mustRead(t, r)
		if expected := size*len(all)/len(data) - rowsInPage; !slices.Equal(got, all[:len(got)]) || len(got) < expected {
			t.Fatalf("cut at %d: got %d messages, and want at least the first %d", size, len(got), expected)
		}
	}
}

func TestSQLiteKilledWithinACommitKeepsRowsThatOnlySteppingReaches(t *testing.T) {
	all := samples(100, 20)
	all[0].data = strings.Repeat("x", 1020*1100) // ends a run, and leaves room in its page
	data := buildSQLite(t, all, "")
	// The root of messages is the third page. Its first cell is a page's number, and then that page's last id.
	root := data[2*pageSize:]
	root[binary.BigEndian.Uint16(root[12:])+4] = 1
	r := mustOpenSQLite(t, append(data, make([]byte, pageSize)...))
	wantLoss(t, r, "the database was not closed")
	if got := mustRead(t, r); !slices.Equal(got, all) {
		t.Errorf("got %d messages", len(got))
	}
}

func TestSQLiteThatCannotBeReadIsNamed(t *testing.T) {
	all := samples(200, 50)
	damaged := buildSQLite(t, all, "")
	clear(damaged[len(damaged)-pageSize:])
	endless := "DROP TABLE messages; CREATE VIEW messages AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT id FROM n"
	for _, c := range []struct {
		data []byte
		want string
	}{
		{damaged, "the database cannot be read: database disk image is malformed"},
		{[]byte(sqliteMagic), "the database's header is damaged"},
		{buildSQLite(t, all, "DROP TABLE topics"), "lacks the tables"},
		{buildSQLite(t, all, endless), "lacks the tables"},
		{buildSQLite(t, all, "ALTER TABLE messages ADD COLUMN huge AS (zeroblob(9e8))"), "lacks the tables"},
		{buildSQLite(t, all, "UPDATE messages SET timestamp = -1"), "not between 1970 and 2106"},
		{buildSQLite(t, all, "UPDATE topics SET name = '"+strings.Repeat("a", bag.MaxHeaderSize)+"'"), "over the limit of 1 MiB"},
	} {
		_, err := readDatabase(t.Context(), t, sectionOf(c.data))
		wantError(t, err, c.want)
	}
}

func TestSQLiteImagesAreNotRead(t *testing.T) {
	data := buildSQLite(t, samples(40, 1<<20), "")
	file := &countingFile{ReaderAt: bytes.NewReader(data)}
	r, err := readDatabase(t.Context(), t, io.NewSectionReader(file, 0, int64(len(data))))
	check(t, err)
	got, err := readAll(r, firstTopic)
	if err != nil || len(got) != 20 || file.bytes > len(data)/100 {
		t.Errorf("read %d bytes of %d for %d messages, with the error %v", file.bytes, len(data), len(got), err)
	}
}

func FuzzSQLite(f *testing.F) {
	data := buildSQLite(f, samples(6, pageSize), "")
	f.Add(data)
	f.Add(data[:len(data)-pageSize])
	f.Add(buildSQLite(f, samples(60, 10), ""))
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, err := readDatabase(t.Context(), t, sectionOf(data)); err == nil {
			checkConsistent(t, r)
		}
	})
}
