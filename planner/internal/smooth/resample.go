package smooth

import (
	"math"
	"slices"

	"gridstar/costmap"
)

// resample appends evenly spaced points along a safe polyline, all but its first. Where a chord between
// them would not be safe, or would take the cost above the route's, the polyline's own vertex stays,
// and each side is spaced evenly.
func (s *Smoother) resample(out, line []costmap.Point, spacing float64) []costmap.Point {
	s.sums = append(s.sums[:0], stretch{})
	for i := 1; i < len(line); i++ {
		s.sums = append(s.sums, stretch{length: s.sums[i-1].length + line[i-1].Distance(line[i])})
	}
	return s.resampleBetween(out, line, 0, len(line)-1, spacing)
}

func (s *Smoother) resampleBetween(out, line []costmap.Point, from, to int, spacing float64) []costmap.Point {
	for {
		spaced, pinned := s.space(out, line, from, to, spacing)
		if pinned == to {
			return spaced
		}
		out, from = s.resampleBetween(spaced[:len(out)], line, from, pinned, spacing), pinned
	}
}

// space appends even points from one vertex to another. It returns that vertex or, at the first
// chord that will not serve, the vertex that the chord misses by most.
func (s *Smoother) space(out, line []costmap.Point, from, to int, spacing float64) ([]costmap.Point, int) {
	begin, length := s.sums[from].length, s.sums[to].length-s.sums[from].length
	if length < rounding {
		out[len(out)-1] = line[to]
		return out, to
	}
	count := max(1, int(math.Round(length/spacing)))
	out = slices.Grow(out, count)
	step, next := length/float64(count), from+1 // the vertex ahead
	var back costmap.Point                      // the unit vector from it to the one before
	for i := 1; i <= count; i++ {
		passed, point := next, line[to]
		if i < count {
			along := begin + step*float64(i)
			for s.sums[next].length < along {
				next++
			}
			if i == 1 || next > passed {
				back = line[next-1].Sub(line[next]).Scale(1 / (s.sums[next].length - s.sums[next-1].length))
			}
			point = line[next].Add(back.Scale(s.sums[next].length - along))
		} else {
			next = to
		}
		if previous := out[len(out)-1]; next > passed && !s.chordServes(previous, line[passed:next], point) {
			return out, passed + farthest(line[passed:next], previous, point)
		}
		out = append(out, point)
	}
	return out, to
}

// chordServes reports whether the chord ab may replace the vertices between them.
func (s *Smoother) chordServes(a costmap.Point, between []costmap.Point, b costmap.Point) bool {
	extra := s.weigh(a, b).cost() - s.weigh(a, between[0]).cost() - s.Cost(between) - s.weigh(between[len(between)-1], b).cost()
	if extra > s.spare+rounding {
		return false
	}
	s.spare -= max(0, extra) // a saving is not banked, since this chord may yet be dropped
	return s.safe(a, b)
}

// farthest returns the place of the point that lies farthest from the line through a and b.
func farthest(points []costmap.Point, a, b costmap.Point) int {
	best, most := 0, -1.0
	for i, p := range points {
		if aside := math.Abs(b.Sub(a).Cross(p.Sub(a))); aside > most {
			best, most = i, aside
		}
	}
	return best
}
