package drive

import (
	"context"
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/body"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/hybrid"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/smooth"
)

// Omni is a robot that moves in any direction, and turns as it goes.
type Omni struct {
	body     *body.Body
	search   *hybrid.Search
	spacing  float64
	smoother *smooth.Smoother
}

// NewOmni returns an omnidirectional drive whose poses are about spacing apart.
func NewOmni(robot *body.Body, vehicle hybrid.Vehicle, spacing float64, smoother *smooth.Smoother) *Omni {
	return &Omni{robot, hybrid.New(robot, vehicle), spacing, smoother}
}

// Shape takes a disc along the route. For a polygon it searches over position and heading.
func (o *Omni) Shape(ctx context.Context, trip Trip) (Shaped, error) {
	if trip.Rule.Shape.Round() {
		lastYaw := trip.Goals[0].Yaw
		if trip.FreeHeading {
			lastYaw = trip.Start.Yaw
		}
		return Shaped{Poses: turningEvenly(trip.line(nil, o.smoother, o.spacing), trip.Start.Yaw, lastYaw), AlongRoute: true}, ctx.Err()
	}
	path, err := o.search.Search(ctx, trip.Work, trip.whole(o.body.Under(trip.Rule)))
	if err != nil {
		return Shaped{}, err
	}
	if trip.Smooth {
		path = o.search.Shorten(ctx, path)
	}
	var poses []curves.Pose
	at := path.Start
	for _, piece := range path.Pieces {
		poses = o.appendGlide(poses, at, piece)
		at = piece.From(at)
	}
	return Shaped{Poses: append(poses, path.End)}, ctx.Err()
}

// appendGlide appends even poses from the start of a piece, less its end.
func (o *Omni) appendGlide(poses []curves.Pose, from curves.Pose, piece curves.Piece) []curves.Pose {
	steps := max(1, math.Round(piece.Distance()/o.spacing), math.Ceil(math.Abs(piece.Turn)/mostTurnPerPose))
	for step := 0.0; step < steps; step++ {
		poses = append(poses, piece.Share(step/steps).From(from))
	}
	return poses
}

// turningEvenly returns the poses of a line along which the heading goes the short way from one yaw to another.
func turningEvenly(line []costmap.Point, from, to float64) []curves.Pose {
	turn := curves.Wrap(to - from)
	steps := max(len(line)-1, int(math.Ceil(math.Abs(turn)/math.Pi*2)))
	poses := make([]curves.Pose, steps+1)
	for i := range poses {
		poses[i] = curves.At(line[min(i, len(line)-1)], from+turn*float64(i)/float64(max(1, steps)))
	}
	return poses
}

// Rejoin shifts and turns the path to the robot, and lets that fade.
func (o *Omni) Rejoin(_ *safety.Rule, robot curves.Pose, rest []curves.Pose) ([]curves.Pose, int, bool) {
	offset, turn := robot.Point().Sub(rest[0].Point()), curves.Wrap(robot.Yaw-rest[0].Yaw)
	wanted, join := leastFade+fadePerCell*robot.Point().Distance(rest[0].Point()), 0
	for along := 0.0; join < len(rest)-1 && along < wanted; join++ {
		along += rest[join].Point().Distance(rest[join+1].Point())
	}
	poses := []curves.Pose{robot}
	for i := 1; i < join; i++ {
		left := 1 - float64(i)/float64(join)
		poses = append(poses, curves.At(rest[i].Point().Add(offset.Scale(left)), rest[i].Yaw+turn*left))
	}
	last := poses[len(poses)-1]
	return append(o.appendGlide(poses[:len(poses)-1], last, curves.GlideBetween(last, rest[join])), rest[join]), join, true
}

// Cost has no penalties.
func (o *Omni) Cost(poses []curves.Pose) float64 { return weightedLength(o.smoother, poses) }
