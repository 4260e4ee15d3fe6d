package planner

import (
	"context"
	"errors"

	"gridstar/planner/internal/classic"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/tiles"
)

// engines holds a planner's searches over one model.
type engines struct {
	tiled   *tiles.Field // nil if it is not wanted, or cannot represent the costs
	classic *classic.Search
}

func newEngines(model *search.Model, o Options) engines {
	e := engines{classic: classic.New(model, o.heuristic())}
	if o.Algorithm != AlgorithmClassic && o.CostTravelMultiplier <= tiles.MaxMultiplier {
		e.tiled = tiles.New(model, o.heuristic())
	}
	return e
}

func (e *engines) search(ctx context.Context, q *search.Query) error {
	if e.tiled != nil {
		if err := e.tiled.Search(ctx, q); !errors.Is(err, tiles.ErrTooLong) {
			return err
		}
	}
	return e.classic.Search(ctx, q)
}
