// Package safety is the safety rule, by plain geometry: the true body, swept along its whole motion, keeps
// the margin from the square of every obstacle, except that near an end it may be as tight as that end is.
// It reads the obstacles themselves, and none of the costs or distances that the searches go by.
// Lengths are in cells.
package safety

import (
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/search"
)

// touch is the least gap of a body that has no margin.
const touch = 1e-9

// Rule judges the motions of one body on one costmap, until its geometry changes.
// Copies share their scratch memory, so they are for one goroutine.
type Rule struct {
	Costs      *costmap.Costmap
	Model      *search.Model
	Shape      *Shape
	HalfSquare float64 // an obstacle reaches this far from its cell's centre
	Margin     float64
	Pivots     bool // the robot drives straight to each pose and turns there; otherwise it turns as it goes

	Start, Goal Allowance
	Via         []Allowance // of the points between that a path is asked to pass

	least   float64 // the margin, less what rounding and Precision can take from a gap
	scratch *scratch
}

type scratch struct {
	cells  []costmap.Cell
	motion []curves.Pose
	peaks  []uint8
}

// NewRule returns the rule for a body, with no allowances.
func NewRule(costs *costmap.Costmap, model *search.Model, body costmap.Body, pivots bool) Rule {
	const rounding = 2e-6 // metres; more than inflation allows itself
	resolution := costs.Geometry().Resolution
	return Rule{
		Costs: costs, Model: model, Shape: NewShape(body, resolution), Pivots: pivots,
		HalfSquare: body.HalfSquare / resolution, Margin: body.Margin / resolution,
		least:   max(touch, (body.Margin-rounding)/resolution-Precision),
		scratch: new(scratch),
	}
}

// Gap returns the nearest obstacle to the body at a pose, if one is within a limit.
func (r *Rule) Gap(pose curves.Pose, limit float64) Nearest {
	return r.standing(pose, measurement{kind: anyKind}, limit)
}

// SolidGap returns the nearest lethal cell, or keep-out unless they are skipped, if one is within the margin.
func (r *Rule) SolidGap(pose curves.Pose, skipsKeepOuts bool) Nearest {
	return r.standing(pose, measurement{kind: solid, skipsKeepOuts: skipsKeepOuts}, r.least)
}

// GapBesideKeepOuts returns the gap to the nearest obstacle that is no keep-out, up to a limit.
func (r *Rule) GapBesideKeepOuts(pose curves.Pose, limit float64) float64 {
	return r.standing(pose, measurement{kind: anyKind, skipsKeepOuts: true}, limit).Gap
}

func (r *Rule) standing(pose curves.Pose, m measurement, limit float64) Nearest {
	m.Gap, m.half = limit, r.HalfSquare
	r.measure(&m, []curves.Pose{pose})
	return m.Nearest
}

// Allows reports whether the robot may move evenly from one pose to another.
func (r *Rule) Allows(from, to curves.Pose) bool {
	if r.Walk(from.Point(), to.Point()).Blocked {
		return false
	}
	_, ok := r.Sweep([]curves.Pose{from, to})
	return ok
}

// Sweep moves the body evenly from each pose to the next; their yaws are not wrapped.
// If it breaks the rule, Sweep returns false and an obstacle that it comes too near.
func (r *Rule) Sweep(motion []curves.Pose) (Nearest, bool) {
	if len(motion) == 1 {
		motion = []curves.Pose{motion[0], motion[0]}
	}
	plain := 0 // the first of the steps so far that no allowance touches
	tight := r.Start.Tight || r.Goal.Tight || len(r.Via) > 0
	for i := 1; i < len(motion) && tight; i++ {
		cuts := make([]float64, 0, 6)
		for end := range r.endCount() {
			a := r.end(end)
			if enter, leave, ok := a.crossings(motion[i-1].Point(), motion[i].Point()); ok {
				cuts = append(cuts, enter, leave)
			}
		}
		if len(cuts) == 0 {
			continue
		}
		if hit, ok := r.keepsMargin(motion[plain:i]); !ok {
			return hit, false
		}
		cuts, plain = append(cuts, 0, 1), i
		slices.Sort(cuts)
		for k := 1; k < len(cuts); k++ {
			if cuts[k]-cuts[k-1] < touch {
				continue
			}
			if hit, ok := r.keepsAllowances(motion[i-1].Lerp(motion[i], cuts[k-1]), motion[i-1].Lerp(motion[i], cuts[k])); !ok {
				return hit, false
			}
		}
	}
	return r.keepsMargin(motion[plain:])
}

// keepsMargin is Sweep for steps that no allowance touches.
func (r *Rule) keepsMargin(motion []curves.Pose) (Nearest, bool) {
	if len(motion) < 2 {
		return Nearest{}, true
	}
	return r.keeps(motion, measurement{kind: anyKind}, r.least)
}

// keepsAllowances is Sweep for a step that does not cross the edge of an allowance.
func (r *Rule) keepsAllowances(from, to curves.Pose) (Nearest, bool) {
	toSolid, toUncharted, leaves := r.least, r.least, false
	for end := range r.endCount() {
		a := r.end(end)
		if a.Tight && a.End.Point().Distance(from.Point().Lerp(to.Point(), 0.5)) <= a.Radius {
			toSolid, toUncharted, leaves = min(toSolid, a.Solid), min(toUncharted, a.Uncharted), leaves || a.LeavesKeepOut
		}
	}
	if hit, digs := r.digsIn(from, to); digs {
		return hit, false
	}
	step := []curves.Pose{from, to}
	if toSolid == toUncharted {
		return r.keeps(step, measurement{kind: anyKind, skipsKeepOuts: leaves}, toSolid)
	}
	if hit, ok := r.keeps(step, measurement{kind: solid, skipsKeepOuts: leaves}, toSolid); !ok {
		return hit, false
	}
	return r.keeps(step, measurement{kind: uncharted, skipsKeepOuts: leaves}, toUncharted)
}

func (r *Rule) keeps(motion []curves.Pose, m measurement, least float64) (Nearest, bool) {
	m.Gap, m.half, m.firstWillDo = least, r.HalfSquare, true
	if r.Start.OnPatch && m.kind != solid {
		m.skipsFloorOf = &r.Start
	}
	chinks := !r.Shape.Round() && r.HalfSquare < 0.5 // a corner of the body can slip between smaller squares
	m.outlineOnly = r.Shape.holdsBase && !chinks && m.skipsFloorOf == nil && !m.skipsKeepOuts
	r.measure(&m, motion)
	return m.Nearest, !m.found
}
