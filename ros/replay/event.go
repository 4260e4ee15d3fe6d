package replay

import (
	"strconv"
	"strings"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

// Event is what the node would publish in one step.
type Event struct {
	Time   time.Time
	Status *msg.DiagnosticStatus
	Plan   *msg.Path       // nil if none is published; without poses if it means stop
	Cells  []costmap.Cell  // the grid route behind Plan, as in [planner.Path]; not published
	Trip   planner.Request // with ok, the goals and via points in the map's frame; not published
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
	return bridge.PosesOf(e.Plan)
}

func (e *Event) value(key string) string {
	for _, pair := range e.Status.Values {
		if pair.Key == key {
			return pair.Value
		}
	}
	return ""
}
