package costmap

import "image"

// Body returns the robot on this map.
func (c *Costmap) Body() Body { return c.body }

// Padding returns how far the body keeps from an obstacle's centre, along an axis, in metres.
func (c *Costmap) Padding() float64 { return c.body.HalfSquare + c.body.Margin }

// OwnCost returns the cost of a cell before site rules and inflation: Lethal if it is sensed, and else its MapCost.
func (c *Costmap) OwnCost(cell Cell) uint8 {
	if c.Sensed(cell) {
		return Lethal
	}
	return c.MapCost(cell)
}

// MapCost returns the cost that the map itself gives a cell. Off the map it is Unknown.
func (c *Costmap) MapCost(cell Cell) uint8 {
	if !cell.In(c.occupancy.Bounds()) {
		return Unknown
	}
	return c.ownCosts[uint8(c.occupancy.Data[cell.Y*c.occupancy.Width+cell.X])]
}

// GroundCost returns the cost of a cell with site rules, before inflation. An unknown cell is Unknown even in a keep-out.
func (c *Costmap) GroundCost(cell Cell) uint8 {
	own := c.OwnCost(cell)
	if own == Unknown || c.overlay.row(cell.Y).costs == nil {
		return own
	}
	return max(own, c.overlay.row(cell.Y).costs[cell.X])
}

// AppendObstacles appends the cells of a box that the robot's body must keep clear of: lethal ones and,
// as the options say, unknown ones and those off the map. With outline it may leave out
// those that have such a cell on all four sides.
func (c *Costmap) AppendObstacles(cells []Cell, box image.Rectangle, outline bool) []Cell {
	bounds := c.occupancy.Bounds()
	inside := box.Intersect(bounds)
	cells = c.obstacles.appendCells(cells, inside, outline)
	if inside == box || !c.options.UnknownIsObstacle() {
		return cells
	}
	if outline {
		box = box.Intersect(bounds.Inset(-1))
	}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if cell := (Cell{X: x, Y: y}); cell.In(inside) {
				x = inside.Max.X - 1
			} else {
				cells = append(cells, cell)
			}
		}
	}
	return cells
}

// AppendLethal is AppendObstacles for the lethal cells of the map alone, keep-outs included.
func (c *Costmap) AppendLethal(cells []Cell, box image.Rectangle, outline bool) []Cell {
	return c.walls.appendCells(cells, box.Intersect(c.occupancy.Bounds()), outline)
}

// ObstacleBits returns a bit for each of 64 cells in a row, from one on or off the map whose column is
// a multiple of 64. The bit is set if AppendObstacles would give the cell.
func (c *Costmap) ObstacleBits(first Cell) uint64 {
	var offMap uint64
	if c.options.UnknownIsObstacle() {
		offMap = ^offMap
	}
	if !first.In(c.occupancy.Bounds()) {
		return offMap
	}
	return c.obstacles.words[c.obstacles.index(first.X, first.Y)] | offMap<<(c.occupancy.Width-first.X)
}
