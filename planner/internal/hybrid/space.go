package hybrid

import (
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/body"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/escape"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/search"
)

// Space is where a vehicle may go.
type Space struct {
	Model   *search.Model
	Checker safety.Checker
	Body    *body.Body     // nil for a disc
	Floor   float64        // the least clearance allowed
	Escape  *escape.Escape // nil unless the start is too close to an obstacle
}

// chords returns how many chords stand for a piece: each is at most a cell long, and turns by little.
func chords(p curves.Piece) int {
	const mostTurn = 0.2
	return int(math.Ceil(max(math.Abs(p.Length), math.Abs(p.Turn)/mostTurn, 1) - 1e-9))
}

// drive returns what a piece costs beyond its effort, and whether it is safe and that is within a limit.
func (s *Space) drive(from costmap.Pose, p curves.Piece, limit float64) (penalty float64, ok bool) {
	penalty, ok = s.weigh(from, p, limit)
	return penalty, ok && s.sweep(from, p)
}

// weigh is drive without the polygon.
func (s *Space) weigh(from costmap.Pose, p curves.Piece, limit float64) (penalty float64, ok bool) {
	if p.Length == 0 {
		return 0, true
	}
	count := chords(p)
	part := p.Share(1 / float64(count))
	sin, cos := math.Sincos(from.Yaw + part.Turn/2)
	step, a := costmap.Point{X: cos, Y: sin}.Scale(part.Chord()), from.Point()
	sin, cos = math.Sincos(part.Turn)
	length := math.Abs(part.Length)
	for range count {
		b := a.Add(step)
		weight, ok := s.cross(a, b)
		if penalty += (weight - 1) * length; !ok || penalty > limit {
			return 0, false
		}
		a, step = b, costmap.Point{X: step.X*cos - step.Y*sin, Y: step.X*sin + step.Y*cos}
	}
	return penalty, true
}

// cross returns the mean weight along a chord from a point on the map, and whether the chord is safe.
func (s *Space) cross(a, b costmap.Point) (weight float64, ok bool) {
	m := s.Model
	if !(b.X >= 0 && b.Y >= 0 && b.X < float64(m.Width) && b.Y < float64(m.Height)) {
		return 0, false
	}
	ax, ay, bx, by := int(a.X), int(a.Y), int(b.X), int(b.Y)
	first, last := m.Cells[m.Index(ax, ay)], m.Cells[m.Index(bx, by)]
	peak := max(first, last, m.Cells[m.Index(ax, by)], m.Cells[m.Index(bx, ay)])
	if (peak <= costmap.MaxGraded || !s.Checker.Walk(a, b).Blocked) && s.Checker.Clearance(a, b, peak, s.Floor) >= s.Floor {
		return (m.Weight[first] + m.Weight[last]) / 2, true
	}
	if e := s.Escape; e != nil && b.Distance(e.Start) <= e.Limit && e.Allows([]costmap.Point{a, b}) {
		return 2 * m.Weight[costmap.MaxGraded], true
	}
	return 0, false
}

// sweep reports whether the body stays clear along a piece.
func (s *Space) sweep(from costmap.Pose, p curves.Piece) bool {
	if s.Body == nil {
		return true
	}
	count := chords(p)
	if p.Turn == 0 {
		count = 1 + count/8
	}
	for at, i := from, 1; i <= count; i++ {
		next := p.Share(float64(i) / float64(count)).From(from)
		if _, hits := s.Body.Sweep(at, next); hits {
			return false
		}
		at = next
	}
	return true
}

// Fits reports whether the vehicle may stand at a pose.
func (s *Space) Fits(pose costmap.Pose) bool {
	return pose.Point().Floor().In(s.Model.Bounds()) && s.Model.Open(pose.Point().Floor()) && s.sweep(pose, curves.Piece{})
}
