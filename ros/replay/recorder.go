package replay

import (
	"io"

	"gridstar/ros/bag"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

// Recorder writes events to a bag, under the names that the node would publish them on.
type Recorder struct {
	bag             *bag.Writer
	plans, statuses bag.Connection
	buffer          []byte
}

// NewRecorder starts a bag in an empty file. Its chunks are plain, so its bytes depend on no compressor.
func NewRecorder(file io.WriteSeeker, names Names) *Recorder {
	connection := func(topic string, m msg.Message) bag.Connection {
		return bag.Connection{Topic: names.Resolve(topic), Type: m.Type(), CallerID: names.Name(), Latching: true}
	}
	return &Recorder{
		bag:      bag.NewWriter(file, bag.Plain),
		plans:    connection(bridge.PlanTopic, new(msg.Path)),
		statuses: connection(bridge.StatusTopic, new(msg.DiagnosticStatus)),
	}
}

// Add writes an event: its plan, then its status.
func (r *Recorder) Add(e *Event) error {
	if e.Plan != nil {
		r.buffer = e.Plan.Encode(r.buffer[:0])
		if err := r.bag.Write(r.plans, e.Time, r.buffer); err != nil {
			return err
		}
	}
	r.buffer = e.Status.Encode(r.buffer[:0])
	return r.bag.Write(r.statuses, e.Time, r.buffer)
}

// Close completes the bag, and leaves the file open.
func (r *Recorder) Close() error { return r.bag.Close() }
