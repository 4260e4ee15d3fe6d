package planner

import (
	"context"

	"gridstar/costmap"
	"gridstar/planner/internal/regions"
)

// tables holds what is worked out from the whole costmap. Its parts never change, so forks share them.
type tables struct {
	regions        *regions.Map // nil until they are needed
	regionsVersion uint64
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

// Prepare builds the optional tables that make later plans faster.
func (p *Planner) Prepare(ctx context.Context) error {
	p.catchUp()
	p.currentRegions()
	return ctx.Err()
}
