package jps

import (
	"context"
	"math/rand/v2"
	"testing"

	"gridstar/planner/internal/search"
	"gridstar/planner/internal/searchtest"
)

func TestMatchesDijkstra(t *testing.T) {
	searchtest.Seeds(t, 800, func(t *testing.T, random *rand.Rand) {
		costs := searchtest.Costs(t, searchtest.Grid(random, 50, random.IntN(8) == 0))
		rules, heuristic := searchtest.Rules(random)
		if model := search.NewModel(costs, rules); Suits(model) == nil {
			table, jumps := NewTable(model), New(heuristic)
			if seed := searchtest.Cell(random, costs.Geometry()); model.Open(seed) {
				table = table.WithLandmarks(seed, random.IntN(MaxLandmarks+1))
			}
			searchtest.Compare(t, random, costs, rules, func(ctx context.Context, q *search.Query) error { return jumps.Search(ctx, table, q) }, 1e-6)
		}
	})
}
