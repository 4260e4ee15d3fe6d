package drive

import (
	"context"
	"math"

	"gridstar/planner/internal/body"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/hybrid"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/smooth"
)

// mostTurnPerPose bounds the spacing of poses along a curve, in radians. Chords that short understate
// its radius by less than RadiusMargin.
const (
	mostTurnPerPose = 0.2
	RadiusMargin    = 1.002
)

// Car is a vehicle with a least turning radius.
type Car struct {
	body        *body.Body
	search      *hybrid.Search
	vehicle     hybrid.Vehicle
	spacing     float64
	mostReverse float64
	smoother    *smooth.Smoother
}

// NewCar returns a car whose poses are at most spacing apart. It backs up further than mostReverse only if it finds no other way.
func NewCar(robot *body.Body, vehicle hybrid.Vehicle, spacing, mostReverse float64, smoother *smooth.Smoother) *Car {
	return &Car{robot, hybrid.New(robot, vehicle), vehicle, min(spacing, mostTurnPerPose*vehicle.Radius/RadiusMargin), mostReverse, smoother}
}

// Shape searches over position and heading. The route only shows that there may be a way.
// A car that can reverse also looks for the path that it would take if it could not, and takes the cheaper.
func (c *Car) Shape(ctx context.Context, trip Trip) (Shaped, error) {
	if !c.vehicle.Reverses {
		poses, err := c.find(ctx, &trip, 0, hybrid.Thorough)
		return Shaped{Poses: poses}, err
	}
	best, err := c.find(ctx, &trip, 0, hybrid.Local)
	if err == nil && c.Cost(best) <= c.smoother.Cost(trip.Route)+c.vehicle.ChangePenalty { // a cusp could not pay
		return Shaped{Poses: best}, nil
	}
	if err != nil && !foundNothing(err) {
		return Shaped{}, err
	}
	reversing, err := c.find(ctx, &trip, c.mostReverse, hybrid.Local)
	if foundNothing(err) && best == nil { // it may be able to turn round somewhere else
		best, _ = c.find(ctx, &trip, 0, hybrid.Persistent)
	}
	if foundNothing(err) && best == nil {
		reversing, err = c.lastResort(ctx, &trip)
	}
	if err != nil && (best == nil || !foundNothing(err)) {
		return Shaped{}, err
	}
	if best == nil || err == nil && c.Cost(reversing) < c.Cost(best) {
		best = reversing
	}
	return Shaped{Poses: best}, nil
}

// lastResort finds a path if there is one. If that backs up too far, it tries harder for one that does not.
func (c *Car) lastResort(ctx context.Context, trip *Trip) ([]curves.Pose, error) {
	poses, err := c.find(ctx, trip, math.Inf(1), hybrid.Thorough)
	if err != nil || longestReverse(poses) <= c.mostReverse {
		return poses, err
	}
	if limited, err := c.find(ctx, trip, c.mostReverse, hybrid.Persistent); err == nil {
		return limited, nil
	}
	return poses, ctx.Err()
}

func longestReverse(poses []curves.Pose) (longest float64) {
	stretch := 0.0
	for i, pose := range poses[1:] {
		stretch += poses[i].Point().Distance(pose.Point())
		if !poses[i].Reverses(pose.Point()) {
			stretch = 0
		}
		longest = max(longest, stretch)
	}
	return longest
}

func (c *Car) find(ctx context.Context, trip *Trip, mostReverse float64, effort hybrid.Effort) ([]curves.Pose, error) {
	task := trip.whole(c.body.Under(trip.Rule))
	task.MostReverse, task.Effort = mostReverse, effort
	path, err := c.search.Search(ctx, trip.Work, task)
	if err != nil {
		return nil, err
	}
	if trip.Smooth {
		path = c.search.Shorten(ctx, path)
		path = c.search.Ease(ctx, path)
	}
	return c.poses(trip.Rule, path), ctx.Err()
}

// Cost adds the penalties for reversing and for each cusp.
func (c *Car) Cost(poses []curves.Pose) (cost float64) {
	for len(poses) > 1 {
		cusp := FirstCusp(poses)
		leg := weightedLength(c.smoother, poses[:cusp+1])
		if poses[cusp-1].Reverses(poses[cusp].Point()) {
			leg *= c.vehicle.ReversePenalty
		}
		if cost, poses = cost+leg, poses[cusp:]; len(poses) > 1 {
			cost += c.vehicle.ChangePenalty
		}
	}
	return cost
}

// poses returns evenly spaced poses or, where their chords cut too close, those that the search checked.
func (c *Car) poses(rule *safety.Rule, path hybrid.Path) []curves.Pose {
	even := path.AppendPoses(nil, c.spacing)
	if rule.Check(path.Start, even).Fault == safety.None {
		return even
	}
	return path.AppendPoses(even[:0], 0)
}

// Rejoin steers back to the path before its next cusp, by a curve that is no detour.
func (c *Car) Rejoin(rule *safety.Rule, robot curves.Pose, rest []curves.Pose) ([]curves.Pose, int, bool) {
	const mostTries = 4
	cusp, aside := FirstCusp(rest), robot.Point().Distance(rest[0].Point())
	along, nextTry := 0.0, c.vehicle.Radius
	for join, tries := 1, 0; join <= cusp && tries < mostTries; join++ {
		along += rest[join].Point().Distance(rest[join-1].Point())
		if along < nextTry && join < cusp {
			continue
		}
		nextTry, tries = 2*along, tries+1
		curve, ok := c.search.Connect(c.body.Under(rule), robot, rest[join])
		if ok && isDirect(curve, rest[0].Reverses(rest[1].Point()), 1.05*along+aside) {
			return c.poses(rule, curve), join, true
		}
	}
	return nil, 0, false
}

func isDirect(curve hybrid.Path, inReverse bool, longest float64) bool {
	length := 0.0
	for _, piece := range curve.Pieces {
		length += math.Abs(piece.Length)
		if inReverse != (piece.Length < 0) {
			return false
		}
	}
	return length <= longest
}
