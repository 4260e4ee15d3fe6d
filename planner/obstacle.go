package planner

import (
	"errors"
	"fmt"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// Obstacle is what blocks a path that was once safe.
type Obstacle struct {
	Place  costmap.Point // in the map's frame
	Sensed bool
	name   string
}

func (o Obstacle) String() string { return fmt.Sprintf("%s at %v", o.name, o.Place) }

// Obstacle returns what blocks the rest of the path, if anything does. If some obstacle cuts the path's end off from
// the robot, it is that one, and otherwise the first.
func (t *Tracker) Obstacle() (Obstacle, bool) {
	p, beyond := t.planner, *t
	p.catchUp()
	regions := p.router.regions()
	coreAt := func(s station) costmap.Cell { return p.robot.body.Core(p.scale.toGrid(s.Pose)).Floor() }
	isOpen := func(s station) bool { return coreAt(s).In(p.router.model.Bounds()) && p.router.model.Open(coreAt(s)) }
	ahead := t.motion[t.at.station : len(t.motion)-1]
	if first := slices.IndexFunc(ahead, isOpen); first >= 0 {
		for i, s := range ahead {
			if i > 0 && isOpen(s) && regions.At(coreAt(s)) == regions.At(coreAt(ahead[first])) {
				beyond.at = progress{station: t.at.station + i}
			}
		}
	}
	for _, from := range [2]*Tracker{&beyond, t} {
		if unsafe, ok := errors.AsType[*unsafeError](from.Check()); ok {
			return p.obstacleNear(unsafe.at), true
		}
	}
	return Obstacle{}, false
}

// obstacleNear returns the obstacle that is in a cell, or that keeps the base out of it.
func (p *Planner) obstacleNear(cell costmap.Cell) Obstacle {
	rule := &p.robot.rule
	if p.costs.At(cell) == costmap.Inscribed {
		if nearest := rule.Gap(curves.At(costmap.Middle(cell), 0), rule.Margin+2); nearest.Gap < rule.Margin+2 {
			cell = nearest.Cell
		}
	}
	name, _ := nameOf(p.costs, cell)
	return Obstacle{p.scale.geometry.Centre(cell), p.costs.Sensed(cell), name}
}
