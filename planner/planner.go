// Package planner plans paths for a robot's true body on a [costmap.Costmap].
//
// Build a costmap with [costmap.New], a planner with [New] and [DefaultOptions], and call [Planner.Plan]. By default the robot
// is a disc of radius 0.22 m that turns on the spot; [costmap.Options] gives the body, and [Options] the drive.
//
// Every path keeps one safety rule: the body, swept along the whole motion, keeps its margin from every obstacle. Within a body's
// length of a start, goal or via point that has less, the path may be as tight as that place is.
//
// A failure is one of this package's errors, and [Planner.Explain] finds its cause. A [Tracker] follows a robot along its path,
// and keeps that while it is safe. [Planner.Matrix] gives the costs between many places.
package planner

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"time"

	"gridstar/costmap"
	"gridstar/planner/internal/jps"
)

// Request asks for a path. Poses are in the map's frame.
type Request struct {
	Start, Goal    costmap.Pose
	OtherGoals     []costmap.Pose // the path leads to the cheapest of these and Goal
	Via            []Via          // to pass through on the way, in order
	ViaPassed      int            // how many of those are behind the robot already
	Tolerance      float64        // metres that a goal which cannot be reached may be moved
	MaxWork        int            // a bound on Path.Work that, unlike a deadline, repeats exactly; 0 is none
	CuspTolerance  float64        // for Replan: metres within which the robot is at a path's end; a Partial one's next part is then due
	WholePath      bool           // give all of the path, whatever OneDirectionAtATime says
	RecordExplored bool
}

// SameTrip reports whether two requests have the same goals and via points.
func (r Request) SameTrip(other Request) bool {
	return r.Goal == other.Goal && slices.Equal(r.OtherGoals, other.OtherGoals) && slices.Equal(r.Via, other.Via)
}

// Path is a plan. Lengths are in metres. After a failure only the times, Work and Explored are set.
type Path struct {
	Poses         []costmap.Pose // from the exact start to the goal, in the map's frame
	Cells         []costmap.Cell // the grid route of the body's core, before smoothing and after any escape; none if Kept, or from the heading search
	Cost          float64        // what the planner minimised to choose it: metres, weighted by the cells, and a car's penalties; smoothing a route leaves it as it is
	Length        float64        // of Poses
	BodyClearance float64        // the least gap from the unpadded body to an obstacle, capped at 0.3 or the margin; never too high
	MinClearance  float64        // from Poses to the nearest lethal cell's centre, capped at the reach of inflation
	EscapeLength  float64        // of the way out from a start that touches an obstacle, or is in a keep-out
	GoalOffset    float64        // from the goal to the last pose, when the tolerance was used
	GoalIndex     int            // 0 if it leads to the request's Goal, and from 1 for its OtherGoals
	ViaPassed     int            // how many of the request's via points it leaves out, since they are behind the robot
	ViaIndices    []int          // into Poses, for each of the rest, as far as a Partial path goes
	Kept          bool           // Replan kept the earlier path
	Partial       bool           // Poses end at a change of direction, and Replan gives the next part
	Message       string         // for a person

	SearchTime time.Duration // from the request to Cells, or to a car's path
	TotalTime  time.Duration // from the request to the checked Poses
	Work       int           // cells expanded
	Explored   []image.Rectangle

	basis basis
}

// WholeLength returns Length, with that of what follows a Partial path.
func (p *Path) WholeLength() float64 {
	return p.Length + costmap.Length(slices.Concat(p.Poses[max(0, len(p.Poses)-1):], p.basis.beyond))
}

// Planner plans on one costmap and follows its updates, which must not overlap a call.
// It is for one goroutine at a time; Fork makes more.
type Planner struct {
	costs   *costmap.Costmap
	options Options
	version uint64 // of the costmap, when it was last looked at
	memory  memory

	// These last as long as the costmap's geometry.
	scale  scale
	router *router
	robot  *robot
}

// New returns a planner that is ready to plan.
func New(costs *costmap.Costmap, options Options) (*Planner, error) {
	if err := options.ValidateWith(costs.Options()); err != nil {
		return nil, err
	}
	if options.AllowUnknown {
		costs = costs.WithoutUnknownAreas()
	}
	p := newPlanner(costs, options)
	if options.Algorithm == AlgorithmJPS {
		if err := jps.Suits(p.router.model); err != nil {
			return nil, fmt.Errorf("algorithm jps %w; use algorithm auto", err)
		}
	}
	return p, nil
}

func newPlanner(costs *costmap.Costmap, options Options) *Planner {
	p := &Planner{costs: costs, options: options}
	p.catchUp()
	return p
}

// Fork returns a planner with the same costmap, options and tables, for another goroutine.
func (p *Planner) Fork() *Planner {
	p.catchUp()
	fork := newPlanner(p.costs, p.options)
	fork.router.tables = p.router.tables
	fork.router.tables.survey = nil
	return fork
}

// catchUp follows the costmap's updates.
func (p *Planner) catchUp() {
	if p.version == p.costs.Version() {
		return
	}
	change := p.costs.ChangesSince(p.version)
	if change.Reshaped {
		p.scale, p.router = newScale(p.costs), newRouter(p.costs, p.options)
		p.robot = newRobot(p.costs, p.router.model, p.costs.Body(), p.options, p.scale)
	}
	for area := range p.costs.AreasSince(p.version) {
		p.router.forget(area, change.Cheaper)
		p.robot.body.Forget(area)
	}
	p.version = p.costs.Version()
}

// Plan returns a path from the request's exact start, through any via points, to its exact goal. The path keeps the safety rule,
// and goes against no one-way zone.
//
// A disc that turns on the spot follows a route that is optimal to 0.1 %, and is found whenever one exists. A polygon or a car gets
// a path that it can drive, and that costs little, whenever its body can pass with the margin and one cell to spare.
// Earlier plans have no bearing on the result. With the request's zero values the goal is never moved, and only ctx limits the time.
//
// An error matches one of these, with [errors.Is]:
//   - [ErrStartOutside], [ErrGoalOutside]: that end is off the map, or is not finite.
//   - [ErrStartBlocked], [ErrGoalBlocked]: the body does not fit there. A via point counts as a goal.
//   - [ErrNoPath]: nothing that the robot can drive joins them.
//   - [ErrTimeout], and so [context.DeadlineExceeded]: ctx's deadline, MaxWork or MaxSearchMB ended the search. A path may exist.
//   - [ErrBadRequest]: it has more than [MaxPoints], or has passed more via points than it has.
//   - [context.Canceled].
func (p *Planner) Plan(ctx context.Context, request Request) (Path, error) {
	return p.plan(ctx, request, false)
}

// plan is Plan, but with reuse it may build on the latest search.
func (p *Planner) plan(ctx context.Context, request Request, reuse bool) (Path, error) {
	c := p.begin(ctx, request)
	if !reuse {
		p.router.tiledVersion = 0
	}
	path, err := c.plan()
	path.Work, path.Explored = c.memory.work.Work, slices.Clone(c.memory.work.Explored)
	path.TotalTime = time.Since(c.began)
	path.SearchTime = cmp.Or(c.searchTime, path.TotalTime)
	return path, err
}

// begin returns the call for a request, on the costmap as it is now.
func (p *Planner) begin(ctx context.Context, request Request) call {
	began := time.Now()
	p.catchUp()
	p.memory.work.Reset()
	p.memory.work.MaxWork, p.memory.work.RecordExplored = request.MaxWork, request.RecordExplored
	p.memory.work.MaxBytes = int(min(p.options.MaxSearchMB*1e6, math.MaxInt32))
	request.Via, request.OtherGoals = slices.Clone(request.Via), slices.Clone(request.OtherGoals) // the path remembers them
	return call{ends: ends{p.robot, p.router, &p.options, &p.scale, ctx, &p.memory.work}, request: request, asked: request, memory: &p.memory, began: began}
}

// Recycle hands back a path that the caller no longer uses, so that a disc's next plan allocates nothing.
func (p *Planner) Recycle(path Path) { p.memory.recycled = path }
