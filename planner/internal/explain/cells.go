package explain

import (
	"image"
	"iter"
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// Ground answers what blocks single cells.
type Ground struct {
	costs   *costmap.Costmap
	options costmap.Options
	body    costmap.Body
	model   *search.Model
	bounds  image.Rectangle
	reach   int // cells within which an obstacle can block
	near    []costmap.Cell
}

// NewGround returns the ground of a costmap and its model.
func NewGround(costs *costmap.Costmap, model *search.Model) Ground {
	g := costs.Geometry()
	return Ground{costs: costs, options: costs.Options(), body: costs.Body(), model: model, bounds: g.Bounds(), reach: int(costs.Radius()/g.Resolution + 0.01)}
}

// around returns the obstacles within some cells of one, along either axis. They are valid until the next call.
func (g *Ground) around(c costmap.Cell, reach int, outline bool) []costmap.Cell {
	g.near = g.costs.AppendObstacles(g.near[:0], search.CellArea(c).Inset(-reach), outline)
	return g.near
}

// gap returns the gap in metres between the core, on a cell's centre, and an obstacle.
func (g *Ground) gap(c, obstacle costmap.Cell) float64 {
	return g.body.CoreGap(obstacle.Sub(c), g.costs.Geometry().Resolution)
}

// blockers yields the obstacles that are too close to the core on a cell.
func (g *Ground) blockers(c costmap.Cell) iter.Seq[costmap.Cell] {
	return func(yield func(costmap.Cell) bool) {
		for _, obstacle := range g.around(c, g.reach, false) {
			if g.body.TooClose(g.gap(c, obstacle)) && !yield(obstacle) {
				return
			}
		}
	}
}

// blockedBy reports whether an obstacle of some kind is too close to the core on a cell.
func (g *Ground) blockedBy(c costmap.Cell, kind func(obstacle costmap.Cell) bool) bool {
	for obstacle := range g.blockers(c) {
		if kind(obstacle) {
			return true
		}
	}
	return false
}

// nearest returns the nearest obstacle to a cell that is none itself, and the core's gap to it, which is infinite if it is far.
func (g *Ground) nearest(c costmap.Cell) (obstacle costmap.Cell, gap float64) {
	gap = math.Inf(1)
	for _, other := range g.around(c, g.reach, true) {
		if otherGap := g.gap(c, other); otherGap < gap {
			obstacle, gap = other, otherGap
		}
	}
	return obstacle, gap
}

// OpenNear returns the nearest passable cell in the neighbourhood of one.
func (g *Ground) OpenNear(to costmap.Cell) (open costmap.Cell, found bool) {
	const neighbourhood = 100
	area, least := search.CellArea(to).Inset(-g.reach-neighbourhood).Intersect(g.bounds), math.MaxInt
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if squared := (x-to.X)*(x-to.X) + (y-to.Y)*(y-to.Y); squared < least && g.model.Open(image.Pt(x, y)) {
				open, found, least = image.Pt(x, y), true, squared
			}
		}
	}
	return open, found
}

// barred reports whether the map's own value for a cell, though not lethal, blocks a robot of any size.
func (g *Ground) barred(c costmap.Cell) bool {
	own := g.costs.OwnCost(c)
	return own != costmap.Lethal && !g.model.Passable(own)
}

// openWithout reports whether a cell could be entered if the keep-outs with some names were lifted.
func (g *Ground) openWithout(c costmap.Cell, lifted func(name string) bool) bool {
	return !g.barred(c) && !g.blockedBy(c, func(obstacle costmap.Cell) bool {
		name, isKeepOut := g.costs.KeepOutAt(obstacle)
		return !isKeepOut || !lifted(name) || g.options.UnknownIsObstacle() && g.costs.OwnCost(obstacle) == costmap.Unknown
	})
}

// openWithUnknown reports whether a blocked cell could be entered if unknown space were allowed and no obstacle.
func (g *Ground) openWithUnknown(c costmap.Cell) bool {
	if !g.options.UnknownIsObstacle() {
		return g.model.At(c) == costmap.Unknown
	}
	return g.costs.OwnCost(c) != costmap.Inscribed && g.isNoLethal(c) &&
		!g.blockedBy(c, func(obstacle costmap.Cell) bool { return !g.isNoLethal(obstacle) })
}

func (g *Ground) isNoLethal(c costmap.Cell) bool {
	return !c.In(g.bounds) || g.model.At(c) != costmap.Lethal
}

func (g *Ground) isNoWall(c costmap.Cell) bool { return g.costs.OwnCost(c) != costmap.Lethal }
