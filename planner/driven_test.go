package planner

import (
	"fmt"
	"math"

	"gridstar/costmap"
)

// judge confirms that a robot can drive a path. It reads only the occupancy grid and the poses, and
// shares no code with the planner.
type judge struct {
	grid     *costmap.Grid
	outline  [][2]float64 // none for a disc
	radius   float64      // of the tightest turn; 0 turns on the spot
	reverses bool
}

func turnBetween(from, to float64) float64 { return math.Atan2(math.Sin(to-from), math.Cos(to-from)) }

// verdict returns the number of cusps, and the first thing that is wrong.
func (j judge) verdict(start costmap.Pose, poses []costmap.Pose) (cusps int, err error) {
	at, direction := start, 0.0
	for i, next := range poses {
		dx, dy, turn := next.X-at.X, next.Y-at.Y, turnBetween(at.Yaw, next.Yaw)
		chord, heading := math.Hypot(dx, dy), at.Yaw
		if j.radius > 0 {
			heading += turn / 2
			if math.Abs(turn)*j.radius > chord+1e-6 || i > 0 && chord < 1e-9 {
				return cusps, fmt.Errorf("pose %d turns %v rad in %v m", i, turn, chord)
			}
		}
		ahead, aside := dx*math.Cos(heading)+dy*math.Sin(heading), dy*math.Cos(heading)-dx*math.Sin(heading)
		// Within one step a car may steer from lock to lock, which takes it aside by this much.
		slip := 1e-6
		if j.radius > 0 {
			slip += chord * chord / j.radius / 4
		}
		if math.Abs(aside) > slip || ahead < -1e-6 && !j.reverses {
			return cusps, fmt.Errorf("pose %d is %v m ahead and %v m aside", i, ahead, aside)
		}
		if ahead*direction < 0 {
			cusps++
		}
		direction = ahead
		const steps = 12
		for step, count := 0, steps*(1+int(math.Abs(turn)*10)); step <= 2*count; step++ {
			moved, turned := float64(step)/float64(2*count), float64(step)/float64(2*count)
			if j.radius == 0 { // drive, then turn
				moved, turned = min(1, 2*moved), max(0, 2*turned-1)
			}
			if x, y, hits := j.overlap(at.X+dx*moved, at.Y+dy*moved, at.Yaw+turn*turned); hits {
				return cusps, fmt.Errorf("the body overlaps cell (%d, %d) before pose %d, %v", x, y, i, next)
			}
		}
		at = next
	}
	return cusps, nil
}

// overlap finds an occupied cell with a corner or its centre inside the body, or with a corner of the body inside it.
func (j judge) overlap(x, y, yaw float64) (column, row int, hits bool) {
	g := j.grid
	occupied := func(c, r int) bool {
		return c >= 0 && r >= 0 && c < g.Width && r < g.Height && g.Data[r*g.Width+c] >= 65
	}
	var corners [][2]float64
	low, high := [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(-1), math.Inf(-1)}
	for _, p := range j.outline {
		wx, wy := x+p[0]*math.Cos(yaw)-p[1]*math.Sin(yaw)-g.Origin.X, y+p[0]*math.Sin(yaw)+p[1]*math.Cos(yaw)-g.Origin.Y
		sin, cos := math.Sin(g.Origin.Yaw), math.Cos(g.Origin.Yaw)
		c := [2]float64{(wx*cos + wy*sin) / g.Resolution, (wy*cos - wx*sin) / g.Resolution}
		if column, row = int(math.Floor(c[0])), int(math.Floor(c[1])); occupied(column, row) {
			return column, row, true
		}
		corners = append(corners, c)
		low, high = [2]float64{min(low[0], c[0]), min(low[1], c[1])}, [2]float64{max(high[0], c[0]), max(high[1], c[1])}
	}
	for row = int(low[1]); len(corners) > 0 && row <= int(high[1]); row++ {
		for column = int(low[0]); column <= int(high[0]); column++ {
			for _, d := range [][2]float64{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {0.5, 0.5}} {
				if occupied(column, row) && encloses(corners, float64(column)+d[0], float64(row)+d[1]) {
					return column, row, true
				}
			}
		}
	}
	return 0, 0, false
}

func encloses(corners [][2]float64, x, y float64) (inside bool) {
	for i, a := range corners {
		b := corners[(i+1)%len(corners)]
		if (a[1] > y) != (b[1] > y) && x < a[0]+(y-a[1])/(b[1]-a[1])*(b[0]-a[0]) {
			inside = !inside
		}
	}
	return inside
}
