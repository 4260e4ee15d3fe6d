package regions

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/searchtest"
)

func TestRegionsMatchDijkstraAfterChanges(t *testing.T) {
	searchtest.Seeds(t, 150, func(t *testing.T, random *rand.Rand) {
		grid := searchtest.Grid(random, 50, true)
		costs := searchtest.Costs(t, grid)
		rules, _ := searchtest.Rules(random)
		model := search.NewModel(costs, rules)
		regions, version := New(model), costs.Version()
		box := image.Rectangle{searchtest.Cell(random, grid.Geometry), searchtest.Cell(random, grid.Geometry)}
		searchtest.Fill(grid, box.Canon(), int8(100*random.IntN(2)))
		if err := costs.Update(grid); err != nil {
			t.Fatal(err)
		}
		regions = regions.Updated(model, costs.ChangesSince(version).Area)

		from := searchtest.Cell(random, grid.Geometry)
		if (regions.At(from) == Blocked) == model.Open(from) {
			t.Fatalf("cell %v of cost %d is in region %d", from, costs.At(from), regions.At(from))
		}
		if !model.Open(from) {
			return
		}
		cost := searchtest.NewOracle(costs, rules).To(from)
		to, least := costmap.Point{X: random.Float64() * float64(grid.Width), Y: random.Float64() * float64(grid.Height)}, math.Inf(1)
		for i := range grid.Data {
			cell := image.Pt(i%grid.Width, i/grid.Width)
			joined := !math.IsInf(cost(cell), 1)
			if joined != (regions.At(cell) == regions.At(from)) {
				t.Fatalf("%v and %v: joined is %v", from, cell, joined)
			}
			if joined {
				least = min(least, costmap.Middle(cell).Distance(to))
			}
		}
		for _, within := range []float64{least - 0.01, least, math.Inf(1)} {
			cell, found := regions.Nearest(regions.At(from), to, within)
			if found != (within >= least) || found && costmap.Middle(cell).Distance(to) != least {
				t.Fatalf("within %v of %v: got %v, %v; the nearest is %v away", within, to, cell, found, least)
			}
		}
	})
}
