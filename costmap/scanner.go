package costmap

import (
	"cmp"
	"math"
	"slices"
)

// scanner finds the cells that a polygon overlaps, a row at a time: those that its outline passes
// through, and those whose centre it holds by the even-odd rule. All is in cell units.
type scanner struct {
	width, height int
	margin        float64 // a shape that enters a cell by no more than this only touches it
	edges, active []edge
	crossings     []int
	spans         [][2]int
}

// edge is a side of a polygon, and the rows that it passes through, less the last.
type edge struct {
	low, high   Point
	bottom, top int
}

func newScanner(g Geometry) scanner {
	// ROS sends a resolution as a float32, and origins often pass through one. The margin is
	// what that rounding can move a cell's side by.
	const float32Step, least, most = 1.0 / (1 << 23), 1e-6, 0.01
	cells := float64(max(g.Width, g.Height)) + max(math.Abs(g.Origin.X), math.Abs(g.Origin.Y))/g.Resolution
	return scanner{width: g.Width, height: g.Height, margin: min(least+float64(cells*float32Step), most)}
}

// overlapped returns the cells of a row or column of the given size that an interval enters, less the last.
func (s *scanner) overlapped(low, high float64, size int) (from, to int) {
	return clampIndex(math.Floor(low+s.margin), size), clampIndex(math.Ceil(high-s.margin), size)
}

func clampIndex(v float64, size int) int {
	if v > 0 {
		return int(min(v, float64(size)))
	}
	return 0
}

func (s *scanner) addEdge(a, b Point) {
	if a.Y > b.Y {
		a, b = b, a
	}
	if bottom, top := s.overlapped(a.Y, b.Y, s.height); bottom < top {
		s.edges = append(s.edges, edge{a, b, bottom, top})
	}
}

// xAt returns where an edge that is not level reaches a height.
func (e *edge) xAt(y float64) float64 {
	return e.low.X + float64((e.high.X-e.low.X)*clamp01((y-e.low.Y)/(e.high.Y-e.low.Y)))
}

// scan reports the columns from one to another, less the last, that the polygon of the added edges
// overlaps in each row, and forgets the edges.
func (s *scanner) scan(report func(y, from, to int)) {
	slices.SortFunc(s.edges, func(a, b edge) int { return cmp.Compare(a.bottom, b.bottom) })
	waiting := s.edges
	for y := 0; len(waiting)+len(s.active) > 0; y++ {
		if len(s.active) == 0 {
			y = waiting[0].bottom
		}
		for ; len(waiting) > 0 && waiting[0].bottom == y; waiting = waiting[1:] {
			s.active = append(s.active, waiting[0])
		}
		s.scanRow(y, report)
		s.active = slices.DeleteFunc(s.active, func(e edge) bool { return e.top == y+1 })
	}
	s.edges = s.edges[:0]
}

func (s *scanner) scanRow(y int, report func(y, from, to int)) {
	s.crossings, s.spans = s.crossings[:0], s.spans[:0]
	floor := float64(y)
	for i := range s.active {
		e := &s.active[i]
		enters, leaves := e.low.X, e.high.X
		if e.low.Y < e.high.Y {
			enters, leaves = e.xAt(floor+s.margin), e.xAt(floor+1-s.margin)
		}
		if from, to := s.overlapped(min(enters, leaves), max(enters, leaves), s.width); from < to {
			s.spans = append(s.spans, [2]int{from, to})
		}
		if middle := floor + 0.5; e.low.Y <= middle && middle < e.high.Y {
			s.crossings = append(s.crossings, clampIndex(math.Ceil(e.xAt(middle)-0.5), s.width))
		}
	}
	slices.Sort(s.crossings)
	for i := 1; i < len(s.crossings); i += 2 {
		if from, to := s.crossings[i-1], s.crossings[i]; from < to {
			s.spans = append(s.spans, [2]int{from, to})
		}
	}
	slices.SortFunc(s.spans, func(a, b [2]int) int { return cmp.Compare(a[0], b[0]) })
	for i := 0; i < len(s.spans); {
		from, to := s.spans[i][0], s.spans[i][1]
		for i++; i < len(s.spans) && s.spans[i][0] <= to; i++ {
			to = max(to, s.spans[i][1])
		}
		report(y, from, to)
	}
}
