package planner

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/escape"
)

// locate returns the cell that holds the start or the goal.
func (p *Planner) locate(name string, pose costmap.Pose, outside error) (costmap.Cell, error) {
	geometry := p.costs.Geometry()
	cell, ok := geometry.CellAt(pose.Point())
	if !ok || !pose.Finite() {
		return cell, fail(outside, "the %s %v is off the map, which runs from %v to %v", name, pose.Point(),
			p.frame.ToWorld(costmap.Point{}), p.frame.ToWorld(costmap.Point{X: float64(geometry.Width), Y: float64(geometry.Height)}))
	}
	return cell, nil
}

// distanceText writes a distance, with the map's unit, for a message.
func (p *Planner) distanceText(metres float64) string {
	return fmt.Sprintf("%.2f %s", metres, p.costs.Options().Unit())
}

// describe says why a cell is blocked.
func (p *Planner) describe(cell costmap.Cell) string {
	switch p.costs.At(cell) {
	case costmap.Unknown:
		return "in unknown space, and allow_unknown is off"
	case costmap.Inscribed:
		return "too close to an obstacle: the robot needs " + p.distanceText(p.costs.Radius())
	}
	if name, ok := p.costs.KeepOutAt(cell); ok {
		return "inside " + name
	}
	if !cell.In(p.costs.Geometry().Bounds()) {
		return "off the map"
	}
	return "inside an obstacle"
}

// escapeLimit is the length in metres that a way out of the too-close band may have, if the robot is no wider.
const escapeLimit = 1.0

// departure returns the passable cell that a search starts from, and sets p.wayOut to the way
// there from a start that is not passable.
func (p *Planner) departure(request Request) (costmap.Cell, error) {
	p.forgetStart()
	cell, err := p.locate("start", request.Start, ErrStartOutside)
	if err != nil {
		return cell, err
	}
	if p.model.Open(cell) {
		return cell, p.excuseBody(request.Start)
	}
	e := &escape.Escape{Costs: p.costs, Model: p.model, Start: p.frame.ToGrid(request.Start.Point())}
	_, e.InKeepOut = p.costs.KeepOutAt(cell)
	switch {
	case e.InKeepOut && p.options.KeepoutEscapeDistance > 0:
		e.Limit = p.inCells(p.options.KeepoutEscapeDistance+p.costs.Radius()) + 1
	case p.costs.At(cell) == costmap.Inscribed && (p.options.Escape || p.leavingKeepOut(e.Start)):
		e.Limit = p.inCells(max(escapeLimit, 2*p.costs.Radius())) + 1
	}
	ways := e.Ways()
	if len(ways) == 0 {
		return cell, fail(ErrStartBlocked, "the start %v is %s", request.Start.Point(), p.describe(cell))
	}
	p.wayOut = e.Straighten(p.wayToward(request.Goal, ways), p.spacing())
	p.escape = e
	return p.wayOut[len(p.wayOut)-1].Floor(), p.excuseBody(request.Start)
}

// leavingKeepOut reports whether the robot may leave keep-outs, and one is the nearest lethal thing to a point.
func (p *Planner) leavingKeepOut(at costmap.Point) bool {
	reach := p.inCells(p.costs.Radius()) + 1
	return p.options.KeepoutEscapeDistance > 0 && p.costs.Clearance(at, at, reach) < p.costs.ObstacleClearance(at, at, reach)
}

// forgetStart ends the allowances that were made for the latest start.
func (p *Planner) forgetStart() {
	p.wayOut, p.escape = nil, nil
	if p.body != nil {
		p.body.EndExcuse()
	}
}

// excuseBody lets a polygon that touches something at the start move off it, if the options allow an escape.
func (p *Planner) excuseBody(start costmap.Pose) error {
	if p.body == nil {
		return nil
	}
	at := p.gridPose(start)
	obstacle, hits := p.body.Sweep(at, at)
	if !hits {
		return nil
	}
	leaveKeepOuts := 0.0
	if p.escape != nil && p.escape.InKeepOut {
		leaveKeepOuts = p.escape.Limit
	} else if _, keptOut := p.costs.KeepOutAt(obstacle); keptOut && p.options.KeepoutEscapeDistance > 0 {
		leaveKeepOuts = p.inCells(p.costs.Radius()) + 1 // the base frame is out, and the rest has yet to follow
	}
	if !p.options.Escape && leaveKeepOuts == 0 || !p.body.Excuse(at, leaveKeepOuts) {
		return fail(ErrStartBlocked, "at the start %v, heading %.2f, the robot's body overlaps the obstacle at %v",
			start.Point(), start.Yaw, p.costs.Geometry().Centre(obstacle))
	}
	return nil
}

// wayToward picks the first way out that leads nearest to the goal.
func (p *Planner) wayToward(goal costmap.Pose, ways [][]costmap.Point) []costmap.Point {
	if _, ok := p.costs.Geometry().CellAt(goal.Point()); !ok {
		return ways[0]
	}
	regions, target := p.currentRegions(), p.frame.ToGrid(goal.Point())
	miss := func(way []costmap.Point) float64 {
		nearest, _ := regions.Nearest(regions.At(way[len(way)-1].Floor()), target, math.Inf(1))
		return costmap.Middle(nearest).Distance(target)
	}
	return slices.MinFunc(ways, func(a, b []costmap.Point) int {
		if regions.At(a[len(a)-1].Floor()) == regions.At(b[len(b)-1].Floor()) {
			return 0
		}
		return cmp.Compare(miss(a), miss(b))
	})
}

// relocate moves a query's goal to the nearest cell that can be reached, if one is within the tolerance.
func (p *Planner) relocate(request Request) bool {
	if !(request.Tolerance > 0) {
		return false
	}
	regions, q := p.currentRegions(), &p.query
	nearest, found := regions.Nearest(regions.At(q.Start), p.frame.ToGrid(request.Goal.Point()), p.inCells(request.Tolerance))
	if found {
		q.Goal = nearest
	}
	return found
}

func (p *Planner) inCells(metres float64) float64 { return metres / p.costs.Geometry().Resolution }

func (p *Planner) inMetres(cells float64) float64 { return cells * p.costs.Geometry().Resolution }
