package sensed

import (
	"errors"
	"math"
	"time"

	"gridstar/costmap"
)

// Scan is one sweep of a planar laser.
type Scan struct {
	Origin costmap.Point
	// The laser's own axes, of unit length, as seen from above. Those of one that is upside down are left-handed.
	XAxis, YAxis costmap.Point
	Robot        costmap.Pose // at the time of the sweep

	FirstAngle, AngleStep float64 // radians
	MinRange, MaxRange    float64 // that the laser can measure
	Ranges                []float32

	MarkRange float64 // a return from further away only clears
}

const (
	// leastUpright is the cosine of the most that a laser may tilt.
	leastUpright = 0.5
	// bodySlack is how far outside its outline a return is still the robot's own.
	bodySlack = 0.02
	// wallShare of the margin is how near to a mapped wall a return is that wall. The body keeps further off anyway.
	wallShare = 0.6
)

// AddScan clears the laser's marks that its beams now pass, and marks its returns. A range that is infinite, or
// at least MaxRange, only clears. One that is NaN or under MinRange does nothing, and nor does a return on the robot.
func (l *Layer) AddScan(s *Scan, now time.Time) error {
	defer l.flush()
	switch {
	case !(math.Abs(s.XAxis.Cross(s.YAxis)) >= leastUpright):
		return errors.New("the laser is tilted by more than 60 degrees")
	case !(s.MaxRange > max(0, s.MinRange)):
		return errors.New("its range_max is not above its range_min")
	case len(s.Ranges) == 0:
		return errors.New("it has no ranges")
	case math.IsNaN(s.FirstAngle+s.AngleStep) || math.IsInf(s.FirstAngle+s.AngleStep, 0) || s.AngleStep == 0 && len(s.Ranges) > 1:
		return errors.New("its angles are not finite, or do not advance")
	}
	onRobot := l.bodyAt(s.Robot)
	l.clear(&l.scan, func(m *mark) bool { return onRobot(m.at) || s.passes(m.at, l.geometry.Resolution) })
	for beam, reading := range s.Ranges {
		distance := float64(reading)
		if !s.measures(distance) || distance >= s.MaxRange || distance > s.MarkRange {
			continue
		}
		sin, cos := math.Sincos(s.FirstAngle + float64(beam)*s.AngleStep)
		at := s.Origin.Add(s.XAxis.Scale(cos * distance)).Add(s.YAxis.Scale(sin * distance))
		if !onRobot(at) && !l.onWall(at) && !l.mark(&l.scan, at, now) {
			return errTooMany
		}
	}
	return nil
}

// measures reports whether a range says anything.
func (s *Scan) measures(distance float64) bool { return distance >= s.MinRange && distance > 0 }

// passes reports whether the nearest beam goes through a point, give or take a cell, and the beam on its other side
// does not end short of it.
func (s *Scan) passes(point costmap.Point, cell float64) bool {
	offset := point.Sub(s.Origin)
	local := costmap.Point{X: offset.Cross(s.YAxis), Y: s.XAxis.Cross(offset)}.Scale(1 / s.XAxis.Cross(s.YAxis))
	distance := math.Sqrt(local.Dot(local))
	if distance >= s.MaxRange || distance < s.MinRange {
		return false
	}
	step := max(math.Abs(s.AngleStep), 1e-9)
	turn := math.Copysign(1, s.AngleStep)*(math.Atan2(local.Y, local.X)-s.FirstAngle) + step/2
	beam := (turn-2*math.Pi*math.Floor(turn/(2*math.Pi)))/step - 0.5
	nearest := math.Round(beam)
	if !(nearest >= 0 && nearest < float64(len(s.Ranges))) || math.Abs(beam-nearest)*step*distance > cell {
		return false
	}
	other := int(nearest + math.Copysign(1, beam-nearest))
	own, beside := float64(s.Ranges[int(nearest)]), float64(s.Ranges[min(max(other, 0), len(s.Ranges)-1)])
	beyond := min(distance+cell, s.MaxRange)
	return own >= beyond && (beside >= beyond || !s.measures(beside))
}

// bodyAt returns the test of whether a point is on the robot.
func (l *Layer) bodyAt(robot costmap.Pose) func(costmap.Point) bool {
	body := l.costs.Body()
	sin, cos := math.Sincos(robot.Yaw)
	reach := body.Reach + bodySlack
	return func(at costmap.Point) bool {
		offset := at.Sub(robot.Point())
		if offset.Dot(offset) > reach*reach {
			return false
		}
		return len(body.Outline) == 0 || body.Outline.SignedDistance(offset.Unrotate(costmap.Point{X: cos, Y: sin})) <= bodySlack
	}
}

// onWall reports whether a return is of an obstacle that the map has. Marking those would thicken every wall by the laser's noise.
func (l *Layer) onWall(at costmap.Point) bool {
	const farthest = 3 // cells
	point, near := l.frame.ToGrid(at), min(wallShare*l.costs.Body().Margin/l.geometry.Resolution, farthest)
	for y := math.Floor(point.Y - near); y <= point.Y+near && math.Abs(y) <= costmap.MaxSide; y++ {
		for x := math.Floor(point.X - near); x <= point.X+near && math.Abs(x) <= costmap.MaxSide; x++ {
			dx, dy := max(x-point.X, point.X-x-1, 0), max(y-point.Y, point.Y-y-1, 0)
			if dx*dx+dy*dy <= near*near && l.costs.MapCost(costmap.Cell{X: int(x), Y: int(y)}) == costmap.Lethal {
				return true
			}
		}
	}
	return false
}
