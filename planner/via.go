package planner

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// Via is a point that a path passes through.
type Via struct {
	costmap.Pose
	HasHeading bool // the robot has the pose's heading there, and may stop to turn to it; otherwise it drives through
}

// MaxPoints is the most via points, and the most goals, of one request.
const MaxPoints = 1000

// legError is the failure of one leg of a trip through via points.
type legError struct {
	error
	name    string
	request Request
	options Options
}

func (l *legError) Error() string { return l.name + ": " + l.error.Error() }

func (l *legError) Unwrap() error { return l.error }

// planVia plans each leg by itself, and joins them.
func (c *call) planVia() (Path, error) {
	var legs []Path
	from := c.request.Start
	for to := c.request.ViaPassed; to <= len(c.request.Via); to++ {
		next := c.leg(from, to)
		plan := next.planLeg
		if c.options.MotionModel.isCar() && next.options.UseFinalApproachOrientation && to < len(c.request.Via) {
			plan = func() (Path, error) { return c.steerThrough(from, to) }
		}
		path, err := plan()
		if err != nil {
			return Path{}, &legError{err, c.legName(to), next.request, *next.options}
		}
		legs, from = append(legs, path), path.Poses[len(path.Poses)-1]
	}
	c.searchTime = time.Since(c.began)
	path, err := c.joinLegs(legs, c.options.Smooth)
	if _, refused := errors.AsType[*unsafeError](err); refused {
		return c.joinLegs(legs, false)
	}
	return path, err
}

// leg returns the call that plans from a pose to a via point or, after the last, to the goal.
func (c *call) leg(from costmap.Pose, to int) *call {
	leg, options := *c, *c.options
	leg.options, leg.request.Start, leg.request.WholePath = &options, from, true
	leg.request.Via, leg.request.ViaPassed = nil, 0
	if to < len(c.request.Via) {
		via := c.request.Via[to]
		leg.request.Goal, leg.request.OtherGoals = via.Pose, nil
		options.ApproachDistance, options.UseFinalApproachOrientation = 0, !via.HasHeading
	}
	return &leg
}

func (c *call) legName(to int) string {
	from := "the start"
	if to > c.request.ViaPassed {
		from = c.pointName(to - 1)
	}
	return fmt.Sprintf("leg %d of %d, from %s to %s", to+1, len(c.request.Via)+1, from, c.pointName(to))
}

// steerThrough returns a car's leg to a via point that has no heading. It tries those that the grid routes suggest,
// each with the leg that follows, until one is about as cheap as the routes and has no cusp at the point.
func (c *call) steerThrough(from costmap.Pose, to int) (Path, error) {
	free := c.leg(from, to)
	via := free.request.Goal
	in, inCost := c.routeHeading(from, via, true)
	out, outCost := c.routeHeading(via, c.leg(via, to+1).request.Goal, false)
	halfWay, halfCircle := in+curves.Wrap(out-in)/2, math.Pi*c.options.MinimumTurningRadius
	var best, stuck Path
	var lastErr error
	least := math.Inf(1)
	for _, yaw := range [...]float64{halfWay, out, in, halfWay + math.Pi, math.NaN()} {
		leg := c.leg(from, to)
		if !math.IsNaN(yaw) {
			leg.request.Goal.Yaw, leg.request.Tolerance, leg.options.UseFinalApproachOrientation = yaw, 0, false
			if !via.Finite() || !c.robot.body.Fits(c.scale.endToGrid(leg.request.Goal)) { // only the user may choose a tight pose
				continue
			}
		}
		path, err := leg.planLeg()
		if err != nil {
			lastErr = err
			continue
		}
		next, err := c.leg(path.Poses[len(path.Poses)-1], to+1).planLeg()
		if err != nil {
			stuck = path
			continue
		}
		cost := path.Cost + next.Cost
		if changesDirection(path.Poses, next.Poses) {
			cost += 2*halfCircle + 2*c.scale.inMetres(c.robot.vehicle.ChangePenalty)
		}
		if cost < least {
			best, least = path, cost
		}
		if least <= inCost+outCost+halfCircle {
			break
		}
	}
	switch {
	case best.Poses != nil:
		return best, nil
	case stuck.Poses != nil: // the next leg will say why it fails
		return stuck, nil
	}
	return Path{}, lastErr
}

// routeHeading returns the direction in which the grid route between two poses begins or ends, and its cost in metres.
// Without a route it goes by the straight line.
func (c *call) routeHeading(from, to costmap.Pose, atEnd bool) (yaw, cost float64) {
	a, b, model := c.scale.toGrid(from).Point(), c.scale.toGrid(to).Point(), c.router.model
	cost = a.Distance(b)
	isOpen := func(p costmap.Point) bool { return p.Floor().In(model.Bounds()) && model.Open(p.Floor()) }
	if from.Finite() && to.Finite() && isOpen(a) && isOpen(b) {
		if cells, err := c.router.route(c.ctx, c.work, a.Floor(), b.Floor()); err == nil {
			steps := min(len(cells)-1, 1+int(2*c.robot.vehicle.Radius))
			cost = model.RouteCost(cells)
			if atEnd {
				cells = cells[len(cells)-1-steps:]
			}
			a, b = costmap.Middle(cells[0]), costmap.Middle(cells[steps])
		}
	}
	return curves.Bearing(a, b, false) + c.scale.geometry.Origin.Yaw, c.scale.inMetres(cost)
}

func changesDirection(in, out []costmap.Pose) bool {
	return len(in) > 1 && len(out) > 1 && out[0].Point().Sub(in[len(in)-2].Point()).Dot(out[1].Point().Sub(out[0].Point())) < 0
}

// joinLegs returns one checked path. With blend, it curves through each point that has no heading.
func (c *call) joinLegs(legs []Path, blend bool) (Path, error) {
	final, rule := &legs[len(legs)-1], c.robot.rule
	rule.Start, rule.Goal = legs[0].basis.allowances.start, final.basis.allowances.goal
	parts := make([][]curves.Pose, len(legs))
	for i := range legs {
		parts[i], _ = c.scale.pathToGrid(legs[i].Poses) // they have just been checked
		if i > 0 {
			rule.Via = append(rule.Via, legs[i-1].basis.allowances.goal, legs[i].basis.allowances.start)
		}
	}
	var poses []curves.Pose
	var viaAt []int
	for i := range parts {
		if blend && i+1 < len(parts) && !c.request.Via[c.request.ViaPassed+i].HasHeading {
			parts[i], parts[i+1] = c.robot.drive.Blend(&rule, parts[i], parts[i+1])
		}
		if i > 0 {
			viaAt = append(viaAt, len(poses)-1)
			if math.Abs(curves.Wrap(parts[i][0].Yaw-poses[len(poses)-1].Yaw)) < 1e-9 {
				parts[i] = parts[i][1:]
			}
		}
		poses = append(poses, parts[i]...)
	}

	whole := c.toGoal(final.GoalIndex)
	path, err := whole.publish("found a path", &rule, &end{allowance: rule.Start, escapes: legs[0].EscapeLength > 0}, poses)
	if err != nil {
		return Path{}, err
	}
	path.markVia(viaAt)
	alongRoutes := !slices.ContainsFunc(legs, func(leg Path) bool { return leg.Cells == nil })
	for i, leg := range legs {
		path.Cost += leg.Cost
		if alongRoutes {
			path.Cells = slices.Compact(append(path.Cells, leg.Cells...))
		}
		if leg.GoalOffset > 0 {
			path.Message += fmt.Sprintf("; it misses %s by %s", c.pointName(c.request.ViaPassed+i), c.scale.text(leg.GoalOffset))
		}
	}
	return path, nil
}

// pointName names a via point or, after the last, the goal.
func (c *call) pointName(i int) string {
	if i == len(c.request.Via) {
		return "the goal"
	}
	return fmt.Sprintf("via point %d", i+1)
}

// markVia notes the pose of the whole path at which each via point is.
func (p *Path) markVia(at []int) {
	p.basis.viaAt = at
	given, _ := slices.BinarySearch(at, len(p.Poses))
	p.ViaIndices = slices.Clone(at[:given])
}
