package planner

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/escape"
	"gridstar/planner/internal/hybrid"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/search"
)

// end is where a path begins or ends, and how that place is joined to the passable cells.
type end struct {
	allowance safety.Allowance // its End is the pose
	escapes   bool             // the body touches something at the start, or needs more than its length to get clear
	others    []hybrid.Goal    // further poses that will do for a goal
	approach  []curves.Pose    // the straight drive into a dock; the fields below are then for its first pose

	core costmap.Point   // the centre of the body's core
	cell costmap.Cell    // passable
	way  []costmap.Point // from core to the centre of cell; nil if that is one straight step
}

// escapeSteps returns how many steps of the way must stay as they are.
func (e *end) escapeSteps() int {
	if !e.escapes {
		return 0
	}
	return max(0, len(e.way)-1)
}

// ends is the first stage. It finds what the safety rule allows at a request's start and goal.
type ends struct {
	robot   *robot
	router  *router
	options *Options
	scale   *scale
	ctx     context.Context
	work    *search.Query
}

// locate returns the start or the goal in cell units.
func (e ends) locate(name string, pose costmap.Pose, outside error) (curves.Pose, error) {
	geometry := e.scale.geometry
	if _, ok := geometry.CellAt(pose.Point()); !ok || !pose.Finite() {
		return curves.Pose{}, fail(outside, "the %s %v is off the map, which runs from %v to %v", name, pose.Point(),
			e.scale.frame.ToWorld(costmap.Point{}), e.scale.frame.ToWorld(costmap.Point{X: float64(geometry.Width), Y: float64(geometry.Height)}))
	}
	return e.scale.endToGrid(pose), nil
}

const (
	// escapeLimit is the length in metres that a way out of the too-close band may have, if the robot is no wider.
	escapeLimit = 1.0
	// deepestContact is how many cells inside a polygon an obstacle's centre may lie, as an error of localisation.
	deepestContact = 1.0
)

// start returns the end at which a request begins.
// Of several ways out it takes the one that leads toward a pose or, if that is nil, the shortest.
func (e ends) start(request Request, toward *costmap.Pose) (end, error) {
	pose, err := e.locate("start", request.Start, ErrStartOutside)
	if err != nil {
		return end{}, err
	}
	rule, costs, cell := &e.robot.rule, e.router.costs, pose.Point().Floor()
	contact, mayLeave := rule.SolidGap(pose, false), e.options.KeepoutEscapeDistance > 0
	_, inKeepOut := costs.KeepOutAt(cell)
	_, nearKeepOut := costs.KeepOutAt(contact.Cell)
	touches := contact.Gap <= 0 || costs.OwnCost(cell) == costmap.Inscribed
	leaves := mayLeave && (inKeepOut || touches && nearKeepOut)
	if costs.At(cell) == costmap.Lethal && !leaves || costs.OwnCost(cell) == costmap.Lethal || touches && !e.options.Escape && !leaves {
		return end{}, e.blocked(ErrStartBlocked, request.Start, pose)
	}
	// A disc that only overlaps a keep-out has no need to swing over more of it.
	swings := leaves && (inKeepOut || !rule.Shape.Round())
	start := end{allowance: rule.Allow(safety.Allowance{End: pose, Floor: true, LeavesKeepOut: swings}), escapes: touches || inKeepOut}
	if a := start.allowance; a.Tight && !rule.Shape.Round() && a.Solid < rule.JustUnder(-deepestContact-rule.HalfSquare) {
		return end{}, e.blocked(ErrStartBlocked, request.Start, pose)
	}
	if !start.escapes {
		if err := e.join(&start, rule.Shape.Length, toward); !errors.Is(err, errNoWay) {
			return start, err
		}
	}
	limit := e.scale.inCells(max(escapeLimit, 2*costs.Radius()))
	if inKeepOut {
		limit = e.scale.inCells(e.options.KeepoutEscapeDistance + costs.Radius())
	}
	mayEscape := start.escapes || e.options.Escape && rule.Shape.Round()
	start.escapes = true
	err = errNoWay
	if mayEscape {
		err = e.join(&start, limit, toward)
	}
	if errors.Is(err, errNoWay) {
		err = e.blocked(ErrStartBlocked, request.Start, pose)
	}
	if err != nil {
		return end{}, err
	}
	switch {
	case e.robot.headingFree:
		for _, point := range start.way {
			start.allowance.Radius = max(start.allowance.Radius, point.Distance(start.core)+border)
		}
	case swings || rule.Shape.Round(): // it may have to turn before it can take the way
		way := start.core.Distance(costmap.Middle(start.cell))
		start.allowance.Radius = way + 2*(e.robot.vehicle.Radius+rule.Shape.Reach) + 1
		if inKeepOut && !rule.Shape.Round() {
			start.allowance.Overhang = 2 * rule.Shape.Reach
		}
	}
	return start, nil
}

// goal returns the end at a request's own goal.
// toward is as for start.
func (e ends) goal(request Request, start *end, toward *costmap.Pose) (end, error) {
	pose, err := e.locate("goal", request.Goal, ErrGoalOutside)
	if err != nil {
		return end{}, err
	}
	rule, headings := &e.robot.rule, []curves.Pose(nil)
	if e.options.UseFinalApproachOrientation && !e.robot.headingFree {
		headings = e.headingsAt(pose.Point(), start)
		pose = slices.MaxFunc(headings, func(a, b curves.Pose) int {
			return cmp.Or(cmp.Compare(rule.SolidGap(a, false).Gap, rule.SolidGap(b, false).Gap), cmp.Compare(rule.Gap(a, rule.Margin).Gap, rule.Gap(b, rule.Margin).Gap))
		})
	}
	if !rule.Model.Passable(e.router.costs.GroundCost(pose.Point().Floor())) || e.router.costs.At(pose.Point().Floor()) == costmap.Lethal || rule.SolidGap(pose, false).Gap <= 0 {
		return end{}, e.blocked(ErrGoalBlocked, request.Goal, pose)
	}
	goal := end{allowance: rule.Allow(safety.Allowance{End: pose})}
	err = e.join(&goal, rule.Shape.Length, toward)
	if errors.Is(err, errNoWay) {
		err = e.blocked(ErrGoalBlocked, request.Goal, pose)
	}
	if err != nil {
		return end{}, err
	}
	for _, other := range headings {
		allowed := *rule
		allowed.Goal = goal.allowance
		if other != pose && allowed.Allows(other, other) {
			goal.others = append(goal.others, hybrid.Goal{Pose: other})
		}
	}
	return goal, nil
}

// headingsAt returns the poses to choose from at a goal whose heading is free, that of the plainest approach first.
func (e ends) headingsAt(at costmap.Point, start *end) []curves.Pose {
	poses, approach := make([]curves.Pose, 24), e.robot.vehicle.Approach(start.allowance.End, at)
	for i := range poses {
		poses[i] = curves.At(at, approach+2*math.Pi*float64(i)/float64(len(poses)))
	}
	return poses
}

var errNoWay = errors.New("no way joins the end to a passable cell")

// join finds the passable cell of an end whose allowance is set, and the way there, which may be as tight as the end
// for so many cells.
func (e ends) join(at *end, limit float64, toward *costmap.Pose) error {
	rule, geometry := e.robot.rule, e.scale.geometry
	at.core = e.robot.body.Core(at.allowance.End)
	at.core = costmap.Point{X: min(max(at.core.X, border), float64(geometry.Width)-border), Y: min(max(at.core.Y, border), float64(geometry.Height)-border)}
	at.cell, rule.Start = at.core.Floor(), at.allowance
	rule.Goal.AnyWay = math.Inf(1) // keepToLanes sees to one-way zones
	if rule.Model.Open(at.cell) && (!e.robot.headingFree || !at.escapes && rule.Allows(at.allowance.End, curves.At(costmap.Middle(at.cell), 0))) {
		return nil
	}
	if !rule.Shape.Round() { // the way only has to show which cells the core can get to
		limit += rule.Shape.Reach
		rule.Shape = safety.Disc(e.robot.body.CoreRadius())
		rule.Start = rule.Allow(safety.Allowance{End: curves.At(at.core, at.allowance.End.Yaw), Floor: true, LeavesKeepOut: at.allowance.LeavesKeepOut})
	}
	rule.Start.Radius = limit
	out := escape.Escape{Rule: rule, Limit: limit + 2}
	if at.escapes {
		out.Rule.Start.Radius, out.Limit = limit+1, limit+1
	}
	ways, err := out.Ways(e.ctx, e.work)
	if len(ways) == 0 {
		return cmp.Or(stopped(err), errNoWay)
	}
	at.way = ways[0]
	if toward != nil {
		at.way = e.wayToward(*toward, ways, rule.Start.OnPatch)
	}
	if at.escapes {
		at.way = out.Straighten(at.way, e.robot.spacing)
	}
	at.cell = at.way[len(at.way)-1].Floor()
	return nil
}

// wayToward picks the first way whose region leads nearest to a pose or, if the ways fan out, the most direct such way.
func (e ends) wayToward(pose costmap.Pose, ways [][]costmap.Point, fansOut bool) []costmap.Point {
	if _, ok := e.scale.geometry.CellAt(pose.Point()); !ok || len(ways) == 1 {
		return ways[0]
	}
	regions, target := e.router.regions(), e.scale.frame.ToGrid(pose.Point())
	exit := func(way []costmap.Point) costmap.Point { return way[len(way)-1] }
	miss := func(way []costmap.Point) float64 {
		nearest, _ := regions.Nearest(regions.At(exit(way).Floor()), target, math.Inf(1))
		return costmap.Middle(nearest).Distance(target)
	}
	detour := func(way []costmap.Point) float64 { return 2*way[0].Distance(exit(way)) + exit(way).Distance(target) }
	return slices.MinFunc(ways, func(a, b []costmap.Point) int {
		switch {
		case regions.At(exit(a).Floor()) != regions.At(exit(b).Floor()):
			return cmp.Compare(miss(a), miss(b))
		case fansOut:
			return cmp.Compare(detour(a), detour(b))
		}
		return 0
	})
}
