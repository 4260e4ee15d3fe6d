// Package drive holds the ways in which a robot can move. A drive shapes a grid route into poses that the robot
// can follow, and joins a robot to the path that it is following. Lengths are in cells.
package drive

import (
	"context"
	"errors"
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/body"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/hybrid"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/smooth"
)

// Drive is a kind of robot. It is for one goroutine. The poses that it returns have yet to be checked,
// and are valid until its next call.
type Drive interface {
	// Shape returns poses from the trip's start to one of its goals.
	Shape(ctx context.Context, trip Trip) (Shaped, error)
	// Rejoin returns poses from a robot to one of the rest of its path, which begins at the robot's place on it.
	// They replace the rest up to and including that one.
	Rejoin(rule *safety.Rule, robot curves.Pose, rest []curves.Pose) (poses []curves.Pose, joinsAt int, ok bool)
	// Blend returns two legs, of which the first ends where the second begins, without a stop or a kink there if there is room.
	Blend(rule *safety.Rule, in, out []curves.Pose) (newIn, newOut []curves.Pose)
	// Cost returns the length of poses, weighted by the cells under the base, and any penalties.
	Cost(poses []curves.Pose) float64
}

// Trip is what a drive has to shape.
type Trip struct {
	Rule        *safety.Rule // with the allowances of its ends
	Start       curves.Pose
	Goals       []hybrid.Goal // the best first
	FreeHeading bool          // the robot ends with the heading of its approach

	// Route is a way for the body's core from the start to the first goal, with about a cell between points.
	// Its first Escape steps are an escape. From and To are the passable cells between which it is a grid route.
	Route    []costmap.Point
	Escape   int
	From, To costmap.Cell

	Smooth bool
	Work   *search.Query
}

// Shaped is a path.
type Shaped struct {
	Poses      []curves.Pose
	AlongRoute bool // it follows the trip's route; otherwise the heading search found its own
}

// whole returns the task of searching a whole trip over position and heading.
func (t *Trip) whole(robot *body.Body) hybrid.Task {
	return hybrid.Task{Body: robot, Start: t.Start, Goals: t.Goals, From: t.From, To: t.To, MostReverse: math.Inf(1)}
}

// line appends the points of a disc's escape and of its route, smoothed if the trip is to be.
func (t *Trip) line(points []costmap.Point, smoother *smooth.Smoother, spacing float64) []costmap.Point {
	if rest := t.Route[t.Escape:]; t.Smooth && len(rest) > 1 {
		return smoother.Smooth(append(points, t.Route[:t.Escape]...), rest, spacing, t.Rule)
	}
	return append(points, t.Route...)
}

// foundNothing reports whether a heading search ended for want of a way, rather than of time or memory.
func foundNothing(err error) bool {
	_, shut := errors.AsType[*hybrid.ShutError](err)
	return shut || errors.Is(err, hybrid.ErrGaveUp) || errors.Is(err, search.ErrUnreachable)
}

// weightedLength returns the length of poses, weighted by the cells under the base.
func weightedLength(smoother *smooth.Smoother, poses []curves.Pose) float64 {
	points := make([]costmap.Point, len(poses))
	for i, pose := range poses {
		points[i] = pose.Point()
	}
	return smoother.Cost(points)
}

// samePlace is a distance that only rounding, or the step off a cell's border, can have made.
const samePlace = 1e-5

// FirstCusp returns the first pose at which a robot changes direction, or else the last.
func FirstCusp(poses []curves.Pose) int {
	moved, reverse := false, false
	for i := 1; i < len(poses); i++ {
		if poses[i-1].Point().Distance(poses[i].Point()) < samePlace {
			continue
		}
		now := poses[i-1].Reverses(poses[i].Point())
		if moved && now != reverse {
			return i - 1
		}
		moved, reverse = true, now
	}
	return len(poses) - 1
}
