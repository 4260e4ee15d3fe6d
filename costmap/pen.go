package costmap

import (
	"encoding/binary"
	"math"

	"github.com/paulmach/orb"
)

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
	o.MapIsCostmap, o.RawCosts = false, false // a mask is plain occupancy, whatever the map is
	maskCosts := newCostTable(o)
	for i, mask := range site.Masks {
		p.hit = false
		if marked := p.mask(mask, maskCosts); marked && !p.hit {
			missed = append(missed, site.maskName(i))
		}
	}
	var lanes []*Lane
	for i, zone := range site.Zones {
		p.hit, p.cost, p.name = false, zone.Cost, ""
		if zone.KeepOut {
			p.cost, p.name = Lethal, site.zoneName(i)
		}
		for _, polygon := range zone.Area {
			if p.cost != Free {
				p.outline(polygon)
				p.scan(p.span)
			}
		}
		if zone.OneWay && !zone.KeepOut {
			if lane := p.lane(zone, site.zoneName(i)); lane != nil {
				p.hit, lanes = true, append(lanes, lane)
			}
		}
		if !p.hit {
			missed = append(missed, site.zoneName(i))
		}
	}
	return overlay{p.rows, newLanes(lanes, g), missed}
}

func (p *pen) outline(polygon orb.Polygon) {
	for _, ring := range polygon {
		last := ring[len(ring)-1]
		from := p.frame.ToGrid(Point{last[0], last[1]})
		for _, corner := range ring {
			to := p.frame.ToGrid(Point{corner[0], corner[1]})
			p.addEdge(from, to)
			from = to
		}
	}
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
	if cells[0] == Lethal && runLength(cells) == len(cells) { // an earlier rule has the cells, and gives them its name
		return
	}
	for i, was := range cells {
		cells[i] = max(was, cost)
	}
	if p.name != "" {
		row.keepOuts = append(row.keepOuts, namedSpan{from, to, p.name})
	}
}
