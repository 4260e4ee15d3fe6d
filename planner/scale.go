package planner

import (
	"fmt"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// scale converts between a caller's metres, in the map's frame, and the cell units in which every stage works.
type scale struct {
	geometry costmap.Geometry
	frame    costmap.Frame
	unit     string
}

func newScale(costs *costmap.Costmap) scale {
	return scale{costs.Geometry(), costs.Geometry().Frame(), costs.Options().Unit()}
}

func (s *scale) inCells(metres float64) float64 { return metres / s.geometry.Resolution }

func (s *scale) inMetres(cells float64) float64 { return cells * s.geometry.Resolution }

// text writes a distance, with the map's unit, for a message.
func (s *scale) text(metres float64) string { return fmt.Sprintf("%.2f %s", metres, s.unit) }

func (s *scale) toGrid(pose costmap.Pose) curves.Pose {
	yaw := pose.Yaw - s.geometry.Origin.Yaw
	if math.Abs(yaw) > 2*math.Pi {
		yaw = curves.Wrap(yaw)
	}
	return curves.At(s.frame.ToGrid(pose.Point()), yaw)
}

// border is a distance, in cells, that rounding cannot carry a point across and that no robot can tell.
const border = 1e-6

// endToGrid is toGrid for an end of a path, which it moves off its cell's border so that a line from it cannot run along one.
func (s *scale) endToGrid(pose costmap.Pose) curves.Pose {
	inside := func(v float64) float64 { return min(max(v, math.Floor(v)+border), math.Floor(v)+1-border) }
	at := s.toGrid(pose)
	return curves.Pose{X: inside(at.X), Y: inside(at.Y), Yaw: at.Yaw}
}

// pathToGrid converts a path's poses. Those at the place of either end are converted as that end is.
// It fails if one is off the map.
func (s *scale) pathToGrid(poses []costmap.Pose) ([]curves.Pose, error) {
	converted := make([]curves.Pose, len(poses))
	for i, pose := range poses {
		if pose.Point() == poses[0].Point() || pose.Point() == poses[len(poses)-1].Point() {
			converted[i] = s.endToGrid(pose)
		} else {
			converted[i] = s.toGrid(pose)
		}
		if !pose.Finite() || !converted[i].Point().Floor().In(s.geometry.Bounds()) {
			return nil, fail(ErrNoPath, "the path at %v is off the map", pose.Point())
		}
	}
	return converted, nil
}

// appendToWorld appends poses in the map's frame. The first and last, if they stand for the start and the goal, get their very numbers.
func (s *scale) appendToWorld(world []costmap.Pose, poses []curves.Pose, start, goal costmap.Pose) []costmap.Pose {
	world = slices.Grow(world, len(poses))
	added := world[len(world):][:len(poses)]
	for i, pose := range poses {
		at, yaw := s.frame.ToWorld(pose.Point()), pose.Yaw+s.geometry.Origin.Yaw
		if math.Abs(yaw) > math.Pi {
			yaw = curves.Wrap(yaw)
		}
		added[i] = costmap.Pose{X: at.X, Y: at.Y, Yaw: yaw}
	}
	standsFor := func(i int, exact costmap.Pose) bool {
		return poses[i].Point().Distance(s.endToGrid(exact).Point()) < 4*border
	}
	for i := 0; i < len(poses) && standsFor(i, start); i++ {
		added[i] = snap(added[i], start)
	}
	for i := len(poses) - 1; i >= 0 && standsFor(i, goal); i-- {
		added[i] = snap(added[i], goal)
	}
	return world[:len(world)+len(poses)]
}

// snap moves a pose to the position of another, and gives it the other's yaw if they differ only by rounding or whole turns.
func snap(pose, to costmap.Pose) costmap.Pose {
	if math.Abs(pose.TurnTo(to)) < 1e-9 {
		return to
	}
	return costmap.Pose{X: to.X, Y: to.Y, Yaw: pose.Yaw}
}
