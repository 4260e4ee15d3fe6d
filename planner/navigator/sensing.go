package navigator

import (
	"time"

	"gridstar/costmap"
	"gridstar/planner/sensed"
)

// AddScan is [sensed.Layer.AddScan]. It needs a map.
func (n *Navigator) AddScan(scan *sensed.Scan, now time.Time) error {
	if n.costmap == nil {
		return ErrNoMap
	}
	n.changed = true
	return n.sensed.AddScan(scan, now)
}

// AddObstacles is [sensed.Layer.AddGrid]. It needs a map.
func (n *Navigator) AddObstacles(grid *costmap.Grid, now time.Time) error {
	if n.costmap == nil {
		return ErrNoMap
	}
	n.changed = true
	return n.sensed.AddGrid(grid, now)
}

// SetBlind stops all planning, for the given reason, as when a sensor is silent. An empty reason lets it go on.
func (n *Navigator) SetBlind(reason string) {
	n.changed = n.changed || reason != n.blind
	n.blind = reason
}

// nextExpiry returns when marks may next expire, or the zero time. None do once a goal has led on a detour, or the robot
// would forget why and turn back. But when no way is left, they get one chance to have gone.
func (n *Navigator) nextExpiry() time.Time {
	oldest, marked := n.sensed.Oldest()
	switch g := &n.goal; {
	case !marked || n.options.ObstacleLifetime == 0:
	case !g.detour.remembers:
		return oldest.Add(seconds(n.options.ObstacleLifetime))
	case g.failure != nil && !g.failingSince.IsZero() && !g.detour.forgave:
		return g.failingSince.Add(seconds(n.options.DetourPatience))
	}
	return time.Time{}
}

func (n *Navigator) expireMarks(now time.Time) {
	if reached(now, n.nextExpiry()) {
		n.sensed.Expire(now, seconds(n.options.ObstacleLifetime))
		n.goal.detour.forgave = n.goal.detour.remembers
	}
}
