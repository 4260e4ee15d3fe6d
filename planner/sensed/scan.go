package sensed

import (
	"errors"
	"math"
	"slices"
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
	// straySlack is how far outside it may be, if the beams around it end on the robot.
	straySlack = 0.08
	// beamSlack is how far beside a beam a point still lies on it: half a degree at 10 m.
	beamSlack = 0.1
	// blindSlack is how far beyond the least range an obstacle was last seen, before it came too close to be measured.
	blindSlack = 0.3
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
	case !slices.ContainsFunc(s.Ranges, func(r float32) bool { return s.measures(float64(r)) }):
		return errors.New("none of its ranges is a measurement")
	case math.IsNaN(s.FirstAngle+s.AngleStep) || math.IsInf(s.FirstAngle+s.AngleStep, 0) || s.AngleStep == 0 && len(s.Ranges) > 1:
		return errors.New("its angles are not finite, or do not advance")
	}
	onRobot := l.bodyAt(s.Robot)
	l.clear(&l.scan, func(m *mark) bool {
		view := s.look(m.at, l.geometry.Resolution)
		if view == tooClose {
			m.seen = now
		}
		return view == passed || onRobot(m.at, bodySlack)
	})
	l.echoes = l.echoes[:0]
	for beam := range s.Ranges {
		l.echoes = append(l.echoes, l.echoOf(s, beam, onRobot))
	}
	for beam, e := range l.echoes {
		if e.from == fromObstacle && !l.isStray(beam, onRobot) && !l.mark(&l.scan, e.at, now) {
			return errTooMany
		}
	}
	return nil
}

// echo is a beam's return.
type echo struct {
	at   costmap.Point
	from origin
}

type origin int

const (
	fromNothing origin = iota // that is near enough to mark
	fromRobot
	fromWall
	fromObstacle
)

func (l *Layer) echoOf(s *Scan, beam int, onRobot bodyTest) echo {
	distance := float64(s.Ranges[beam])
	if !s.measures(distance) || distance >= s.MaxRange || distance > s.MarkRange {
		return echo{}
	}
	sin, cos := math.Sincos(s.FirstAngle + float64(beam)*s.AngleStep)
	switch at := s.Origin.Add(s.XAxis.Scale(cos * distance)).Add(s.YAxis.Scale(sin * distance)); {
	case onRobot(at, bodySlack):
		return echo{at, fromRobot}
	case l.onWall(at, wallShare):
		return echo{at, fromWall}
	default:
		return echo{at, fromObstacle}
	}
}

// isStray reports whether a return is only noise: it is close to the robot or to a wall, and the beams around it end on that.
// A real obstacle so close to the robot takes many beams, and one so close to a wall is within the margin.
func (l *Layer) isStray(beam int, onRobot bodyTest) bool {
	at, around := l.echoes[beam].at, l.echoes[max(0, beam-2):min(beam+3, len(l.echoes))]
	beside := func(wanted origin) bool {
		return slices.ContainsFunc(around, func(e echo) bool { return e.from == wanted })
	}
	return beside(fromRobot) && onRobot(at, straySlack) || beside(fromWall) && l.onWall(at, 1)
}

// measures reports whether a range says anything.
func (s *Scan) measures(distance float64) bool { return distance >= s.MinRange && distance > 0 }

// view is what a scan says of a point.
type view int

const (
	unseen   view = iota
	passed        // the nearest beam goes on for a cell beyond it, and that on its other side does not end short
	tooClose      // it is near the laser, and its beam ends too soon to be measured
)

func (s *Scan) look(point costmap.Point, cell float64) view {
	offset := point.Sub(s.Origin)
	local := costmap.Point{X: offset.Cross(s.YAxis), Y: s.XAxis.Cross(offset)}.Scale(1 / s.XAxis.Cross(s.YAxis))
	distance := math.Sqrt(local.Dot(local))
	if distance >= s.MaxRange {
		return unseen
	}
	step := max(math.Abs(s.AngleStep), 1e-9)
	turn := math.Copysign(1, s.AngleStep)*(math.Atan2(local.Y, local.X)-s.FirstAngle) + step/2
	beam := (turn-2*math.Pi*math.Floor(turn/(2*math.Pi)))/step - 0.5
	nearest := math.Round(beam)
	if !(nearest >= 0 && nearest < float64(len(s.Ranges))) || math.Abs(beam-nearest)*step*distance > max(cell, beamSlack) {
		return unseen
	}
	other := int(nearest + math.Copysign(1, beam-nearest))
	own, beside := float64(s.Ranges[int(nearest)]), float64(s.Ranges[min(max(other, 0), len(s.Ranges)-1)])
	switch beyond := min(distance+cell, s.MaxRange); {
	case own < s.MinRange && own != 0 && distance < s.MinRange+blindSlack: // some lasers give 0 for no return
		return tooClose
	case distance >= s.MinRange && own >= beyond && (beside >= beyond || !s.measures(beside)):
		return passed
	}
	return unseen
}

// bodyTest reports whether a point is within some distance of the robot.
type bodyTest func(at costmap.Point, slack float64) bool

func (l *Layer) bodyAt(robot costmap.Pose) bodyTest {
	body := l.costs.Body()
	sin, cos := math.Sincos(robot.Yaw)
	return func(at costmap.Point, slack float64) bool {
		offset, reach := at.Sub(robot.Point()), body.Reach+slack
		if offset.Dot(offset) > reach*reach {
			return false
		}
		return len(body.Outline) == 0 || body.Outline.SignedDistance(offset.Unrotate(costmap.Point{X: cos, Y: sin})) <= slack
	}
}

// onWall reports whether a return is within a share of the margin from an obstacle that the map has.
// Marking those would thicken every wall by the laser's noise.
func (l *Layer) onWall(at costmap.Point, share float64) bool {
	const farthest = 3 // cells
	point, near := l.frame.ToGrid(at), min(share*l.costs.Body().Margin/l.geometry.Resolution, farthest)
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
