// Package planner finds optimal routes on a costmap and turns them into checked paths.
package planner

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"gridstar/costmap"
	"gridstar/planner/internal/body"
	"gridstar/planner/internal/escape"
	"gridstar/planner/internal/jps"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/smooth"
)

// Request asks for a path. Poses are in the map's frame.
type Request struct {
	Start, Goal    costmap.Pose
	Tolerance      float64 // metres that a goal which cannot be reached may be moved
	MaxWork        int     // a bound on Path.Work that, unlike a deadline, repeats exactly; 0 is none
	CuspTolerance  float64 // for Replan: metres within which the robot is at a path's end; a Partial one's next part is then due
	RecordExplored bool
}

// Path is a plan. Lengths are in metres. After a failure only the times, Work and Explored are set.
type Path struct {
	Poses        []costmap.Pose // from the exact start to the goal, in the map's frame
	Cells        []costmap.Cell // the grid route, before smoothing and after any escape; none if Kept, or from the heading search
	Cost         float64        // of Cells or, if there are none, of Poses
	Length       float64        // of Poses
	MinClearance float64        // from Poses to the nearest lethal cell's centre, capped at the reach of inflation
	EscapeLength float64        // of the way out from a start that is too close to an obstacle, or in a keep-out
	GoalOffset   float64        // from the goal to the last pose, when the tolerance was used
	Kept         bool           // Replan kept the earlier path
	Partial      bool           // Poses end at a change of direction, and Replan gives the next part
	Message      string         // for a person

	SearchTime time.Duration // from the request to Cells, or to a car's path
	TotalTime  time.Duration // from the request to the checked Poses
	Work       int           // cells expanded
	Explored   []image.Rectangle

	basis basis
}

// Planner plans on one costmap and follows its updates, which must not overlap a call.
// It is for one goroutine at a time; Fork makes more.
type Planner struct {
	costs   *costmap.Costmap
	options Options
	checker safety.Checker
	version uint64 // of the costmap, when it was last looked at

	// These last as long as the costmap's geometry.
	frame    costmap.Frame
	model    *search.Model
	tables   tables
	engines  engines
	smoother *smooth.Smoother
	body     *body.Body // nil for a disc

	// These belong to one plan. Points are in cell units.
	query                  search.Query
	escape                 *escape.Escape // nil unless the start is blocked
	wayOut                 []costmap.Point
	route, shaped, checked []costmap.Point
	recycled               Path
}

// New returns a planner that is ready to plan.
func New(costs *costmap.Costmap, options Options) (*Planner, error) {
	if err := options.ValidateWith(costs.Options()); err != nil {
		return nil, err
	}
	p := newPlanner(costs, options)
	if options.Algorithm == AlgorithmJPS {
		if err := jps.Suits(p.model); err != nil {
			return nil, fmt.Errorf("algorithm jps %w; use algorithm auto", err)
		}
	}
	return p, nil
}

func newPlanner(costs *costmap.Costmap, options Options) *Planner {
	p := &Planner{costs: costs, options: options, checker: safety.Checker{Costs: costs, Rules: options.rules()}}
	p.catchUp()
	return p
}

// Fork returns a planner with the same costmap, options and tables, for another goroutine.
func (p *Planner) Fork() *Planner {
	p.catchUp()
	fork := newPlanner(p.costs, p.options)
	fork.tables = p.tables
	fork.tables.survey = nil
	return fork
}

// catchUp follows the costmap's updates.
func (p *Planner) catchUp() {
	if p.version == p.costs.Version() {
		return
	}
	change := p.costs.ChangesSince(p.version)
	if change.Reshaped {
		p.frame = p.costs.Geometry().Frame()
		p.model = search.NewModel(p.costs, p.options.rules())
		p.engines = newEngines(p.model, p.options)
		p.smoother = smooth.New(p.model, p.checker)
		p.body = body.New(p.costs)
	}
	p.tables.forget(change)
	p.version = p.costs.Version()
}

// Plan returns a safe path along an optimal route. A deadline on ctx ends it with ErrTimeout.
// Earlier plans have no bearing on it.
func (p *Planner) Plan(ctx context.Context, request Request) (Path, error) {
	return p.plan(ctx, request, false)
}

// plan is Plan, but with reuse it may build on the latest search.
func (p *Planner) plan(ctx context.Context, request Request, reuse bool) (Path, error) {
	began := time.Now()
	p.catchUp()
	q := &p.query
	q.Reset()
	q.MaxWork, q.RecordExplored = request.MaxWork, request.RecordExplored
	if !reuse {
		p.engines.version = 0
	}
	err := p.findRoute(ctx, request)
	searchTime := time.Since(began)
	var path Path
	if err == nil && p.options.isCar() {
		path, err = p.driveWhole(ctx, request)
		searchTime = time.Since(began)
	} else if err == nil {
		path, err = p.finish(ctx, request)
	}
	if err == nil {
		path.GoalOffset = path.Poses[len(path.Poses)-1].Point().Distance(request.Goal.Point())
		p.conclude("found a path", request, &path)
	}
	path.Work, path.Explored = q.Work, slices.Clone(q.Explored)
	path.SearchTime, path.TotalTime = searchTime, time.Since(began)
	return path, err
}

// Recycle hands back a path that the caller no longer uses, so that the next plan allocates nothing.
func (p *Planner) Recycle(path Path) { p.recycled = path }

// findRoute fills in p.query.
func (p *Planner) findRoute(ctx context.Context, request Request) (err error) {
	q := &p.query
	if q.Start, err = p.departure(request); err != nil {
		return err
	}
	if q.Goal, err = p.locate("goal", request.Goal, ErrGoalOutside); err != nil {
		return err
	}
	if !p.model.Open(q.Goal) && !p.relocate(request) {
		return fail(ErrGoalBlocked, "the goal %v is %s", request.Goal.Point(), p.describe(q.Goal))
	}
	if err = p.search(ctx); errors.Is(err, search.ErrUnreachable) && p.relocate(request) {
		err = p.search(ctx)
	}
	return whyNotSearched(request, err)
}

// whyNotSearched turns a search's error into one of the named ones.
func whyNotSearched(request Request, err error) error {
	switch {
	case errors.Is(err, search.ErrUnreachable):
		return fail(ErrNoPath, "no route that the robot fits through leads to %v", request.Goal.Point())
	case errors.Is(err, search.ErrOutOfWork), errors.Is(err, context.DeadlineExceeded):
		return fail(ErrTimeout, "the search ran out of time; raise max_planning_time")
	}
	return err
}
