// Package searchtest makes seeded random worlds, and holds searches to gonum's Dijkstra on them.
package searchtest

import (
	"context"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// Blank returns a free grid at the origin.
func Blank(width, height int, resolution float64) *costmap.Grid {
	return &costmap.Grid{
		Geometry: costmap.Geometry{Width: width, Height: height, Resolution: resolution},
		Data:     make([]int8, width*height),
	}
}

// Fill sets the occupancy of the part of a box that is on the grid.
func Fill(grid *costmap.Grid, box image.Rectangle, occupancy int8) {
	box = box.Intersect(grid.Bounds())
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			grid.Data[y*grid.Width+x] = occupancy
		}
	}
}

// Serpent returns a grid whose free cells form one corridor, a cell wide, that runs along every other row.
func Serpent(width, height int) *costmap.Grid {
	grid := Blank(width, height, 1)
	for y := 1; y < height; y += 2 {
		gapOnLeft := y / 2 % 2
		Fill(grid, image.Rect(gapOnLeft, y, gapOnLeft+width-1, y+1), costmap.OccupancyFull)
	}
	return grid
}

// Grid returns a grid of up to maxSide cells a side with boxes, noise or one-cell corridors.
// With graded, some cells have costs between free and lethal.
func Grid(random *rand.Rand, maxSide int, graded bool) *costmap.Grid {
	width, height := 1+random.IntN(maxSide), 1+random.IntN(maxSide)
	occupancy := func() int8 {
		if graded && random.IntN(2) == 0 {
			return int8(random.IntN(65))
		}
		return []int8{100, 100, 100, -1, 0}[random.IntN(5)]
	}
	grid := Blank(width, height, 1)
	if random.IntN(6) == 0 {
		grid = Serpent(width, height)
	}
	for range random.IntN(12) {
		corner := Cell(random, grid.Geometry)
		extent := image.Pt(1+random.IntN(1+random.IntN(maxSide/2)), 1+random.IntN(1+random.IntN(maxSide/2)))
		Fill(grid, image.Rectangle{Min: corner, Max: corner.Add(extent)}, occupancy())
	}
	for range int(float64(len(grid.Data)) * []float64{0, 0, 0.01, 0.2, 0.7}[random.IntN(5)]) {
		grid.Data[random.IntN(len(grid.Data))] = occupancy()
	}
	return grid
}

// Cell returns any cell of a grid.
func Cell(random *rand.Rand, g costmap.Geometry) costmap.Cell {
	return image.Pt(random.IntN(g.Width), random.IntN(g.Height))
}

// Costs returns the costmap of a point robot.
func Costs(tb testing.TB, grid *costmap.Grid) *costmap.Costmap {
	tb.Helper()
	costs, err := costmap.New(grid, costmap.Options{LethalCostThreshold: 65})
	if err != nil {
		tb.Fatal(err)
	}
	return costs
}

// Rules returns any rules, and a heuristic that is admissible under them.
func Rules(random *rand.Rand) (search.Rules, search.Heuristic) {
	rules := search.Rules{
		Diagonal:   random.IntN(4) != 0,
		Multiplier: []float64{0, 0.013, 1, 2, 2, 7.3, 22}[random.IntN(7)],
		Unknown:    []uint8{costmap.Lethal, costmap.Lethal, 0, 100, 252}[random.IntN(5)],
	}
	if rules.Diagonal {
		return rules, search.Heuristic(random.IntN(int(search.Octile) + 1))
	}
	return rules, search.Heuristic(random.IntN(int(search.Manhattan) + 1))
}

// Oracle knows a costmap's graph from the cost model alone.
type Oracle struct {
	graph *simple.WeightedDirectedGraph // with every step turned round
}

func id(c costmap.Cell) int64 { return int64(c.Y)<<20 | int64(c.X) }

// NewOracle builds the graph. Any one-way zones are those of AddLanes.
func NewOracle(costs *costmap.Costmap, rules search.Rules) Oracle {
	o := Oracle{simple.NewWeightedDirectedGraph(0, math.Inf(1))}
	cost := func(x, y int) float64 {
		if c := costs.At(image.Pt(x, y)); c != costmap.Unknown {
			return float64(c)
		}
		return float64(rules.Unknown)
	}
	for y := range costs.Geometry().Height {
		for x := range costs.Geometry().Width {
			for _, d := range []image.Point{{1, 0}, {0, 1}, {1, 1}, {-1, 1}} {
				a, b := cost(x, y), cost(x+d.X, y+d.Y)
				if max(a, b, cost(x+d.X, y), cost(x, y+d.Y)) > 252 || d.X != 0 && d.Y != 0 && !rules.Diagonal {
					continue
				}
				here, weight := image.Pt(x, y), math.Hypot(float64(d.X), float64(d.Y))*(1+rules.Multiplier*(a+b)/504)
				for _, step := range [2][2]image.Point{{here, here.Add(d)}, {here.Add(d), here}} {
					if !WrongWay(costs.Options().Site.Zones, costmap.Middle(step[0]), costmap.Middle(step[1])) {
						o.graph.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(id(step[1])), T: simple.Node(id(step[0])), W: weight})
					}
				}
			}
		}
	}
	return o
}

// To returns the least cost from each cell to a goal; infinite if there is no route.
func (o Oracle) To(goal costmap.Cell) func(start costmap.Cell) float64 {
	tree := path.DijkstraFrom(simple.Node(id(goal)), o.graph)
	return func(start costmap.Cell) float64 {
		if start == goal {
			return 0
		}
		return tree.WeightTo(id(start))
	}
}

// Judge fails the test unless a search's outcome is a valid route within a share of the optimum,
// or no route when there is none.
func (o Oracle) Judge(tb testing.TB, q *search.Query, err error, optimum, share float64) {
	tb.Helper()
	if math.IsInf(optimum, 1) && errors.Is(err, search.ErrUnreachable) {
		return
	}
	if err != nil || q.Route[0] != q.Start || q.Route[len(q.Route)-1] != q.Goal {
		tb.Fatalf("%v to %v: got route %v and error %v; the optimum is %v", q.Start, q.Goal, q.Route, err, optimum)
	}
	cost := 0.0
	for i, cell := range q.Route[1:] {
		edge := o.graph.WeightedEdge(id(cell), id(q.Route[i]))
		if edge == nil {
			tb.Fatalf("%v to %v: there is no step from %v to %v", q.Start, q.Goal, q.Route[i], cell)
		}
		cost += edge.Weight()
	}
	if cost > optimum*(1+share)+1e-9 {
		tb.Fatalf("%v to %v: the route costs %v; the optimum is %v", q.Start, q.Goal, cost, optimum)
	}
}

// Engine is a search under test.
type Engine func(context.Context, *search.Query) error

// Compare runs random queries on an engine, several to each goal, and judges them.
func Compare(tb testing.TB, random *rand.Rand, costs *costmap.Costmap, rules search.Rules, engine Engine, share float64) {
	tb.Helper()
	oracle := NewOracle(costs, rules)
	for range 3 {
		goal := Cell(random, costs.Geometry())
		if !rules.Passable(costs.At(goal)) {
			continue
		}
		optimum := oracle.To(goal)
		var route []costmap.Cell
		for range 10 {
			q := search.Query{Start: Cell(random, costs.Geometry()), Goal: goal, Resume: route != nil && random.IntN(3) != 0}
			if len(route) > 0 && random.IntN(2) == 0 { // a robot that follows its route loosely
				q.Start = route[random.IntN(len(route))].Add(image.Pt(random.IntN(5)-2, random.IntN(5)-2))
			}
			if rules.Passable(costs.At(q.Start)) {
				oracle.Judge(tb, &q, engine(tb.Context(), &q), optimum(q.Start), share)
				route = q.Route
			}
		}
	}
}

// Seeds runs a property once for each of the first count seeds, as a subtest named by the seed.
func Seeds(t *testing.T, count int, property func(*testing.T, *rand.Rand)) {
	t.Helper()
	for seed := range count {
		if !t.Run(strconv.Itoa(seed), func(t *testing.T) { property(t, rand.New(rand.NewPCG(uint64(seed), 0))) }) {
			return
		}
	}
}
