package planner

import (
	"cmp"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/hybrid"
	"gridstar/planner/internal/safety"
)

// nearGoal returns an end at the nearest cell centres, within the request's tolerance of its goal,
// where the body has its margin and to which a route leads. The goal is on the map.
func (e ends) nearGoal(request Request, start *end) (end, bool) {
	if !(request.Tolerance > 0) {
		return end{}, false
	}
	const rounding = 1e-9 // a cell exactly the tolerance away is within it
	regions, wanted, tolerance := e.router.regions(), e.scale.toGrid(request.Goal), e.scale.inCells(request.Tolerance)+rounding
	nearest, found := regions.Nearest(regions.At(start.cell), wanted.Point(), tolerance)
	if e.robot.headingFree {
		centre := costmap.Middle(nearest)
		return end{allowance: safety.Allowance{End: curves.At(centre, wanted.Yaw)}, core: centre, cell: nearest}, found
	}

	const costPerCell = 5
	var goals []hybrid.Goal
	bounds := e.router.model.Bounds()
	for _, cell := range append(cellsAround(wanted.Point().Floor(), min(tolerance+1, float64(max(bounds.Dx(), bounds.Dy())))), nearest) {
		at := costmap.Middle(cell)
		offset, poses := at.Distance(wanted.Point()), []curves.Pose{curves.At(at, wanted.Yaw)}
		if offset > tolerance || !cell.In(bounds) {
			continue
		}
		if e.options.UseFinalApproachOrientation {
			poses = e.headingsAt(at, start)
		}
		for _, pose := range poses {
			core := e.robot.body.Core(pose).Floor()
			if core.In(bounds) && regions.At(core) == regions.At(start.cell) && e.robot.body.Fits(pose) {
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

// cellsAround returns cells in square rings as far as a reach, each ring twice as wide and as sparse as the one before.
func cellsAround(centre costmap.Cell, reach float64) (cells []costmap.Cell) {
	const perSide = 10
	for step, inner := 1, -1; float64(inner) < reach; step, inner = 2*step, step*perSide {
		for y := -step * perSide; y <= step*perSide; y += step {
			for x := -step * perSide; x <= step*perSide; x += step {
				if max(x, -x, y, -y) > inner {
					cells = append(cells, centre.Add(costmap.Cell{X: x, Y: y}))
				}
			}
		}
	}
	return cells
}
