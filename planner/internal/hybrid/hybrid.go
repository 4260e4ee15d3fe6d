// Package hybrid is Hybrid A* (Dolgov, Thrun, Montemerlo and Diebel, 2010): a search over position and
// heading by short motions that the vehicle can drive. Lengths are in cells, and headings are measured
// from the grid's x axis.
//
// One tree grows from each end, each led by the tile search's costs to the other end, until an analytic
// curve joins them. A tight spot is thus always left, never entered, and an end that cannot be left is
// found out at once, whatever the size of the map. The paths are drivable and near-optimal, not optimal.
package hybrid

import (
	"context"
	"errors"
	"image"
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/body"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/tiles"
)

// ShutError means that all that can be driven from the start, or else to the goal, was tried.
type ShutError struct {
	AtGoal   bool
	Farthest costmap.Point // how far the search had got from that end
}

func (*ShutError) Error() string {
	return "nothing that the robot can drive joins the start and the goal"
}

// ErrGaveUp means that a search that was not to be thorough found nothing.
var ErrGaveUp = errors.New("the search used up its expansions")

// Search holds the scratch memory of one search at a time.
type Search struct {
	body   *body.Body // of the current search
	bounds image.Rectangle

	vehicle  Vehicle
	lattices [levels]lattice
	trees    [2]tree // from the start and from the goal
	nearEnd  float64 // how far from an end finer levels apply, and curves to it are tried
	district float64 // the side of the squares in which the trees look for each other

	best         Path // of the current attempt
	bestCost     float64
	curves       []curves.Curve
	steps, spare []step
}

// New returns a search for a vehicle with the given body.
func New(robot *body.Body, vehicle Vehicle) *Search {
	model := robot.Rule.Model
	s := &Search{bounds: model.Bounds(), vehicle: vehicle}
	for level := range s.lattices {
		s.lattices[level] = vehicle.lattice(level, robot.CoreRadius())
	}
	s.district = 4 * s.lattices[0].step
	s.nearEnd = 2*vehicle.Radius + s.district + robot.Rule.Shape.Swing()
	s.trees = [2]tree{{guide: tiles.NewGuide(model)}, {guide: tiles.NewGuide(model), backward: true}}
	return s
}

// Goal is a pose at which a path may end, and the cost of ending there.
type Goal struct {
	curves.Pose
	Cost float64
}

// Task is one search's input.
type Task struct {
	Body      *body.Body
	Start     curves.Pose
	Goals     []Goal       // near each other, the best first
	From, To  costmap.Cell // passable cells at or near the body's core, at the start and at the first goal
	Landmarks *tiles.Landmarks
	Effort    Effort
}

// Effort says how long a search goes on before it gives up.
type Effort uint8

// The efforts.
const (
	Thorough Effort = iota // until every motion has been tried
	Local                  // briefly at each level of detail, along the grid route
	Brief                  // briefly at the coarsest level
)

// Path is a drivable path.
type Path struct {
	Start, End curves.Pose
	Pieces     []curves.Piece
}

// thoroughNodes is the size from which a tree that dies is not tried again in finer steps.
const thoroughNodes = 100_000

// Expansions that may follow the first solution. A car's is seldom its best, and is hard to better afterwards.
const carPatience, pivotingPatience = 2000, 300

// expansionWork is how many cells of a grid search take as long as one expansion.
const expansionWork = 200

// Search finds a path. q counts the work.
func (s *Search) Search(ctx context.Context, q *search.Query, task Task) (Path, error) {
	defer s.release()
	s.body = task.Body
	length, err := s.trees[0].guide.Aim(ctx, q, task.From, task.To, task.Landmarks)
	if err != nil {
		return Path{}, err
	}
	if _, err := s.trees[1].guide.Aim(ctx, q, task.To, task.From, task.Landmarks); err != nil {
		return Path{}, err
	}
	budget := 3000 + 10*int(length/s.lattices[0].step)
	if task.Effort == Brief {
		return s.attempt(ctx, q, task, 0, budget)
	}
	var shut [levels]bool
	path, err := s.attemptLevels(ctx, q, task, budget, &shut)
	if task.Effort == Local || !errors.Is(err, ErrGaveUp) {
		return path, err
	}
	for i := range s.trees { // the way may lie far from the grid route
		if err := s.trees[i].guide.Complete(ctx, q); err != nil {
			return Path{}, err
		}
	}
	return s.attemptLevels(ctx, q, task, math.MaxInt>>levels, &shut)
}

// attemptLevels tries each level of detail that has not been found shut, with twice the budget of the one before.
func (s *Search) attemptLevels(ctx context.Context, q *search.Query, task Task, budget int, shut *[levels]bool) (Path, error) {
	for level := range levels {
		if shut[level] {
			continue
		}
		path, err := s.attempt(ctx, q, task, level, budget<<level)
		_, shut[level] = errors.AsType[*ShutError](err)
		finerMayDo := level < levels-1 && s.trees[0].nodes.count+s.trees[1].nodes.count <= thoroughNodes
		if !errors.Is(err, ErrGaveUp) && (!shut[level] || !finerMayDo) {
			return path, err
		}
	}
	return Path{}, ErrGaveUp
}

// release lets go of trees that grew large, so that one hopeless search does not hold its memory for good.
func (s *Search) release() {
	for i := range s.trees {
		if t := &s.trees[i]; len(t.nodes.chunks)*chunkSize > thoroughNodes/2 {
			*t = tree{backward: t.backward, guide: t.guide}
		}
	}
}

// attempt grows the two trees in turn. Near the ends and near obstacles they use the given level of detail.
func (s *Search) attempt(ctx context.Context, q *search.Query, task Task, level, budget int) (Path, error) {
	for i := range s.trees {
		s.trees[i].clear()
	}
	apart := float32(task.Start.Point().Distance(task.Goals[0].Point()))
	s.add(&s.trees[0], node{pose: task.Start, parent: none, estimate: apart})
	for _, goal := range task.Goals {
		s.add(&s.trees[1], node{pose: goal.Pose, cost: goal.Cost, parent: none, estimate: apart})
	}
	for i := range s.trees {
		if t := &s.trees[i]; level > 0 && s.cramped(t.nodes.at(0).pose) {
			s.peel(t)
		}
	}
	s.bestCost = math.Inf(1)
	patience := carPatience
	if s.vehicle.Radius == 0 {
		patience = pivotingPatience
	}
	for turn := 0; turn < budget; turn++ {
		t, other := &s.trees[turn%2], &s.trees[1-turn%2]
		i := t.next()
		if !math.IsInf(s.bestCost, 1) && (i == none || t.nodes.at(i).rank() >= s.bestCost) {
			break
		}
		if i == none {
			return Path{}, &ShutError{AtGoal: t.backward, Farthest: t.nodes.leastEstimate().pose.Point()}
		}
		if err := q.Hold((t.nodes.count + other.nodes.count) * bytesPerNode); err != nil {
			return Path{}, err
		}
		at := t.nodes.at(i).pose.Point()
		q.Work += expansionWork
		if err := q.Expand(ctx, search.CellArea(at.Floor())); err != nil {
			return Path{}, err
		}
		if s.meet(t, other, i) {
			budget = min(budget, turn+patience)
		}
		if level > 0 && (at.Distance(t.nodes.at(0).pose.Point()) < s.nearEnd || s.cramped(t.nodes.at(i).pose)) {
			s.expand(t, i, level)
		} else {
			s.expand(t, i, 0)
		}
	}
	if math.IsInf(s.bestCost, 1) {
		return Path{}, ErrGaveUp
	}
	return s.best, nil
}

// cramped reports whether the body has less than a short step to spare.
func (s *Search) cramped(pose curves.Pose) bool {
	return s.body.Gap(pose) < s.body.Rule.Margin+shortStep
}
