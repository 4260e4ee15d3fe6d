// Package escape finds the way between an end of a path and the passable cells, for a disc that is too close
// to an obstacle, on unknown cells or inside a keep-out. Lengths are in cells.
package escape

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/search"
)

// Escape describes a disc that has to get out. The way into a goal is the reverse of the way out of it.
type Escape struct {
	Rule  safety.Rule // its Start is the end's allowance
	Limit float64     // of the way's length
}

// detour is how much longer than the shortest way another may be. It lets a robot in the middle of
// a gap leave by either side, but not drive through the gap to reach the far one.
const detour = 2.0

// Ways returns the shortest way to a passable cell's centre, then those to other cells that are nearly as short or,
// from a patch of unknown floor, within the limit. Each keeps the rule, and no step of one comes nearer to a lethal cell
// than it began, unless it keeps the margin.
func (e *Escape) Ways(ctx context.Context, q *search.Query) ([][]costmap.Point, error) {
	const workPerCell, bytesPerNode = 500, 96
	type node struct {
		at     costmap.Point
		length float64
		parent int
	}
	var ways [][]costmap.Point
	var open search.Heap
	nodes, closed, limit := []node{{at: e.Rule.Start.End.Point()}}, map[costmap.Cell]bool{}, e.Limit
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
		if i > 0 && e.Rule.Model.Open(cell) {
			way := []costmap.Point{here.at}
			for n := here; n.length > 0; n = nodes[n.parent] {
				way = append(way, nodes[n.parent].at)
			}
			slices.Reverse(way)
			ways = append(ways, way)
			if !e.Rule.Start.OnPatch {
				limit = min(limit, here.length+detour)
			}
			continue
		}
		if err := cmp.Or(q.Spend(ctx, workPerCell), q.Hold(len(nodes)*bytesPerNode)); err != nil {
			return nil, err
		}
		// Deep in a keep-out there is nothing else near, and only the cells under a step matter.
		rule := e.Rule
		inTheClear := rule.Start.InKeepOut && rule.GapBesideKeepOuts(curves.At(here.at, 0), rule.Margin+3) >= rule.Margin+3
		if !inTheClear {
			rule = e.ruleFrom(here.at)
		}
		for _, move := range around {
			next := costmap.Middle(cell.Add(move))
			if closed[cell.Add(move)] || next == here.at {
				continue
			}
			if inTheClear && !rule.Walk(here.at, next).Blocked || rule.Allows(curves.At(here.at, 0), curves.At(next, 0)) {
				nodes = append(nodes, node{next, here.length + here.at.Distance(next), int(i)})
				open.Push(math.Float64bits(nodes[len(nodes)-1].length), uint64(len(nodes)-1))
			}
		}
	}
	if len(ways) == 0 {
		ways = e.rays()
	}
	return ways, nil
}

// around is a cell and its neighbours. The start alone can step to its own cell's centre.
var around = append([]costmap.Cell{{}}, search.Rules{Diagonal: true}.Moves()...)

// ruleFrom returns the rule for a step from a point: it gives up none of the room that has been won.
func (e *Escape) ruleFrom(at costmap.Point) safety.Rule {
	rule := e.Rule
	won := rule.SolidGap(curves.At(at, 0), rule.Start.LeavesKeepOut).Gap
	rule.Start.Solid = max(rule.Start.Solid, rule.JustUnder(won))
	return rule
}

// Straighten returns a way as points about spacing apart on one straight line if that is allowed too,
// or else as it is.
func (e *Escape) Straighten(way []costmap.Point, spacing float64) []costmap.Point {
	start, exit := way[0], way[len(way)-1]
	line := func(spacing float64) []costmap.Point {
		points := make([]costmap.Point, 1+max(1, int(math.Round(start.Distance(exit)/spacing))))
		for i := range points {
			points[i] = exit.Lerp(start, 1-float64(i)/float64(len(points)-1))
		}
		points[0] = start
		return points
	}
	if !e.allows(line(0.5)) || !e.allows(line(spacing)) {
		return way
	}
	return line(spacing)
}

func (e *Escape) allows(points []costmap.Point) bool {
	for i := 1; i < len(points); i++ {
		rule := e.ruleFrom(points[i-1])
		if !rule.Allows(curves.At(points[i-1], 0), curves.At(points[i], 0)) {
			return false
		}
	}
	return true
}
