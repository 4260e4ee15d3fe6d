// Package escape finds the way out for a robot that stands too close to an obstacle, or inside a keep-out.
// Lengths are in cells.
package escape

import (
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/search"
)

// Escape describes a robot that has to get out.
type Escape struct {
	Costs *costmap.Costmap
	Model *search.Model
	Start costmap.Point
	Limit float64 // of the way's length
	// InKeepOut lets the way cross keep-outs, and measures clearance from real obstacles only.
	InKeepOut bool
}

// detour is how much longer than the shortest way another may be. It lets a robot in the middle of
// a gap leave by either side, but not drive through the gap to reach the far one.
const detour = 2.0

// Ways returns the shortest way to a passable cell's centre, then those to other cells that are nearly
// as short. None crosses an obstacle, and no step of one comes nearer to an obstacle than it began,
// unless it stays the robot's radius away.
func (e *Escape) Ways() [][]costmap.Point {
	type node struct {
		at     costmap.Point
		length float64
		parent int
	}
	var ways [][]costmap.Point
	var open search.Heap
	nodes, closed, limit := []node{{at: e.Start}}, map[costmap.Cell]bool{}, e.Limit
	for open.Push(0, 0); open.Len() > 0; {
		_, i := open.Pop()
		here, cell := nodes[i], nodes[i].at.Floor()
		if here.length > limit {
			break
		}
		if i > 0 {
			if closed[cell] {
				continue
			}
			closed[cell] = true
		}
		if e.Model.Open(cell) {
			way := []costmap.Point{here.at}
			for n := here; n.length > 0; n = nodes[n.parent] {
				way = append(way, nodes[n.parent].at)
			}
			slices.Reverse(way)
			ways, limit = append(ways, way), min(limit, here.length+detour)
			continue
		}
		for _, move := range around {
			if next := costmap.Middle(cell.Add(move)); !closed[cell.Add(move)] && next != here.at && e.allows(here.at, next) {
				nodes = append(nodes, node{next, here.length + here.at.Distance(next), int(i)})
				open.Push(math.Float64bits(nodes[len(nodes)-1].length), uint64(len(nodes)-1))
			}
		}
	}
	return ways
}

// around is a cell and its neighbours. The start alone can step to its own cell's centre.
var around = append([]costmap.Cell{{}}, search.Rules{Diagonal: true}.Moves()...)

// Straighten returns a way as points about spacing apart on one straight line if that is allowed too,
// or else as it is.
func (e *Escape) Straighten(way []costmap.Point, spacing float64) []costmap.Point {
	exit := way[len(way)-1]
	line := func(spacing float64) []costmap.Point {
		points := make([]costmap.Point, 1+max(1, int(math.Round(e.Start.Distance(exit)/spacing))))
		for i := range points {
			points[i] = exit.Lerp(e.Start, 1-float64(i)/float64(len(points)-1))
		}
		points[0] = e.Start
		return points
	}
	if !e.Allows(line(0.5)) || !e.Allows(line(spacing)) {
		return way
	}
	return line(spacing)
}

// Allows reports whether each step of a polyline keeps the rules of an escape.
func (e *Escape) Allows(points []costmap.Point) bool {
	for i := 1; i < len(points); i++ {
		if !e.allows(points[i-1], points[i]) {
			return false
		}
	}
	return true
}

func (e *Escape) allows(from, to costmap.Point) bool {
	clearance := e.Costs.Clearance
	if e.InKeepOut {
		clearance = e.Costs.ObstacleClearance
	}
	before := clearance(from, from, e.Costs.Radius()/e.Costs.Geometry().Resolution)
	return clearance(from, to, before) >= before-1e-9 && !safety.Walk(e.Costs, from, to, e.crossable).Blocked
}

func (e *Escape) crossable(cell costmap.Cell, cost uint8) bool {
	occupancy := e.Costs.Occupancy()
	// Inflation and keep-outs hide unknown cells, which stay as forbidden as they were.
	if occupancy.Data[cell.Y*occupancy.Width+cell.X] == costmap.OccupancyUnknown && cell != e.Start.Floor() && !e.Model.Passable(costmap.Unknown) {
		return false
	}
	if cost == costmap.Lethal {
		_, keptOut := e.Costs.KeepOutAt(cell)
		return keptOut && e.InKeepOut
	}
	return true
}
