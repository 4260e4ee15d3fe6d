package costmap

import (
	"bytes"
	"fmt"
)

// overlay is a site's rules drawn on the cells of one map. With no rules it is empty.
type overlay struct {
	rows   []overlayRow
	lanes  *Lanes
	missed []string // the rules that touch no cell
}

type overlayRow struct {
	costs    []uint8 // nil if no rule touches the row
	keepOuts []namedSpan
}

// namedSpan is the columns of a keep-out zone, less the last.
type namedSpan struct {
	from, to int
	name     string
}

func (o *overlay) row(y int) overlayRow {
	if o.rows == nil {
		return overlayRow{}
	}
	return o.rows[y]
}

func (r overlayRow) costsOr(blank []uint8) []uint8 {
	if r.costs == nil {
		return blank
	}
	return r.costs
}

func (o *overlay) warnings(g Geometry) []string {
	if len(o.missed) == 0 {
		return nil
	}
	others := ""
	if len(o.missed) > 1 {
		others = fmt.Sprintf(" (as do %d more)", len(o.missed)-1)
	}
	far := g.Frame().ToWorld(Point{float64(g.Width), float64(g.Height)})
	return []string{fmt.Sprintf("%s lies off the map%s and has no effect: the map runs from %v to %v; "+
		"check that the rule is in metres in the map's frame", o.missed[0], others, g.Origin.Point(), far)}
}

// applyRules raises at most 64 costs to those of the rules, and returns a bit for each keep-out.
// Only a keep-out replaces Unknown: a graded cost would open the cell.
func applyRules(costs, rules []uint8) (keepOut uint64) {
	var none [wordBits]uint8
	if bytes.Equal(rules, none[:len(rules)]) {
		return 0
	}
	for i, rule := range rules {
		if rule == Lethal {
			costs[i] = Lethal
			keepOut |= 1 << i
		} else {
			costs[i] = max(costs[i], rule)
		}
	}
	return keepOut
}
