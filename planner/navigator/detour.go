package navigator

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
)

// plainMap is a map without marks. It never changes.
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
	usual            *usualWay // nil unless the robot waits
	since, freeSince time.Time // the latest wait's beginning and end
	told             outcome

	taken     bool // the path is a detour
	remembers bool // there has been one, so marks do not expire
	forgave   bool // they have had their one chance to
}

// shortestLull is how long the usual way must stay free for the next wait to begin afresh.
const shortestLull = 3 * time.Second

// wayOn returns the path on a plain map, or nil if there is no such map or path.
func (j *Job) wayOn(ctx context.Context, plain *plainMap) *planner.Tracker {
	l := j.lane
	if plain == nil {
		return nil
	}
	if l.plain != plain {
		costs, err := costmap.New(plain.grid, plain.options)
		if err != nil {
			return nil
		}
		l.plain = plain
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
	usual := j.wayOn(ctx, j.unmarked)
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
		if d.usual != nil {
			d.freeSince = now
		}
		d.usual, d.taken = nil, d.taken && j.path.Kept
		return why, false
	}
	if d.usual == nil {
		if !now.Before(d.freeSince.Add(shortestLull)) {
			d.since = now
		}
		d.told = waiting(fmt.Sprintf("%v blocks the way, and the other way is %.0f m longer; it has detour_patience (%g s) to go",
			j.usual.obstacle, j.usual.saves, n.options.DetourPatience))
	}
	d.usual = j.usual
	if d.taken || reached(now, n.detourEnd()) {
		d.usual, d.taken, d.remembers = nil, true, true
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

// plainMaps returns the map without its marks, if it has any, and then without its patches, if it has any.
func (n *Navigator) plainMaps() (withoutMarks, withoutPatches *plainMap) {
	if _, marked := n.sensed.Oldest(); marked {
		withoutMarks = n.plainMap()
	}
	return withoutMarks, n.unpatched
}

// plainMap returns a copy of the map as it is now.
func (n *Navigator) plainMap() *plainMap {
	if n.plain == nil {
		grid := *n.costmap.Occupancy()
		grid.Data = slices.Clone(grid.Data)
		n.plain = &plainMap{&grid, n.costmap.Options()}
	}
	return n.plain
}

// renewPlainMaps follows a change to the costmap's options.
func (n *Navigator) renewPlainMaps() {
	n.plain = nil
	if n.unpatched != nil {
		n.unpatched = &plainMap{n.unpatched.grid, n.costmap.Options()}
	}
}
