package bag

import "crypto/sha256"

// latches holds, by topic, the digest of the last message that each latching publisher has in each part.
type latches map[string]map[latch][sha256.Size]byte

type latch struct {
	part       int
	connection *Connection
}

// repeats reports whether a message is the recorder's copy, at the head of a part, of one latched in an earlier part.
// Taken for a new message, such a copy would send an old goal again, or undo a map's patches. Call it in time order.
func (l latches) repeats(m Message, from *source) bool {
	c := m.Connection
	if m.Time.Equal(from.opening.time()) && len(l[c.Topic]) > 0 {
		digest := sha256.Sum256(m.Data)
		for earlier, latched := range l[c.Topic] {
			samePublisher := earlier.connection == c || c.CallerID == "" // some recorders write the copy without its publisher
			if earlier.part < from.order && samePublisher && latched == digest {
				return true
			}
		}
	}
	if c.Latching {
		if l[c.Topic] == nil {
			l[c.Topic] = map[latch][sha256.Size]byte{}
		}
		l[c.Topic][latch{from.order, c}] = sha256.Sum256(m.Data)
	}
	return false
}
