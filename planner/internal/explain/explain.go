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
	At    costmap.Cell
	Width float64         // in metres, between the squares of its sides
	Sides [2]costmap.Cell // the obstacles on either side
}

// Gap returns the gap that stops the largest robot, if any robot is small enough to have a route.
func (s *Survey) Gap(ctx context.Context) (Gap, bool) {
	cells, err := s.cross(ctx, passage{func(c costmap.Cell, _ uint64) (uint64, bool) {
		if s.model.At(c) != costmap.Inscribed {
			return 0, false
		}
		_, gap := s.nearest(c)
		// A band that came with the map is for this robot, and would shrink with it, where the body is too close as well.
		if s.barred(c) && (s.costs.OwnCost(c) != costmap.Inscribed || !s.body.TooClose(gap)) {
			return 0, false
		}
		return ^math.Float64bits(max(0, gap+s.body.CoreRadius)), !math.IsInf(gap, 1) // the widest first
	}, math.MaxUint64, math.MaxInt})
	if err != nil {
		return Gap{}, false
	}
	narrowest, least := Gap{}, math.Inf(1)
	for _, cell := range cells {
		// Cells that are equally near to an obstacle may only run along a wall.
		if first, gap := s.nearest(cell); gap <= least {
			if here := s.gapAt(cell, first); gap < least || here.Width < narrowest.Width {
				narrowest, least = here, gap
			}
		}
	}
	return narrowest, true
}

// gapAt returns the gap between a cell's nearest obstacle and those that face it. If none does, the gap
// is taken to be as wide as the search for them.
func (s *Survey) gapAt(cell, first costmap.Cell) Gap {
	resolution, toward := s.costs.Geometry().Resolution, first.Sub(cell)
	reach := max(search.Abs(toward.X), search.Abs(toward.Y)) + 2
	gap := Gap{At: cell, Width: float64(2*reach) * resolution, Sides: [2]costmap.Cell{first, cell.Sub(toward)}}
	obstacles := s.around(cell, reach, true)
	for range 2 { // the nearest of those that face one side, and then the nearest of those that face that
		side := gap.Sides[0]
		for _, other := range obstacles {
			apart := other.Sub(side)
			width := resolution * math.Hypot(float64(max(0, search.Abs(apart.X)-1)), float64(max(0, search.Abs(apart.Y)-1)))
			if width < gap.Width && opposite(side.Sub(cell), other.Sub(cell)) {
				gap.Width, gap.Sides[1] = width, other
			}
		}
		gap.Sides[0], gap.Sides[1] = gap.Sides[1], gap.Sides[0]
	}
	return gap
}

// opposite reports whether two offsets are more than 120 degrees apart.
func opposite(a, b costmap.Cell) bool {
	dot := a.X*b.X + a.Y*b.Y
	return dot < 0 && 4*float64(dot)*float64(dot) > float64(a.X*a.X+a.Y*a.Y)*float64(b.X*b.X+b.Y*b.Y)
}

// KeepOuts returns the names of keep-outs on a route that no other thing blocks, and a place in the first.
func (s *Survey) KeepOuts(ctx context.Context) (names []string, at costmap.Cell) {
	if site := s.options.Site; len(site.Masks)+len(site.Zones) == 0 {
		return nil, at
	}
	way := thinnest(func(c costmap.Cell) bool { return s.openWithout(c, func(string) bool { return true }) })
	way.maxCells = math.MaxInt
	cells, err := s.cross(ctx, way)
	if err != nil {
		return nil, at
	}
	names, at = s.keepOutsAlong(cells)
	if len(names) < 2 {
		return names, at
	}
	for _, name := range names { // the thinnest way may only brush past some of them
		cells, err := s.cross(ctx, thinnest(func(c costmap.Cell) bool {
			return s.openWithout(c, func(other string) bool { return other == name })
		}))
		if err == nil {
			return s.keepOutsAlong(cells)
		}
	}
	return names, at
}

func (s *Survey) keepOutsAlong(cells []costmap.Cell) (names []string, first costmap.Cell) {
	for _, cell := range cells {
		for obstacle := range s.blockers(cell) {
			if name, ok := s.costs.KeepOutAt(obstacle); ok && !slices.Contains(names, name) {
				names = append(names, name)
				if len(names) == 1 {
					first, _ = s.nearest(cell)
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
	if s.options.UnknownIsObstacle() {
		way.maxRank += 2 * uint64(s.reach)
	}
	crossing, err := s.cross(ctx, way)
	if err != nil {
		return at, false
	}
	return s.firstUnknown(crossing)
}

// firstUnknown returns the first unknown cell of a crossing or else, with false, the obstacle beside its first cell.
func (s *Survey) firstUnknown(crossing []costmap.Cell) (costmap.Cell, bool) {
	if i := slices.IndexFunc(crossing, s.barred); i >= 0 {
		return crossing[i], true
	}
	beside, _ := s.nearest(crossing[0])
	return beside, false
}

// Unknown returns where a route enters unknown space or passes too near it, if nothing else blocks it.
func (s *Survey) Unknown(ctx context.Context) (at costmap.Cell, ok bool) {
	way := thinnest(s.openWithUnknown)
	way.maxCells = 1 << 16
	crossing, err := s.cross(ctx, way)
	if err == nil {
		at, _ = s.firstUnknown(crossing)
		return at, true
	}
	if !errors.Is(err, errTooFar) {
		return at, false
	}
	// Across a wide expanse, row runs say whether there is a route, and the place is the frontier nearest to the goal.
	trusting := s.costs
	if options := s.options; options.UnknownIsObstacle() {
		options.InflateAroundUnknown, options.InflateUnknownAreas, options.InflationRadius = false, false, 0
		trusting, _ = costmap.New(s.costs.Occupancy(), options) // the map and the other options are known to be good
	}
	across := regions.New(search.NewModel(trusting, search.Rules{Unknown: costmap.Free}))
	if across.At(s.ends[0]) != across.At(s.ends[1]) {
		return at, false
	}
	least := math.Inf(1)
	for cell := range s.rims.Around(s.start) {
		if distance := costmap.Middle(cell).Distance(costmap.Middle(s.ends[1])); distance < least && cell.In(s.bounds) && s.openWithUnknown(cell) {
			at, least = cell, distance
		}
	}
	at, _ = s.firstUnknown([]costmap.Cell{at})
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
