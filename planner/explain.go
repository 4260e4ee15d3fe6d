package planner

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"gridstar/costmap"
	"gridstar/planner/internal/explain"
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
)

// Explanation says why a plan failed. Points are in the map's frame, and lengths in metres.
type Explanation struct {
	Cause    Cause
	Message  string // for a person; replaces the error's text
	Place    costmap.Point
	HasPlace bool

	// For CauseGap: the obstacles on either side, and the widths of the gap and the robot as Message gives them.
	// Width is less than Needed, and any robot narrower than Width has a route.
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
	p.catchUp()
	e, ground := explainer{Planner: p, geometry: p.costs.Geometry()}, explain.NewGround(p.costs, p.model)
	goal, goalOnMap := e.geometry.CellAt(request.Goal.Point())
	goalOpen := goalOnMap && p.model.Open(goal)
	switch start, err := p.departure(request); {
	case errors.Is(err, ErrStartBlocked):
		if !e.blockedEnd(&ground, "start", request.Start.Point()) {
			return Explanation{}, false
		}
		if goalOpen {
			e.addNearest(goal, request.Start.Point(), "point with a route to the goal")
		} else if open, ok := ground.OpenNear(p.frame.ToGrid(request.Start.Point()).Floor()); ok {
			e.addNearest(open, request.Start.Point(), "point where the robot fits")
		}
	case err != nil || !goalOnMap:
		return Explanation{}, false
	case !goalOpen:
		e.blockedEnd(&ground, "goal", request.Goal.Point())
		e.addNearest(start, request.Goal.Point(), "reachable point")
	case p.currentRegions().At(start) == p.currentRegions().At(goal):
		return Explanation{}, false
	default:
		e.barrier(ctx, explain.NewSurvey(ground, p.currentRegions(), start, goal))
		e.addNearest(start, request.Goal.Point(), "reachable point")
	}
	if ctx.Err() != nil {
		return Explanation{}, false
	}
	return e.Explanation, true
}

// explainer puts what is found into words.
type explainer struct {
	*Planner
	Explanation
	geometry costmap.Geometry
}

func (e *explainer) blame(cause Cause, at costmap.Cell) {
	e.Cause, e.Place, e.HasPlace = cause, e.geometry.Centre(at), true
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
	width, needed := e.figures(gap.Clearance, 2)
	doorway := hasGap && width >= needed/2
	gapText := fmt.Sprintf("the gap at %v is %s; the robot needs %s%s", e.geometry.Centre(gap.At), e.distanceText(width), e.distanceText(needed), e.paddingNote())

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
		unknownAt, hasUnknown = survey.ShortUnknown(ctx, int(needed/e.geometry.Resolution))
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
		e.Gap = [2]costmap.Point{e.geometry.Centre(gap.Sides[0]), e.geometry.Centre(gap.Sides[1])}
		e.Width, e.Needed, e.Message = width, needed, gapText
	case survey.Walled(ctx):
		e.Cause, e.Message = CauseWalled, walled
	default:
		e.Cause, e.Message = CauseSeveral, "the goal is cut off, and neither a smaller robot, nor allow_unknown, nor lifting keep-outs would alone open a route"
	}
}

// blockedEnd says what blocks the cell of a start or goal on the map, and reports whether anything does.
func (e *explainer) blockedEnd(ground *explain.Ground, end string, point costmap.Point) bool {
	cell, _ := e.geometry.CellAt(point)
	if e.model.Open(cell) {
		return false
	}
	obstacle, distance, tooNear := ground.Obstacle(cell)
	if !tooNear || e.costs.At(cell) == costmap.Unknown {
		obstacle, distance = cell, 0
	}
	cause, name := CauseObstacle, "an obstacle"
	switch keepOut, ok := e.costs.KeepOutAt(obstacle); {
	case ok:
		cause, name = CauseKeepOut, keepOut
	case !obstacle.In(e.geometry.Bounds()):
		name = "the map's edge"
	case e.costs.At(obstacle) == costmap.Unknown:
		cause, name = CauseUnknown, "unknown space"
	}
	e.blame(cause, obstacle)
	e.Message = fmt.Sprintf("the %s %v is ", end, point)
	switch {
	case distance > 0:
		has, needs := e.figures(distance, 1)
		e.Message += fmt.Sprintf("too close to %s at %v: it has %s; the robot needs %s%s", name, e.Place, e.distanceText(has), e.distanceText(needs), e.paddingNote())
	case cause == CauseUnknown:
		e.Message += "in unknown space, and allow_unknown is off"
	case e.costs.At(cell) == costmap.Inscribed:
		e.Message += "too close to an obstacle, by the costs that came with the map"
	default:
		e.Message += "inside " + name
	}
	return true
}

func (e *explainer) addNearest(joinedTo costmap.Cell, point costmap.Point, name string) {
	all := e.currentRegions()
	if cell, ok := all.Nearest(all.At(joinedTo), e.geometry.Frame().ToGrid(point), math.Inf(1)); ok {
		e.Nearest, e.HasNearest = e.geometry.Centre(cell), true
		e.Message += fmt.Sprintf("; the nearest %s is %v, %s away", name, e.Nearest, e.distanceText(e.Nearest.Distance(point)))
	}
}

// figures turns a clearance in cells into the room that there is and the room that the robot needs, on one side or
// two. Both leave out the padding that stands for a wall cell's own width, and are rounded apart to centimetres.
func (e *explainer) figures(clearance, sides float64) (has, needs float64) {
	const perMetre, noise = 100, 1e-6
	wall := e.geometry.Resolution / 2
	if padding := e.costs.Options().FootprintPadding; padding != costmap.HalfCell {
		wall = min(wall, padding)
	}
	has = math.Floor(sides*(clearance*e.geometry.Resolution-wall)*perMetre + noise)
	needs = math.Ceil(sides*(e.costs.Radius()-wall)*perMetre - noise)
	return has / perMetre, max(needs, has+1) / perMetre
}

func (e *explainer) paddingNote() string {
	if e.costs.Options().FootprintPadding > e.geometry.Resolution/2 {
		return " with its padding"
	}
	return ""
}
