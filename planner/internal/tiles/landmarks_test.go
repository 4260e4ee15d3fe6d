package tiles

import (
	"context"
	"image"
	"math/rand/v2"
	"testing"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/searchtest"
)

func TestLandmarksStayAdmissibleAsCostsRise(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	searchtest.Seeds(t, 120, func(t *testing.T, random *rand.Rand) {
		grid := searchtest.Grid(random, 80, true)
		costs := searchtest.Costs(t, grid)
		rules, heuristic := searchtest.Rules(random)
		model, seed := search.NewModel(costs, rules), searchtest.Cell(random, grid.Geometry)
		if !model.Open(seed) {
			return
		}
		raise := func() {
			corner := searchtest.Cell(random, grid.Geometry)
			searchtest.Fill(grid, image.Rectangle{corner, corner.Add(image.Pt(random.IntN(20), random.IntN(4)))}, costmap.OccupancyFull)
			if err := costs.Update(grid); err != nil {
				t.Fatal(err)
			}
		}
		survey, field := NewSurvey(model, heuristic, seed, 1+random.IntN(maxActive), 0), New(model, heuristic)
		// Each stopped run visits one tile.
		for err := stopped.Err(); err != nil; field.Landmarks, err = survey.Run(stopped) {
			if random.IntN(50) == 0 {
				raise()
			}
		}
		raise()
		searchtest.Compare(t, random, costs, rules, field.Search, 1e-3)
	})
}

func TestLandmarksAreBuiltWhereTheyPay(t *testing.T) {
	grid := searchtest.Blank(600, 600, 1)
	survey := func() (*Field, *Landmarks) {
		model := search.NewModel(searchtest.Costs(t, grid), eightWays)
		marks, err := NewSurvey(model, search.Octile, image.Pt(0, 0), maxActive, 2<<20).Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return New(model, search.Octile), marks
	}
	if _, marks := survey(); marks != nil {
		t.Errorf("an empty floor got %d landmarks", marks.Count())
	}
	searchtest.Fill(grid, image.Rect(300, 0, 302, 550), costmap.OccupancyFull)
	field, marks := survey()
	var work [2]int
	for i, use := range []*Landmarks{nil, marks} {
		q := search.Query{Start: image.Pt(200, 50), Goal: image.Pt(400, 50)}
		if field.Landmarks = use; field.Search(t.Context(), &q) != nil {
			t.Fatal("no route")
		}
		work[i] = q.Work
	}
	if marks.Count() != 9 || work[1] > work[0]/2 {
		t.Errorf("%d landmarks took the work from %d to %d", marks.Count(), work[0], work[1])
	}
}

func TestLandmarksStayAdmissibleInOneWayZones(t *testing.T) {
	guided := 0
	searchtest.Seeds(t, 30, func(t *testing.T, random *rand.Rand) {
		costs := searchtest.Costs(t, searchtest.Grid(random, 200, true))
		searchtest.AddLanes(t, random, costs)
		rules, heuristic := searchtest.Rules(random)
		model, seed := search.NewModel(costs, rules), searchtest.Cell(random, costs.Geometry())
		if !model.Open(seed) {
			return
		}
		field := New(model, heuristic)
		field.Landmarks, _ = NewSurvey(model, heuristic, seed, maxActive, 0).Run(t.Context())
		searchtest.Compare(t, random, costs, rules, func(ctx context.Context, q *search.Query) error {
			defer func() { guided += min(1, int(field.estimate.landmarks)) }()
			return field.Search(ctx, q)
		}, 1e-3)
	})
	if guided < 30 {
		t.Errorf("landmarks guided only %d searches", guided)
	}
}
