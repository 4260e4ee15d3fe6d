package rosbag2

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gridstar/ros/bag"
	"gridstar/ros/bag/internal/stream"
)

// runRows is the number of messages at which a run ends. A run's position and size count in the ids of its rows.
const runRows = 4096

// sqliteFile is the storage of a sqlite3 file.
type sqliteFile struct {
	contents
	db *database
}

// readSQLite indexes a database by reading its rows but for their data. Of one that was not closed or is cut off,
// it keeps the rows before the first that is not whole.
func readSQLite(ctx context.Context, db *database) (storage, error) {
	s := &sqliteFile{contents{bag.NewIndex("row")}, db}
	err := s.readTables(ctx)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, bag.ErrLimit), errors.Is(err, errNoTables) && db.whole:
		return nil, err
	case err != nil && db.whole:
		return nil, fmt.Errorf("the database cannot be read: %w", err)
	case err != nil:
		s.Lose("the rest of the database is lost: %v", err)
	}
	if !db.whole {
		s.NoteScan("the database was not closed or is cut off")
	}
	return s, nil
}

var errNoTables = errors.New("the database lacks the tables topics and messages of a ROS 2 bag")

func (s *sqliteFile) readTables(ctx context.Context) error {
	// A small cache, since a split bag has one for each file and pages are read in order.
	if _, err := s.db.ExecContext(ctx, "PRAGMA cache_size = 32"); err != nil {
		return err
	}
	// A view or a computed column could run for any time.
	var tables, profiles int
	err := s.db.QueryRowContext(ctx, `SELECT
		(SELECT count(*) FROM pragma_table_list AS t WHERE name IN ('topics', 'messages') AND type = 'table'
			AND NOT EXISTS (SELECT 1 FROM pragma_table_xinfo(t.name) WHERE hidden)),
		(SELECT count(*) FROM pragma_table_info('topics') WHERE name = 'offered_qos_profiles')`).Scan(&tables, &profiles)
	if err != nil {
		return err
	}
	if tables != 2 {
		return errNoTables
	}
	if err := s.readTopics(ctx, profiles > 0); err != nil {
		return err
	}
	return s.readRuns(ctx)
}

// eachRow calls visit for each row of a query.
func (s *sqliteFile) eachRow(ctx context.Context, query string, visit func(*sql.Rows) error) error {
	rows, err := s.db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		err = visit(rows)
	}
	return cmp.Or(err, rows.Err(), rows.Close())
}

var errRowOrder = errors.New("its rows are out of order") // as in a tree whose pages repeat

func (s *sqliteFile) readTopics(ctx context.Context, hasProfiles bool) error {
	profiles := "offered_qos_profiles"
	if !hasProfiles { // before Foxy
		profiles = "''"
	}
	size := "octet_length(name) + octet_length(type) + octet_length(serialization_format) + octet_length(" + profiles + ")"
	var texts []string
	for _, column := range [...]string{"name", "type", "serialization_format", profiles} {
		texts = append(texts, fmt.Sprintf("iif(%s > %d, '', %s)", size, bag.MaxHeaderSize, column))
	}
	return s.eachRow(ctx, "SELECT id, "+size+", "+strings.Join(texts, ", ")+" FROM topics", func(row *sql.Rows) error {
		var id uint32
		var size int64
		var t topic
		if err := row.Scan(&id, &size, &t.name, &t.typeName, &t.encoding, &t.profiles); err != nil {
			return err
		}
		if s.Connections[id] != nil {
			return errRowOrder
		}
		if err := stream.CheckLimit("a connection's description", size, bag.MaxHeaderSize); err != nil {
			return err
		}
		return s.addTopic(id, t)
	})
}

// rowsQuery lists each message's id, topic, time and size, and whether a search for its id finds it.
func (s *sqliteFile) rowsQuery() string {
	size, findable := "octet_length(data)", "TRUE" // neither reads anything more
	if s.db.cut {
		// The plus makes SQLite read the data, which may not all be there. In a tree that is half written,
		// some rows are only reached by stepping from the one before.
		size = fmt.Sprintf("iif(%s > %d, %[1]s, octet_length(+data))", size, bag.MaxMessageSize)
		findable = "EXISTS (SELECT 1 FROM messages WHERE rowid = m.rowid)"
	}
	return fmt.Sprintf("SELECT rowid, topic_id, timestamp, %s, %s FROM messages AS m NOT INDEXED", size, findable)
}

// readRuns cuts the messages into runs of rows.
func (s *sqliteFile) readRuns(ctx context.Context) error {
	var run bag.Chunk
	defer func() { s.Add(run) }()
	var rows, bytes, previous int64
	return s.eachRow(ctx, s.rowsQuery(), func(row *sql.Rows) error {
		var id, topic, nanoseconds, size int64
		var findable bool
		if err := row.Scan(&id, &topic, &nanoseconds, &size, &findable); err != nil {
			return err
		}
		if id <= previous || (!findable && (rows == 0 || bytes > bag.MaxChunkSize)) {
			return errRowOrder
		}
		previous = id
		if topic < 0 || topic > math.MaxUint32 || s.Connections[uint32(topic)] == nil {
			return nil // rosbag2 removes a topic and leaves its messages, which it then does not play
		}
		if findable && (rows == 0 || rows >= runRows || bytes >= runBytes) {
			s.Add(run)
			run, rows, bytes = bag.Chunk{Pos: id}, 0, 0
		}
		recorded := time.Unix(0, nanoseconds)
		if err := s.Count(&run, uint32(topic), 1, recorded, recorded); err != nil {
			return err
		}
		run.Size = id - run.Pos + 1
		rows++
		bytes += size
		return nil
	})
}

// Messages implements [bag.Storage].
func (s *sqliteFile) Messages(c *bag.Chunk, wanted bag.Selection) ([]bag.Message, error) {
	var topics []string
	for _, id := range slices.Sorted(maps.Keys(wanted)) {
		topics = append(topics, strconv.FormatUint(uint64(id), 10))
	}
	// The count ends the query before it steps past the run, where the file may be cut off.
	query := fmt.Sprintf(`SELECT topic_id, timestamp, octet_length(data), iif(octet_length(data) > %d, NULL, data) FROM messages NOT INDEXED
		WHERE rowid BETWEEN %d AND %d AND topic_id IN (%s) LIMIT %d`,
		bag.MaxMessageSize, c.Pos, c.Pos+c.Size-1, strings.Join(topics, ","), wanted.CountIn(c))
	var messages []bag.Message
	err := s.eachRow(context.Background(), query, func(row *sql.Rows) error {
		var topic, nanoseconds, size int64
		var data []byte
		if err := row.Scan(&topic, &nanoseconds, &size, &data); err != nil {
			return err
		}
		messages = append(messages, bag.Message{Connection: wanted[uint32(topic)], Time: time.Unix(0, nanoseconds), Data: data})
		return stream.CheckLimit("a message", size, bag.MaxMessageSize)
	})
	return messages, err
}
