package smooth

import (
	"math"
	"math/rand/v2"
	"testing"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/searchtest"
)

// shareWithin returns how much of the segment ab lies within a distance of a cell's centre along both axes.
func shareWithin(a, b costmap.Point, cell costmap.Cell, distance float64) float64 {
	enter, leave, offset, along := 0.0, 1.0, costmap.Middle(cell).Sub(a), b.Sub(a)
	for _, axis := range [2][2]float64{{offset.X, along.X}, {offset.Y, along.Y}} {
		near, far := (axis[0]-distance)/axis[1], (axis[0]+distance)/axis[1]
		enter, leave = max(enter, min(near, far)), min(leave, max(near, far))
	}
	return max(0, leave-enter)
}

func TestLineOfSightMatchesClippingToEveryCell(t *testing.T) {
	searchtest.Seeds(t, 200, func(t *testing.T, random *rand.Rand) {
		grid := searchtest.Blank(1+random.IntN(70), 1+random.IntN(70), 1)
		for range random.IntN(40) {
			grid.Data[random.IntN(len(grid.Data))] = int8(random.IntN(80))
		}
		rules, _ := searchtest.Rules(random)
		model := search.NewModel(searchtest.Costs(t, grid), rules)
		sight, bounds := newLineOfSight(model), grid.Bounds().Inset(-1)
		anywhere := func() costmap.Point {
			return costmap.Point{X: random.Float64() * float64(grid.Width), Y: random.Float64() * float64(grid.Height)}
		}
		for range 20 {
			a, b := anywhere(), anywhere()
			want, wantClear := 0.0, true
			for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
				for x := bounds.Min.X; x < bounds.Max.X; x++ {
					if cell := (costmap.Cell{X: x, Y: y}); model.Open(cell) {
						want += (model.Weight[model.At(cell)] - 1) * shareWithin(a, b, cell, 0.5) * a.Distance(b)
					} else if shareWithin(a, b, cell, 1) > 0 {
						wantClear = false
					}
				}
			}
			if got, isClear := sight.measure(a, b, anyPenalty); math.Abs(got-want) > 1e-4 || isClear != wantClear {
				t.Fatalf("%v to %v: got a penalty of %v and clear %v, want %v and %v", a, b, got, isClear, want, wantClear)
			}
		}
	})
}
