package planner

import (
	"errors"
	"fmt"
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// blockedEndError says why a path cannot begin or end at a pose.
type blockedEndError struct {
	kind     error // ErrStartBlocked or ErrGoalBlocked
	at       costmap.Point
	problem  string // follows the end's name in a sentence
	cause    Cause
	obstacle costmap.Cell
}

func (b *blockedEndError) Error() string {
	name := "goal"
	if errors.Is(b.kind, ErrStartBlocked) {
		name = "start"
	}
	return fmt.Sprintf("the %s %v %s", name, b.at, b.problem)
}

func (b *blockedEndError) Unwrap() error { return b.kind }

// blocked returns the error of an end, given in metres and in cells.
func (e ends) blocked(kind error, given costmap.Pose, pose curves.Pose) *blockedEndError {
	rule, costs, cell := &e.robot.rule, e.router.costs, pose.Point().Floor()
	nearest := rule.SolidGap(pose, false)
	if nearest.Gap > 0 {
		nearest = rule.Gap(pose, rule.Margin+2)
	}
	if !rule.Model.Passable(costs.GroundCost(cell)) || costs.At(cell) == costmap.Lethal || nearest.Gap >= rule.Margin+2 {
		nearest.Cell = cell
	}
	name, cause := nameOf(costs, nearest.Cell)
	b := &blockedEndError{kind: kind, at: given.Point(), cause: cause, obstacle: nearest.Cell}
	place, gap := e.scale.geometry.Centre(nearest.Cell), e.scale.inMetres(nearest.Gap)
	switch {
	case nearest.Cell == cell:
		b.problem = "is " + describe(costs, cell)
	case gap > 0 && gap < costs.Body().Margin:
		b.problem = fmt.Sprintf("leaves %s between the body and %s at %v, and there is no room for the margin of %s within a body's length; only the margin is in the way",
			e.scale.text(roundDown(gap)), name, place, e.scale.text(costs.Body().Margin))
	case gap > 0:
		b.problem = fmt.Sprintf("is in a place beside %s at %v that is too tight for the map's cells of %g %s", name, place, e.scale.geometry.Resolution, e.scale.unit)
	case rule.Shape.Round():
		radius := costs.Body().Reach
		b.problem = fmt.Sprintf("is too close to %s at %v: it has %s; the robot needs %s", name, place, e.scale.text(roundDown(radius+gap)), e.scale.text(roundUp(radius)))
	default:
		b.problem = fmt.Sprintf("has no room for the robot's body: with heading %.2f it overlaps %s at %v", curves.Wrap(pose.Yaw+e.scale.geometry.Origin.Yaw), name, place)
	}
	return b
}

// nameOf names an obstacle for a person.
func nameOf(costs *costmap.Costmap, obstacle costmap.Cell) (string, Cause) {
	switch keepOut, isKeepOut := costs.KeepOutAt(obstacle); {
	case isKeepOut:
		return keepOut, CauseKeepOut
	case !obstacle.In(costs.Geometry().Bounds()):
		return "the map's edge", CauseObstacle
	case costs.Sensed(obstacle):
		return "a sensed obstacle", CauseObstacle
	case costs.OwnCost(obstacle) == costmap.Unknown:
		return "unknown space", CauseUnknown
	}
	return "an obstacle", CauseObstacle
}

// describe says why the base may not be in a cell.
func describe(costs *costmap.Costmap, cell costmap.Cell) string {
	switch name, cause := nameOf(costs, cell); {
	case !cell.In(costs.Geometry().Bounds()):
		return "off the map"
	case cause == CauseUnknown:
		return "in unknown space, and allow_unknown is off"
	case costs.At(cell) == costmap.Lethal:
		return "inside " + name
	case costs.OwnCost(cell) == costmap.Inscribed:
		return "too close to an obstacle, by the costs that came with the map"
	}
	return "too close to an obstacle"
}

// Messages give the room that there is, and the room that is needed, rounded apart to centimetres.
const perMetre, noise = 100, 1e-4

func roundDown(metres float64) float64 { return math.Floor(metres*perMetre+noise) / perMetre }

func roundUp(metres float64) float64 { return math.Ceil(metres*perMetre-noise) / perMetre }
