package escape

import (
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// rays returns the straight ways out, the shortest first. They leave a slot in which the end has more room than any cell's centre.
func (e *Escape) rays() (ways [][]costmap.Point) {
	const directions = 32
	end := e.Rule.Start.End
	bearings := []float64{end.Yaw, end.Yaw + math.Pi}
	for i := range directions {
		bearings = append(bearings, 2*math.Pi*float64(i)/directions)
	}
	for _, bearing := range bearings {
		if way, ok := e.ray(curves.Heading(bearing)); ok {
			ways = append(ways, way)
		}
	}
	slices.SortStableFunc(ways, func(a, b []costmap.Point) int { return len(a) - len(b) })
	return slices.DeleteFunc(slices.Clone(ways), func(way []costmap.Point) bool { return len(way) > len(ways[0])+detour })
}

// ray returns the way that goes by equal steps until it can turn off to a passable cell's centre.
func (e *Escape) ray(step costmap.Point) ([]costmap.Point, bool) {
	way := []costmap.Point{e.Rule.Start.End.Point()}
	for float64(len(way)) <= e.Limit {
		at := way[len(way)-1].Add(step)
		if !e.allows([]costmap.Point{way[len(way)-1], at}) {
			break
		}
		way = append(way, at)
		if centre := costmap.Middle(at.Floor()); e.Rule.Model.Open(at.Floor()) && e.allows([]costmap.Point{at, centre}) {
			return append(way, centre), true
		}
	}
	return nil, false
}
