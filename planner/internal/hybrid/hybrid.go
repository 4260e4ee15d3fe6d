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
	"image"
	"math"
	"slices"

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
	leapt    bool          // with coarse steps among its own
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
	lattices [finest + 1]lattice
	trees    [2]tree // from the start and from the goal
	nearEnd  float64 // how far from an end finer levels apply, and curves to it are tried
	district float64 // the side of the squares in which the trees look for each other

	routeCost    float64 // of the guides' latest route
	mostReverse  float64
	shunsReverse bool
	leaps        bool // it takes coarse steps where there is some room
	rocks        bool // it has no other way out of an end

	best         Path // of the current attempt
	bestCost     float64
	curves       []curves.Curve
	efforts      []float64 // of the curves
	steps, spare []step
}

// New returns a search for a vehicle with the given body.
func New(robot *body.Body, vehicle Vehicle) *Search {
	model := robot.Rule.Model
	s := &Search{bounds: model.Bounds(), vehicle: vehicle}
	for level := range s.lattices {
		s.lattices[level] = vehicle.lattice(level, robot.CoreRadius())
	}
	s.district = 4 * s.lattices[standard].step
	s.nearEnd = 2*vehicle.Radius + s.district + robot.Rule.Shape.Swing()
	s.trees = [2]tree{{guide: tiles.NewGuide(model, false)}, {guide: tiles.NewGuide(model, true), backward: true}}
	return s
}

// Goal is a pose at which a path may end, and the cost of ending there.
type Goal struct {
	curves.Pose
	Cost float64
}

// Task is one search's input.
type Task struct {
	Body         *body.Body
	Start        curves.Pose
	Goals        []Goal       // near each other, the best first
	From, To     costmap.Cell // passable cells at or near the body's core, at the start and at the first goal
	MostReverse  float64      // how far the whole path may back up, if the vehicle can
	ShunsReverse bool         // even a tree that hurries never counts backing up as progress, which makes it slower
	Effort       Effort
}

// Effort says how long a search goes on before it gives up.
type Effort uint8

// The efforts.
const (
	Thorough   Effort = iota // until every motion has been tried
	Persistent               // at every level of detail, and round where it is stuck
	Local                    // briefly, at the first level of detail that gets the body out of both ends
	Brief                    // briefly at the standard level
)

// Path is a drivable path.
type Path struct {
	Start, End curves.Pose
	Pieces     []curves.Piece
}

// thoroughNodes is the number of expansions from which a tree that dies is not tried again in finer steps.
const thoroughNodes = 100_000

// Expansions that may follow the first solution. A car's is seldom its best, and is hard to better afterwards.
const carPatience, pivotingPatience = 300, 40

// expansionWork is how many cells of a grid search take as long as one expansion.
const expansionWork = 200

// Search finds a path. q counts the work. Earlier searches and the planner's tables have no bearing on the result.
func (s *Search) Search(ctx context.Context, q *search.Query, task Task) (Path, error) {
	defer s.release()
	s.body, s.mostReverse, s.leaps, s.rocks = task.Body, task.MostReverse, true, false
	s.shunsReverse = task.ShunsReverse
	forwardOnly := s.vehicle.Radius > 0 && task.MostReverse == 0
	if forwardOnly {
		path, err := s.searchAhead(ctx, q, &task, false)
		if !errors.Is(err, ErrGaveUp) || task.Effort > Persistent && !errors.Is(err, errBarred) {
			return path, err
		}
	}
	budget, err := s.aim(ctx, q, &task)
	if err != nil {
		return Path{}, err
	}
	path, level, err := s.firstAttempts(ctx, q, &task, budget)
	switch {
	case !errors.Is(err, ErrGaveUp) || task.Effort == Brief:
		return path, err
	case task.Effort == Local && s.vehicle.Radius > 0 && !forwardOnly:
		return s.manoeuvre(ctx, q, &task, level)
	case task.Effort == Local:
		return path, err
	}
	if path, err = s.persist(ctx, q, &task, level, budget); !errors.Is(err, ErrGaveUp) || task.Effort == Persistent {
		return path, err
	}
	return s.exhaust(ctx, q, &task)
}

func (s *Search) searchAhead(ctx context.Context, q *search.Query, task *Task, hasChoice bool) (Path, error) {
	budget, err := s.aimAhead(ctx, q, task, hasChoice)
	if err != nil {
		return Path{}, err
	}
	path, _, err := s.firstAttempts(ctx, q, task, budget)
	return path, err
}

// manoeuvre follows a reversing car's attempt that gave up: with one that leaves and arrives going forward, and then with a longer one.
func (s *Search) manoeuvre(ctx context.Context, q *search.Query, task *Task, level int) (Path, error) {
	if path, err := s.searchAhead(ctx, q, task, true); !errors.Is(err, ErrGaveUp) {
		return path, err
	}
	budget, err := s.aim(ctx, q, task)
	if err != nil {
		return Path{}, err
	}
	return s.attempt(ctx, q, task, level, 2*budget)
}

// firstAttempts makes one at the standard level, and finer ones for as long as a tree dies. It returns the last one's level too.
func (s *Search) firstAttempts(ctx context.Context, q *search.Query, task *Task, budget int) (path Path, level int, err error) {
	defer func() { s.leaps = true }()
	for level = standard; ; {
		path, err = s.attempt(ctx, q, task, level, budget)
		shut, isShut := errors.AsType[*ShutError](err)
		switch {
		case !isShut || task.Effort == Brief:
			return path, level, err
		case shut.leapt && s.leaps: // a coarse step may have missed the way
			s.leaps = false
		case level == finest && !s.rocks && task.Effort == Thorough && s.vehicle.Radius > 0 && task.MostReverse > 0:
			s.rocks = true
		case level == finest:
			return path, level, err
		case level+1 == finest && task.MostReverse == 0: // a way that is found now spares a car its cusps
			level, s.leaps, budget = finest, true, 2*budget
		default:
			level, s.leaps = level+1, true
		}
	}
}

func isShut(err error) bool {
	_, shut := errors.AsType[*ShutError](err)
	return shut
}

// persist follows an attempt that gave up with longer and finer ones, and with ways round the place where it was stuck.
func (s *Search) persist(ctx context.Context, q *search.Query, task *Task, level, budget int) (Path, error) {
	if s.vehicle.Radius == 0 { // a car is more often short of a manoeuvre than of room
		if path, err := s.goRound(ctx, q, task, level, shortDetour*s.routeCost); !errors.Is(err, ErrGaveUp) {
			return path, err
		}
		if _, err := s.aim(ctx, q, task); err != nil {
			return Path{}, err
		}
		s.leaps = false
	}
	if err := s.completeGuides(ctx, q); err != nil {
		return Path{}, err
	}
	for _, try := range [...]struct{ level, budget int }{{level, 4 * budget}, {min(level+1, finest), budget}} {
		if path, err := s.attempt(ctx, q, task, try.level, try.budget); !errors.Is(err, ErrGaveUp) && !isShut(err) {
			return path, err
		}
	}
	s.leaps = true
	if path, err := s.goRound(ctx, q, task, level, unlimited); !errors.Is(err, ErrGaveUp) || task.ShunsReverse {
		return path, err
	}
	_, err := s.aim(ctx, q, task)
	for err, level = cmp.Or(err, ErrGaveUp), level+1; level <= finest && errors.Is(err, ErrGaveUp); level++ {
		var path Path
		if path, err = s.attempt(ctx, q, task, level, budget<<(level+1)); err == nil {
			return path, nil
		}
	}
	if isShut(err) {
		return Path{}, ErrGaveUp
	}
	return Path{}, err
}

// exhaust tries every motion, at finer levels for as long as the tree that dies is small.
func (s *Search) exhaust(ctx context.Context, q *search.Query, task *Task) (Path, error) {
	if err := s.completeGuides(ctx, q); err != nil {
		return Path{}, err
	}
	s.leaps = false
	for level := standard; ; level++ {
		path, err := s.attempt(ctx, q, task, level, math.MaxInt)
		if !isShut(err) || level == finest || s.trees[0].closed.count+s.trees[1].closed.count > thoroughNodes {
			return path, err
		}
	}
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
func (s *Search) attempt(ctx context.Context, q *search.Query, task *Task, level, budget int) (Path, error) {
	for i := range s.trees {
		s.trees[i].clear()
	}
	s.trees[0].lastYaw, s.trees[1].lastYaw = task.Goals[0].Yaw, task.Start.Yaw
	if slices.ContainsFunc(task.Goals, func(g Goal) bool { return g.Yaw != task.Goals[0].Yaw }) {
		s.trees[0].lastYaw = math.NaN()
	}
	apart := float32(task.Start.Point().Distance(task.Goals[0].Point()))
	s.add(&s.trees[0], node{pose: task.Start, parent: none, estimate: apart, swept: true})
	for _, goal := range task.Goals {
		s.add(&s.trees[1], node{pose: goal.Pose, cost: goal.Cost, parent: none, estimate: apart, swept: true})
	}
	for i := range s.trees {
		if t := &s.trees[i]; level > standard && s.cramped(t.nodes.at(0).pose) {
			s.peel(t)
		}
		if s.rocks {
			s.rock(&s.trees[i])
		}
	}
	s.bestCost = math.Inf(1)
	patience := carPatience
	if s.vehicle.Radius == 0 {
		patience = pivotingPatience
	}
	for turn := 0; turn < budget; turn++ {
		t, other := &s.trees[turn%2], &s.trees[1-turn%2]
		i := s.next(t)
		if !math.IsInf(s.bestCost, 1) && (i == none || t.nodes.at(i).rank() >= s.bestCost) {
			break
		}
		if i == none {
			return Path{}, &ShutError{AtGoal: t.backward, Farthest: t.nodes.leastEstimate().pose.Point(), leapt: t.leapt}
		}
		n := t.nodes.at(i)
		if err := s.spend(ctx, q, n); err != nil {
			return Path{}, err
		}
		if s.meet(t, other, i) {
			budget = min(budget, turn+patience)
		}
		detail := s.levelAt(n, level, n.pose.Point().Distance(t.nodes.at(0).pose.Point()) < s.nearEnd)
		t.leapt = t.leapt || detail == coarse
		s.expand(t, i, detail)
	}
	if math.IsInf(s.bestCost, 1) {
		return Path{}, ErrGaveUp
	}
	return s.best, nil
}

// spend accounts for the expansion of a node, and returns an error if the search must stop.
func (s *Search) spend(ctx context.Context, q *search.Query, n *node) error {
	q.Work += expansionWork
	return cmp.Or(q.Hold((s.trees[0].nodes.count+s.trees[1].nodes.count)*bytesPerNode), q.Expand(ctx, search.CellArea(n.pose.Point().Floor())))
}

// levelAt returns the level of detail at which to expand a node.
func (s *Search) levelAt(n *node, most int, nearRoot bool) int {
	margin, step := s.body.Rule.Margin, s.lattices[standard].step
	switch {
	case s.vehicle.Radius == 0 && s.body.SpinGap(n.pose.Point()) > margin+step:
		return coarse
	case s.leaps && float64(n.gap) > margin+s.vehicle.leapingRoom()*step:
		return coarse
	case most > standard && (nearRoot || s.cramped(n.pose)):
		return most
	}
	return standard
}

// cramped reports whether the body has less than a short step to spare.
func (s *Search) cramped(pose curves.Pose) bool {
	return s.body.Gap(pose) < s.body.Rule.Margin+shortStep
}
