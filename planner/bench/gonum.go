package bench

import (
	"context"
	"image"
	"math"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"gridstar/costmap"
	"gridstar/planner"
)

// steps lead to a cell's neighbours, the straight ones first.
var steps = [8]image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}

// gridGraph offers a costmap to gonum as an implicit graph. It shares no code with the planner's
// searches, so it checks their cost model too. A node's id is its index in the raster.
type gridGraph struct {
	raster  costmap.Raster
	options planner.Options
	stop    <-chan struct{} // once it is closed no node has neighbours, which ends a search
}

func graphOf(costs *costmap.Costmap, options planner.Options) *gridGraph {
	return &gridGraph{raster: costs.Raster(), options: options}
}

// search returns the least cost between two cells, in cells: +Inf if there is no route. It reports false if ctx ended.
func (g *gridGraph) search(ctx context.Context, start, goal costmap.Cell) (float64, bool) {
	g.stop = ctx.Done()
	tree, _ := path.AStar(g.node(start), g.node(goal), g, g.estimate)
	_, cost := tree.To(g.node(goal).ID())
	return cost, ctx.Err() == nil
}

func (g *gridGraph) node(c costmap.Cell) graph.Node { return simple.Node(g.raster.Index(c.X, c.Y)) }

func (g *gridGraph) cost(c costmap.Cell) int {
	cost := g.raster.At(c)
	if cost == costmap.Unknown && g.options.AllowUnknown {
		return g.options.UnknownCost
	}
	return int(cost)
}

func (g *gridGraph) open(c costmap.Cell) bool { return g.cost(c) <= int(costmap.MaxGraded) }

func (g *gridGraph) estimate(a, b graph.Node) float64 {
	d := g.raster.Cell(int(a.ID())).Sub(g.raster.Cell(int(b.ID())))
	dx, dy := math.Abs(float64(d.X)), math.Abs(float64(d.Y))
	if g.options.Connectivity == 4 {
		return dx + dy
	}
	return max(dx, dy) + (math.Sqrt2-1)*min(dx, dy)
}

// From implements traverse.Graph.
func (g *gridGraph) From(id int64) graph.Nodes {
	select {
	case <-g.stop:
		return graph.Empty
	default:
	}
	from, nodes := g.raster.Cell(int(id)), make([]graph.Node, 0, len(steps))
	for _, step := range steps[:g.options.Connectivity] {
		if to := from.Add(step); g.open(to) && g.open(image.Pt(to.X, from.Y)) && g.open(image.Pt(from.X, to.Y)) {
			nodes = append(nodes, g.node(to))
		}
	}
	return iterator.NewOrderedNodes(nodes)
}

// Edge implements traverse.Graph, for neighbours.
func (g *gridGraph) Edge(from, to int64) graph.Edge {
	return simple.Edge{F: simple.Node(from), T: simple.Node(to)}
}

// Weight implements path.Weighted, for neighbours.
func (g *gridGraph) Weight(from, to int64) (float64, bool) {
	a, b, length := g.raster.Cell(int(from)), g.raster.Cell(int(to)), 1.0
	if a.X != b.X && a.Y != b.Y {
		length = math.Sqrt2
	}
	return length * (1 + g.options.CostTravelMultiplier*float64(g.cost(a)+g.cost(b))/(2*float64(costmap.MaxGraded))), true
}
