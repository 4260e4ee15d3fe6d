package msg

import "time"

// Time is a ROS time, counted from the Unix epoch or from a simulation's start.
type Time struct{ Sec, Nsec uint32 }

// TimeOf converts a time. One before the epoch, such as the zero time.Time, becomes zero.
func TimeOf(t time.Time) Time {
	if t.Unix() < 0 {
		return Time{}
	}
	return Time{uint32(t.Unix()), uint32(t.Nanosecond())}
}

// Time converts the time. Zero becomes the Unix epoch.
func (t Time) Time() time.Time { return time.Unix(int64(t.Sec), int64(t.Nsec)) }

func (t Time) encode(buf []byte) []byte { return appendUint32(appendUint32(buf, t.Sec), t.Nsec) }
func (r *reader) time() Time            { return Time{r.uint32(), r.uint32()} }

// Header is std_msgs/Header.
type Header struct {
	Seq     uint32
	Stamp   Time
	FrameID string
}

// The bytes of a header that names no frame.
const (
	ros1HeaderSize = 16
	minHeaderSize  = 12 // in either encoding
)

func (h *Header) encode(buf []byte) []byte {
	return appendString(h.Stamp.encode(appendUint32(buf, h.Seq)), h.FrameID)
}

func (r *reader) header() Header {
	if r.cdr {
		return Header{Stamp: r.time(), FrameID: r.string()}
	}
	return Header{r.uint32(), r.time(), r.string()}
}

// Empty is std_msgs/Empty.
type Empty struct{}

// Type implements [Message].
func (*Empty) Type() Type { return types["std_msgs/Empty"] }

// Encode implements [Message].
func (*Empty) Encode(buf []byte) []byte { return buf }

// Decode implements [Message].
func (m *Empty) Decode(data []byte) error { return decodeROS1(data, m) }

// read takes nothing: the one byte that CDR gives an empty message passes as padding.
func (*Empty) read(*reader) {}

// String is std_msgs/String.
type String struct{ Data string }

// Type implements [Message].
func (*String) Type() Type { return types["std_msgs/String"] }

// Encode implements [Message].
func (m *String) Encode(buf []byte) []byte { return appendString(buf, m.Data) }

// Decode implements [Message].
func (m *String) Decode(data []byte) error { return decodeROS1(data, m) }

func (m *String) read(r *reader) { m.Data = r.string() }
