package planner

import (
	"context"
	"errors"

	"gridstar/planner/internal/classic"
	"gridstar/planner/internal/hybrid"
	"gridstar/planner/internal/jps"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/tiles"
)

// engines holds a planner's searches over one model.
type engines struct {
	tiled   *tiles.Field // nil if it is not wanted, or cannot represent the costs
	version uint64       // of the costmap, at tiled's latest search; 0 forbids building on it
	jumps   *jps.Search
	classic *classic.Search
	hybrid  *hybrid.Search // nil until it is needed
}

func newEngines(model *search.Model, o Options) engines {
	e := engines{classic: classic.New(model, o.heuristic()), jumps: jps.New(o.heuristic())}
	if o.Algorithm != AlgorithmClassic && o.CostTravelMultiplier <= tiles.MaxMultiplier {
		e.tiled = tiles.New(model, o.heuristic())
	}
	return e
}

// search runs p.query on the fastest engine that is ready and right for the costs.
func (p *Planner) search(ctx context.Context) error {
	q, e, t := &p.query, &p.engines, &p.tables
	if p.knownApart(q.Start, q.Goal) {
		return search.ErrUnreachable
	}
	if p.options.Algorithm == AlgorithmJPS {
		if err := p.prepareJumps(ctx); err != nil {
			return err
		}
	}
	if t.jumps != nil {
		return e.jumps.Search(ctx, t.jumps, q)
	}
	if e.tiled != nil {
		q.Resume = e.version == p.version && e.tiled.Landmarks == t.landmarks
		e.tiled.Landmarks, e.version = t.landmarks, p.version
		if err := e.tiled.Search(ctx, q); !errors.Is(err, tiles.ErrTooLong) {
			return err
		}
	}
	return e.classic.Search(ctx, q)
}
