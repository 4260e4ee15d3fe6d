package planner

import (
	"math"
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

	start, goal, end costmap.Pose
	allowances       [2]safety.Allowance // of the start and the goal, in the cells of scale
	beyond           []costmap.Pose      // what follows a Partial path
	excess           float64             // the most, in cells, by which its cost can exceed that of a fresh plan
}

// Tracker follows a robot along one path. Its progress only goes forward, so a path may pass a place twice.
// It uses its planner, and is for the same goroutine.
type Tracker struct {
	planner *Planner
	path    Path
	poses   []costmap.Pose // the whole path, with what follows a Partial one
	motion  []station
	given   int // the last station of the path's own poses
	at      progress
}

// station is a pose of a path's motion. The robot moves evenly from each to the next.
type station struct {
	costmap.Pose
	next  int // the first of the path's poses that the robot has yet to complete, on its way here
	cusps int // before it
}

// progress is a place along a motion: a share of the way from one station to the next.
type progress struct {
	station int
	share   float64
}

// Track returns a tracker at the beginning of a path, which must have poses. It may be another planner's.
func (p *Planner) Track(path Path) *Tracker {
	t := &Tracker{planner: p, path: path, poses: slices.Clone(path.Poses)}
	if path.Partial {
		t.poses = append(t.poses, path.basis.beyond...)
	}
	at := station{Pose: t.poses[0]}
	if path.basis.start.Point() == at.Point() && path.basis.robot != nil {
		at.Yaw = path.basis.start.Yaw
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

// Advance notes where the robot is. A robot that is far from the path makes no progress, and none leaps
// much further along the path than it has moved, so that one bad pose cannot skip a hairpin.
func (t *Tracker) Advance(robot costmap.Pose) {
	const farthest = 0.5 // metres
	last, ahead := t.at.station+1, 2*(farthest+t.poseAt(t.at).Point().Distance(robot.Point()))
	for ; last < t.given && ahead > 0; last++ {
		ahead -= t.motion[last].Point().Distance(t.motion[last+1].Point())
	}
	if at := t.nearest(robot, t.at, last); t.poseAt(at).Point().Distance(robot.Point()) <= farthest {
		t.at = at
	}
}

// cuspLead is how much nearer, in metres, the robot must be to what follows a cusp before it counts as past it.
const cuspLead = 0.02

// nearest returns the place between some progress and a station that is nearest to the robot, in position and heading.
func (t *Tracker) nearest(robot costmap.Pose, from progress, last int) progress {
	swing := t.planner.swing()
	best, least := from, math.Inf(1)
	for i := from.station; i < last; i++ {
		a, b := &t.motion[i], &t.motion[i+1]
		offset, along := robot.Point().Sub(a.Point()), b.Point().Sub(a.Point())
		if far := least + math.Abs(along.X) + math.Abs(along.Y); offset.Dot(offset) > far*far {
			continue
		}
		turn := swing * (b.Yaw - a.Yaw)
		turned := swing*curves.Wrap(robot.Yaw-(a.Yaw+b.Yaw)/2) + turn/2
		share := min(max((offset.Dot(along)+turned*turn)/max(along.Dot(along)+turn*turn, 1e-18), 0), 1)
		if i == from.station {
			share = max(share, from.share)
		}
		away := math.Hypot(offset.Distance(along.Scale(share)), turned-turn*share) + cuspLead*float64(b.cusps-t.motion[from.station].cusps)
		if away < least {
			best, least = progress{i, share}, away
		}
	}
	return best
}

// swing returns how many metres a radian of heading counts as, between the robot and a place on its path.
func (p *Planner) swing() float64 {
	if p.options.MotionModel.isCar() {
		return p.options.MinimumTurningRadius
	}
	return p.scale.inMetres(p.robot.rule.Shape.Swing())
}

func (t *Tracker) poseAt(at progress) costmap.Pose {
	a, b := t.motion[at.station], t.motion[at.station+1]
	point := a.Point().Lerp(b.Point(), at.share)
	return costmap.Pose{X: point.X, Y: point.Y, Yaw: a.Yaw + (b.Yaw-a.Yaw)*at.share}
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
func (t *Tracker) Check() error {
	p, b := t.planner, &t.path.basis
	p.catchUp()
	rule := p.robot.rule
	if b.robot != nil {
		rule.Start, rule.Goal = p.scale.rescale(b.allowances[0], &b.scale), p.scale.rescale(b.allowances[1], &b.scale)
	}
	on, poses, err := t.rest(t.at)
	if err != nil {
		return err
	}
	_, err = check(&rule, &p.scale, on, poses)
	return err
}

// rescale converts an allowance from the cells of another map.
func (s *scale) rescale(a safety.Allowance, from *scale) safety.Allowance {
	if from.geometry == s.geometry {
		return a
	}
	at, ratio := from.frame.ToWorld(a.End.Point()), s.inCells(from.inMetres(1))
	a.End = s.toGrid(costmap.Pose{X: at.X, Y: at.Y, Yaw: a.End.Yaw + from.geometry.Origin.Yaw})
	a.Radius, a.Overhang, a.Solid, a.Uncharted = a.Radius*ratio, a.Overhang*ratio, a.Solid*ratio, a.Uncharted*ratio
	return a
}
