// Package navigator decides when to plan again. Events change its state, and [Navigator.Step] turns that state
// into at most one search and one report. It has no sockets, clock or logging, so the same events at the same
// times give the same reports.
package navigator

import (
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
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
}

// outcome is a status with its reason.
type outcome struct {
	status      planner.Status
	message     string
	explanation *planner.Explanation // of a failure, once it is known
}

func waiting(reason string) outcome { return outcome{status: StatusWaiting, message: reason} }

// Navigator keeps a path from a robot to its goal up to date. Poses are in the map's frame.
// It is for one goroutine at a time.
type Navigator struct {
	options Options
	costmap *costmap.Costmap // nil, like planner, before the first map
	planner *planner.Planner

	goal, robot       costmap.Pose
	hasGoal, hasRobot bool
	noGoal, noRobot   outcome // why the goal or the robot's pose is missing
	noMask            error   // why the mask that planning waits for is missing
	interruption      string  // why the path must be withdrawn before anything else

	path     *heldPath // nil if the follower holds none
	failure  *failure  // nil unless the latest search for this goal failed
	reported outcome   // zero when the next outcome is news whatever it is

	changed    bool      // an event has come since the last step
	mapChanged bool      // and one of them was a map, a patch or a mask
	searchDue  bool      // search as soon as there is a map, a goal and a pose
	nextSearch time.Time // the periodic search; zero if there is none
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
	} else if err := n.costmap.Update(grid); err != nil {
		return err
	}
	n.changed, n.mapChanged = true, true
	return nil
}

// Patch replaces the occupancy of an area of the map, given row by row, and does not keep data.
// On error the map stays as it was.
func (n *Navigator) Patch(area image.Rectangle, data []int8) error {
	if n.costmap == nil {
		return ErrNoMap
	}
	if err := n.costmap.Patch(area, data); err != nil {
		return err
	}
	n.changed, n.mapChanged = true, true
	return nil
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
	site := n.options.Costmap.Site
	site.Masks = append(slices.Clip(site.Masks), mask)
	if err := n.costmap.SetSite(site); err != nil {
		return err
	}
	n.noMask, n.changed, n.mapChanged = nil, true, true
	return nil
}

// SetGoal replaces the goal. It is kept until the robot arrives or it is cleared, even while no path leads there.
// The same goal again is answered again, with the path or the explanation that it has.
func (n *Navigator) SetGoal(goal costmap.Pose) {
	if !n.hasGoal || goal != n.goal {
		n.failure = nil
		if n.path != nil {
			n.path.elsewhere = true
		}
	}
	n.goal, n.hasGoal, n.reported = goal, true, outcome{}
	n.changed, n.searchDue = true, true
}

// ClearGoal drops the goal. The next step withdraws the path and reports the given status and reason.
func (n *Navigator) ClearGoal(status planner.Status, reason string) {
	n.hasGoal, n.noGoal, n.reported = false, outcome{status: status, message: reason}, outcome{}
	n.changed = true
}

// SetPose says where the robot is.
func (n *Navigator) SetPose(robot costmap.Pose) {
	n.searchDue = n.searchDue || !n.hasRobot
	n.robot, n.hasRobot, n.changed = robot, true, true
}

// ClearPose says why the robot's pose is not known. The path is withdrawn until the next SetPose.
func (n *Navigator) ClearPose(status planner.Status, reason string) {
	n.hasRobot, n.noRobot, n.changed = false, outcome{status: status, message: reason}, true
}

// Interrupt voids the path and the timer, as when time jumps back or the map changes its frame.
// One step withdraws the path for the given reason, and the step after it plans afresh.
func (n *Navigator) Interrupt(reason string) {
	n.interruption, n.failure, n.changed, n.searchDue = reason, nil, true, true
}

// Prepare builds tables that make later searches faster, and reports whether it has finished.
// It is for idle time: when ctx ends it stops, and the next call goes on from there.
func (n *Navigator) Prepare(ctx context.Context) bool {
	return n.planner == nil || n.planner.Prepare(ctx) == nil
}

// Plan answers a question about the current map. It leaves the goal, the path and the timer as they are.
// A tolerance of 0 means the default one.
func (n *Navigator) Plan(ctx context.Context, start, goal costmap.Pose, tolerance float64) (planner.Path, error) {
	if n.planner == nil {
		return planner.Path{}, ErrNoMap
	}
	if n.noMask != nil {
		return planner.Path{}, n.noMask
	}
	if tolerance == 0 {
		tolerance = n.options.DefaultTolerance
	}
	return n.planner.Plan(ctx, planner.Request{Start: start, Goal: goal, Tolerance: tolerance, MaxWork: n.options.MaxWork})
}
