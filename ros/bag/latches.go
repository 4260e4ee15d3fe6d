package bag

import "crypto/sha256"

// latches holds, by topic, the digests of the first and the last message that each latching publisher has in each part.
// Some versions of the recorder copy the one, and some the other.
type latches map[string]map[latch]digests

type digests struct{ first, last [sha256.Size]byte }

type latch struct {
	part       int
	connection *Connection
}

// repeats reports whether a message is the recorder's copy, at the head of a part, of one latched in an earlier part.
// Taken for a new message, such a copy would send an old goal again, or undo a map's patches. Call it in time order.
func (l latches) repeats(m Message, from *source) bool {
	c := m.Connection
	if m.Time.Equal(from.opening) && len(l[c.Topic]) > 0 {
		digest := sha256.Sum256(m.Data)
		for earlier, latched := range l[c.Topic] {
			samePublisher := earlier.connection == c || c.CallerID == "" // some recorders write the copy without its publisher
			if earlier.part < from.order && samePublisher && (latched.first == digest || latched.last == digest) {
				return true
			}
		}
	}
	if c.Latching {
		if l[c.Topic] == nil {
			l[c.Topic] = map[latch]digests{}
		}
		held, known := l[c.Topic][latch{from.order, c}]
		if held.last = sha256.Sum256(m.Data); !known {
			held.first = held.last
		}
		l[c.Topic][latch{from.order, c}] = held
	}
	return false
}
