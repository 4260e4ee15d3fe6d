// Package sensed keeps the obstacles that sensors report, and marks them on a costmap as a layer of their own.
// It reads no clock. Points are in the map's frame, and lengths in metres.
package sensed

import (
	"fmt"
	"slices"
	"time"

	"gridstar/costmap"
)

// MaxMarks is how many cells each sensor may have marked at once.
const MaxMarks = 1 << 20

var errTooMany = fmt.Errorf("it marks more than the limit of %d cells", MaxMarks)

// Layer is the marks of a laser and of an obstacle grid. Each clears only its own. The zero value has none,
// and is for one goroutine.
type Layer struct {
	costs    *costmap.Costmap
	geometry costmap.Geometry
	frame    costmap.Frame

	scan, grid      marks
	gridSeen        time.Time      // the time of the latest grid's marks
	echoes          []echo         // of the latest scan
	marked, cleared []costmap.Cell // since the costmap was last told
}

// marks is one sensor's obstacles, one for each cell.
type marks struct {
	list   []mark
	index  map[costmap.Cell]int
	oldest time.Time // no mark was last seen before this
}

type mark struct {
	cell costmap.Cell
	at   costmap.Point
	seen time.Time
}

// Attach lays the marks over a costmap, which may be a new one or have a new geometry. Call it before all else.
func (l *Layer) Attach(costs *costmap.Costmap) {
	if costs == l.costs && costs.Geometry() == l.geometry {
		return
	}
	l.costs, l.geometry, l.frame = costs, costs.Geometry(), costs.Geometry().Frame()
	for _, source := range l.sources() {
		earlier := source.list
		*source = marks{}
		for _, m := range earlier {
			l.mark(source, m.at, m.seen)
		}
	}
	l.flush()
}

func (l *Layer) sources() [2]*marks { return [2]*marks{&l.scan, &l.grid} }

// Oldest returns a time before which no mark was last seen, and false if there is no mark.
func (l *Layer) Oldest() (oldest time.Time, ok bool) {
	for _, source := range l.sources() {
		if len(source.list) > 0 && (!ok || source.oldest.Before(oldest)) {
			oldest, ok = source.oldest, true
		}
	}
	return oldest, ok
}

// Expire forgets the marks that have not been seen for a lifetime. What the latest grid shows is still seen.
func (l *Layer) Expire(now time.Time, lifetime time.Duration) {
	until := now.Add(-lifetime)
	for i := range l.grid.list {
		if m := &l.grid.list[i]; m.seen.Equal(l.gridSeen) {
			m.seen = now
		}
	}
	l.gridSeen = now
	for _, source := range l.sources() {
		if len(source.list) == 0 || source.oldest.After(until) {
			continue
		}
		l.clear(source, func(m *mark) bool { return !m.seen.After(until) })
		if len(source.list) > 0 {
			source.oldest = slices.MinFunc(source.list, func(a, b mark) int { return a.seen.Compare(b.seen) }).seen
		}
	}
	l.flush()
}

// Clear forgets all marks.
func (l *Layer) Clear() {
	for _, source := range l.sources() {
		l.clear(source, func(*mark) bool { return true })
	}
	l.flush()
}

// mark notes an obstacle, if it is on the map. It reports false if the source is full.
func (l *Layer) mark(source *marks, at costmap.Point, seen time.Time) bool {
	inGrid := l.frame.ToGrid(at)
	if !(inGrid.X >= 0 && inGrid.Y >= 0 && inGrid.X < float64(l.geometry.Width) && inGrid.Y < float64(l.geometry.Height)) {
		return true
	}
	m := mark{inGrid.Floor(), at, seen}
	if len(source.list) == 0 || seen.Before(source.oldest) {
		source.oldest = seen
	}
	if i, known := source.index[m.cell]; known {
		source.list[i] = m
		return true
	}
	if len(source.list) == MaxMarks {
		return false
	}
	if source.index == nil {
		source.index = map[costmap.Cell]int{}
	}
	source.index[m.cell] = len(source.list)
	source.list, l.marked = append(source.list, m), append(l.marked, m.cell)
	return true
}

// clear removes those of a source's marks that are gone.
func (l *Layer) clear(source *marks, gone func(*mark) bool) {
	for i := len(source.list) - 1; i >= 0; i-- {
		if !gone(&source.list[i]) {
			continue
		}
		cell, last := source.list[i].cell, source.list[len(source.list)-1]
		source.list[i], source.index[last.cell] = last, i
		source.list = source.list[:len(source.list)-1]
		delete(source.index, cell)
		l.cleared = append(l.cleared, cell)
	}
}

// flush tells the costmap what has changed.
func (l *Layer) flush() {
	l.cleared = slices.DeleteFunc(l.cleared, func(cell costmap.Cell) bool {
		_, byScan := l.scan.index[cell]
		_, byGrid := l.grid.index[cell]
		return byScan || byGrid
	})
	if len(l.marked)+len(l.cleared) > 0 {
		l.costs.Sense(l.marked, l.cleared)
	}
	l.marked, l.cleared = l.marked[:0], l.cleared[:0]
}
