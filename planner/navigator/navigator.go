// Package navigator decides when to plan again. Events change its state. [Navigator.Watch] turns that state into at most
// one report, and searches are jobs that the caller runs, in line or beside it. It has no goroutines, sockets, clock or
// logging, so the same events at the same times give the same reports.
package navigator

import (
	"errors"
	"image"
	"slices"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/sensed"
)

// Statuses that a navigator reports beside those of a search.
const (
	StatusWaiting planner.Status = "waiting"
	StatusTFError planner.Status = "tf_error"
	StatusBadGoal planner.Status = "bad_goal"
	StatusArrived planner.Status = "arrived"
)

// ErrNoMap is the error of a plan asked for before the first map.
var ErrNoMap = errors.New("no map has arrived yet")

// Options configure a Navigator.
type Options struct {
	Costmap          costmap.Options
	Planner          planner.Options
	PlannerFrequency float64 // plans a second; 0 replans only when the path is blocked
	ReplanMargin     float64 // the share of its cost that another route must save to replace the held one
	DefaultTolerance float64 // metres that a path may end from a goal it cannot reach
	XYGoalTolerance  float64 // metres; the robot has arrived when it is within both goal tolerances
	YawGoalTolerance float64 // radians
	MaxWork          int     // cells that one search may visit; 0 is no bound
	PlannerPatience  float64 // seconds of failing after which a goal ends; 0 is for ever
	DetourPatience   float64 // seconds to wait for a sensed obstacle before a much longer way
	ObstacleLifetime float64 // seconds for which an obstacle is kept unseen; 0 is for ever
}

// outcome is a status with its reason.
type outcome struct {
	status      planner.Status
	message     string
	explanation *planner.Explanation // of a failure, once it is known
	offset      float64              // of an arrival from the goal
	goalIndex   int                  // of the goal that is arrived at
}

func waiting(reason string) outcome { return outcome{status: StatusWaiting, message: reason} }

// Navigator keeps a path from a robot to its goal up to date. Poses are in the map's frame.
// It is for one goroutine at a time.
type Navigator struct {
	options   Options
	costmap   *costmap.Costmap // nil, like planner, before the first map
	planner   *planner.Planner // checks paths; it never searches
	sensed    sensed.Layer
	plain     *plainMap // nil until it is needed
	unpatched *plainMap // the latest whole map; nil until it is patched

	goal         goal
	robot        costmap.Pose
	hasRobot     bool
	noRobot      outcome // why the robot's pose is missing
	noMask       error   // why the mask that planning waits for is missing
	blind        string  // why a sensor cannot be relied on
	interruption string  // why the path must be withdrawn before anything else

	path     *heldPath // nil if the follower holds none
	reported outcome   // zero when the next outcome is news whatever it is

	changed    bool      // an event has come since the last Watch
	searchDue  bool      // search as soon as there is a map, a goal and a pose
	nextSearch time.Time // the periodic search; zero if there is none

	lanes    [2]lane
	own      *Job     // from Start or StartTables, until it is finished
	epoch    int      // grows whenever a search under way becomes pointless
	retried  bool     // the latest search failed, and was dropped as out of date
	hopeless *failure // the latest question that was dear to refuse
}

// New returns a navigator that is waiting for a map.
func New(o Options) (*Navigator, error) {
	if err := errors.Join(o.Costmap.Validate(), o.Planner.ValidateWith(o.Costmap)); err != nil {
		return nil, err
	}
	o.Costmap = o.Planner.CostmapOptions(o.Costmap)
	if o.Planner.Algorithm == planner.AlgorithmAuto {
		// Jump tables cannot be built in slices between goals, and last only until the next change.
		o.Planner.Algorithm = planner.AlgorithmTiled
	}
	return &Navigator{options: o, changed: true, noRobot: waiting("the robot's pose is not known yet")}, nil
}

// Costmap returns the current costmap, to be read only, or nil before the first map.
func (n *Navigator) Costmap() *costmap.Costmap { return n.costmap }

// SetMap replaces the map, and does not keep grid. On error the earlier map stays in use.
func (n *Navigator) SetMap(grid *costmap.Grid) error {
	if n.costmap == nil {
		costs, err := costmap.New(grid, n.options.Costmap)
		if err != nil {
			return err
		}
		if n.planner, err = planner.New(costs, n.options.Planner); err != nil {
			return err
		}
		n.costmap = costs
	} else {
		before := n.costmap.Geometry()
		if err := n.costmap.Update(grid); err != nil {
			return err
		}
		n.noteGrowth(before)
	}
	n.sensed.Attach(n.costmap)
	n.changed, n.plain, n.unpatched = true, nil, nil
	return nil
}

// Patch replaces the occupancy of an area of the map, given row by row, and does not keep data.
// On error the map stays as it was.
func (n *Navigator) Patch(area image.Rectangle, data []int8) error {
	if n.costmap == nil {
		return ErrNoMap
	}
	if n.unpatched == nil {
		n.unpatched = n.plainMap()
	}
	n.changed, n.plain = true, nil
	return n.costmap.Patch(area, data)
}

// AwaitMask stops all planning, for the given reason, until the next SetMask. An empty reason ends the wait.
func (n *Navigator) AwaitMask(reason string) {
	n.noMask, n.changed = nil, true
	if reason != "" {
		n.noMask, n.searchDue = errors.New(reason), true
	}
}

// SetMask replaces the keep-out mask that is added to the configured site, and keeps it: do not change it
// afterwards. It needs a map. On error the earlier mask stays in use.
func (n *Navigator) SetMask(mask *costmap.Grid) error {
	if n.costmap == nil {
		return ErrNoMap
	}
	if err := n.applyRules(n.options.Costmap.Site, []*costmap.Grid{mask}); err != nil {
		return err
	}
	n.noMask = nil
	return nil
}

// SetSite replaces the configured site, and keeps it. Any mask from SetMask stays. A path that breaks the new rules
// is withdrawn, and the next step plans again. On error the earlier site stays in use.
func (n *Navigator) SetSite(site costmap.Site) error {
	err := site.Validate()
	if n.costmap != nil {
		err = n.applyRules(site, n.costmap.Options().Site.Masks[len(n.options.Costmap.Site.Masks):])
	}
	if err != nil {
		return err
	}
	n.options.Costmap.Site, n.searchDue = site, true
	return nil
}

func (n *Navigator) applyRules(site costmap.Site, moreMasks []*costmap.Grid) error {
	site.Masks = slices.Concat(site.Masks, moreMasks)
	if err := n.costmap.SetSite(site); err != nil {
		return err
	}
	n.renewPlainMaps()
	n.changed = true
	return nil
}

// SetPose says where the robot is.
func (n *Navigator) SetPose(robot costmap.Pose) {
	n.robot, n.hasRobot, n.changed = robot, true, true
}

// ClearPose says why the robot's pose is not known. The path is withdrawn until the next SetPose.
func (n *Navigator) ClearPose(status planner.Status, reason string) {
	n.hasRobot, n.noRobot, n.changed = false, outcome{status: status, message: reason}, true
}

// Interrupt voids the path, the timers and the sensed obstacles, as when time jumps back or the map changes its frame.
// One step withdraws the path for the given reason, and the step after it plans afresh.
func (n *Navigator) Interrupt(reason string) {
	n.interruption, n.goal.failingSince, n.nextSearch = reason, time.Time{}, time.Time{}
	n.sensed.Clear()
	n.startOver()
}

// startOver forgets what searches have found out, and asks for another.
func (n *Navigator) startOver() {
	n.goal.way, n.hopeless, n.changed, n.searchDue = way{}, nil, true, true
	n.epoch++
}
