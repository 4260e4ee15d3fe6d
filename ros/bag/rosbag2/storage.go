package rosbag2

import (
	"cmp"
	"errors"
	"regexp"
	"sync"
	"time"

	"gridstar/ros/bag"
	"gridstar/ros/msg"
)

// runBytes is the size at which messages that are not stored in chunks are cut into runs, which stand in for them.
const runBytes = 1 << 20

// storage is a file of either format.
type storage interface {
	bag.Storage
	index() *bag.Index
}

// contents is what both formats know of a file.
type contents struct{ *bag.Index }

func (c contents) index() *bag.Index { return c.Index }

// Opening implements [bag.Storage].
func (c contents) Opening() time.Time {
	start, _ := c.Span()
	return start
}

// topic is how a storage file describes a connection.
type topic struct {
	name, typeName, encoding string
	profiles                 string // the publishers' QoS, as YAML
}

// addTopic adds a connection, unless its number is known.
func (c contents) addTopic(id uint32, t topic) error {
	if c.Connections[id] != nil {
		return nil
	}
	if t.name == "" {
		return errors.New("a connection has no topic")
	}
	if err := c.Reserve(int64(len(t.name) + len(t.typeName) + len(t.encoding) + len(t.profiles))); err != nil {
		return err
	}
	encoding := msg.Encoding(cmp.Or(t.encoding, "unnamed"))
	if t.encoding == "ros1" {
		encoding = msg.ROS1
	}
	c.Connections[id] = &bag.Connection{
		Topic: t.name, Type: encoding.TypeNamed(t.typeName), Encoding: encoding, Latching: transientLocal().MatchString(t.profiles),
	}
	return nil
}

// transientLocal matches a durability in QoS as YAML, which is a number before version 9 of the format and then a word.
var transientLocal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bdurability: *(1|transient_local)\b`)
})
