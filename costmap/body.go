package costmap

import (
	"errors"
	"fmt"
	"math"
)

// Limits on a footprint.
const (
	maxCorners        = 256
	maxCornerDistance = 100.0 // metres from the base frame, along either axis
)

// AutoPadding keeps a margin of mostAutoMargin metres, or of this share of the body's width if that is less.
const (
	mostAutoMargin  = 0.05
	autoMarginShare = 1.0 / 8
)

// Body is the robot as the safety rule sees it on one map. Lengths are in metres, in the robot's frame.
type Body struct {
	Outline       Outline // none for a disc
	Length, Width float64 // along the x and the y axis
	Reach         float64 // from the base to the farthest point

	// The core is the largest circle inside the body. Wherever the body goes, its core goes too,
	// so cells are blocked for the core's centre.
	Core       Point
	CoreRadius float64

	HalfSquare float64 // an obstacle is a square that reaches this far from its cell's centre
	Margin     float64 // the gap that the body keeps from those squares
}

// Body returns the robot of valid options on a map of the given resolution.
func (o Options) Body(resolution float64) Body {
	b := Body{Length: 2 * o.RobotRadius, Width: 2 * o.RobotRadius, Reach: o.RobotRadius, CoreRadius: o.RobotRadius}
	if len(o.Footprint) > 0 {
		b = Body{Outline: o.Footprint}
		low, high := b.Outline.Bounds()
		b.Length, b.Width = high.X-low.X, high.Y-low.Y
		b.Core, b.CoreRadius = b.Outline.largestCircle()
		for _, corner := range b.Outline {
			b.Reach = max(b.Reach, corner.Distance(Point{}))
		}
	}
	halfCell, autoMargin := resolution/2, min(mostAutoMargin, autoMarginShare*b.Width)
	b.HalfSquare = halfCell
	switch padding := o.FootprintPadding; {
	case padding == AutoPadding:
		b.Margin = autoMargin
	case o.PaddingAtLeastAuto:
		b.Margin = max(autoMargin, padding-halfCell)
	case padding != HalfCell:
		b.HalfSquare, b.Margin = min(padding, halfCell), max(0, padding-halfCell)
	}
	return b
}

// band is how far the blocked cells reach from an obstacle's centre, along an axis.
func (b Body) band() float64 { return b.CoreRadius + b.HalfSquare + b.Margin }

// overhang is how much further than the core the body reaches to each side, when the core is centred between them.
func (b Body) overhang() float64 { return max(0, b.Width/2-b.CoreRadius) }

// TooClose reports whether a gap breaks the margin. With no margin, the body still may not touch.
func (b Body) TooClose(gap float64) bool { return gap <= slack || gap < b.Margin-slack }

// CoreGap returns the gap from the core, on one cell's centre, to the square of a cell so many columns and rows away.
func (b Body) CoreGap(offset Cell, resolution float64) float64 {
	half := b.HalfSquare / resolution
	beyond := Point{max(0, math.Abs(float64(offset.X))-half), max(0, math.Abs(float64(offset.Y))-half)}
	return float64(beyond.Distance(Point{})*resolution) - b.CoreRadius
}

func validateFootprint(corners []Point) error {
	if n := len(corners); n == 1 || n == 2 {
		return errors.New("footprint has fewer than 3 points; give a polygon, or leave it out to use robot_radius")
	}
	if n := len(corners); n > maxCorners {
		return fmt.Errorf("footprint has %d points; the limit is %d: give a simpler outline around it", n, maxCorners)
	}
	for _, corner := range corners {
		if far := max(math.Abs(corner.X), math.Abs(corner.Y)); !finite(far) || far > maxCornerDistance {
			return fmt.Errorf("footprint has the point (%g, %g); give finite numbers, in metres, within the limit of %g", corner.X, corner.Y, maxCornerDistance)
		}
	}
	for a, b := range Outline(corners).Edges() {
		for c, d := range Outline(corners).Edges() {
			if SegmentsCross(a, b, c, d) {
				return fmt.Errorf("the outline of footprint crosses itself, between the edge from %v to %v and that from %v to %v; "+
					"list the corners in their order around the body", a, b, c, d)
			}
		}
	}
	return nil
}
