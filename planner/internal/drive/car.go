package drive

import (
	"context"
	"math"

	"gridstar/planner/internal/body"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/hybrid"
	"gridstar/planner/internal/safety"
)

// mostTurnPerPose bounds the spacing of poses along a curve, in radians. Chords that short understate
// its radius by less than RadiusMargin.
const (
	mostTurnPerPose = 0.2
	RadiusMargin    = 1.002
)

// Car is a vehicle with a least turning radius.
type Car struct {
	body    *body.Body
	search  *hybrid.Search
	radius  float64
	spacing float64
}

// NewCar returns a car whose poses are at most spacing apart.
func NewCar(robot *body.Body, vehicle hybrid.Vehicle, spacing float64) *Car {
	return &Car{robot, hybrid.New(robot, vehicle), vehicle.Radius, min(spacing, mostTurnPerPose*vehicle.Radius/RadiusMargin)}
}

// Shape searches over position and heading. The route only shows that there may be a way.
func (c *Car) Shape(ctx context.Context, trip Trip) (Shaped, error) {
	path, err := c.search.Search(ctx, trip.Work, trip.whole(c.body.Under(trip.Rule)))
	if err != nil {
		return Shaped{}, err
	}
	if trip.Smooth {
		path = c.search.Shorten(ctx, path)
	}
	return Shaped{Poses: c.poses(trip.Rule, path)}, ctx.Err()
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
	along, nextTry := 0.0, c.radius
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
