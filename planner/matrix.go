package planner

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"gridstar/costmap"
)

// MaxStations is the most stations of a matrix.
const MaxStations = 5000

// Matrix holds the costs between stations.
type Matrix struct {
	// Costs holds, in metres, the cost of the optimal route from the row's station to the column's. It is infinite if there is none.
	Costs [][]float64
	// Faults holds, for each station, nil or why the robot cannot be there: ErrGoalBlocked or ErrGoalOutside.
	Faults []error
}

// Matrix returns the costs between all pairs of stations, from one search for each, on every core.
// They are those of grid routes: a disc's plans cost the same, to 0.1 %, and a car's manoeuvres come on top.
//
// progress may be nil. It gets the number of stations that are done, from one goroutine at a time.
// The error is that of too many stations, or of ctx.
func (p *Planner) Matrix(ctx context.Context, stations []costmap.Point, progress func(done int)) (Matrix, error) {
	if len(stations) > MaxStations {
		return Matrix{}, fmt.Errorf("there are %d stations, and the limit is %d", len(stations), MaxStations)
	}
	m := Matrix{Costs: make([][]float64, len(stations)), Faults: make([]error, len(stations))}
	var usable []int
	var starts, goals []costmap.Cell
	for i, station := range stations {
		m.Costs[i] = slices.Repeat([]float64{math.Inf(1)}, len(stations))
		from, to, err := p.station(ctx, station)
		m.Faults[i] = err
		if err == nil {
			usable, starts, goals = append(usable, i), append(starts, from), append(goals, to)
		}
	}

	var next atomic.Int64
	var reporting sync.Mutex
	var running sync.WaitGroup
	done, symmetric := len(stations)-len(usable), p.costs.Lanes() == nil
	errs := make([]error, min(runtime.GOMAXPROCS(0), len(usable)))
	for core := range errs {
		router := p.Fork().router
		running.Go(func() {
			for goal := int(next.Add(1)) - 1; goal < len(usable) && errs[core] == nil; goal = int(next.Add(1)) - 1 {
				costs := make([]float64, len(usable))
				if symmetric {
					costs = costs[:goal+1]
				}
				errs[core] = router.costsTo(ctx, goals[goal], starts[:len(costs)], costs)
				costs[goal] = 0
				for start, cost := range costs {
					m.Costs[usable[start]][usable[goal]] = p.scale.inMetres(cost)
					if symmetric {
						m.Costs[usable[goal]][usable[start]] = p.scale.inMetres(cost)
					}
				}
				reporting.Lock()
				done++
				if progress != nil {
					progress(done)
				}
				reporting.Unlock()
			}
		})
	}
	running.Wait()
	if err := cmp.Or(ctx.Err(), cmp.Or(errs...)); err != nil {
		return Matrix{}, err
	}
	return m, nil
}

// station returns the passable cells from and to which routes run for a place at which the robot may have any heading.
func (p *Planner) station(ctx context.Context, at costmap.Point) (from, to costmap.Cell, err error) {
	pose := costmap.Pose{X: at.X, Y: at.Y}
	whole := p.begin(ctx, Request{Start: pose, Via: []Via{{Pose: pose}}})
	c := whole.leg(pose, 0)
	goal, err := c.goal(c.request, &end{}, nil)
	if err != nil {
		return from, to, err
	}
	if own := goal.allowance.End.Point(); goal.core != own && c.router.model.Open(own.Floor()) { // the core's place depends on the heading
		goal.core, goal.cell, goal.way = own, own.Floor(), nil
	}
	start := goal
	c.keepToLanes(&start, false)
	c.keepToLanes(&goal, true)
	return start.cell, goal.cell, nil
}
