package costmap

import (
	"errors"
	"fmt"
	"math"
)

// HalfCell is the FootprintPadding that pads by half the map's resolution: a wall cell's own width.
const HalfCell = -1.0

// maxReach is the limit on how far inflation reaches, in cells.
const maxReach = 500

// Limits on a footprint.
const (
	maxCorners        = 256
	maxCornerDistance = 100.0 // metres from the base frame, along either axis
)

// slack keeps a distance that equals a radius from falling on either side of it by rounding.
const slack = 1e-6

// Options say how occupancy becomes cost. Lengths are in metres.
type Options struct {
	RobotRadius          float64
	Footprint            []Point // the body in the robot's frame, x forward; wins over RobotRadius
	FootprintPadding     float64 // or HalfCell
	InflationRadius      float64 // graded cost reaches this far from an obstacle
	CostScalingFactor    float64 // graded cost decays by this exponent a metre
	LethalCostThreshold  int     // occupancy from which a cell is an obstacle
	Trinary              bool    // lower occupancy is free, not graded
	MapIsCostmap         bool    // the grid is a published costmap, already inflated
	InflateAroundUnknown bool    // unknown cells and the map's edge inflate like walls
	Site                 Site    // keep-out masks and zones
	InCells              bool    // the map has no scale, as in a maze: a metre stands for a cell, and messages say so
}

// Unit names the unit of lengths for a message: "m" or "cells".
func (o Options) Unit() string {
	if o.InCells {
		return "cells"
	}
	return "m"
}

// DefaultOptions returns safe options for a small indoor robot.
func DefaultOptions() Options {
	return Options{
		RobotRadius:         0.22,
		FootprintPadding:    HalfCell,
		InflationRadius:     0.55,
		CostScalingFactor:   10,
		LethalCostThreshold: 65,
	}
}

// Validate names the first setting that cannot be used.
func (o Options) Validate() error {
	for _, setting := range []struct {
		key   string
		value float64
	}{
		{"robot_radius", o.RobotRadius},
		{"footprint_padding", o.padding(1)},
		{"inflation_radius", o.InflationRadius},
		{"cost_scaling_factor", o.CostScalingFactor},
	} {
		if !finite(setting.value) || setting.value < 0 {
			return fmt.Errorf("%s is %v; give a number that is 0 or more", setting.key, setting.value)
		}
	}
	if o.LethalCostThreshold < 1 || o.LethalCostThreshold > int(OccupancyFull) {
		return fmt.Errorf("lethal_cost_threshold is %d; give 1 to 100", o.LethalCostThreshold)
	}
	if n := len(o.Footprint); n == 1 || n == 2 {
		return errors.New("footprint has fewer than 3 points; give a polygon, or leave it out to use robot_radius")
	}
	if n := len(o.Footprint); n > maxCorners {
		return fmt.Errorf("footprint has %d points; the limit is %d: give a simpler outline around it", n, maxCorners)
	}
	for _, corner := range o.Footprint {
		if far := max(math.Abs(corner.X), math.Abs(corner.Y)); !finite(far) || far > maxCornerDistance {
			return fmt.Errorf("footprint has the point (%g, %g); give finite numbers, in metres, within the limit of %g", corner.X, corner.Y, maxCornerDistance)
		}
	}
	return o.Site.Validate()
}

func (o Options) padding(resolution float64) float64 {
	if o.FootprintPadding == HalfCell {
		return resolution / 2
	}
	return o.FootprintPadding
}

// radius is the padded body's greatest reach to either side of its x axis.
func (o Options) radius(resolution float64) float64 {
	if len(o.Footprint) == 0 {
		return o.RobotRadius + o.padding(resolution)
	}
	side := 0.0
	for _, corner := range o.Footprint {
		side = max(side, math.Abs(corner.Y))
	}
	return side + o.padding(resolution)
}

// reach is how many cells inflation extends from an obstacle.
func (o Options) reach(resolution float64) (int, error) {
	metres := max(o.InflationRadius, o.radius(resolution))
	cells := math.Ceil(metres/resolution - slack)
	if cells > maxReach && o.InCells {
		return 0, fmt.Errorf("inflation would reach %.0f cells; the limit is %d cells: lower inflation_radius or the robot's size", cells, maxReach)
	}
	if cells > maxReach {
		return 0, fmt.Errorf("inflation would reach %g m, which is %.0f cells of %g m; the limit is %d cells: "+
			"lower inflation_radius or the robot's size, or use a coarser map", metres, cells, resolution, maxReach)
	}
	return int(cells), nil
}
