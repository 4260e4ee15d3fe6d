package drive

import (
	"context"
	"errors"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/body"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/hybrid"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/smooth"
)

// Differential is a robot that drives straight, forward or back, and turns on the spot.
type Differential struct {
	body     *body.Body
	core     safety.Rule // for the disc that the route is for
	vehicle  hybrid.Vehicle
	spacing  float64
	smoother *smooth.Smoother
	search   *hybrid.Search // nil until it is needed

	points []costmap.Point
	poses  []curves.Pose
}

// NewDifferential returns a differential drive whose poses are about spacing apart.
func NewDifferential(robot *body.Body, vehicle hybrid.Vehicle, spacing float64, smoother *smooth.Smoother) *Differential {
	d := &Differential{body: robot, core: *robot.Rule, vehicle: vehicle, spacing: spacing, smoother: smoother}
	d.core.Shape = safety.Disc(robot.CoreRadius())
	return d
}

// Shape smooths the route. If the costs under the base say all that matters, as for most discs, that is all.
// Otherwise it fits the line to the body.
func (d *Differential) Shape(ctx context.Context, trip Trip) (Shaped, error) {
	if trip.Rule.Shape.Round() && !d.reversesFreely() && (!trip.Smooth || !d.passesWallInUnknown(&trip)) {
		return Shaped{Poses: d.alongRoute(&trip), AlongRoute: true}, ctx.Err()
	}
	return d.fitToBody(ctx, trip)
}

// Cost has no penalties.
func (d *Differential) Cost(poses []curves.Pose) float64 { return weightedLength(d.smoother, poses) }

func (d *Differential) reversesFreely() bool {
	return d.vehicle.Reverses && !d.vehicle.ReversesOnlyWhenTight
}

// passesWallInUnknown reports whether the route comes near a wall on unknown cells, whose cost says nothing of that.
func (d *Differential) passesWallInUnknown(trip *Trip) bool {
	const every = 4
	rule := trip.Rule
	if !rule.Model.Passable(costmap.Unknown) || rule.Costs.Options().MapIsCostmap {
		return false
	}
	for i := 0; i < len(trip.Route); i += every {
		at := trip.Route[i]
		if rule.Model.At(at.Floor()) == costmap.Unknown && rule.Gap(curves.At(at, 0), d.body.Roomy()).Gap < d.body.Roomy() {
			return true
		}
	}
	return false
}

// alongRoute returns the poses of a disc that goes forward along the escape and the smoothed route.
func (d *Differential) alongRoute(trip *Trip) []curves.Pose {
	d.points = trip.line(d.points[:0], d.smoother, d.spacing)
	poses, yaw := d.appendLine(d.poses[:0], trip.Start.Yaw, d.points, false)
	end := trip.Goals[0].Pose
	if trip.FreeHeading {
		end.Yaw = yaw
	}
	d.poses = d.appendTurn(poses, end.Point(), yaw, curves.Wrap(end.Yaw-yaw))
	return d.poses
}

// appendLine appends a pose for each point of a line but the last, and returns the heading that the robot then has.
func (d *Differential) appendLine(poses []curves.Pose, yaw float64, line []costmap.Point, reverse bool) ([]curves.Pose, float64) {
	poses = slices.Grow(poses, len(line)+2)
	var step costmap.Point
	for i := 1; i < len(line); i++ {
		next := line[i].Sub(line[i-1])
		if change := next.Sub(step); change.Dot(change) < 1e-20 {
			poses = append(poses, curves.At(line[i-1], yaw))
			continue
		}
		turn := curves.Wrap(curves.Bearing(line[i-1], line[i], reverse) - yaw)
		poses = d.appendTurn(poses, line[i-1], yaw, turn)
		step, yaw = next, yaw+turn
	}
	return poses, yaw
}

// longestImplied is the longest turn whose direction two poses show.
const longestImplied = 3.0

// appendTurn appends the pose that a turn on the spot ends in. A turn too long to imply its direction gets more poses,
// unless the robot is a point.
func (d *Differential) appendTurn(poses []curves.Pose, at costmap.Point, yaw, turn float64) []curves.Pose {
	if math.Abs(turn) > longestImplied && d.body.Rule.Shape.Reach > 0 {
		parts := math.Ceil(math.Abs(turn) / longestImplied)
		for part := 1.0; part < parts; part++ {
			poses = append(poses, curves.At(at, yaw+turn*part/parts))
		}
	}
	return append(poses, curves.At(at, yaw+turn))
}

// fitToBody begins with the taut route, and moves its corners to where the whole body costs least. Where that
// leaves the body too little room, the heading search takes over: for a stretch or, if need be, the whole trip.
func (d *Differential) fitToBody(ctx context.Context, trip Trip) (Shaped, error) {
	if d.search == nil {
		d.search = hybrid.New(d.body, d.vehicle)
	}
	poses := d.poses[:0]
	if trip.Rule.Shape.Round() { // a disc's escape stands as it is
		poses, trip.Start.Yaw = d.appendLine(poses, trip.Start.Yaw, trip.Route[:trip.Escape+1], false)
		trip.Route = trip.Route[trip.Escape:]
		trip.Start = curves.At(trip.Route[0], trip.Start.Yaw)
	}
	robot := d.body.Under(trip.Rule)
	line, err := d.fitRoute(ctx, robot, &trip)
	alongRoute := err == nil
	if errors.Is(err, errStuck) {
		line, err = d.fitDetour(ctx, robot, &trip)
	}
	if errors.Is(err, errUnmended) {
		line, err = d.searchWhole(ctx, &trip, trip.whole(robot))
	}
	if err != nil {
		return Shaped{}, err
	}
	if trip.Smooth {
		line.improve()
	}
	if other, ok := d.withLessReversing(ctx, &trip, line); ok {
		line, alongRoute = other, false
	}
	if trip.Smooth {
		line.round(d.spacing)
	}
	d.poses = d.appendPolyline(poses, line)
	return Shaped{Poses: d.poses, AlongRoute: alongRoute}, ctx.Err()
}

// seed returns the line along which the base would carry the core down the route.
func (d *Differential) seed(ctx context.Context, robot *body.Body, trip *Trip) *polyline {
	goal, corners := trip.Goals[0].Pose, slices.Clone(trip.Route)
	if trip.Smooth && len(corners) > 1 {
		corners = d.smoother.Corners(corners[:0], trip.Route, &d.core)
	}
	driven := func(reverse bool) *polyline {
		vertices := []vertex{{at: trip.Start.Point(), reverse: reverse}}
		add := func(at costmap.Point) {
			if at.Distance(vertices[len(vertices)-1].at) > samePlace {
				vertices = append(vertices, vertex{at: at, reverse: reverse})
			}
		}
		for i := 1; i < len(corners)-1 && goal.Point() != trip.Start.Point(); i++ {
			aside := costmap.Point{Y: robot.Core(curves.Pose{}).Y}
			add(corners[i].Sub(aside.Rotate(curves.Heading(curves.Bearing(corners[i-1], corners[i+1], reverse)))))
		}
		add(goal.Point())
		vertices[len(vertices)-1].at = goal.Point()
		return newPolyline(ctx, robot, d.vehicle, trip, goal.Yaw, vertices)
	}
	forward := driven(false)
	if d.reversesFreely() {
		if backward := driven(true); totalCost(backward.vertices) < totalCost(forward.vertices) {
			return backward
		}
	}
	return forward
}

// appendPolyline appends poses along the legs of a line, and for its turns.
func (d *Differential) appendPolyline(poses []curves.Pose, line *polyline) []curves.Pose {
	for i, v := range line.vertices {
		poses = d.appendTurn(poses, v.at, v.yaw-v.turn, v.turn)
		for step, steps := 1.0, math.Round(v.length/d.spacing); step < steps; step++ {
			poses = append(poses, curves.At(v.at.Lerp(line.vertices[i+1].at, step/steps), v.yaw))
		}
	}
	return poses
}
