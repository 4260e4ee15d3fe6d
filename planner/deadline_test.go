package planner

import (
	"context"
	"errors"
	"testing"

	"github.com/paulmach/orb"

	"gridstar/costmap"
)

// endingContext ends once it has been looked at so often, and counts the looks after that.
type endingContext struct {
	context.Context
	looksLeft int
	err       error
}

func (c *endingContext) Err() error {
	if c.looksLeft--; c.looksLeft < 0 {
		return c.err
	}
	return nil
}

// Whichever look finds the context ended, in whichever stage, the plan ends with that and soon.
func TestEveryStageObeysTheDeadlineAndACancel(t *testing.T) {
	zoned := disc(0.22)
	zoned.Site.Zones = []costmap.Zone{{KeepOut: true, Area: orb.MultiPolygon{orb.Bound{Min: orb.Point{1, 1}, Max: orb.Point{5, 5}}.ToPolygon()}}}
	doors := walled(12, 6, 0.05, [4]float64{4, 0, 4.1, 4}, [4]float64{8, 2, 8.1, 6})
	for name, c := range map[string]struct {
		p          *Planner
		leastLooks int
	}{
		"escape":  {build(t, blank(400, 200, 0.03), zoned, func(o *Options) { o.KeepoutEscapeDistance = 12 }), 1000},
		"dense":   {build(t, doors, disc(0.22), func(o *Options) { o.PoseSpacing = 0.001 }), 3},
		"polygon": {build(t, doors, rectangle(0.65, 0.15, 0.2, 0.2)), 20},
		"car":     {build(t, doors, rectangle(0.65, 0.15, 0.2, 0.2), func(o *Options) { o.MotionModel = MotionReedsShepp }), 30},
	} {
		const endless = 1 << 30
		request, whole := between(3, 3, 11, 3), &endingContext{t.Context(), endless, nil}
		if _, err := c.p.Plan(whole, request); err != nil || endless-whole.looksLeft < c.leastLooks {
			t.Fatalf("%s: %d looks, and %v", name, endless-whole.looksLeft, err)
		}
		for looks := endless - whole.looksLeft - 1; looks > 0; looks /= 2 {
			for cause, want := range map[error]error{context.Canceled: context.Canceled, context.DeadlineExceeded: ErrTimeout} {
				if _, err := c.p.Plan(&endingContext{t.Context(), looks, cause}, request); !errors.Is(err, want) {
					t.Errorf("%s: ended at look %d by %v, it gives %v", name, looks, cause, err)
				}
			}
		}
	}
}
