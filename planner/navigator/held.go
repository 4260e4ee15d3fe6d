package navigator

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner"
)

// heldPath is the path that the follower holds.
type heldPath struct {
	planner.Path
	version   uint64 // of the costmap that it was last checked on
	escape    []room // of each step of its escape, as planned
	blocked   bool   // ahead of the robot
	elsewhere bool   // it leads to an earlier goal, or was planned with other options
}

// room is the distance in metres to the nearest lethal cell, and to the nearest that is no keep-out.
type room struct{ lethal, obstacle float64 }

// slack, in metres, absorbs rounding.
const slack = 1e-9

func (n *Navigator) hold(path planner.Path) {
	n.path = &heldPath{Path: path, version: n.costmap.Version()}
	for i, length := 1, 0.0; i < len(path.Poses) && length < path.EscapeLength-slack; i++ {
		length += path.Poses[i-1].Point().Distance(path.Poses[i].Point())
		n.path.escape = append(n.path.escape, n.roomBetween(path.Poses[i-1], path.Poses[i]))
	}
}

// usable reports whether there is a path, and it still leads to the goal.
func (h *heldPath) usable() bool { return h != nil && !h.blocked && !h.elsewhere }

func (h *heldPath) end() costmap.Pose { return h.Poses[len(h.Poses)-1] }

// recheck looks at the path on a costmap that may have changed, and reports whether to plan again.
func (n *Navigator) recheck() bool {
	h := n.path
	if h == nil || h.version == n.costmap.Version() {
		return h == nil
	}
	h.version = n.costmap.Version()
	if n.clearFrom(0) {
		return h.GoalOffset > 0 // the goal itself may have come free
	}
	h.blocked = !n.clearFrom(n.progress())
	return true
}

// clearFrom reports whether the path is safe from one of its poses on. An escape is while it has lost no room.
func (n *Navigator) clearFrom(first int) bool {
	h := n.path
	for ; first < len(h.escape); first++ {
		was, is := h.escape[first], n.roomBetween(h.Poses[first], h.Poses[first+1])
		if is.lethal < was.lethal-slack || is.obstacle < was.obstacle-slack {
			return false
		}
	}
	return n.planner.Check(h.Poses[first:]) == nil
}

// roomBetween measures a step as far as the robot's radius. Off the map the room is negative.
func (n *Navigator) roomBetween(from, to costmap.Pose) room {
	geometry := n.costmap.Geometry()
	for _, pose := range [...]costmap.Pose{from, to} {
		if _, onMap := geometry.CellAt(pose.Point()); !onMap {
			return room{-1, -1}
		}
	}
	frame, cell := geometry.Frame(), geometry.Resolution
	a, b, limit := frame.ToGrid(from.Point()), frame.ToGrid(to.Point()), n.costmap.Radius()/cell
	return room{cell * n.costmap.Clearance(a, b, limit), cell * n.costmap.ObstacleClearance(a, b, limit)}
}

// progress returns the last pose of the path that the robot has surely reached.
func (n *Navigator) progress() int {
	nearest, least := 0, math.Inf(1)
	for i, pose := range n.path.Poses {
		if distance := pose.Point().Distance(n.robot.Point()); distance < least {
			nearest, least = i, distance
		}
	}
	return max(0, nearest-1)
}

// arrived reports whether the robot is at the end of its path, which may stop short of the goal or
// have the heading of its approach, or else at the goal.
func (n *Navigator) arrived() bool {
	if n.path.usable() && !n.path.Partial && n.robotIsNear(n.path.end()) && n.robotFaces(n.path.end()) {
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
	return n.options.Planner.UseFinalApproachOrientation && n.path.usable() && !n.path.Partial && n.robotIsNear(n.path.end())
}

// atCusp reports whether the robot has driven one direction of its path, and needs the next.
func (n *Navigator) atCusp() bool {
	return n.path.usable() && n.path.Partial && n.robotIsNear(n.path.end())
}

func (n *Navigator) robotIsNear(pose costmap.Pose) bool {
	return n.robot.Point().Distance(pose.Point()) <= n.options.XYGoalTolerance
}

func (n *Navigator) robotFaces(pose costmap.Pose) bool {
	return math.Abs(pose.TurnTo(n.robot)) <= n.options.YawGoalTolerance
}
