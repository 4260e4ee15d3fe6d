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

// nextExpiry returns when marks may next expire, or the zero time. None do during a detour: the robot would forget
// why it is going round, and turn back.
func (n *Navigator) nextExpiry() time.Time {
	oldest, marked := n.sensed.Oldest()
	if !marked || n.options.ObstacleLifetime == 0 || n.goal.detour.taken && n.goal.failure == nil {
		return time.Time{}
	}
	return oldest.Add(seconds(n.options.ObstacleLifetime))
}

func (n *Navigator) expireMarks(now time.Time) {
	if reached(now, n.nextExpiry()) {
		n.sensed.Expire(now.Add(-seconds(n.options.ObstacleLifetime)))
	}
}
