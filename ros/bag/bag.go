// Package bag reads and writes ROS 1 bag files of version 2.0.
//
// A [Reader] streams chosen topics in time order and in bounded memory, from plain, bz2 and lz4 chunks.
// Of a recording that was cut off it reads every whole message. [Join] reads the parts of a split recording as one.
// A [Writer] gives the same bytes for the same calls.
//
// Another format becomes a Reader through an [Index] and a [Storage], as ROS 2's do in [gridstar/ros/bag/rosbag2].
package bag

import (
	"time"

	"gridstar/ros/bag/internal/stream"
	"gridstar/ros/msg"
)

// ErrLimit marks a file that passes one of the package's limits.
var ErrLimit = stream.ErrLimit

// Limits on what a file can make a reader hold, in bytes. Each is checked before anything is allocated.
const (
	// MaxMessageSize is the longest message that is read or written. A longer one on a topic that is not read does no harm.
	MaxMessageSize = 256 << 20
	// MaxChunkSize is the most that a chunk may expand to.
	MaxChunkSize = 1 << 30
	// MaxHeaderSize is the longest header of a record, and the longest description of a connection.
	MaxHeaderSize = 1 << 20
	// MaxConnectionBytes bounds the descriptions of all connections together.
	MaxConnectionBytes = 64 << 20
)

// Connection is one publisher on one topic.
type Connection struct {
	Topic    string
	Type     msg.Type
	CallerID string // the publisher's node; may be empty
	Latching bool   // or, in ROS 2, transient local
	Encoding msg.Encoding
}

// Message is one recorded message.
type Message struct {
	Connection *Connection
	Time       time.Time // when it was recorded
	Data       []byte    // without a length prefix; the caller's to keep
}

// Decode replaces into with the message, whatever its encoding.
func (m Message) Decode(into msg.Message) error { return m.Connection.Encoding.Decode(m.Data, into) }

// Compression is how a chunk is stored.
type Compression string

// The compressions. BZ2 can only be read.
const (
	Plain Compression = "none"
	BZ2   Compression = "bz2"
	LZ4   Compression = "lz4"
)
