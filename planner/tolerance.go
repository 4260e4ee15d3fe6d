package planner

import (
	"cmp"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/hybrid"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/search"
)

// farthestGoal, in metres, keeps the cell of a goal that is off the map within an int.
const farthestGoal = 1e5

// nearGoal returns an end at the nearest cell centres, within the request's tolerance of its goal,
// where the body has its margin and to which a route leads. own is the goal's end, unless that is blocked or off the map.
func (e ends) nearGoal(request Request, start, own *end) (end, bool) {
	if !(request.Tolerance > 0) || !(request.Goal.Point().Distance(request.Start.Point()) < farthestGoal) || !request.Goal.Finite() {
		return end{}, false
	}
	const rounding = 1e-9 // a cell exactly the tolerance away is within it
	regions, wanted, tolerance := e.router.regions(), e.scale.toGrid(request.Goal), e.scale.inCells(request.Tolerance)+rounding
	nearest, found := regions.Nearest(regions.At(start.cell), wanted.Point(), tolerance)
	reaches := e.toleranceFrom(wanted.Point(), own.allowance.End != curves.Pose{} && regions.At(own.cell) != regions.At(start.cell))
	if centre := costmap.Middle(nearest); e.robot.headingFree && (!found || reaches(centre)) {
		return end{allowance: safety.Allowance{End: curves.At(centre, wanted.Yaw)}, core: centre, cell: nearest}, found
	}

	const costPerCell = 5
	var goals []hybrid.Goal
	bounds := e.router.model.Bounds()
	cells := append(cellsAround(wanted.Point().Floor(), min(tolerance+1, float64(max(bounds.Dx(), bounds.Dy())))), nearest)
	if found && costmap.Middle(nearest).Distance(wanted.Point()) > 2*perRing { // the rings are sparse there
		cells = append(cells, cellsAround(nearest, 2*e.robot.rule.Shape.Reach)...)
	}
	for _, cell := range cells {
		at := costmap.Middle(cell)
		offset, poses := at.Distance(wanted.Point()), []curves.Pose{curves.At(at, wanted.Yaw)}
		if offset > tolerance || !cell.In(bounds) || !reaches(at) {
			continue
		}
		if e.options.UseFinalApproachOrientation && !e.robot.headingFree {
			poses = e.headingsAt(at, start)
		}
		for _, pose := range poses {
			if e.fitsIn(start.cell, pose) {
				goals = append(goals, hybrid.Goal{Pose: pose, Cost: costPerCell * offset})
			}
		}
	}
	if len(goals) == 0 {
		return end{}, false
	}
	slices.SortStableFunc(goals, func(a, b hybrid.Goal) int { return cmp.Compare(a.Cost, b.Cost) })
	least := goals[0].Cost
	for i := range goals {
		goals[i].Cost -= least
	}
	core := e.robot.body.Core(goals[0].Pose)
	return end{allowance: safety.Allowance{End: goals[0].Pose}, others: goals[1:], core: core, cell: core.Floor()}, true
}

// besideGoal returns the end that a car gets to by turning to the goal's heading and driving until it is level with the goal,
// if that is within the request's tolerance.
func (e ends) besideGoal(request Request, start *end) (end, bool) {
	from, wanted := start.allowance.End, e.scale.toGrid(request.Goal)
	turn := curves.Wrap(wanted.Yaw - from.Yaw)
	turned, heading := curves.Piece{Length: math.Abs(turn) * e.robot.vehicle.Radius, Turn: turn}.From(from), curves.Heading(wanted.Yaw)
	ahead := wanted.Point().Sub(turned.Point()).Dot(heading)
	pose := curves.At(turned.Point().Add(heading.Scale(max(0, ahead))), wanted.Yaw)
	if pose.Point().Distance(wanted.Point()) > e.scale.inCells(request.Tolerance) || !e.toleranceFrom(wanted.Point(), false)(pose.Point()) || !e.fitsIn(start.cell, pose) {
		return end{}, false
	}
	core := e.robot.body.Core(pose)
	return end{allowance: safety.Allowance{End: pose}, core: core, cell: core.Floor()}, true
}

// fitsIn reports whether the body has its margin at a pose, with its core in the region of a cell.
func (e ends) fitsIn(joinedTo costmap.Cell, pose curves.Pose) bool {
	core, regions := e.robot.body.Core(pose).Floor(), e.router.regions()
	return core.In(e.router.model.Bounds()) && regions.At(core) == regions.At(joinedTo) && e.robot.body.Fits(pose)
}

// toleranceFrom returns the test of whether a goal's tolerance reaches a point. It reaches out of an obstacle that the goal
// is in, but not through a wall. If the goal is a good place that is cut off, a gap too narrow for the robot is a wall too.
func (e ends) toleranceFrom(goal costmap.Point, cutOff bool) func(costmap.Point) bool {
	costs, halfWidth := e.router.costs, 0.0
	if !cutOff && e.inPocket(goal.Floor()) {
		return func(costmap.Point) bool { return true }
	}
	if cutOff {
		halfWidth = e.scale.inCells(costs.Radius()) / 2
	}
	across := float64(e.scale.geometry.Width + e.scale.geometry.Height)
	return func(to costmap.Point) bool {
		const stepsPerCell = 4
		from := goal
		if distance := goal.Distance(to); distance > across { // all that is further is off the map
			from = to.Lerp(goal, across/distance)
		}
		steps, inside := math.Ceil(from.Distance(to)*stepsPerCell)+1, true
		for step := 0.0; step <= steps; step++ {
			at := from.Lerp(to, step/steps)
			cost := costs.At(at.Floor())
			inside = inside && cost >= costmap.Lethal && !cutOff
			if !inside && cost == costmap.Lethal || cost == costmap.Inscribed && costs.Clearance(at, at, halfWidth) < halfWidth {
				return false
			}
		}
		return true
	}
}

// pocketArea is the most floor, in square metres, that walls can enclose and still be the outline of one obstacle, such as a table,
// if the robot does not fit at the goal.
const pocketArea = 2.0

// inPocket reports whether a cell lies within such an outline.
func (e ends) inPocket(cell costmap.Cell) bool {
	const mostCells = 100_000
	most := int(min(e.scale.inCells(e.scale.inCells(pocketArea)), mostCells))
	if e.router.costs.At(cell) == costmap.Lethal {
		return false
	}
	seen := map[costmap.Cell]bool{cell: true}
	for queue := []costmap.Cell{cell}; len(queue) > 0 && len(seen) <= most; queue = queue[1:] {
		for _, move := range (search.Rules{}).Moves() {
			if next := queue[0].Add(move); !seen[next] && e.router.costs.At(next) != costmap.Lethal {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return len(seen) <= most
}

// perRing is how many cells a ring has along half a side.
const perRing = 10

// cellsAround returns cells in square rings as far as a reach, each ring twice as wide and as sparse as the one before.
func cellsAround(centre costmap.Cell, reach float64) (cells []costmap.Cell) {
	for step, inner := 1, -1; float64(inner) < reach; step, inner = 2*step, step*perRing {
		for y := -step * perRing; y <= step*perRing; y += step {
			for x := -step * perRing; x <= step*perRing; x += step {
				if max(x, -x, y, -y) > inner {
					cells = append(cells, centre.Add(costmap.Cell{X: x, Y: y}))
				}
			}
		}
	}
	return cells
}
