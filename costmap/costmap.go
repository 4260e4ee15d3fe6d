// Package costmap turns an occupancy grid into the weighted costs that a planner searches:
// obstacles are inflated by their exact Euclidean distance, and later maps repaint only what changed.
package costmap

import (
	"fmt"
	"image"
	"math"
	"slices"
)

// Costmap holds a cost byte for each cell of a map. Any number of goroutines may read it,
// but none while it is being updated.
type Costmap struct {
	options   Options
	ownCosts  *costTable
	occupancy Grid
	overlay   overlay
	raster    Raster
	body      Body
	walls     bitmap // lethal cells
	obstacles bitmap // walls, and by option unknown cells
	notFree   bitmap // cells that the map has as lethal or unknown; only if areaSide is over 1
	sensed    bitmap // empty until the first mark
	areaSide  int
	inflation kernel
	specks    kernel
	twin      twin
	original  *Costmap // of a snapshot
	history   history
	before    []uint8 // scratch, for the costs that an update repaints
}

// New builds the costmap of a grid, which it neither keeps nor changes.
func New(grid *Grid, options Options) (*Costmap, error) { return Adopt(grid.clone(), options) }

// Adopt is New without the copy, for a grid whose data the caller gives up: the costmap keeps and changes it.
func Adopt(grid *Grid, options Options) (*Costmap, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	options.Footprint = slices.Clone(options.Footprint)
	c := &Costmap{options: options, ownCosts: newCostTable(options)}
	if err := grid.Validate(); err != nil {
		return nil, err
	}
	if err := c.rebuild(grid); err != nil {
		return nil, err
	}
	return c, nil
}

// rebuild replaces the map with a valid one of any geometry, and keeps its data.
func (c *Costmap) rebuild(grid *Grid) error {
	body := c.options.Body(grid.Resolution)
	reach, err := c.options.reach(body, grid.Resolution)
	if err != nil {
		return err
	}
	c.body, c.areaSide = body, c.options.areaSide(grid.Resolution)
	c.inflation = obstacleKernel(c.options, body, grid.Resolution, reach)
	c.specks = speckKernel(c.options, body, grid.Resolution, reach)
	c.occupancy = *grid
	c.overlay = newOverlay(c.options, grid.Geometry)
	c.raster = newRaster(grid.Width, grid.Height)
	c.walls = newBitmap(grid.Width, grid.Height)
	c.obstacles, c.notFree, c.sensed = c.walls, bitmap{}, bitmap{}
	if c.options.UnknownIsObstacle() {
		c.obstacles = newBitmap(grid.Width, grid.Height)
	}
	if c.areaSide > 1 {
		c.notFree = newBitmap(grid.Width, grid.Height)
	}
	c.paint(grid.Bounds())
	c.history.record(Change{Area: grid.Bounds(), Cheaper: true, Reshaped: true})
	return nil
}

// paint works out the costs of separate windows. The left edge of each is a multiple of wordBits,
// and its right edge is one too or is the map's. Each pass reads what the one before wrote around a window.
func (c *Costmap) paint(windows ...image.Rectangle) {
	for _, window := range windows {
		c.paintOwnCosts(window)
	}
	if c.areaSide > 1 {
		for _, window := range windows {
			c.markUnknownAreas(window)
		}
	}
	for _, window := range windows {
		c.inflate(window)
	}
}

// Geometry returns the map's size and place.
func (c *Costmap) Geometry() Geometry { return c.occupancy.Geometry }

// Options returns the options that the costmap was built with, and its current Site.
func (c *Costmap) Options() Options { return c.options }

// Occupancy returns the input grid with all patches applied. It is read-only.
func (c *Costmap) Occupancy() *Grid { return &c.occupancy }

// Radius returns the distance from an obstacle's centre, in metres along an axis, within which cells are blocked.
func (c *Costmap) Radius() float64 { return c.body.band() }

// InflationRadius returns how far graded cost reaches from an obstacle's centre, in metres.
func (c *Costmap) InflationRadius() float64 { return c.options.inflationRadius(c.body) }

// Room returns the gap beyond the margin, in metres, within which the body pays for its nearness to an obstacle.
func (c *Costmap) Room() float64 { return max(0, c.InflationRadius()-c.body.band()-c.body.overhang()) }

// Raster returns the cost bytes. They are read-only, and valid until the next update.
func (c *Costmap) Raster() Raster { return c.raster }

// Row returns the costs of one row. They are read-only.
func (c *Costmap) Row(y int) []uint8 {
	start := c.raster.Index(0, y)
	return c.raster.Cells[start : start+c.occupancy.Width]
}

// At returns a cell's cost, which is Lethal off the map.
func (c *Costmap) At(cell Cell) uint8 {
	if !cell.In(c.occupancy.Bounds()) {
		return Lethal
	}
	return c.raster.At(cell)
}

// Warnings describes options that probably do not do what their user meant.
func (c *Costmap) Warnings() []string {
	warnings := c.overlay.warnings(c.Geometry())
	if yaw := c.Geometry().Origin.Yaw; math.Abs(yaw) > 1e-6 {
		warnings = append(warnings, fmt.Sprintf("the map's origin has a yaw of %.3g, and paths follow it; AMCL and costmap_2d ignore it, "+
			"so their map frame is another: give the map a yaw of 0 if you use them", yaw))
	}
	if radius := c.Radius(); c.InflationRadius() < radius && !c.options.MapIsCostmap && !c.options.RawCosts {
		return append(warnings, fmt.Sprintf("inflation_radius %g %s is less than the padded robot's %.3g %[2]s: "+
			"cells within %.3[3]g %[2]s of an obstacle stay blocked, and no cost keeps paths further away",
			c.options.InflationRadius, c.options.Unit(), radius))
	}
	return warnings
}
