package classic

import (
	"math/rand/v2"
	"testing"

	"gridstar/planner/internal/search"
	"gridstar/planner/internal/searchtest"
)

func TestMatchesDijkstra(t *testing.T) {
	searchtest.Seeds(t, 200, func(t *testing.T, random *rand.Rand) {
		costs := searchtest.Costs(t, searchtest.Grid(random, 50, true))
		rules, heuristic := searchtest.Rules(random)
		searchtest.Compare(t, random, costs, rules, New(search.NewModel(costs, rules), heuristic).Search, 1e-12)
	})
}
