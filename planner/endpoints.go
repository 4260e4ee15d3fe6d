package planner

import (
	"fmt"

	"gridstar/costmap"
)

// end is the start or the goal of a request.
type end struct {
	name             string
	outside, blocked error
}

var (
	startEnd = end{"start", ErrStartOutside, ErrStartBlocked}
	goalEnd  = end{"goal", ErrGoalOutside, ErrGoalBlocked}
)

// locate returns the passable cell that holds a pose.
func (p *Planner) locate(e end, pose costmap.Pose) (costmap.Cell, error) {
	geometry := p.costs.Geometry()
	cell, ok := geometry.CellAt(pose.Point())
	if !ok || !pose.Finite() {
		frame := geometry.Frame()
		return cell, fail(e.outside, "the %s %v is off the map, which runs from %v to %v", e.name, pose.Point(),
			frame.ToWorld(costmap.Point{}), frame.ToWorld(costmap.Point{X: float64(geometry.Width), Y: float64(geometry.Height)}))
	}
	if !p.model.Open(cell) {
		return cell, fail(e.blocked, "the %s %v is %s", e.name, pose.Point(), p.describe(cell))
	}
	return cell, nil
}

// describe says why a cell is blocked.
func (p *Planner) describe(cell costmap.Cell) string {
	switch p.costs.At(cell) {
	case costmap.Unknown:
		return "in unknown space, and allow_unknown is off"
	case costmap.Inscribed:
		return fmt.Sprintf("too close to an obstacle: the robot needs %.2f m", p.costs.Radius())
	}
	return "inside an obstacle"
}
