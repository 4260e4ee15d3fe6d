package ros

import "time"

// Limits on what peers can make a node hold. In addition a connection header may have 1 MiB, and an
// XML-RPC body 16 MiB and 64 levels; the XML-RPC port takes 256 clients and a call may last 3 s.
const (
	// MaxMessageSize is the longest message or service response that is read, in bytes.
	MaxMessageSize = 256 << 20
	// MaxRequestSize is the longest service request that is read, in bytes.
	MaxRequestSize = 1 << 20
	// MaxConnections bounds a node's subscribers and service clients together, and the publishers
	// of each topic that it subscribes to.
	MaxConnections = 256
	// MaxQueueBytes is the backlog past which a subscriber loses its oldest messages.
	MaxQueueBytes = 64 << 20
)

const (
	handshakeTimeout = 5 * time.Second
	// flushTimeout is how long closing waits for subscribers to take what was published.
	flushTimeout = time.Second
	// unregisterTimeout is how long a closing node waits for the master.
	unregisterTimeout = time.Second
	// masterPoll is how often the node asks whether the master is there and still knows it.
	masterPoll = 500 * time.Millisecond
	// The pause before dialling a publisher again doubles from firstRedial to lastRedial.
	firstRedial = 100 * time.Millisecond
	lastRedial  = 2 * time.Second
)
