package navigator

import (
	"math"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
)

// heldPath is the path that the follower holds.
type heldPath struct {
	*planner.Tracker
	whole     *planner.Tracker // stays at the beginning
	version   uint64           // of the costmap that it was last checked on
	elsewhere bool             // it leads to an earlier goal, or was planned with other options
	outgrown  bool             // it ends short of its goal, and the map has had another size or origin since it was planned
}

func (n *Navigator) hold(path planner.Path) {
	whole := n.planner.Track(path)
	n.path, n.goal.lastPath = &heldPath{Tracker: whole.Retrack(n.planner), whole: whole, version: n.costmap.Version()}, nil
}

// usable reports whether there is a path, and it still leads to the goal.
func (h *heldPath) usable() bool { return h != nil && !h.elsewhere }

func (h *heldPath) end() costmap.Pose { return h.Path().Poses[len(h.Path().Poses)-1] }

// advance follows the robot along its path. Passing a via point calls for a search, whose report tells of it.
func (n *Navigator) advance() {
	if n.path == nil || !n.hasRobot {
		return
	}
	n.path.Advance(n.robot)
	if trip := &n.goal.trip; n.path.usable() && n.goal.pursued() && n.path.ViaPassed() > trip.ViaPassed {
		trip.ViaPassed, n.searchDue = n.path.ViaPassed(), true
	}
}

// watchPath withdraws the path if a change to the costmap has blocked it.
func (n *Navigator) watchPath(now time.Time) *Report {
	h := n.path
	if h == nil {
		return nil
	}
	if h.version != n.costmap.Version() {
		mayReachGoal := n.mayReachGoal(h.Path(), h.version)
		h.whole = h.whole.Retrack(n.planner)
		blocked := h.whole.Check() != nil // if only behind the robot, a new path leaves that part out
		h.version = n.costmap.Version()
		n.searchDue = n.searchDue || blocked || mayReachGoal
		if blocked && h.Check() != nil {
			if h.usable() {
				n.goal.lastPath = h.Tracker
			}
			return n.postpone("the path is blocked, and another is searched for")
		}
	}
	n.searchDue = n.searchDue || n.atCusp()
	if n.searchDue && n.own == nil && n.turningToApproach() {
		n.searchDue = false
		n.schedule(now)
		held := *h.Path()
		held.Kept, held.TotalTime = true, 0
		return n.report(outcome{status: planner.StatusOK, message: held.Message}, held, true)
	}
	return nil
}

// mayReachGoal reports whether a path ends short of a goal that may have come free since a version of the costmap.
func (n *Navigator) mayReachGoal(path *planner.Path, version uint64) bool {
	return path.GoalOffset > 0 && n.costmap.ChangesSince(version).Cheaper
}

// noteGrowth keeps the robot from arriving at the end of a path that stops short, until it is planned again
// on a map that no longer has the geometry that it was planned on.
func (n *Navigator) noteGrowth(plannedOn costmap.Geometry) {
	if n.path != nil && n.path.Path().GoalOffset > 0 && plannedOn != n.costmap.Geometry() {
		n.path.outgrown, n.searchDue = true, true
	}
}

// arrival returns the index of the goal that the robot has reached, if any. It must have passed all via points, and be at
// the end of its path, which may stop short of the goal or have the heading of its approach, or else at a goal.
func (n *Navigator) arrival() (index int, arrived bool) {
	if n.viaAhead() {
		return 0, false
	}
	if n.atPathEnd() && n.robotFaces(n.path.end()) {
		return n.path.Path().GoalIndex, true
	}
	for index := range 1 + len(n.goal.trip.OtherGoals) {
		if n.robotIsAt(n.goal.trip.GoalAt(index)) {
			return index, true
		}
	}
	return 0, false
}

func (n *Navigator) robotIsAt(goal costmap.Pose) bool {
	if n.options.Planner.UseFinalApproachOrientation {
		return !n.path.usable() && n.robotIsNear(goal) // with no approach, any heading will do
	}
	return n.robotIsNear(goal) && n.robotFaces(goal)
}

// atPathEnd reports whether the robot is near the end of a path that nothing follows.
func (n *Navigator) atPathEnd() bool {
	return n.path.usable() && !n.path.Path().Partial && !n.path.outgrown && n.robotIsNear(n.path.end())
}

func (n *Navigator) viaAhead() bool { return n.goal.trip.ViaPassed < len(n.goal.trip.Via) }

// turningToApproach reports whether all that is left is to take the heading of the approach.
// A new path would bring a new heading with every jitter of the pose.
func (n *Navigator) turningToApproach() bool {
	return n.options.Planner.UseFinalApproachOrientation && !n.viaAhead() && n.atPathEnd()
}

// atCusp reports whether the robot has driven one direction of its path, and needs the next.
func (n *Navigator) atCusp() bool {
	return n.path.usable() && n.path.Path().Partial && n.robotIsNear(n.path.end())
}

func (n *Navigator) robotIsNear(pose costmap.Pose) bool {
	return n.robot.Point().Distance(pose.Point()) <= n.options.XYGoalTolerance
}

func (n *Navigator) robotFaces(pose costmap.Pose) bool {
	return math.Abs(pose.TurnTo(n.robot)) <= n.options.YawGoalTolerance
}
