package planner

import (
	"context"

	"gridstar/costmap"
	"gridstar/planner/internal/jps"
	"gridstar/planner/internal/regions"
	"gridstar/planner/internal/tiles"
)

// tables holds what is worked out from the whole costmap. Its finished parts never change, so forks share them.
type tables struct {
	regions        *regions.Map // nil until they are needed
	regionsVersion uint64

	jumps      *jps.Table
	triedJumps bool

	landmarks *tiles.Landmarks
	survey    *tiles.Survey // under way
	surveyed  bool
}

// forget drops what a change to the costs makes untrue.
func (t *tables) forget(change costmap.Change) {
	if t.jumps != nil {
		t.surveyed = false
	}
	t.jumps, t.triedJumps = nil, false
	if change.Cheaper {
		t.landmarks, t.survey, t.surveyed = nil, nil, false
	}
	if change.Reshaped {
		t.regions = nil
	}
}

// Prepare builds the optional tables that make later plans faster: connected regions, jumps and landmarks.
// If ctx ends first it returns ctx's error, and the next call goes on from there.
func (p *Planner) Prepare(ctx context.Context) error {
	p.catchUp()
	p.currentRegions()
	if err := p.prepareJumps(ctx); err != nil {
		return err
	}
	return p.prepareLandmarks(ctx)
}

// currentRegions returns the regions of the costmap as it is now.
func (p *Planner) currentRegions() *regions.Map {
	t := &p.tables
	switch {
	case t.regions == nil:
		t.regions = regions.New(p.model)
	case t.regionsVersion != p.version:
		t.regions = t.regions.Updated(p.model, p.costs.ChangesSince(t.regionsVersion).Area)
	}
	t.regionsVersion = p.version
	return t.regions
}

// knownApart reports whether the regions, if there are any, show that no route joins two passable cells.
// Regions out of date still show it, unless a cost has fallen.
func (p *Planner) knownApart(a, b costmap.Cell) bool {
	t := &p.tables
	return t.regions != nil && t.regions.At(a) != t.regions.At(b) && !p.costs.ChangesSince(t.regionsVersion).Cheaper
}

func (p *Planner) prepareJumps(ctx context.Context) error {
	t, algorithm := &p.tables, p.options.Algorithm
	if t.triedJumps {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	t.triedJumps = true
	if algorithm == AlgorithmJPS && jps.Suits(p.model) == nil || algorithm == AlgorithmAuto && jps.Pays(p.model) {
		t.jumps, t.survey, t.surveyed = jps.NewTable(p.model), nil, false
	}
	return nil
}

// By default landmarks get this much memory, or on a larger map this much for each cell, up to a limit.
const (
	landmarkBytes        = 12 << 20
	landmarkBytesPerCell = 3
	mostLandmarkBytes    = 256 << 20
)

func (p *Planner) prepareLandmarks(ctx context.Context) (err error) {
	t := &p.tables
	if t.surveyed {
		return nil
	}
	if t.survey == nil {
		// Landmarks serve one region: the robot's, if a plan has shown where it is.
		seed, found := p.query.Start, len(p.query.Route) > 0 && p.query.Start.In(p.model.Bounds()) && p.model.Open(p.query.Start)
		if !found {
			seed, found = t.regions.Largest()
		}
		if t.surveyed = !found || p.options.Landmarks == 0 || p.options.Heuristic == HeuristicNone || t.jumps == nil && p.engines.tiled == nil; t.surveyed {
			return nil
		}
		wanted, budget := p.options.Landmarks, 0
		if wanted == AutoLandmarks {
			wanted, budget = MaxLandmarks, min(max(landmarkBytes, landmarkBytesPerCell*p.model.Width*p.model.Height), mostLandmarkBytes)
		}
		if t.surveyed = t.jumps != nil; t.surveyed {
			t.jumps = t.jumps.WithLandmarks(seed, wanted)
			return nil
		}
		t.survey = tiles.NewSurvey(p.model, p.options.heuristic(), seed, wanted, budget)
	}
	if t.landmarks, err = t.survey.Run(ctx); err == nil {
		t.survey, t.surveyed = nil, true
	}
	return err
}
