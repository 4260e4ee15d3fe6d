// Package body answers, quickly, whether a motion of the robot is safe and what its nearness to obstacles costs.
//
// It reads a distance field under a few circles that fill the body, whatever its size and shape. Only where they
// cannot decide does it ask the exact geometry of package safety. Lengths are in cells.
package body

import (
	"image"
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/safety"
)

// Body is a robot on one costmap, until its geometry changes. It is for one goroutine.
type Body struct {
	Rule *safety.Rule
	// Stride is how far any point of the body moves between two looks at the field.
	Stride float64

	field     *field
	heads     []circle  // circles that are always read, the core first
	families  []family  // of each head
	gaps      []float64 // scratch, with room for every circle
	uncovered float64   // how much nearer than the circles the outline may be
	boxLength float64   // of a rectangle whose sides lie along its axes; 0 for any other body
	tiny      bool      // the field is too coarse for the body, which covers few cells anyway
	roomy     float64   // the gap from which nearness costs nothing
	horizon   float64   // the gap from which no more is asked than that it is so large
	nearness  [nearnessSteps + 2]float64
}

const nearnessSteps = 64

// headTolerance is how far the other circles may reach outside the heads, as a share of the core's radius.
const headTolerance = 0.4

// New returns the body that a rule judges. Only one that spins, by turning on the spot, has a SpinGap.
func New(rule *safety.Rule, spins bool) *Body {
	const usualStride, leastTolerance = 0.1, 0.25 // metres, and cells
	costs := rule.Costs
	resolution, robot := costs.Geometry().Resolution, costs.Body()
	core := circle{centre: robot.Core.Scale(1 / resolution), radius: robot.CoreRadius / resolution}
	b := &Body{Rule: rule, Stride: max(usualStride/resolution, 0.25), tiny: rule.Shape.Reach < 2}
	circles, uncovered := inscribe(rule.Shape.Outline, core, max(leastTolerance, core.radius/50))
	b.heads, b.families = group(circles, core.radius*headTolerance)
	b.uncovered, b.gaps = uncovered, make([]float64, len(circles))
	if isBox(rule.Shape.Outline) {
		b.boxLength = rule.Shape.Length
	}

	// Nearness decays as inflation does, but is shifted to end at nothing, so that small moves never meet a step.
	decay := max(costs.Options().CostScalingFactor, 1e-3)
	room := min(costs.Room(), 6/decay)
	caution := rule.Model.Multiplier * max(1, robot.Width) // a body over a metre wide is followed less closely
	for i := 0; i < nearnessSteps && room > 0; i++ {
		near := (math.Exp(-decay*room*float64(i)/nearnessSteps) - math.Exp(-decay*room)) / (1 - math.Exp(-decay*room))
		b.nearness[i] = caution * (near + 3*near*near*near)
	}
	b.roomy = rule.Margin + room/resolution
	b.horizon = b.roomy + b.uncovered + 2*b.Stride
	look := core.radius
	if spins {
		look = min(rule.Shape.Reach, core.radius+maxLook)
	}
	b.field = newField(costs, look+b.horizon+1, rule.Shape.Reach+1)
	return b
}

func isBox(outline costmap.Outline) bool {
	if len(outline) != 4 {
		return false
	}
	low, high := outline.Bounds()
	corners := [4]costmap.Point{low, {X: low.X, Y: high.Y}, high, {X: high.X, Y: low.Y}}
	return !slices.ContainsFunc(corners[:], func(c costmap.Point) bool { return !slices.Contains(outline, c) })
}

// maxLook bounds how much further than the core the field reaches.
const maxLook = 200

// Under returns the body with the allowances of another copy of its rule.
func (b *Body) Under(rule *safety.Rule) *Body {
	under := *b
	under.Rule = rule
	return &under
}

// Forget follows a change to the obstacles of an area.
func (b *Body) Forget(changed image.Rectangle) { b.field.forget(changed) }

// Core returns where the centre of the body's core is at a pose.
func (b *Body) Core(pose curves.Pose) costmap.Point {
	if centre := b.heads[0].centre; centre != (costmap.Point{}) {
		return pose.Point().Add(centre.Rotate(curves.Heading(pose.Yaw)))
	}
	return pose.Point()
}

// CoreRadius returns the radius of the largest circle inside the body.
func (b *Body) CoreRadius() float64 { return b.heads[0].radius }

// Roomy returns the gap from which nearness costs nothing.
func (b *Body) Roomy() float64 { return b.roomy }

// SpinGap estimates the least gap that a whole turn on the spot would have, with the base at a point on the map.
func (b *Body) SpinGap(at costmap.Point) float64 { return b.field.distance(at) - b.Rule.Shape.Reach }

// Gap estimates the gap from the body, with its base on the map, to the nearest obstacle. It does not look far past roomy.
func (b *Body) Gap(pose curves.Pose) float64 { return b.gap(pose.Point(), curves.Heading(pose.Yaw)) }

// roughness is the share of the room beyond the margin by which gap may be too high, which spares it most small circles.
const roughness = 0.25

// surely returns a gap that the circles have at least, where gap finds the given one.
func (b *Body) surely(gap float64) float64 {
	if gap > b.Rule.Margin {
		return gap - roughness*(gap-b.Rule.Margin)
	}
	return gap
}

// gap is too high by at most b.uncovered and its roughness. It is too low by at most fieldError, and by the padding that is missing from a full square.
func (b *Body) gap(at, heading costmap.Point) float64 {
	if b.tiny {
		return b.Rule.Gap(curves.At(at, math.Atan2(heading.Y, heading.X)), b.horizon).Gap
	}
	gaps := b.gaps[:len(b.heads)]
	least := min(b.horizon, b.field.gaps(at, heading, b.heads, gaps))
	for i, head := range gaps {
		if f := &b.families[i]; head-f.spread < b.surely(least) {
			least = min(least, b.field.gaps(at, heading, f.members, b.gaps[len(gaps):]))
		}
	}
	return least
}

// keepOutWeight is how many times dearer it is to drive in a keep-out than along its edge.
const keepOutWeight = 20

// weight returns what a cell's length of travel costs with the base at a point and the body at a gap.
func (b *Body) weight(at costmap.Point, gap float64) float64 {
	model, cell := b.Rule.Model, costmap.Cell{X: int(at.X), Y: int(at.Y)}
	cost := model.At(cell)
	if cost == costmap.Lethal { // the way out of a keep-out is to be the shortest
		return keepOutWeight * model.Weight[costmap.MaxGraded] * (1 + b.nearness[0])
	}
	if cost != costmap.Free && gap < b.roomy+1 {
		cost = b.Rule.Costs.GroundCost(cell) // inflation is for the core alone, and nearness replaces it
	}
	if !model.Passable(cost) {
		cost = costmap.MaxGraded
	}
	if gap >= b.roomy {
		return model.Weight[cost]
	}
	margin := b.Rule.Margin
	if gap <= margin { // near a tight end, where more room is still better
		return model.Weight[cost] * (1 + b.nearness[0]*(1+(margin-gap)/b.Stride))
	}
	step, share := math.Modf((gap - margin) / (b.roomy - margin) * nearnessSteps)
	low, high := b.nearness[int(step)], b.nearness[int(step)+1]
	return model.Weight[cost] * (1 + low + share*(high-low))
}
