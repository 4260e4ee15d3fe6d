package costmap

import (
	"fmt"
	"math"
)

// Values of FootprintPadding that depend on the map.
const (
	// AutoPadding takes each obstacle cell as a full square, and keeps a margin of 0.05 m from it,
	// or of an eighth of the body's width if that is less.
	AutoPadding = -2.0
	// HalfCell takes each obstacle cell as a full square, and keeps no margin.
	HalfCell = -1.0
)

// AutoInflation is the InflationRadius that grows with the robot: it reaches past the body's side and its margin by
// half the body's width, but by at least 0.3 m and at most 1 m.
const AutoInflation = -1.0

const leastAutoRoom, mostAutoRoom = 0.3, 1.0

// maxReach is the limit on how far inflation reaches, in cells.
const maxReach = 500

// slack keeps a distance that equals a radius from falling on either side of it by rounding.
const slack = 1e-6

// Options say how occupancy becomes cost. Lengths are in metres.
type Options struct {
	RobotRadius          float64
	Footprint            []Point // the body in the robot's frame, x forward; wins over RobotRadius
	FootprintPadding     float64 // up to half a cell it grows an obstacle's centre into its square, and the rest is margin; or AutoPadding or HalfCell
	PaddingAtLeastAuto   bool    // a FootprintPadding under AutoPadding counts as that
	InflationRadius      float64 // graded cost reaches this far from an obstacle's centre; or AutoInflation
	CostScalingFactor    float64 // graded cost decays by this exponent a metre
	LethalCostThreshold  int     // occupancy from which a cell is an obstacle
	Trinary              bool    // lower occupancy is free, not graded
	MapIsCostmap         bool    // the grid is a published costmap, already inflated
	RawCosts             bool    // the grid's bytes are costs, as costmap_2d holds them; inflation only raises them
	InflateAroundUnknown bool    // every unknown cell and the map's edge are obstacles
	InflateUnknownAreas  bool    // the edge is, and so are unknown cells in a square of 0.15 m and two cells with no free one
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
		FootprintPadding:    AutoPadding,
		InflationRadius:     AutoInflation,
		InflateUnknownAreas: true,
		CostScalingFactor:   10,
		LethalCostThreshold: 65,
	}
}

// Validate names the first setting that cannot be used.
func (o Options) Validate() error {
	for _, setting := range []struct {
		key   string
		value float64
		named bool
	}{
		{"robot_radius", o.RobotRadius, false},
		{"footprint_padding", o.FootprintPadding, o.FootprintPadding == AutoPadding || o.FootprintPadding == HalfCell},
		{"inflation_radius", o.InflationRadius, o.InflationRadius == AutoInflation},
		{"cost_scaling_factor", o.CostScalingFactor, false},
	} {
		if !finite(setting.value) || setting.value < 0 && !setting.named {
			return fmt.Errorf("%s is %v; give a number that is 0 or more", setting.key, setting.value)
		}
	}
	if o.LethalCostThreshold < 1 || o.LethalCostThreshold > int(OccupancyFull) {
		return fmt.Errorf("lethal_cost_threshold is %d; give 1 to 100", o.LethalCostThreshold)
	}
	if err := validateFootprint(o.Footprint); err != nil {
		return err
	}
	return o.Site.Validate()
}

// inflationRadius is how far graded cost reaches from an obstacle's centre.
func (o Options) inflationRadius(body Body) float64 {
	if o.InflationRadius == AutoInflation {
		return body.band() + body.overhang() + min(max(body.Width/2, leastAutoRoom), mostAutoRoom)
	}
	return o.InflationRadius
}

// reach is how many cells inflation extends from an obstacle.
func (o Options) reach(body Body, resolution float64) (int, error) {
	metres := max(o.inflationRadius(body), body.band())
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
