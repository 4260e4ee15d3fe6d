package tiles

import (
	"context"
	"math"
	"slices"
	"unsafe"

	"gridstar/costmap"
	"gridstar/planner/internal/search"
)

// Survey builds landmarks, each as far as can be from the others. It can be stopped and run again,
// and costs may rise meanwhile.
type Survey struct {
	model   *search.Model
	field   *Field // of the model without its one-way zones, until the region is known
	plain   estimate
	wanted  int
	budget  int // bytes; 0 builds all that are wanted, whether or not they pay
	marks   Landmarks
	slots   []int32 // of the region
	nearest []line  // for each of their lines, the cost from the nearest landmark
	detour  float64 // the most that the costs from any one landmark exceed the plain estimate, as a ratio
}

// NewSurvey begins a survey of the region around a passable cell. With a budget in bytes it builds
// no more landmarks than fit, and none where they would not pay.
func NewSurvey(model *search.Model, heuristic search.Heuristic, seed costmap.Cell, wanted, budget int) *Survey {
	s := &Survey{model: model, field: New(model.TwoWay(), search.None), plain: newEstimate(heuristic), wanted: min(wanted, maxActive), budget: budget}
	s.field.begin(seed, seed)
	return s
}

// Landmarks pay for their upkeep where routes from one of the first few are this much dearer than the plain estimate.
const (
	worthwhileDetour = 1.04
	trialLandmarks   = 3
)

// Run returns the landmarks, which may be nil, or the context's error.
func (s *Survey) Run(ctx context.Context) (*Landmarks, error) {
	s.field.catchUp()
	for {
		if _, err := s.field.spread(ctx, &search.Query{}, spot{tile: nowhere}, unreached, 0, math.MaxInt); err != nil {
			return nil, err
		}
		if s.slots == nil {
			s.measureRegion()
		} else {
			s.record()
		}
		next, found := s.farthest()
		count := s.marks.Count()
		if s.budget > 0 && count == min(trialLandmarks, s.wanted) && s.detour < worthwhileDetour {
			return nil, nil
		}
		if !found || count == s.wanted {
			return &s.marks, nil
		}
		s.field.outward = s.marks.isOutward(count)
		s.field.begin(next, next)
	}
}

// measureRegion sizes the tables by the flood from the seed, which is no landmark itself.
func (s *Survey) measureRegion() {
	f := s.field
	s.slots = slices.Sorted(slices.Values(f.touched))
	f.model = s.model
	s.marks = Landmarks{lanes: f.model.Lanes(), first: make([]int32, f.layout.slots()), size: 2 * (1 + len(s.slots)), rough: make([][maxActive]uint32, 1+len(s.slots))}
	s.marks.rough[0] = unreachedLine
	for i, slot := range s.slots {
		s.marks.first[slot] = int32(2 * (1 + i))
	}
	s.nearest = s.appendTable(make([]line, 0, s.marks.size))
	if s.budget > 0 {
		s.wanted = min(s.wanted, s.budget/(s.marks.size*int(unsafe.Sizeof(line{}))))
	}
}

func (s *Survey) appendTable(table []line) []line {
	table = append(table, unreachedLines[:]...)
	for _, slot := range s.slots {
		s.field.touch(int(slot))
		table = append(table, s.field.lines[2*slot:][:2]...)
	}
	return table
}

// record keeps the finished flood as a landmark's table.
func (s *Survey) record() {
	f, m := s.field, &s.marks
	if len(m.tables) == cap(m.tables) { // room for the trial first, and the rest only if it pays
		room := s.wanted
		if len(m.tables) == 0 {
			room = min(room, trialLandmarks)
		}
		m.tables = append(alignedSlice[line](room * m.size)[:0:room*m.size], m.tables...)
	}
	m.tables = s.appendTable(m.tables)
	table := m.tables[len(m.tables)-m.size:]
	if m.Count() == 1 {
		copy(s.nearest, table)
	}
	for i, slot := range s.slots {
		least := uint32(unreached)
		if f.layout.has(tile{int(slot) % f.layout.stride, int(slot) / f.layout.stride}) {
			for side := range len(sides{}) {
				least = min(least, slices.Min(m.along(f.layout.line(int(slot), side))[len(m.tables)-m.size][:]))
			}
		}
		m.rough[1+i][m.Count()-1] = least
	}
	var costs, estimates uint64
	for i := 2; i < len(table); i++ {
		for lane, cost := range &table[i] {
			s.nearest[i][lane] = min(s.nearest[i][lane], cost)
		}
		if cost := table[i][0]; cost != unreached {
			offset := f.layout.borderCell(s.lineNumber(i), 0).Sub(f.sources[0].cell())
			costs, estimates = costs+uint64(cost), estimates+uint64(s.plain.across(offset.X, offset.Y))
		}
	}
	s.detour = max(s.detour, float64(costs)/float64(estimates+1))
}

// lineNumber returns the field's number for a line of a table.
func (s *Survey) lineNumber(i int) int { return 2*int(s.slots[i/2-1]) + i%2 }

// farthest returns the passable border cell that is farthest from all landmarks, if any is not one.
func (s *Survey) farthest() (cell costmap.Cell, found bool) {
	most := uint32(0)
	for i := range s.nearest {
		for lane, cost := range &s.nearest[i] {
			if cost > most && cost != unreached {
				if at := s.field.layout.borderCell(s.lineNumber(i), lane); s.field.model.Open(at) {
					cell, most = at, cost
				}
			}
		}
	}
	return cell, most > 0
}
