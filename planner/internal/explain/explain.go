// Package explain finds what parts two regions of a costmap.
//
// It searches only the blocked cells between regions and crosses each region in one leap,
// so time and memory follow the length of the walls, not the area of the map.
package explain

import (
	"context"
	"errors"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/regions"
	"gridstar/planner/internal/search"
)

// Survey looks for ways between two different regions. Once its context has ended, its answers mean nothing.
type Survey struct {
	Ground
	rims        regions.Rims
	start, goal regions.Region
	ends        [2]costmap.Cell
}

// NewSurvey returns the survey between two passable cells that no route joins.
func NewSurvey(ground Ground, all *regions.Map, start, goal costmap.Cell) *Survey {
	return &Survey{ground, all.Rims(), all.At(start), all.At(goal), [2]costmap.Cell{start, goal}}
}

// Gap is the narrowest place on the widest route.
type Gap struct {
	At        costmap.Cell
	Clearance float64         // in cells: exactly the robots of a smaller radius get through
	Sides     [2]costmap.Cell // the obstacles on either side
}

// Gap returns the gap that stops the largest robot, if any robot is small enough to have a route.
func (s *Survey) Gap(ctx context.Context) (Gap, bool) {
	cells, err := s.cross(ctx, passage{func(c costmap.Cell, _ uint64) (uint64, bool) {
		if s.model.At(c) != costmap.Inscribed || s.barred(c) {
			return 0, false
		}
		clearance := s.clearance(c)
		return ^math.Float64bits(clearance), clearance <= s.radius // the widest first
	}, math.MaxUint64, math.MaxInt})
	if err != nil {
		return Gap{}, false
	}
	gap, pinched := Gap{Clearance: math.Inf(1)}, false
	for _, cell := range cells {
		// Among equals, the first that has an obstacle on both sides: the others only run along a wall.
		if clearance := s.clearance(cell); clearance < gap.Clearance || clearance == gap.Clearance && !pinched {
			gap.At, gap.Clearance = cell, clearance
			gap.Sides, pinched = s.sidesOf(cell, clearance)
		}
	}
	return gap, true
}

// sidesOf returns the obstacle nearest to a cell and the one that faces it, or else its mirror image.
func (s *Survey) sidesOf(cell costmap.Cell, clearance float64) (sides [2]costmap.Cell, pinched bool) {
	first, _, _ := s.Obstacle(cell)
	toward := first.Sub(cell)
	second, distance := nearest(cell, clearance+2, func(c costmap.Cell) bool {
		d := c.Sub(cell)
		return d.X*toward.X+d.Y*toward.Y < 0 && s.inflates(c)
	})
	if math.IsInf(distance, 1) {
		return [2]costmap.Cell{first, cell.Sub(toward)}, false
	}
	return [2]costmap.Cell{first, second}, true
}

// KeepOuts returns the names of keep-outs on a route that no other thing blocks, and a place in the first.
func (s *Survey) KeepOuts(ctx context.Context) (names []string, at costmap.Cell) {
	if site := s.options.Site; len(site.Masks)+len(site.Zones) == 0 {
		return nil, at
	}
	way := thinnest(s.openWithoutKeepOuts)
	way.maxCells = math.MaxInt
	cells, err := s.cross(ctx, way)
	if err != nil {
		return nil, at
	}
	if names, at = s.keepOutsAlong(cells); len(names) < 2 {
		return names, at
	}
	for _, name := range names { // the thinnest way may only brush past some of them
		cells, err := s.cross(ctx, thinnest(func(c costmap.Cell) bool { return s.openWithout(name, c) }))
		if err == nil {
			return s.keepOutsAlong(cells)
		}
	}
	return names, at
}

// openWithout reports whether a cell could be entered if one keep-out were lifted.
func (s *Survey) openWithout(name string, c costmap.Cell) bool {
	if !s.openWithoutKeepOuts(c) {
		return false
	}
	for near := range disc(c, s.radius) {
		if other, ok := s.costs.KeepOutAt(near); ok && other != name {
			return false
		}
	}
	return true
}

func (s *Survey) keepOutsAlong(cells []costmap.Cell) (names []string, first costmap.Cell) {
	for _, cell := range cells {
		for near := range disc(cell, s.radius) {
			if name, ok := s.costs.KeepOutAt(near); ok && !slices.Contains(names, name) {
				if names = append(names, name); len(names) == 1 {
					first, _ = nearest(cell, s.radius, s.isKeepOut)
				}
			}
		}
	}
	return names, first
}

// ShortUnknown returns where a route enters unknown space, if one needs no more than so many cells of it.
func (s *Survey) ShortUnknown(ctx context.Context, cells int) (at costmap.Cell, ok bool) {
	way := thinnest(s.openWithUnknown)
	way.maxRank = uint64(cells)
	crossing, err := s.cross(ctx, way)
	if err != nil {
		return at, false
	}
	return crossing[0], true
}

// Unknown returns where a route enters unknown space, if nothing else blocks it.
func (s *Survey) Unknown(ctx context.Context) (at costmap.Cell, ok bool) {
	way := thinnest(s.openWithUnknown)
	if s.options.InflateAroundUnknown {
		way.maxCells = math.MaxInt // the costs do not show which cells would open, so only a flood can tell
	}
	crossing, err := s.cross(ctx, way)
	if err == nil {
		return crossing[0], true
	}
	if !errors.Is(err, errTooFar) {
		return at, false
	}
	// Across a wide expanse, row runs say whether there is a route, and the place is the frontier nearest to the goal.
	across := regions.New(search.NewModel(s.costs, search.Rules{Unknown: costmap.Free}))
	if across.At(s.ends[0]) != across.At(s.ends[1]) {
		return at, false
	}
	least := math.Inf(1)
	for cell := range s.rims.Around(s.start) {
		if distance := costmap.Middle(cell).Distance(costmap.Middle(s.ends[1])); distance < least && s.openWithUnknown(cell) {
			at, least = cell, distance
		}
	}
	return at, true
}

// PlainlyWalled reports whether a scan of the map shows that walls alone part the regions.
// It does not look if the floods around the smaller region would be quicker.
func (s *Survey) PlainlyWalled() bool {
	const cellsScannedPerRunFlooded = 4000
	site := s.options.Site
	if len(site.Masks)+len(site.Zones) > 0 || min(s.rims.Runs(s.start), s.rims.Runs(s.goal)) < len(s.model.Cells)/cellsScannedPerRunFlooded {
		return false
	}
	onlyWalls := *s.model
	onlyWalls.Weight[costmap.Inscribed], onlyWalls.Weight[costmap.Unknown] = 1, 1
	across := regions.New(&onlyWalls)
	return across.At(s.ends[0]) != across.At(s.ends[1])
}

// Walled reports whether walls alone are found to part the regions, for a robot of any size.
func (s *Survey) Walled(ctx context.Context) bool {
	_, err := s.cross(ctx, thinnest(s.isNoWall))
	return errors.Is(err, errSealed)
}
