package soak_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gridstar/costmap"
	"gridstar/ros/msg"
	"gridstar/test/safetytest"
)

// margin is that of footprint_padding: auto, for bodies at least 0.4 m wide.
const margin = 0.05

type body struct {
	costmap.Options
	length float64
}

var (
	disc   = body{costmap.Options{RobotRadius: 0.22}, 0.44} // the node's default
	tugger = body{costmap.Options{Footprint: safetytest.Box(0.65, 0.15, 0.2, 0.2)}, 0.8}
	forks  = body{costmap.Options{Footprint: append(
		safetytest.Box(0.45, 0.25, 0.25, 0.25), costmap.Point{X: 0.45, Y: -0.15}, costmap.Point{X: 0.1}, costmap.Point{X: 0.45, Y: 0.15},
	)}, 0.7}
	bodies = []body{tugger, forks, disc}
)

// footprint returns the node's setting.
func (b body) footprint() string {
	var corners []string
	for _, p := range b.Footprint {
		corners = append(corners, fmt.Sprintf("[%g, %g]", p.X, p.Y))
	}
	return "[" + strings.Join(corners, ", ") + "]"
}

// sweep returns close poses along a path, on which the robot drives straight to each pose and turns there the short way.
func (b body) sweep(path []msg.PoseStamped) (poses []costmap.Pose, err error) {
	at := flat(path[0].Pose)
	for i := range path {
		next := flat(path[i].Pose)
		sin, cos := math.Sincos(at.Yaw)
		if aside := (next.Y-at.Y)*cos - (next.X-at.X)*sin; math.Abs(aside) > 1e-5 {
			return nil, fmt.Errorf("pose %d is %.4f m to the side", i, aside)
		}
		for _, yaw := range [...]float64{at.Yaw, at.Yaw + at.TurnTo(next)} {
			to := costmap.Pose{X: next.X, Y: next.Y, Yaw: yaw}
			poses, at = append(poses, safetytest.Samples(b.Options, at, to, resolution/3)[min(1, len(poses)):]...), to
		}
	}
	return poses, nil
}

// drive holds a path to the safety rule. Within the body's length of an end, it may be as tight as that end is.
// Lethal cells have an allowance of their own, since overhanging unknown space earns none from them.
func (b body) drive(path []msg.PoseStamped, m *msg.OccupancyGrid) error {
	const rounding = 1e-4
	poses, err := b.sweep(path)
	if err != nil {
		return err
	}
	grid := &costmap.Grid{Data: m.Data, Geometry: costmap.Geometry{
		Width: int(m.Info.Width), Height: int(m.Info.Height), Resolution: resolution, Origin: flat(m.Info.Origin),
	}}
	walls, all, ends := safetytest.Walls(grid), safetytest.Obstacles(grid), [...]costmap.Pose{poses[0], poses[len(poses)-1]}
	for _, pose := range poses {
		if all.Gap(b.Options, pose, margin) == margin {
			continue
		}
		for i, floor := range [...]safetytest.Floor{walls, all} {
			allowed := margin
			for _, end := range ends {
				if pose.Point().Distance(end.Point()) <= b.length+rounding {
					allowed = floor.Gap(b.Options, end, allowed)
				}
			}
			if gap := floor.Gap(b.Options, pose, margin); gap < allowed-rounding || i == 0 && gap == 0 {
				return fmt.Errorf("the body %s has %.4f m at %+v, and must have %.4f", b.footprint(), gap, pose, allowed)
			}
		}
	}
	return nil
}

func TestTheJudgeKnowsTheRule(t *testing.T) {
	// The hall's wall is at x = 15, and the unknown area spans (10.5, 0.5) to (11, 1).
	grid, up := (&world{extent: halls}).grid(0), math.Pi/2
	for name, c := range map[string]struct {
		poses [][3]float64
		safe  bool
	}{
		"a turn with the margin":    {[][3]float64{{12, 9, 0}, {14.26, 9, up}, {14.26, 12, up}}, true},
		"a turn without it":         {[][3]float64{{12, 9, 0}, {14.28, 9, up}, {14.28, 12, up}}, false},
		"a tight goal":              {[][3]float64{{12, 9, 0}, {14.34, 9, 0}}, true},
		"a goal in a wall":          {[][3]float64{{12, 9, 0}, {14.36, 9, 0}}, false},
		"tight far from the ends":   {[][3]float64{{14.78, 7, up}, {14.78, 9, up}}, false},
		"a goal over unknown space": {[][3]float64{{8, 0.75, 0}, {10, 0.75, 0}}, true},
		"through unknown space":     {[][3]float64{{8, 0.75, 0}, {13, 0.75, 0}}, false},
		"along the edge":            {[][3]float64{{2, -0.27, 0}, {8, -0.27, 0}}, false},
		"sideways":                  {[][3]float64{{8, 5, 0}, {8, 6, 0}}, false},
	} {
		var path []msg.PoseStamped
		for _, p := range c.poses {
			path = append(path, msg.PoseStamped{Pose: poseAt(p[0], p[1], p[2])})
		}
		if err := tugger.drive(path, grid); (err == nil) != c.safe {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
