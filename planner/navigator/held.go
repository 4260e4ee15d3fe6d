package navigator

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner"
)

// heldPath is the path that the follower holds.
type heldPath struct {
	*planner.Tracker
	version   uint64 // of the costmap that it was last checked on
	blocked   bool   // ahead of the robot
	elsewhere bool   // it leads to an earlier goal, or was planned with other options
}

func (n *Navigator) hold(path planner.Path) {
	n.path = &heldPath{Tracker: n.planner.Track(path), version: n.costmap.Version()}
}

// usable reports whether there is a path, and it still leads to the goal.
func (h *heldPath) usable() bool { return h != nil && !h.blocked && !h.elsewhere }

func (h *heldPath) end() costmap.Pose { return h.Path().Poses[len(h.Path().Poses)-1] }

// recheck looks at the path on a costmap that may have changed, and reports whether to plan again.
func (n *Navigator) recheck() bool {
	h := n.path
	if h == nil || h.version == n.costmap.Version() {
		return h == nil
	}
	h.version, h.blocked = n.costmap.Version(), h.Check() != nil
	blockedBehind := n.planner.Track(*h.Path()).Check() != nil   // a new path leaves that part out
	return h.blocked || blockedBehind || h.Path().GoalOffset > 0 // the goal itself may have come free
}

// arrived reports whether the robot is at the end of its path, which may stop short of the goal or
// have the heading of its approach, or else at the goal.
func (n *Navigator) arrived() bool {
	if n.path.usable() && !n.path.Path().Partial && n.robotIsNear(n.path.end()) && n.robotFaces(n.path.end()) {
		return true
	}
	if n.options.Planner.UseFinalApproachOrientation {
		return !n.path.usable() && n.robotIsNear(n.goal) // with no approach, any heading will do
	}
	return n.robotIsNear(n.goal) && n.robotFaces(n.goal)
}

// turningToApproach reports whether all that is left is to take the heading of the approach.
// A new path would bring a new heading with every jitter of the pose.
func (n *Navigator) turningToApproach() bool {
	return n.options.Planner.UseFinalApproachOrientation && n.path.usable() && !n.path.Path().Partial && n.robotIsNear(n.path.end())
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
