package planner

import (
	"cmp"
	"context"
	"image"
	"time"

	"gridstar/costmap"
	"gridstar/planner/internal/jps"
	"gridstar/planner/internal/regions"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/tiles"
)

// tables holds what is worked out from the whole costmap. Its finished parts never change, so forks share them.
type tables struct {
	regions        *regions.Map // nil until they are needed
	regionsVersion uint64

	jumps      *jps.Table
	triedJumps bool

	landmarks *tiles.Landmarks
	lanes     *costmap.Lanes // as they were at the latest change
	survey    *tiles.Survey  // under way
	surveyed  bool

	// Surveys are of the lowest cost that each cell has had at any of them, so their landmarks stay admissible while
	// obstacles come and go. A huge map is spared that copy until falling costs have spoilt a survey.
	costsFall bool
	lowest    *search.Model
}

// forget drops what a change to the costs of an area makes untrue. Some may have fallen if cheaper is set.
func (r *router) forget(area image.Rectangle, cheaper bool) {
	t := &r.tables
	if t.jumps != nil {
		t.surveyed = false
	}
	t.jumps, t.triedJumps = nil, false
	if t.lanes != r.model.Lanes() {
		t.lanes, t.landmarks, t.survey, t.surveyed = r.model.Lanes(), nil, nil, false
	}
	if cheaper && (t.surveyed || t.survey != nil || t.landmarks != nil) && (t.lowest == nil || r.model.Undercuts(t.lowest, area)) {
		t.landmarks, t.survey, t.surveyed, t.costsFall = nil, nil, false, true
	}
}

// NextPrepare returns the earliest time for another Prepare, after one that began and ended as given. due is its own last
// result, at first the zero time. A map whose costs keep falling, as in SLAM, is then prepared for a hundredth of the time.
// A second is allowed on top of that, since a live costmap needs a few surveys before its tables last.
func NextPrepare(due, began, ended time.Time) time.Time {
	const restPerWork, burst = 100, time.Second
	if rested := began.Add(-restPerWork * burst); due.Before(rested) {
		due = rested
	}
	return due.Add(restPerWork * ended.Sub(began))
}

// Prepare builds the optional tables that make later plans faster: connected regions, jumps and landmarks.
// If ctx ends first it returns ctx's error, and the next call goes on from there.
func (p *Planner) Prepare(ctx context.Context) error {
	p.catchUp()
	p.router.regions()
	if err := p.router.prepareJumps(ctx); err != nil {
		return err
	}
	return p.router.prepareLandmarks(ctx)
}

// regions returns the regions of the costmap as it is now.
func (r *router) regions() *regions.Map {
	t := &r.tables
	switch {
	case t.regions == nil:
		t.regions = regions.New(r.model)
	case t.regionsVersion != r.costs.Version():
		t.regions = t.regions.Updated(r.model, r.costs.ChangesSince(t.regionsVersion).Area)
	}
	t.regionsVersion = r.costs.Version()
	return t.regions
}

// knownApart reports whether the regions, if there are any, show that no route joins two passable cells.
// Regions out of date still show it, unless a cost has fallen.
func (r *router) knownApart(a, b costmap.Cell) bool {
	t := &r.tables
	return t.regions != nil && t.regions.At(a) != t.regions.At(b) && !r.costs.ChangesSince(t.regionsVersion).Cheaper
}

func (r *router) prepareJumps(ctx context.Context) error {
	t, algorithm := &r.tables, r.options.Algorithm
	if t.triedJumps {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	t.triedJumps = true
	if algorithm == AlgorithmJPS && jps.Suits(r.model) == nil || algorithm == AlgorithmAuto && jps.Pays(r.model) {
		t.jumps, t.survey, t.surveyed = jps.NewTable(r.model), nil, false
	}
	return nil
}

// By default landmarks get this much memory, or on a larger map this much for each cell, up to a limit.
const (
	landmarkBytes        = 12 << 20
	landmarkBytesPerCell = 3
	mostLandmarkBytes    = 256 << 20
)

const mostCopiedCells = 16 << 20

func (r *router) prepareLandmarks(ctx context.Context) (err error) {
	t := &r.tables
	if t.surveyed {
		return nil
	}
	if t.survey == nil {
		// Landmarks serve one region: the robot's, if a plan has shown where it is.
		seed, found := r.latestStart, r.hasRouted && r.model.Open(r.latestStart)
		if !found {
			seed, found = t.regions.Largest()
		}
		if !found || r.options.Landmarks == 0 || r.options.Heuristic == HeuristicNone || t.jumps == nil && r.tiled == nil {
			t.surveyed = true
			return nil
		}
		wanted, budget := r.options.Landmarks, 0
		if wanted == AutoLandmarks {
			wanted, budget = MaxLandmarks, min(max(landmarkBytes, landmarkBytesPerCell*r.model.Width*r.model.Height), mostLandmarkBytes)
		}
		if t.jumps != nil {
			t.jumps, t.surveyed = t.jumps.WithLandmarks(seed, wanted), true
			return nil
		}
		if t.costsFall || len(r.model.Cells) <= mostCopiedCells {
			t.lowest = r.model.Lowest(t.lowest)
		}
		t.survey = tiles.NewSurvey(cmp.Or(t.lowest, r.model), r.options.heuristic(), seed, wanted, budget)
	}
	t.landmarks, err = t.survey.Run(ctx)
	if err == nil {
		t.survey, t.surveyed = nil, true
	}
	return err
}
