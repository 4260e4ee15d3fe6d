package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/explain"
	"gridstar/planner/internal/search"
)

// Cause is the kind of thing that made a plan fail.
type Cause string

// The causes.
const (
	CauseGap      Cause = "gap"      // the widest route is too narrow
	CauseUnknown  Cause = "unknown"  // unknown space is in the way, or holds an end
	CauseKeepOut  Cause = "keepout"  // a keep-out is in the way, or an end is in or too near one
	CauseWalled   Cause = "walled"   // walls part the ends, for a robot of any size
	CauseSeveral  Cause = "several"  // no one change opens a route
	CauseObstacle Cause = "obstacle" // an end is in or too near an obstacle
	CauseClosed   Cause = "closed"   // an obstacle that has appeared closes the way; only a navigator knows that
	CauseOneWay   Cause = "one_way"  // every route goes against a one-way zone
	CauseBody     Cause = "body"     // the robot is narrow enough, but its length or its turning circle is in the way
)

// Explanation says why a plan failed. Points are in the map's frame, and lengths in metres.
type Explanation struct {
	Cause    Cause
	Message  string // for a person; replaces the error's text
	Leg      string // the words with which Message begins, if they name a leg or one of several goals
	Place    costmap.Point
	HasPlace bool

	// For CauseGap: the obstacles on either side, and the gap's true width and the width that the robot
	// needs with its margin, as Message gives them. Width is less than Needed unless the cells are too coarse.
	Gap           [2]costmap.Point
	Width, Needed float64

	// Nearest is the point closest to the goal that the start is joined to or, for a blocked start, the reverse.
	// If both are blocked it is a passable point near the start.
	Nearest    costmap.Point
	HasNearest bool
}

// Explain finds the cause and the place of a failure that Plan returned for a request, on the costmap as it is now.
// It reports false if it has nothing to add to the error's text, or if ctx ended.
func (p *Planner) Explain(ctx context.Context, request Request, failure error) (Explanation, bool) {
	if !errors.Is(failure, ErrNoPath) && !errors.Is(failure, ErrStartBlocked) && !errors.Is(failure, ErrGoalBlocked) || ctx.Err() != nil {
		return Explanation{}, false
	}
	c, prefix := p.begin(ctx, request), ""
	c.request.Via, c.request.ViaPassed = nil, 0
	for leg, ok := errors.AsType[*legError](failure); ok; leg, ok = errors.AsType[*legError](leg.error) {
		c.request, c.options, prefix = leg.request, &leg.options, prefix+leg.name+": "
	}
	request = c.request
	e, ground := explainer{ends: c.ends, costs: p.costs}, explain.NewGround(p.costs, p.router.model)
	start, startErr := c.start(request, &request.Goal)
	goal, goalErr := c.goal(request, &start, &request.Start)
	if startErr == nil && goalErr == nil {
		goalErr = c.lineUp(&goal)
	}
	blocked, isBlocked := errors.AsType[*blockedEndError](cmp.Or(startErr, goalErr))
	shut, isShut := errors.AsType[*shutError](failure)
	if isBlocked {
		e.blame(blocked.cause, blocked.obstacle)
		e.Message = blocked.Error()
	}
	switch regions := p.router.regions(); {
	case isBlocked && goal.allowance.End != curves.Pose{} && startErr == nil: // only its approach is blocked
	case isBlocked && startErr == nil:
		e.addNearest(start.cell, request.Goal, "reachable point")
	case isBlocked && goalErr == nil:
		e.addNearest(goal.cell, request.Start, "point with a route to the goal")
	case isBlocked:
		if open, ok := ground.OpenNear(p.scale.frame.ToGrid(request.Start.Point()).Floor()); ok {
			e.addNearest(open, request.Start, "point where the robot fits")
		}
	case startErr != nil || goalErr != nil:
		return Explanation{}, false
	case regions.At(start.cell) != regions.At(goal.cell):
		e.barrier(ctx, explain.NewSurvey(ground, regions, start.cell, goal.cell))
		e.addNearest(start.cell, request.Goal, "reachable point")
	case isShut:
		e.Explanation = Explanation{Cause: CauseBody, Message: shut.Error(), Place: shut.place, HasPlace: true}
		e.shut(c)
	case !e.oneWay(&start, &goal):
		return Explanation{}, false
	}
	e.Leg, e.Message = prefix, prefix+e.Message
	if ctx.Err() != nil {
		return Explanation{}, false
	}
	return e.Explanation, true
}

// shut adds to the explanation of a body that finds no way, if a short search finds one without the one-way zones, or the margin.
func (e *explainer) shut(c call) {
	const mostWork = 10_000_000
	planFor := func(model *search.Model, body costmap.Body) (Path, error) {
		c.work.Reset()
		c.work.MaxWork, c.work.RecordExplored = mostWork, false
		c.robot = newRobot(e.costs, model, body, *c.options, *c.scale)
		return c.plan()
	}
	model, body := e.router.model, e.costs.Body()
	if model.Lanes() != nil {
		twoWay, _ := planFor(model.TwoWay(), body)
		for i := 1; i < len(twoWay.Poses); i++ {
			if lane, at := model.Lanes().Against(e.scale.toGrid(twoWay.Poses[i-1]).Point(), e.scale.toGrid(twoWay.Poses[i]).Point()); lane != nil {
				e.blame(CauseOneWay, at)
				e.Message += fmt.Sprintf("; it could if it went against %s at %v", lane.Name, e.Place)
				return
			}
		}
	}
	margin := body.Margin
	if margin == 0 {
		return
	}
	body.Margin = 0
	if _, err := planFor(model, body); err == nil {
		e.Message += fmt.Sprintf("; only the margin of %s is in the way", e.scale.text(margin))
	}
}

// explainer puts what is found into words.
type explainer struct {
	ends
	Explanation
	costs *costmap.Costmap
}

func (e *explainer) blame(cause Cause, at costmap.Cell) {
	e.Cause, e.Place, e.HasPlace = cause, e.scale.geometry.Centre(at), true
}

// barrier chooses among the changes that would each open a route. A keep-out comes first, because someone put it
// there. A gap of half the robot's width or more beats all but a patch of unknown space; a narrower one comes last.
func (e *explainer) barrier(ctx context.Context, survey *explain.Survey) {
	const walled = "walls seal the goal off from the start"
	if survey.PlainlyWalled() {
		e.Cause, e.Message = CauseWalled, walled
		return
	}
	gap, hasGap := survey.Gap(ctx)
	body := e.costs.Body()
	width, needed := roundDown(gap.Width), roundUp(2*(body.CoreRadius+body.Margin))
	doorway := hasGap && width >= body.CoreRadius
	gapText := e.describeGap(gap, width, needed)

	if names, at := survey.KeepOuts(ctx); len(names) > 0 {
		e.blame(CauseKeepOut, at)
		e.Message = fmt.Sprintf("the way is closed at %v by %s", e.Place, strings.Join(names, " and "))
		if doorway {
			e.Message += "; without crossing a keep-out, " + gapText
		}
		return
	}
	var unknownAt costmap.Cell
	var hasUnknown bool
	if doorway {
		unknownAt, hasUnknown = survey.ShortUnknown(ctx, int(needed/e.scale.geometry.Resolution))
	} else {
		unknownAt, hasUnknown = survey.Unknown(ctx)
	}
	switch {
	case hasUnknown:
		e.blame(CauseUnknown, unknownAt)
		e.Message = fmt.Sprintf("unknown space at %v is in the way, and allow_unknown is off", e.Place)
		if e.costs.Options().InflateAroundUnknown {
			e.Message += " and inflate_around_unknown on"
		}
	case hasGap:
		e.blame(CauseGap, gap.At)
		e.Gap = [2]costmap.Point{e.scale.geometry.Centre(gap.Sides[0]), e.scale.geometry.Centre(gap.Sides[1])}
		e.Width, e.Needed, e.Message = width, needed, gapText
	case survey.Walled(ctx):
		e.Cause, e.Message = CauseWalled, walled
	default:
		e.Cause, e.Message = CauseSeveral, "the goal is cut off, and neither a smaller robot, nor allow_unknown, nor lifting keep-outs would alone open a route"
	}
}

// describeGap says how wide a gap is, and what keeps the robot from passing it.
func (e *explainer) describeGap(gap explain.Gap, width, needed float64) string {
	body, s := e.costs.Body(), e.scale
	text := fmt.Sprintf("the gap at %v is %s; the robot needs %s", s.geometry.Centre(gap.At), s.text(width), s.text(needed))
	if body.Margin > 0 {
		text += " with its margin"
	}
	switch narrowest := 2 * body.CoreRadius; {
	case width >= needed:
		text += fmt.Sprintf(", but the map's cells of %g %s are too coarse to plan through it", s.geometry.Resolution, s.unit)
	case width > max(narrowest, body.Width):
		text += fmt.Sprintf("; its body is %s wide, so only the margin is in the way", s.text(body.Width))
	case body.Margin > 0:
		text += fmt.Sprintf(", and its body is %s wide", s.text(body.Width))
	}
	return text
}

// addNearest names the nearest place to a pose, in the region of a cell, where the body fits with that pose's heading.
func (e *explainer) addNearest(joinedTo costmap.Cell, pose costmap.Pose, name string) {
	all, wanted := e.router.regions(), e.scale.toGrid(pose)
	cell, ok := all.Nearest(all.At(joinedTo), wanted.Point(), math.Inf(1))
	if ok && !e.robot.rule.Shape.Round() {
		cells := cellsAround(cell, 2*e.robot.rule.Shape.Reach)
		slices.SortStableFunc(cells, func(a, b costmap.Cell) int {
			return cmp.Compare(costmap.Middle(a).Distance(wanted.Point()), costmap.Middle(b).Distance(wanted.Point()))
		})
		first := slices.IndexFunc(cells, func(c costmap.Cell) bool { return e.fitsIn(joinedTo, curves.At(costmap.Middle(c), wanted.Yaw)) })
		cell, ok = cells[max(first, 0)], first >= 0
	}
	if ok {
		e.Nearest, e.HasNearest = e.scale.geometry.Centre(cell), true
		e.Message += fmt.Sprintf("; the nearest %s is %v, %s away", name, e.Nearest, e.scale.text(e.Nearest.Distance(pose.Point())))
	}
}
