package drive

import (
	"math"

	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/safety"
)

// The robot's offset from its path fades over this many cells, and more for each cell of the offset.
const (
	leastFade   = 4.0
	fadePerCell = 5.0
)

// sharpTurn is the least turn at which a robot stops, rather than steers.
const sharpTurn = 0.35

// Rejoin shifts the path to the robot, and lets the shift fade before the next stop. That keeps the path's curves,
// which a long body needs. A polygon must be near enough for the fade to be gentle.
func (d *Differential) Rejoin(rule *safety.Rule, robot curves.Pose, rest []curves.Pose) ([]curves.Pose, int, bool) {
	offset, aside := robot.Point().Sub(rest[0].Point()), robot.Point().Distance(rest[0].Point())
	wanted := max(leastFade+fadePerCell*aside, 1.5*rule.Shape.Swing())
	first := 0 // the last pose of any turn on the spot that the path begins with
	for first < len(rest)-1 && rest[first].Point().Distance(rest[first+1].Point()) < samePlace {
		first++
	}
	join, fade := first, 0.0
	for cusp := FirstCusp(rest); join < cusp && fade < wanted; {
		step := rest[join].Point().Distance(rest[join+1].Point())
		stops := join > first && math.Abs(curves.Wrap(rest[join].Yaw-rest[join-1].Yaw)) > sharpTurn
		if step < samePlace || stops && !rule.Shape.Round() {
			break
		}
		join, fade = join+1, fade+step
	}
	if join == first || !rule.Shape.Round() && aside > min(fade/fadePerCell, rule.Shape.Length/2) {
		return nil, 0, false
	}

	d.points = append(d.points[:0], robot.Point())
	for i, along := first+1, 0.0; i <= join; i++ {
		along += rest[i-1].Point().Distance(rest[i].Point())
		point := rest[i].Point().Add(offset.Scale(1 - along/fade))
		if i == join || point.Distance(robot.Point()) > d.spacing/2 { // a shorter first step has no heading worth the name
			d.points = append(d.points, point)
		}
	}
	poses, yaw := d.poses[:0], robot.Yaw
	for _, turning := range rest[:first] {
		poses, yaw = d.appendTurn(poses, robot.Point(), yaw, curves.Wrap(turning.Yaw-yaw)), turning.Yaw
	}
	poses, yaw = d.appendLine(poses, yaw, d.points, rest[first].Reverses(rest[first+1].Point()))
	d.poses = d.appendTurn(poses, rest[join].Point(), yaw, curves.Wrap(rest[join].Yaw-yaw))
	return d.poses, join, true
}
