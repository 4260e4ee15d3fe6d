package planner

import (
	"image"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/safety"
)

// basis is what a path was planned on.
type basis struct {
	robot   *robot
	version uint64 // of the costmap
	scale   scale
	motions motions

	asked      Request
	end        costmap.Pose
	allowances allowances
	viaAt      []int          // as ViaIndices, but into the whole of a Partial path
	beyond     []costmap.Pose // what follows a Partial path
	excess     float64        // the most, in cells, by which its cost can exceed that of a fresh plan
}

// allowances are those of a path's ends and via points, in the cells of its scale.
type allowances struct {
	start, goal safety.Allowance
	via         []safety.Allowance
}

// goal returns the one that the path leads to.
func (p *Path) goal() costmap.Pose { return p.basis.asked.GoalAt(p.GoalIndex) }

// Tracker follows a robot along one path. Its progress only goes forward, so a path may pass a place twice.
// It uses its planner, and is for the same goroutine.
type Tracker struct {
	planner *Planner
	path    Path
	poses   []costmap.Pose // the whole path, with what follows a Partial one
	motion  []station
	given   int // the last station of the path's own poses
	at      progress

	safeFor *robot // and safeAt, the version of the costmap, when Check last found the rest safe
	safeAt  uint64

	viaStations     []int
	reached, passed int // of those
}

// station is a pose of a path's motion. The robot moves evenly from each to the next.
type station struct {
	costmap.Pose
	next  int // the first of the path's poses that the robot has yet to complete, on its way here
	cusps int // before it
}

// Track returns a tracker at the beginning of a path, which must have poses. It may be another planner's.
func (p *Planner) Track(path Path) *Tracker {
	t := &Tracker{planner: p, path: path, poses: slices.Clone(path.Poses)}
	if path.Partial {
		t.poses = append(t.poses, path.basis.beyond...)
	}
	at := station{Pose: t.poses[0]}
	// A kept path may begin beside the robot. One that turns on the spot still has to turn to its first pose.
	if start := path.basis.asked.Start; path.basis.robot != nil && (start.Point() == at.Point() || path.basis.motions.model == MotionGrid) {
		at.Yaw = start.Yaw
	}
	t.motion = append(make([]station, 0, 2*len(t.poses)+1), at)
	var before costmap.Point // the latest step
	for i, pose := range t.poses {
		step := pose.Point().Sub(at.Point())
		if step != (costmap.Point{}) {
			if step.Dot(before) < 0 {
				at.cusps++
			}
			before = step
		}
		turn := at.TurnTo(pose)
		at.X, at.Y, at.next = pose.X, pose.Y, i
		if p.options.MotionModel == MotionGrid && turn != 0 {
			t.motion = append(t.motion, at)
		}
		at.Yaw += turn
		t.motion = append(t.motion, at)
		if i < len(path.Poses) {
			t.given = len(t.motion) - 1
		}
		for viaAt := path.basis.viaAt; len(t.viaStations) < len(viaAt) && viaAt[len(t.viaStations)] == i; {
			t.viaStations = append(t.viaStations, len(t.motion)-1)
		}
	}
	return t
}

// Path returns the path that is followed, to be read only.
func (t *Tracker) Path() *Path { return &t.path }

// Retrack returns a tracker with the same path and progress for another planner, as when settings have changed.
func (t *Tracker) Retrack(p *Planner) *Tracker {
	moved := *t
	moved.planner = p
	return &moved
}

// rest returns a place on the path, in cell units, and the poses that the robot has yet to complete from there.
func (t *Tracker) rest(at progress) (on curves.Pose, poses []curves.Pose, err error) {
	rest, err := t.planner.scale.pathToGrid(append([]costmap.Pose{t.poseAt(at)}, t.poses[t.motion[at.station+1].next:]...))
	if err != nil {
		return on, nil, err
	}
	return rest[0], rest[1:], nil
}

// Check returns nil if the rest of the path is safe on the costmap as it is now, or else ErrNoPath with the place.
// Its ends may be as tight as they were when it was planned, and no tighter.
// Once it has found the path safe, it looks only as far as later changes can matter.
func (t *Tracker) Check() error {
	p := t.planner
	p.catchUp()
	rule, part := t.rule(), *t
	if t.safeFor == p.robot { // a new geometry makes a new robot
		part.poses = t.poses[:t.motion[t.lastNear(p.costs.ChangesSince(t.safeAt).Area)].next+1]
	}
	on, poses, err := part.rest(t.at)
	if err != nil {
		return err
	}
	_, err = check(&rule, &p.scale, on, poses)
	if err == nil {
		t.safeFor, t.safeAt = p.robot, p.costs.Version()
	}
	return err
}

// lastNear returns the last station on the way to which the body may come near an area, or else the next.
func (t *Tracker) lastNear(area image.Rectangle) int {
	rule, frame := &t.planner.robot.rule, t.planner.scale.frame
	area = area.Inset(-int(rule.Shape.Reach+rule.Margin) - 3)
	last := len(t.motion) - 1
	for to := frame.ToGrid(t.motion[last].Point()).Floor(); last > t.at.station+1; last-- {
		from := frame.ToGrid(t.motion[last-1].Point()).Floor()
		if (image.Rectangle{Min: from, Max: to}).Canon().Inset(-1).Overlaps(area) {
			break
		}
		to = from
	}
	return last
}

// rule returns the safety rule with the allowances that the path was planned with.
func (t *Tracker) rule() safety.Rule {
	s, b, rule := &t.planner.scale, &t.path.basis, t.planner.robot.rule
	if b.robot != nil {
		rule.Start, rule.Goal = s.rescale(b.allowances.start, &b.scale), s.rescale(b.allowances.goal, &b.scale)
	}
	for _, via := range b.allowances.via {
		rule.Via = append(rule.Via, s.rescale(via, &b.scale))
	}
	return rule
}

// rescale converts an allowance from the cells of another map.
func (s *scale) rescale(a safety.Allowance, from *scale) safety.Allowance {
	if from.geometry == s.geometry {
		return a
	}
	at, ratio := from.frame.ToWorld(a.End.Point()), s.inCells(from.inMetres(1))
	a.End = s.toGrid(costmap.Pose{X: at.X, Y: at.Y, Yaw: a.End.Yaw + from.geometry.Origin.Yaw})
	a.Radius, a.Overhang, a.Solid, a.Uncharted = a.Radius*ratio, a.Overhang*ratio, a.Solid*ratio, a.Uncharted*ratio
	a.AnyWay *= ratio
	return a
}
