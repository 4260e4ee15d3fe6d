package navigator

import (
	"context"
	"fmt"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
)

// plainMap is the latest whole map, without patches or marks. It never changes.
type plainMap struct {
	grid    *costmap.Grid
	options costmap.Options
}

// usualWay is the path that the robot would take but for an obstacle.
type usualWay struct {
	*planner.Tracker
	obstacle planner.Obstacle
	saves    float64 // metres
}

// detour is the state of waiting for a sensed obstacle to go, and then of going round it.
type detour struct {
	usual *usualWay // nil unless the robot waits
	since time.Time
	told  outcome
	taken bool
}

// plainWay returns the path on the plain map, or nil.
func (j *Job) plainWay(ctx context.Context) *planner.Tracker {
	l := j.lane
	if l.plain != j.plain {
		costs, err := costmap.New(j.plain.grid, j.plain.options)
		if err != nil {
			return nil
		}
		l.plain = j.plain
		l.plainPlanner, _ = planner.New(costs, l.options) // nil if the options do not suit these costs
	}
	if l.plainPlanner == nil {
		return nil
	}
	path, err := l.plainPlanner.Plan(ctx, j.request)
	if err != nil {
		return nil
	}
	return l.plainPlanner.Track(path).Retrack(l.planner)
}

// muchLonger reports whether a way is worth waiting to avoid: it adds half, and 2 m, or else 5 m.
func muchLonger(length, usual float64) bool { return length-usual > min(max(usual/2, 2), 5) }

// shorterWay returns the way that a sensed obstacle blocks, if the job's path is much longer, and else nil.
func (j *Job) shorterWay(ctx context.Context) *usualWay {
	length := j.path.WholeLength()
	if !muchLonger(length, j.request.Start.Point().Distance(j.request.Goal.Point())) {
		return nil
	}
	usual := j.plainWay(ctx)
	if usual == nil || !muchLonger(length, usual.Path().WholeLength()) {
		return nil
	}
	if obstacle, blocked := usual.Obstacle(); blocked && obstacle.Sensed {
		return &usualWay{usual, obstacle, length - usual.Path().WholeLength()}
	}
	return nil
}

// weighDetour decides whether the robot waits rather than take a search's path, and says why.
func (n *Navigator) weighDetour(j *Job, now time.Time) (why outcome, waits bool) {
	d := &n.goal.detour
	if j.usual == nil {
		*d = detour{taken: d.taken && j.path.Kept}
		return why, false
	}
	if d.usual == nil {
		d.since = now
		d.told = waiting(fmt.Sprintf("%v blocks the way, and the other way is %.0f m longer; it has detour_patience (%g s) to go",
			j.usual.obstacle, j.usual.saves, n.options.DetourPatience))
	}
	d.usual = j.usual
	if d.taken || reached(now, n.detourEnd()) {
		*d = detour{taken: true}
	}
	return d.told, !d.taken
}

// detourEnd returns when the wait ends, or the zero time.
func (n *Navigator) detourEnd() time.Time {
	if n.goal.detour.usual == nil {
		return time.Time{}
	}
	return n.goal.detour.since.Add(seconds(n.options.DetourPatience))
}

// waitIsOver reports whether the robot has waited long enough, or the usual way has come free.
func (n *Navigator) waitIsOver(now time.Time) bool {
	usual := n.goal.detour.usual
	return usual != nil && (reached(now, n.detourEnd()) || usual.Retrack(n.planner).Check() == nil)
}

// plainMap returns the latest whole map, or nil if the costmap has nothing more than that.
func (n *Navigator) plainMap() *plainMap {
	if _, marked := n.sensed.Oldest(); marked {
		n.keepPlainMap()
	}
	return n.plain
}

// keepPlainMap copies the map, unless a copy is kept already.
func (n *Navigator) keepPlainMap() {
	if n.plain == nil {
		grid := *n.costmap.Occupancy()
		grid.Data = append([]int8(nil), grid.Data...)
		n.plain = &plainMap{&grid, n.costmap.Options()}
	}
}

// renewPlainMap follows a change to the costmap's options.
func (n *Navigator) renewPlainMap() {
	if n.plain != nil {
		n.plain = &plainMap{n.plain.grid, n.costmap.Options()}
	}
}
