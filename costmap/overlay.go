package costmap

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/paulmach/orb"
)

// overlay is a site's rules drawn on the cells of one map. With no rules it is empty.
type overlay struct {
	rows   []overlayRow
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

// pen draws rules on an overlay.
type pen struct {
	scanner
	frame Frame
	rows  []overlayRow
	cost  uint8
	name  string // of the keep-out zone being drawn, if any
	hit   bool   // some cell has been drawn on
}

func newOverlay(o Options, g Geometry) overlay {
	site := o.Site
	if len(site.Masks)+len(site.Zones) == 0 {
		return overlay{}
	}
	p := pen{scanner: newScanner(g), frame: g.Frame(), rows: make([]overlayRow, g.Height)}
	var missed []string
	o.MapIsCostmap = false // a mask is plain occupancy, whatever the map is
	maskCosts := newCostTable(o)
	for i, mask := range site.Masks {
		p.hit = false
		if marked := p.mask(mask, maskCosts); marked && !p.hit {
			missed = append(missed, site.maskName(i))
		}
	}
	for i, zone := range site.Zones {
		p.hit, p.cost, p.name = false, zone.Cost, ""
		if zone.KeepOut {
			p.cost, p.name = Lethal, site.zoneName(i)
		}
		for _, polygon := range zone.Area {
			p.polygon(polygon)
		}
		if !p.hit {
			missed = append(missed, site.zoneName(i))
		}
	}
	return overlay{p.rows, missed}
}

func (p *pen) polygon(polygon orb.Polygon) {
	for _, ring := range polygon {
		last := ring[len(ring)-1]
		from := p.frame.ToGrid(Point{last[0], last[1]})
		for _, corner := range ring {
			to := p.frame.ToGrid(Point{corner[0], corner[1]})
			p.addEdge(from, to)
			from = to
		}
	}
	p.scan(p.span)
}

// mask draws each run of equal mask cells, and reports whether any has a cost.
func (p *pen) mask(mask *Grid, costs *costTable) (marked bool) {
	// The mask's cell units become the map's: a shift by origin, a turn and a change of scale.
	origin := p.frame.ToGrid(mask.Origin.Point())
	sin, cos := math.Sincos(mask.Origin.Yaw)
	step := Frame{sin: p.frame.sin, cos: p.frame.cos, resolution: p.frame.resolution / mask.Resolution}.ToGrid(Point{cos, sin})
	place := func(x, y int) Point {
		u, v := float64(x), float64(y)
		return Point{origin.X + float64(u*step.X) - float64(v*step.Y), origin.Y + float64(u*step.Y) + float64(v*step.X)}
	}
	parallel := step.X > 0 && math.Abs(step.Y)*float64(max(mask.Width, mask.Height)) < p.margin/2
	defer func(margin float64) { p.margin = margin }(p.margin)
	p.margin = min(p.margin, mask.Resolution/p.frame.resolution/4) // no mask cell is thin enough to hide in it

	for y := range mask.Height {
		values := asBytes(mask.Data)[y*mask.Width:][:mask.Width]
		for to := 0; to < len(values); {
			from := to
			to += runLength(values[from:])
			if p.cost = costs[values[from]]; p.cost == Free || p.cost == Unknown {
				continue
			}
			marked = true
			if parallel {
				p.box(place(from, y), place(to, y+1))
				continue
			}
			corners := [...]Point{place(from, y), place(to, y), place(to, y+1), place(from, y+1)}
			for i, corner := range corners {
				p.addEdge(corner, corners[(i+1)%len(corners)])
			}
			p.scan(p.span)
		}
	}
	return marked
}

// runLength returns how many of the first values are equal.
func runLength(values []uint8) int {
	n, eight := 0, uint64(values[0])*0x0101010101010101
	for n+8 <= len(values) && binary.LittleEndian.Uint64(values[n:]) == eight {
		n += 8
	}
	for n < len(values) && values[n] == values[0] {
		n++
	}
	return n
}

// box draws the cells that an upright rectangle, in cell units, overlaps.
func (p *pen) box(low, high Point) {
	left, right := p.overlapped(low.X, high.X, p.width)
	bottom, top := p.overlapped(low.Y, high.Y, p.height)
	for y := bottom; y < top; y++ {
		p.span(y, left, right)
	}
}

// span draws columns of one row, less the last.
func (p *pen) span(y, from, to int) {
	if from >= to {
		return
	}
	p.hit = true
	row := &p.rows[y]
	if row.costs == nil {
		row.costs = make([]uint8, p.width)
	}
	cells, cost := row.costs[from:to], p.cost
	for i, was := range cells {
		cells[i] = max(was, cost)
	}
	if p.name != "" {
		row.keepOuts = append(row.keepOuts, namedSpan{from, to, p.name})
	}
}
