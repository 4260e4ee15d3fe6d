package tiles

import (
	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// Without landmarks, whole plateaus of tiles have the same key. Most lead nowhere, and are covered with the fewest visits
// from the far end on. The first one, and any that proves wide, may be open ground up to the target, so it is dived through.

// plateau is the latest run of visits with one key.
type plateau struct {
	key    uint32
	visits int
}

// widePlateau is the number of visits after which a plateau is dived through.
const widePlateau = 64

func (p *plateau) visit(key uint32) {
	if key > p.key {
		*p = plateau{key: key}
	}
	p.visits++
}

// rank orders the tiles that have the same key.
func (f *Field) rank(t tile, key uint32) uint32 {
	const narrowness, scale = 8, 5 // of a dive, and the bits that are dropped
	along, aside := f.line.along(t.middle()), f.line.aside(t.middle())
	switch {
	case f.estimate.landmarks > 0:
		return uint32((along + aside) >> scale)
	case key <= f.plateau.key && f.plateau.visits >= widePlateau:
		return uint32((along + narrowness*aside) >> scale)
	}
	return ^uint32(along >> scale)
}

// straightLine breaks ties toward the line between the ends of a route. It uses whole numbers
// only, so that every processor picks the same route.
type straightLine struct {
	from, span     costmap.Cell
	axial, oblique costmap.Cell // the two moves that the line runs between
}

func newStraightLine(from, to costmap.Cell) straightLine {
	l := straightLine{from: from, span: to.Sub(from)}
	l.oblique = costmap.Cell{X: 1 | l.span.X>>31, Y: 1 | l.span.Y>>31}
	l.axial = costmap.Cell{X: l.oblique.X}
	if search.Abs(l.span.Y) > search.Abs(l.span.X) {
		l.axial = costmap.Cell{Y: l.oblique.Y}
	}
	return l
}

// aside returns a cell's distance from the line, times the line's length.
func (l *straightLine) aside(c costmap.Cell) int {
	return search.Abs((c.X-l.from.X)*l.span.Y - (c.Y-l.from.Y)*l.span.X)
}

// along returns a cell's distance from the line's first end in its direction, times its length.
func (l *straightLine) along(c costmap.Cell) int {
	return search.Abs((c.X-l.from.X)*l.span.X + (c.Y-l.from.Y)*l.span.Y)
}
