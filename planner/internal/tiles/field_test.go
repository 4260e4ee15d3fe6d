package tiles

import (
	"errors"
	"image"
	"math/rand/v2"
	"testing"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/searchtest"
)

var eightWays = search.Rules{Diagonal: true, Multiplier: 2, Unknown: costmap.Lethal}

func TestMatchesDijkstra(t *testing.T) {
	searchtest.Seeds(t, 250, func(t *testing.T, random *rand.Rand) {
		graded := random.IntN(3) != 0
		costs := searchtest.Costs(t, searchtest.Grid(random, 80, graded))
		rules, heuristic := searchtest.Rules(random)
		share := 1e-3
		if !graded && rules.Unknown == costmap.Lethal {
			share = 1e-6
		}
		searchtest.Compare(t, random, costs, rules, New(search.NewModel(costs, rules), heuristic).Search, share)
	})
}

func TestOpenFloorsMatchDijkstraAsBoxesComeAndGo(t *testing.T) {
	searchtest.Seeds(t, 40, func(t *testing.T, random *rand.Rand) {
		grid := searchtest.Blank(46+random.IntN(40), 46+random.IntN(40), 1)
		costs := searchtest.Costs(t, grid)
		rules, heuristic := searchtest.Rules(random)
		field := New(search.NewModel(costs, rules), heuristic)
		for range 4 {
			searchtest.Compare(t, random, costs, rules, field.Search, 1e-6)
			clear(grid.Data)
			for range 1 + random.IntN(4) { // many lie on just the cells that two tiles share
				corner := searchtest.Cell(random, grid.Geometry).Div(5).Mul(5)
				extent := []image.Point{{1, 40}, {40, 1}, {6, 6}}[random.IntN(3)]
				searchtest.Fill(grid, image.Rectangle{Min: corner, Max: corner.Add(extent)}, costmap.OccupancyFull)
			}
			if err := costs.Update(grid); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestLongRoutesAreExactOrHandedOver(t *testing.T) {
	field := New(search.NewModel(searchtest.Costs(t, searchtest.Serpent(1500, 1501)), eightWays), search.Octile)
	q := search.Query{Goal: image.Pt(0, 1400)}
	if err := field.Search(t.Context(), &q); err != nil || len(q.Route) != 700*1501+1 {
		t.Errorf("a route of a million cells has %d, with error %v", len(q.Route), err)
	}
	if err := field.Search(t.Context(), &search.Query{Goal: image.Pt(0, 1500)}); !errors.Is(err, ErrTooLong) {
		t.Errorf("a route past 32 bits gave error %v", err)
	}
}

func TestOpenGroundBeyondAWallIsNotFlooded(t *testing.T) {
	grid := searchtest.Blank(4000, 2000, 1)
	searchtest.Fill(grid, image.Rect(3800, 1700, 3802, 2000), costmap.OccupancyFull)
	field := New(search.NewModel(searchtest.Costs(t, grid), eightWays), search.Octile)
	q := search.Query{Start: image.Pt(10, 10), Goal: image.Pt(3820, 1900)}
	if err := field.Search(t.Context(), &q); err != nil || field.visits > 1500 {
		t.Errorf("a route over 370 tiles took %d visits, with error %v", field.visits, err)
	}
}

func TestWorkFollowsTheRouteNotTheMap(t *testing.T) {
	field := New(search.NewModel(searchtest.Costs(t, searchtest.Blank(4000, 4000, 1)), eightWays), search.Octile)
	q := search.Query{Start: image.Pt(2000, 2000), Goal: image.Pt(2300, 2100)}
	allocations := testing.AllocsPerRun(3, func() {
		q.Reset()
		if err := field.Search(t.Context(), &q); err != nil {
			t.Fatal(err)
		}
	})
	if allocations > 0 || len(field.touched) > 120 {
		t.Errorf("a search across 20 free tiles touched %d, with %v allocations", len(field.touched), allocations)
	}
}
