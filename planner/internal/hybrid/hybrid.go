// Package hybrid is Hybrid A* (Dolgov, Thrun, Montemerlo and Diebel, 2010): a search over position and
// heading by short motions that the vehicle can drive. Lengths are in cells, and headings are measured
// from the grid's x axis.
//
// One tree grows from each end, each led by the tile search's costs to the other end, until an analytic
// curve joins them. A tight spot is thus always left, never entered, and an end that cannot be left is
// found out at once, whatever the size of the map. The paths are drivable and near-optimal, not optimal.
package hybrid

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/tiles"
)

// Why there is no path: everything that can be driven from the start, or to the goal, was tried.
var (
	ErrStartShut = errors.New("nothing that the robot can drive from the start leads to the goal")
	ErrGoalShut  = errors.New("nothing that the robot can drive to the goal comes from the start")
)

// Search holds the scratch memory of one search at a time.
type Search struct {
	Space
	// Farthest is how far the tree that died had got, after ErrStartShut or ErrGoalShut.
	Farthest costmap.Point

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

// New returns a search for a vehicle in a space, whose Floor and Escape may change between searches.
func New(space Space, vehicle Vehicle) *Search {
	s := &Search{Space: space, vehicle: vehicle}
	for level := range s.lattices {
		s.lattices[level] = vehicle.lattice(level)
	}
	s.district = 4 * s.lattices[0].step
	s.nearEnd = 2*vehicle.Radius + s.district
	if space.Body != nil {
		s.nearEnd += space.Body.Reach()
	}
	s.trees = [2]tree{{guide: tiles.NewGuide(space.Model)}, {guide: tiles.NewGuide(space.Model), backward: true}}
	return s
}

// Goal is a pose at which a path may end, and the cost of ending there.
type Goal struct {
	costmap.Pose
	Cost float64
}

// Task is one search's input.
type Task struct {
	Start     costmap.Pose
	From      costmap.Cell // a passable cell at or near the start
	Goals     []Goal       // near each other, the best first
	Landmarks *tiles.Landmarks
	Local     bool // give up, with ErrStartShut, sooner than search far and wide
}

// Path is a drivable path.
type Path struct {
	Start, End costmap.Pose
	Pieces     []curves.Piece
}

// Limits on nodes: a tree that dies larger than the first is not tried again in finer steps,
// and the second bounds memory.
const (
	thoroughNodes = 100_000
	mostNodes     = 6_000_000
)

// patience is how many expansions may follow the first solution.
const patience = 2000

// expansionWork is how many cells of a grid search take as long as one expansion.
const expansionWork = 200

var errOverBudget = errors.New("the attempt used up its expansions")

// Search finds a path. q counts the work.
func (s *Search) Search(ctx context.Context, q *search.Query, task Task) (Path, error) {
	defer s.release()
	to := task.Goals[0].Point().Floor()
	length, err := s.trees[0].guide.Aim(ctx, q, task.From, to, task.Landmarks)
	if err != nil {
		return Path{}, err
	}
	if _, err := s.trees[1].guide.Aim(ctx, q, to, task.From, task.Landmarks); err != nil {
		return Path{}, err
	}
	// First try each level briefly, along the grid route. Then let the guides see the whole map.
	var shut [levels]error
	budget := 3000 + 10*int(length/s.lattices[0].step)
	for round := range 2 {
		for level := range levels {
			if shut[level] != nil {
				continue
			}
			path, err := s.attempt(ctx, q, task, level, budget<<level)
			switch {
			case errors.Is(err, errOverBudget):
			case !errors.Is(err, ErrStartShut) && !errors.Is(err, ErrGoalShut):
				return path, err
			case level == levels-1 || len(s.trees[0].nodes)+len(s.trees[1].nodes) > thoroughNodes:
				return Path{}, err
			default:
				shut[level] = err
			}
		}
		if task.Local || round > 0 {
			break
		}
		budget = math.MaxInt >> levels
		for i := range s.trees {
			if err := s.trees[i].guide.Complete(ctx, q); err != nil {
				return Path{}, err
			}
		}
	}
	return Path{}, ErrStartShut
}

// release lets go of trees that grew large, so that one hopeless search does not hold its memory for good.
func (s *Search) release() {
	for i := range s.trees {
		if t := &s.trees[i]; cap(t.nodes) > 2*thoroughNodes {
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
	s.trees[0].add(node{pose: task.Start, parent: none, estimate: apart})
	for _, goal := range task.Goals {
		s.trees[1].add(node{pose: goal.Pose, cost: goal.Cost, parent: none, estimate: apart})
	}
	s.bestCost = math.Inf(1)
	for turn := 0; turn < budget; turn++ {
		t, other := &s.trees[turn%2], &s.trees[1-turn%2]
		i := t.next()
		if !math.IsInf(s.bestCost, 1) && (i == none || t.nodes[i].rank() >= s.bestCost) {
			break
		}
		if i == none {
			s.Farthest = slices.MinFunc(t.nodes, func(a, b node) int { return cmp.Compare(a.estimate, b.estimate) }).pose.Point()
		}
		switch {
		case i == none && t.backward:
			return Path{}, ErrGoalShut
		case i == none:
			return Path{}, ErrStartShut
		case len(t.nodes)+len(other.nodes) > mostNodes:
			return Path{}, search.ErrOutOfWork
		}
		at := t.nodes[i].pose.Point()
		q.Work += expansionWork
		if err := q.Expand(ctx, search.CellArea(at.Floor())); err != nil {
			return Path{}, err
		}
		if s.meet(t, other, i) { // a manoeuvre's first solution is seldom its best, so look on for a while
			budget = min(budget, turn+patience)
		}
		if level > 0 && (at.Distance(t.nodes[0].pose.Point()) < s.nearEnd || s.cramped(at)) {
			s.expand(t, i, level)
		} else {
			s.expand(t, i, 0)
		}
	}
	if math.IsInf(s.bestCost, 1) {
		return Path{}, errOverBudget
	}
	return s.best, nil
}

// cramped reports whether a point is within a short step of the blocked band.
func (s *Search) cramped(at costmap.Point) bool {
	room := s.Floor + shortStep
	return s.Checker.Costs.Clearance(at, at, room) < room
}
