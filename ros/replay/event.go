package replay

import (
	"io"
	"strconv"
	"strings"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/ros/bag"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

// Event is what the node would publish in one step.
type Event struct {
	Time   time.Time
	Status *msg.DiagnosticStatus
	Plan   *msg.Path // nil if none is published; without poses if it means stop
}

// Outcome returns the status word and its reason.
func (e *Event) Outcome() (status planner.Status, reason string) {
	word, reason, _ := strings.Cut(e.Status.Message, ": ")
	return planner.Status(word), reason
}

// Number returns one of the status's values, such as "cost", or zero if it has no such number.
func (e *Event) Number(key string) float64 {
	number, _ := strconv.ParseFloat(e.value(key), 64)
	return number
}

// Goal returns the number of the goal that is answered, from 1, or 0 before the first.
func (e *Event) Goal() int {
	number, _ := strconv.ParseUint(e.value("goal_number"), 10, 31)
	return int(number)
}

// Poses returns the plan's poses, if there are any.
func (e *Event) Poses() []costmap.Pose {
	if e.Plan == nil {
		return nil
	}
	poses := make([]costmap.Pose, len(e.Plan.Poses))
	for i := range poses {
		poses[i] = bridge.PoseOf(e.Plan.Poses[i].Pose)
	}
	return poses
}

func (e *Event) value(key string) string {
	for _, pair := range e.Status.Values {
		if pair.Key == key {
			return pair.Value
		}
	}
	return ""
}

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
