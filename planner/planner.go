// Package planner finds optimal routes on a costmap and turns them into checked paths.
package planner

import (
	"context"
	"errors"
	"image"
	"math"
	"slices"
	"time"

	"gridstar/costmap"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/search"
)

// Request asks for a path. Poses are in the map's frame.
type Request struct {
	Start, Goal    costmap.Pose
	Tolerance      float64 // metres that a goal which cannot be reached may be moved
	MaxWork        int     // a bound on Path.Work that, unlike a deadline, repeats exactly; 0 is none
	RecordExplored bool
}

// Path is a plan. After a failure only the times, Work and Explored are set.
type Path struct {
	Poses        []costmap.Pose // from the exact start to the goal, in the map's frame
	Cells        []costmap.Cell // the grid route, before smoothing
	Cost         float64        // of Cells, in metres
	Length       float64        // of Poses, in metres
	MinClearance float64        // from Poses to the nearest lethal cell's centre, capped at the reach of inflation
	Message      string         // for a person

	SearchTime time.Duration // from the request to Cells
	TotalTime  time.Duration // from the request to the checked Poses
	Work       int           // cells expanded
	Explored   []image.Rectangle
}

// Planner plans on one costmap and follows its updates, which must not overlap a call.
// It is for one goroutine at a time; Fork makes more.
type Planner struct {
	costs   *costmap.Costmap
	options Options
	version uint64 // of the costmap, when it was last looked at
	model   *search.Model
	engines engines
	checker safety.Checker
	query   search.Query
	points  []costmap.Point
}

// New returns a planner that is ready to plan.
func New(costs *costmap.Costmap, options Options) (*Planner, error) {
	if err := options.ValidateWith(costs.Options()); err != nil {
		return nil, err
	}
	return newPlanner(costs, options), nil
}

func newPlanner(costs *costmap.Costmap, options Options) *Planner {
	p := &Planner{costs: costs, options: options, checker: safety.Checker{Costs: costs, Rules: options.rules()}}
	p.catchUp()
	return p
}

// Fork returns a planner with the same costmap, options and tables, for another goroutine.
func (p *Planner) Fork() *Planner { return newPlanner(p.costs, p.options) }

// Prepare builds the optional tables that make later plans faster.
func (p *Planner) Prepare(ctx context.Context) error {
	p.catchUp()
	return ctx.Err()
}

// catchUp follows the costmap's updates.
func (p *Planner) catchUp() {
	if p.costs.ChangesSince(p.version).Reshaped {
		p.model = search.NewModel(p.costs, p.options.rules())
		p.engines = newEngines(p.model, p.options)
	}
	p.version = p.costs.Version()
}

// Plan returns a safe path along an optimal route. A deadline on ctx ends it with ErrTimeout.
func (p *Planner) Plan(ctx context.Context, request Request) (Path, error) {
	began := time.Now()
	p.catchUp()
	q := &p.query
	q.Reset()
	err := p.route(ctx, request)
	path := Path{SearchTime: time.Since(began), Work: q.Work, Explored: slices.Clone(q.Explored)}
	if err == nil {
		err = p.finish(request, &path)
	}
	path.TotalTime = time.Since(began)
	return path, err
}

func (p *Planner) route(ctx context.Context, request Request) (err error) {
	q := &p.query
	q.MaxWork, q.RecordExplored = request.MaxWork, request.RecordExplored
	if q.Start, err = p.locate(startEnd, request.Start); err != nil {
		return err
	}
	if q.Goal, err = p.locate(goalEnd, request.Goal); err != nil {
		return err
	}
	switch err := p.engines.search(ctx, q); {
	case errors.Is(err, search.ErrUnreachable):
		return fail(ErrNoPath, "no route that the robot fits through leads to %v", request.Goal.Point())
	case errors.Is(err, search.ErrOutOfWork), errors.Is(err, context.DeadlineExceeded):
		return fail(ErrTimeout, "the search ran out of time; raise max_planning_time")
	default:
		return err
	}
}

func (p *Planner) finish(request Request, path *Path) error {
	geometry, route := p.costs.Geometry(), p.query.Route
	frame := geometry.Frame()
	points := append(p.points[:0], frame.ToGrid(request.Start.Point()))
	for i := 1; i < len(route)-1; i++ {
		points = append(points, costmap.Middle(route[i]))
	}
	if goal := frame.ToGrid(request.Goal.Point()); goal != points[0] {
		points = append(points, goal)
	}
	p.points = points
	report := p.checker.Inspect(points)
	if report.Blocked {
		return p.blockedAt(report.At)
	}
	path.Poses = make([]costmap.Pose, len(points))
	for i, point := range points[:len(points)-1] {
		at, step := frame.ToWorld(point), points[i+1].Sub(point)
		path.Poses[i] = costmap.Pose{X: at.X, Y: at.Y, Yaw: math.Remainder(math.Atan2(step.Y, step.X)+geometry.Origin.Yaw, 2*math.Pi)}
		path.Length += point.Distance(points[i+1]) * geometry.Resolution
	}
	path.Poses[0].X, path.Poses[0].Y = request.Start.X, request.Start.Y
	path.Poses[len(points)-1] = request.Goal
	path.Cells = slices.Clone(route)
	path.Cost = p.model.RouteCost(route) * geometry.Resolution
	path.MinClearance = report.Clearance * geometry.Resolution
	path.Message = "found a path"
	return nil
}

// Check returns nil if a path is safe on the costmap as it is now, or else ErrNoPath with the place.
func (p *Planner) Check(poses []costmap.Pose) error {
	if len(poses) == 0 {
		return nil
	}
	frame := p.costs.Geometry().Frame()
	p.points = p.points[:0]
	for _, pose := range poses {
		p.points = append(p.points, frame.ToGrid(pose.Point()))
	}
	if report := p.checker.Inspect(p.points); report.Blocked {
		return p.blockedAt(report.At)
	}
	return nil
}

func (p *Planner) blockedAt(cell costmap.Cell) error {
	return fail(ErrNoPath, "the path at %v is %s", p.costs.Geometry().Centre(cell), p.describe(cell))
}
