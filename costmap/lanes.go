package costmap

import (
	"image"
	"iter"
	"math"
	"slices"
)

// Lane is a one-way zone, drawn on the cells of one map. Its points are in cell units.
type Lane struct {
	Name    string // for a person
	Heading Point  // a unit vector

	bounds image.Rectangle
	rows   [][][2]int // for each row of bounds, runs of columns, less the last
}

// Lanes is a map's one-way zones. It never changes, so any goroutine may read it.
type Lanes struct {
	all     []*Lane
	squares image.Rectangle
	near    [][]*Lane // for each square, the lanes that touch it
}

const squareShift = 6 // a square is 64 cells a side

// Lanes returns the one-way zones, or nil if none is on the map. The result is another whenever they change.
func (c *Costmap) Lanes() *Lanes { return c.overlay.lanes }

// lane draws a one-way zone. It returns nil if that misses the map.
func (p *pen) lane(zone Zone, name string) *Lane {
	sin, cos := math.Sincos(zone.Heading)
	l := &Lane{Name: name, Heading: Point{cos, sin}.Unrotate(Point{p.frame.cos, p.frame.sin})}
	var runs []image.Rectangle
	for _, polygon := range zone.Area {
		p.outline(polygon)
		p.scan(func(y, from, to int) { runs = append(runs, image.Rect(from, y, to, y+1)) })
	}
	if len(runs) == 0 {
		return nil
	}
	for _, run := range runs {
		l.bounds = l.bounds.Union(run)
	}
	l.rows = make([][][2]int, l.bounds.Dy())
	for _, run := range runs {
		row := &l.rows[run.Min.Y-l.bounds.Min.Y]
		*row = append(*row, [2]int{run.Min.X, run.Max.X})
	}
	return l
}

func newLanes(all []*Lane, g Geometry) *Lanes {
	if len(all) == 0 {
		return nil
	}
	ls := &Lanes{all: all, squares: squaresOf(g.Bounds())}
	ls.near = make([][]*Lane, ls.squares.Dx()*ls.squares.Dy())
	for _, l := range all {
		for y, row := range l.rows {
			for _, run := range row {
				for x := run[0] >> squareShift; x <= (run[1]-1)>>squareShift; x++ {
					near := &ls.near[(l.bounds.Min.Y+y)>>squareShift*ls.squares.Dx()+x]
					if len(*near) == 0 || (*near)[len(*near)-1] != l {
						*near = append(*near, l)
					}
				}
			}
		}
	}
	return ls
}

func squaresOf(cells image.Rectangle) image.Rectangle {
	return image.Rect(cells.Min.X>>squareShift, cells.Min.Y>>squareShift, (cells.Max.X-1)>>squareShift+1, (cells.Max.Y-1)>>squareShift+1)
}

// sameAs reports whether two sets of lanes, either of which may be nil, are alike.
func (ls *Lanes) sameAs(other *Lanes) bool {
	if ls == nil || other == nil {
		return ls == other
	}
	return slices.EqualFunc(ls.all, other.all, func(a, b *Lane) bool {
		return a.Name == b.Name && a.Heading == b.Heading && a.bounds == b.bounds && slices.EqualFunc(a.rows, b.rows, slices.Equal)
	})
}

// Near yields every lane that covers a cell of an area, some more than once, and perhaps others close by.
func (ls *Lanes) Near(area image.Rectangle) iter.Seq[*Lane] {
	return func(yield func(*Lane) bool) {
		squares := squaresOf(area).Intersect(ls.squares)
		for y := squares.Min.Y; y < squares.Max.Y; y++ {
			for _, near := range ls.near[y*ls.squares.Dx():][squares.Min.X:squares.Max.X] {
				for _, l := range near {
					if l.bounds.Overlaps(area) && !yield(l) {
						return
					}
				}
			}
		}
	}
}

// Runs returns the lane's columns in a row, as the first and the end of each run. They are read-only.
func (l *Lane) Runs(y int) [][2]int {
	if y < l.bounds.Min.Y || y >= l.bounds.Max.Y {
		return nil
	}
	return l.rows[y-l.bounds.Min.Y]
}

// laneRounding is a distance, in cells, that only rounding can have made.
const laneRounding = 1e-5

// Opposes reports whether a step has a component against the lane.
func (l *Lane) Opposes(step Point) bool { return step.Dot(l.Heading) < -laneRounding }

// Against returns a lane that the step from a to b goes against, and a cell in which it does, or else nil.
// A step that only touches a cell's corner is not in that cell. ls may be nil.
func (ls *Lanes) Against(a, b Point) (*Lane, Cell) {
	if ls == nil {
		return nil, Cell{}
	}
	return ls.against(a, b)
}

func (ls *Lanes) against(a, b Point) (*Lane, Cell) {
	box := image.Rectangle{a.Floor(), b.Floor()}.Canon()
	box.Max = box.Max.Add(Cell{X: 1, Y: 1})
	for l := range ls.Near(box) {
		if !l.Opposes(b.Sub(a)) {
			continue
		}
		least := laneRounding / a.Distance(b)
		for y := max(box.Min.Y, l.bounds.Min.Y); y < min(box.Max.Y, l.bounds.Max.Y); y++ {
			enterRow, leaveRow := sharesBetween(a.Y, b.Y, y, y+1)
			for _, run := range l.Runs(y) {
				enter, leave := sharesBetween(a.X, b.X, run[0], run[1])
				enter, leave = max(enter, enterRow, 0), min(leave, leaveRow, 1)
				if leave-enter > least {
					return l, a.Lerp(b, enter+least/2).Floor()
				}
			}
		}
	}
	return nil, Cell{}
}

// sharesBetween returns the shares of the way from one coordinate to another between which it lies in a range.
func sharesBetween(from, to float64, low, end int) (enter, leave float64) {
	switch {
	case from < to:
		return (float64(low) - from) / (to - from), (float64(end) - from) / (to - from)
	case from > to:
		return (float64(end) - from) / (to - from), (float64(low) - from) / (to - from)
	case float64(low) <= from && from < float64(end):
		return 0, 1
	}
	return 0, 0
}
