package planner

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// progress is a place along a motion: a share of the way from one station to the next.
type progress struct {
	station int
	share   float64
}

// farthest is how far, in metres, a robot that follows its path may be from it.
const farthest = 0.5

// Advance notes where the robot is. A robot that is far from the path makes no progress, and none leaps
// much further along the path than it has moved, or past a via point, so that one bad pose cannot skip a hairpin.
func (t *Tracker) Advance(robot costmap.Pose) {
	last, ahead := t.at.station+1, 2*(farthest+t.poseAt(t.at).Point().Distance(robot.Point()))
	for ; last < t.given && ahead > 0; last++ {
		ahead -= t.motion[last].Point().Distance(t.motion[last+1].Point())
	}
	reached := t.reached
	at := t.nearest(robot, t.at, t.upToVia(reached, last))
	for reached < len(t.viaStations) && t.viaStations[reached] <= t.given && t.reaches(robot, at, reached, last) {
		if t.poseAt(at).Point().Distance(robot.Point()) > 2*farthest {
			break
		}
		reached++
		at = t.nearest(robot, at, t.upToVia(reached, last))
	}
	if t.poseAt(at).Point().Distance(robot.Point()) > farthest {
		return
	}
	t.at, t.reached = at, reached
	for ; t.passed < reached; t.passed++ {
		via := t.path.basis.asked.Via[t.ViaPassed()]
		if via.HasHeading && at.station < t.viaStations[t.passed] && math.Abs(via.TurnTo(robot)) > trackingTurn {
			break
		}
	}
}

// ViaPassed returns how many of the request's via points the robot has passed. It has passed one when [Tracker.Advance] has seen it
// within 0.15 m along the path, or within the request's CuspTolerance, and it has taken any heading there or driven on.
// One that cuts the corner has passed it if it came within 0.5 m along the path, and is plainly on the way that follows.
func (t *Tracker) ViaPassed() int { return t.path.ViaPassed + t.passed }

// upToVia returns the station of one of the path's via points, if there is one before a last station, or else that.
func (t *Tracker) upToVia(via, last int) int {
	if via < len(t.viaStations) {
		return min(last, t.viaStations[via])
	}
	return last
}

// reaches reports whether a robot with some progress is at a via point, or has cut the corner there.
func (t *Tracker) reaches(robot costmap.Pose, at progress, via, last int) bool {
	const lead = 0.1 // metres
	station := t.viaStations[via]
	if t.isWithin(max(trackingDistance, t.path.basis.asked.CuspTolerance), at, station) {
		return true
	}
	if station >= last || !t.isWithin(farthest, at, station) {
		return false
	}
	after := t.nearest(robot, progress{station: station}, t.upToVia(via+1, last))
	return t.poseAt(after).Point().Distance(robot.Point())+lead < t.poseAt(at).Point().Distance(robot.Point())
}

// isWithin reports whether a station is at most some metres further along the path.
func (t *Tracker) isWithin(left float64, at progress, station int) bool {
	from := t.poseAt(at).Point()
	for i := at.station + 1; i <= station && left >= 0; i++ {
		left, from = left-from.Distance(t.motion[i].Point()), t.motion[i].Point()
	}
	return left >= 0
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
