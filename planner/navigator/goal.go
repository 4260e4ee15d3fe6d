package navigator

import (
	"fmt"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
)

// GoalState says whether a goal has ended, and how.
type GoalState string

// A goal is active, and then ends in exactly one of the other states.
const (
	GoalActive    GoalState = "active"
	GoalArrived   GoalState = "arrived"
	GoalFailed    GoalState = "failed"
	GoalReplaced  GoalState = "replaced"
	GoalCancelled GoalState = "cancelled"
)

// Goal is the record of one goal.
type Goal struct {
	ID     int // counts from 1; 0 before the first goal
	State  GoalState
	Reason string // why it ended, as "status: message"
}

// goal is the latest goal, with what is known of the way there.
type goal struct {
	Goal
	trip   planner.Request // only its goals and via points, and how many of those are passed
	placed bool            // trip is where it lies on this map
	idle   outcome         // what to report while it is not placed, or has ended

	failingSince time.Time // zero unless planner_patience is running
	way
}

// way is what has been learnt about reaching a pose. It outlasts a goal that is sent again while it is active.
type way struct {
	failure  *failure         // nil unless the latest search failed
	lastPath *planner.Tracker // the latest path that was withdrawn as blocked
	detour   detour
}

func (g *goal) pursued() bool { return g.State == GoalActive && g.placed }

// end gives an active goal its final state. One that has ended keeps its own.
func (g *goal) end(state GoalState, why outcome) {
	if g.State == GoalActive {
		g.State, g.Reason = state, string(why.status)+": "+why.message
	}
	g.idle, g.failingSince, g.way = why, time.Time{}, way{}
}

// Goal returns the record of the latest goal.
func (n *Navigator) Goal() Goal { return n.goal.Goal }

// SetGoal is BeginGoal and PlaceTrip, for a trip to one pose.
func (n *Navigator) SetGoal(pose costmap.Pose) {
	n.BeginGoal()
	n.PlaceTrip(nil, pose)
}

// BeginGoal opens the record of a goal whose pose is still to come, and returns the final record of the one before.
// The goal lasts until the robot arrives, it has failed for PlannerPatience, or it is cleared or replaced.
func (n *Navigator) BeginGoal() (earlier Goal) {
	g := &n.goal
	if g.State == GoalActive {
		g.State, g.Reason = GoalReplaced, "replaced: a newer goal has arrived"
	}
	earlier = g.Goal
	if g.trip.ViaPassed > 0 { // the same trip again begins at its first via point
		g.trip.ViaPassed = 0
		n.leaveWay()
	}
	g.Goal, g.placed, g.failingSince = Goal{ID: g.ID + 1, State: GoalActive}, false, time.Time{}
	g.idle, n.changed = waiting("the goal has no pose yet"), true
	return earlier
}

// PlaceTrip has the active goal lead to the cheapest of some poses, by way of via points. It keeps the slices.
// The same trip again is answered again, with the path or the explanation that it has.
// If the active goal is placed again, as when its frame has moved, the via points that are passed stay so.
func (n *Navigator) PlaceTrip(via []planner.Via, goal costmap.Pose, otherGoals ...costmap.Pose) {
	g := &n.goal
	trip := planner.Request{Goal: goal, OtherGoals: otherGoals, Via: via, ViaPassed: min(g.trip.ViaPassed, len(via))}
	if !trip.SameTrip(g.trip) {
		n.leaveWay()
	}
	g.trip, g.placed, n.reported = trip, true, outcome{}
	n.changed, n.searchDue = true, true
}

// leaveWay forgets what is known of the way to the goal. The follower keeps its path until there is another.
func (n *Navigator) leaveWay() {
	n.goal.way = way{}
	n.epoch++
	if n.path != nil {
		n.path.elsewhere = true
	}
}

// ClearGoal has the next step withdraw the path and report the given status and reason. With StatusWaiting the goal stays
// active until it is placed again. planner.StatusCancelled ends it as cancelled, and any other status as failed.
func (n *Navigator) ClearGoal(status planner.Status, reason string) {
	why := outcome{status: status, message: reason}
	switch status {
	case StatusWaiting:
		n.goal.placed, n.goal.idle = false, why
	case planner.StatusCancelled:
		n.goal.end(GoalCancelled, why)
	default:
		n.goal.end(GoalFailed, why)
	}
	n.reported, n.changed = outcome{}, true
}

// Trip returns a request with only the goals and via points that were last placed, and how many of those are passed.
// Its slices are to be read only.
func (n *Navigator) Trip() planner.Request { return n.goal.trip }

// arrive ends the goal at the robot's pose, which counts as one of the trip's goals.
func (n *Navigator) arrive(index int) {
	why := outcome{status: StatusArrived, message: "the robot is at its goal", goalIndex: index}
	if goal := n.goal.trip.GoalAt(index); !n.robotIsNear(goal) {
		why.offset = n.robot.Point().Distance(goal.Point())
		why.message = fmt.Sprintf("the robot is at the end of its path, %.2f m from the goal", why.offset)
	}
	n.goal.end(GoalArrived, why)
}

// patienceEnd returns when the goal fails unless a path is found first, or the zero time.
func (n *Navigator) patienceEnd() time.Time {
	if n.goal.failingSince.IsZero() || n.options.PlannerPatience == 0 {
		return time.Time{}
	}
	return n.goal.failingSince.Add(seconds(n.options.PlannerPatience))
}

// endure counts the time for which something keeps the robot from its goal, and ends the goal once that is too long.
func (n *Navigator) endure(now time.Time, why outcome) {
	if n.goal.failingSince.IsZero() {
		n.goal.failingSince = now
	}
	if !reached(now, n.patienceEnd()) {
		return
	}
	why.message = fmt.Sprintf("the goal is given up after planner_patience (%g s): %s", n.options.PlannerPatience, why.message)
	n.goal.end(GoalFailed, why)
}
