package msg

import (
	"fmt"
	"strings"
)

// Encoding is how a message's bytes are laid out. Values other than ROS1 and CDR name what cannot be read.
type Encoding string

// The encodings that can be read.
const (
	ROS1 Encoding = ""
	CDR  Encoding = "cdr" // that of ROS 2
)

// portable is a message that has the same fields in ROS 1 and ROS 2, but for a header's seq.
type portable interface {
	Message
	read(*reader)
}

var portables = []portable{
	(*Empty)(nil), (*String)(nil), (*Clock)(nil), (*DiagnosticStatus)(nil), (*TFMessage)(nil), (*LaserScan)(nil),
	(*PoseStamped)(nil), (*PoseArray)(nil), (*PoseWithCovarianceStamped)(nil), (*Odometry)(nil), (*Path)(nil),
	(*OccupancyGrid)(nil), (*OccupancyGridUpdate)(nil),
}

// Check returns an error if the encoding cannot be read.
func (e Encoding) Check() error {
	if e != ROS1 && e != CDR {
		return fmt.Errorf("its encoding is %.40q, and only cdr and ros1 can be read", string(e))
	}
	return nil
}

// Decode replaces m with the message in data. A grid's cells alias data.
func (e Encoding) Decode(data []byte, m Message) error {
	if err := e.Check(); err != nil {
		return err
	}
	if e == ROS1 {
		return m.Decode(data)
	}
	fields, ok := m.(portable)
	if !ok {
		return fmt.Errorf("a %s cannot be read from CDR", m.Type().Name)
	}
	return decodeCDR(data, fields)
}

// TypeNamed returns the type that a recording in this encoding calls "nav_msgs/msg/Path" or "nav_msgs/Path".
// A type that this package does not have in the encoding has only its name.
func (e Encoding) TypeNamed(name string) Type {
	ros1Name := strings.Replace(name, "/msg/", "/", 1)
	if t, known := types[ros1Name]; known && e == ROS1 {
		return t
	}
	for _, m := range portables {
		if t := m.Type(); t.Name == ros1Name {
			return t
		}
	}
	return Type{Name: name}
}

func decodeROS1(data []byte, m portable) error {
	r := reader{data: data}
	m.read(&r)
	return r.finish(m)
}
