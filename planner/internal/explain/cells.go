package explain

import (
	"image"
	"iter"
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// Ground answers what blocks single cells. Distances are in cells, between centres.
type Ground struct {
	costs   *costmap.Costmap
	options costmap.Options
	model   *search.Model
	bounds  image.Rectangle
	radius  float64 // cells this near to an obstacle are blocked
}

// NewGround returns the ground of a costmap and its model.
func NewGround(costs *costmap.Costmap, model *search.Model) Ground {
	const slack = 1e-6 // metres, as in inflation
	g := costs.Geometry()
	return Ground{costs, costs.Options(), model, g.Bounds(), (costs.Radius() + slack) / g.Resolution}
}

// disc yields the cells within a distance of one, on the map or off it.
func disc(centre costmap.Cell, within float64) iter.Seq[costmap.Cell] {
	return func(yield func(costmap.Cell) bool) {
		for dy := -int(within); dy <= int(within); dy++ {
			half := int(math.Sqrt(within*within - float64(dy*dy)))
			for dx := -half; dx <= half; dx++ {
				if !yield(centre.Add(costmap.Cell{X: dx, Y: dy})) {
					return
				}
			}
		}
	}
}

// nearest returns the closest wanted cell within a distance, or an infinite distance.
func nearest(to costmap.Cell, within float64, wanted func(costmap.Cell) bool) (found costmap.Cell, distance float64) {
	least := math.Inf(1)
	for cell := range disc(to, within) {
		if d := cell.Sub(to); float64(d.X*d.X+d.Y*d.Y) < least && wanted(cell) {
			found, least = cell, float64(d.X*d.X+d.Y*d.Y)
		}
	}
	return found, math.Sqrt(least)
}

// Obstacle returns the nearest cell that the robot must keep clear of, if it is too near.
func (g *Ground) Obstacle(to costmap.Cell) (obstacle costmap.Cell, distance float64, ok bool) {
	obstacle, distance = nearest(to, g.radius, g.inflates)
	return obstacle, distance, distance <= g.radius
}

// OpenNear returns the nearest passable cell in the neighbourhood of one.
func (g *Ground) OpenNear(to costmap.Cell) (costmap.Cell, bool) {
	const neighbourhood = 100
	cell, distance := nearest(to, g.radius+neighbourhood, func(c costmap.Cell) bool { return c.In(g.bounds) && g.model.Open(c) })
	return cell, !math.IsInf(distance, 1)
}

func (g *Ground) inflates(c costmap.Cell) bool {
	return c.In(g.bounds) && g.model.At(c) == costmap.Lethal || g.options.InflateAroundUnknown && g.uncharted(c)
}

// uncharted reports whether a cell is unknown or off the map.
func (g *Ground) uncharted(c costmap.Cell) bool {
	return !c.In(g.bounds) || g.occupancy(c) == costmap.OccupancyUnknown
}

func (g *Ground) occupancy(c costmap.Cell) int8 {
	return g.costs.Occupancy().Data[c.Y*g.bounds.Max.X+c.X]
}

// barred reports whether the map's own value for a cell, though not lethal, blocks a robot of any size.
func (g *Ground) barred(c costmap.Cell) bool {
	return g.uncharted(c) && !g.model.Passable(costmap.Unknown) ||
		g.options.MapIsCostmap && g.occupancy(c) == costmap.PublishedValue(costmap.Inscribed)
}

// clearance returns the distance to the nearest cell that inflates, or more than the radius.
func (g *Ground) clearance(c costmap.Cell) float64 {
	if g.options.InflateAroundUnknown {
		_, distance, _ := g.Obstacle(c)
		return distance
	}
	return g.costs.Clearance(costmap.Middle(c), costmap.Middle(c), g.radius+1)
}

// openWithoutKeepOuts reports whether a cell could be entered if there were no keep-outs.
func (g *Ground) openWithoutKeepOuts(c costmap.Cell) bool {
	if g.barred(c) || g.costs.ObstacleClearance(costmap.Middle(c), costmap.Middle(c), g.radius+1) <= g.radius {
		return false
	}
	if g.options.InflateAroundUnknown {
		_, distance := nearest(c, g.radius, g.uncharted)
		return distance > g.radius
	}
	return true
}

// openWithUnknown reports whether a blocked cell could be entered if unknown space were allowed and did not inflate.
func (g *Ground) openWithUnknown(c costmap.Cell) bool {
	if !g.options.InflateAroundUnknown {
		return g.model.At(c) == costmap.Unknown
	}
	return (g.uncharted(c) || !g.barred(c)) && g.costs.Clearance(costmap.Middle(c), costmap.Middle(c), g.radius+1) > g.radius
}

func (g *Ground) isKeepOut(c costmap.Cell) bool {
	if !c.In(g.bounds) || g.model.At(c) != costmap.Lethal {
		return false
	}
	_, ok := g.costs.KeepOutAt(c)
	return ok
}

func (g *Ground) isNoWall(c costmap.Cell) bool {
	return g.model.At(c) != costmap.Lethal || g.isKeepOut(c)
}
