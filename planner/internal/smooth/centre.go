package smooth

import (
	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// Costs tell only cells apart, so in a gap an even number of cells wide the route runs half a cell
// off the middle. Where the gap is barely wider than the robot, that half cell is all the room there is.
const (
	mostShift = 0.5
	taper     = 8.0 // the distance over which a shift fades
)

// centre shifts points, about spacing apart, that have less than half a cell to spare toward more room.
// It changes nothing unless the result is safe, no tighter, and within a cost.
func (s *Smoother) centre(points []costmap.Point, spacing, mostCost float64) {
	last := len(points) - 1
	enough, fade := s.rule.Margin+mostShift, int(min(taper/spacing, 64))
	s.shifts = s.shifts[:0]
	for i := 1; i < last; i++ {
		if s.gapAtLeast(s.lineOfSight.raster.At(points[i].Floor())) >= enough {
			continue
		}
		shift := s.roomiestShift(points[i], leftOf(points, i), enough)
		if shift != 0 && len(s.shifts) == 0 {
			s.shifts = append(s.shifts, make([][2]float64, len(points))...)
		}
		for j := max(1, i-fade); shift != 0 && j <= min(last-1, i+fade); j++ {
			share := min(ease(fade+1-max(i-j, j-i), fade+1), ease(min(j, last-j), fade+1))
			s.shifts[j] = [2]float64{min(s.shifts[j][0], shift*share), max(s.shifts[j][1], shift*share)}
		}
	}
	if len(s.shifts) == 0 {
		return
	}
	s.curve = append(s.curve[:0], points...)
	for i := 1; i < last; i++ {
		s.curve[i] = points[i].Add(leftOf(points, i).Scale(s.shifts[i][0] + s.shifts[i][1]))
	}
	before, after := enough, enough
	for i := 1; i <= last; i++ {
		if s.curve[i-1] == points[i-1] && s.curve[i] == points[i] {
			continue
		}
		if !s.safe(s.curve[i-1], s.curve[i]) {
			return
		}
		before, after = s.gap(points[i], before), s.gap(s.curve[i], after)
	}
	if after >= before && s.Cost(s.curve) <= mostCost {
		copy(points, s.curve)
	}
}

func (s *Smoother) gap(at costmap.Point, limit float64) float64 {
	return s.rule.Gap(curves.At(at, 0), limit).Gap
}

// roomiestShift returns the least sideways shift that gives a point the most clearance, up to enough.
func (s *Smoother) roomiestShift(point, left costmap.Point, enough float64) (best float64) {
	const worthwhile = 0.05
	most := s.gap(point, enough)
	for _, share := range [...]float64{0.3, -0.3, 0.6, -0.6, 0.97, -0.97} { // not quite to a border between cells
		if most > enough-worthwhile {
			break
		}
		at := point.Add(left.Scale(share * mostShift))
		if room := s.gap(at, enough); room > most+worthwhile {
			best, most = share*mostShift, room
		}
	}
	return best
}

// leftOf returns the unit vector to the left of a polyline at one of its inner points.
func leftOf(points []costmap.Point, i int) costmap.Point {
	along := points[i+1].Sub(points[i-1])
	return costmap.Point{X: -along.Y, Y: along.X}.Scale(1 / max(rounding, points[i+1].Distance(points[i-1])))
}

// ease rises smoothly from 0 to 1 as step goes from 0 to steps.
func ease(step, steps int) float64 {
	t := min(1, float64(step)/float64(steps))
	return t * t * (3 - 2*t)
}
