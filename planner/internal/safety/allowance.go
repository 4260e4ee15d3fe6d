package safety

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// Allowance lets a path be as tight as one of its ends, while the base is within Radius of that end.
// The zero value allows nothing.
type Allowance struct {
	End    curves.Pose
	Radius float64

	Tight            bool    // the end has less than the margin, so the next two count
	Solid, Uncharted float64 // the least gaps to lethal cells and keep-outs, and to unknown areas and the map's edge

	Cramped bool // the end's own cell is not passable, so the base may cross the too-close band
	Floor   bool // the unknown cells under the body at End are floor for the base
	OnPatch bool // they are a whole unknown area, which is then no obstacle anywhere on the path

	AnyWay float64 // within this distance one-way zones do not count: the way to the passable cells comes first

	LeavesKeepOut bool    // the body may swing over keep-outs
	InKeepOut     bool    // the base may cross them,
	Overhang      float64 // but not in this outer part of Radius, which is for the body to get clear

	inward costmap.Point // for a polygon that overlaps something solid: the direction in which it may reach no further,
	leeway float64       // but for this
}

// overlapLeeway is how much deeper a polygon that overlaps may go, since its depth is sampled.
const overlapLeeway = 0.05

// Allow completes an allowance whose End, Floor and LeavesKeepOut are set. It reaches a body's length.
func (r *Rule) Allow(a Allowance) Allowance {
	cell := a.End.Point().Floor()
	a.Radius, a.Cramped = r.Shape.Length, !r.Model.Open(cell)
	a.Tight = a.LeavesKeepOut || r.Gap(a.End, r.least).Gap < r.least
	if !a.Tight {
		return a
	}
	_, inKeepOut := r.Costs.KeepOutAt(cell)
	a.InKeepOut = a.LeavesKeepOut && inKeepOut
	toSolid := r.SolidGap(a.End, a.LeavesKeepOut).Gap
	toUncharted := r.standing(a.End, measurement{kind: uncharted, skipsKeepOuts: a.LeavesKeepOut}, r.least).Gap
	if a.Floor && toUncharted <= 0 {
		// An area that goes on beyond the body may be a wall, so the body goes no deeper into it.
		if beyond := r.standing(a.End, measurement{kind: uncharted, skipsFloorOf: &a}, r.least+1).Gap; beyond >= 1 {
			a.OnPatch, toUncharted = true, beyond
		}
	}
	if toSolid <= 0 && !r.Shape.Round() {
		a.inward, a.leeway = r.inward(&a), overlapLeeway
	}
	a.Solid, a.Uncharted = r.JustUnder(toSolid), r.JustUnder(min(toUncharted, max(toSolid, touch)))
	return a
}

// endCount returns how many allowances there are.
func (r *Rule) endCount() int { return 2 + len(r.Via) }

func (r *Rule) end(i int) *Allowance {
	switch i {
	case 0:
		return &r.Start
	case 1:
		return &r.Goal
	}
	return &r.Via[i-2]
}

func (r *Rule) anyEnd(is func(Allowance) bool) bool {
	for end := range r.endCount() {
		a := r.end(end)
		if is(*a) {
			return true
		}
	}
	return false
}

// JustUnder returns the least gap to ask of a body that has the given one, so that it can move at all.
func (r *Rule) JustUnder(gap float64) float64 {
	switch {
	case gap >= r.least:
		return r.least
	case gap > 0:
		return max(gap-2*Precision, gap/2)
	case r.Shape.Round():
		return gap - 2*Precision
	}
	return gap - overlapLeeway
}

// reaches reports whether the base can be in a cell while the allowance holds, or on its way to the next cell.
func (a *Allowance) reaches(cell costmap.Cell) bool {
	return costmap.Middle(cell).Distance(a.End.Point()) < a.Radius-a.Overhang+2
}

// crossings returns the shares of the segment between which a tight end's allowance holds, if it does anywhere.
func (a *Allowance) crossings(from, to costmap.Point) (enter, leave float64, ok bool) {
	if !a.Tight || a.End.Point().SquaredDistanceToSegment(from, to) > a.Radius*a.Radius {
		return 0, 0, false
	}
	along, toEnd := to.Sub(from), a.End.Point().Sub(from)
	squared := along.Dot(along)
	if squared < touch*touch {
		return 0, 1, true
	}
	aside := along.Cross(toEnd)
	middle, half := along.Dot(toEnd)/squared, math.Sqrt(positive(a.Radius*a.Radius*squared-aside*aside))/squared
	return max(0, middle-half), min(1, middle+half), true
}

// isFloor reports whether a cell of the map lay under the body at an end that makes floor of such cells.
func (r *Rule) isFloor(cell costmap.Cell, a *Allowance) bool {
	centre := costmap.Middle(cell)
	if !a.Floor || centre.Distance(a.End.Point()) > r.Shape.Reach+1 || !cell.In(r.Model.Bounds()) {
		return false
	}
	return r.Shape.gapAt(place(a.End, curves.Heading(a.End.Yaw), centre), 0.5) <= 0
}

// Relaxed reports whether an allowance may let the body have less than the margin, with its base near a point.
func (r *Rule) Relaxed(at costmap.Point) bool {
	for end := range r.endCount() {
		a := r.end(end)
		if !a.Tight {
			continue
		}
		reach := a.Radius
		if a.OnPatch {
			reach = max(reach, 2*r.Shape.Reach+r.Margin+2)
		}
		if at.Distance(a.End.Point()) <= reach {
			return true
		}
	}
	return false
}
