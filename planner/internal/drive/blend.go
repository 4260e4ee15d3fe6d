package drive

import (
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/safety"
)

// Blend replaces the corner between two legs with a curve through it.
func (d *Differential) Blend(rule *safety.Rule, in, out []curves.Pose) (_, _ []curves.Pose) {
	return blend(rule, in, out, d.spacing, func(line []costmap.Point, from, _ curves.Pose) []curves.Pose {
		poses, _ := d.appendLine(nil, from.Yaw, line, from.Reverses(line[1]))
		return poses
	})
}

// Blend replaces the corner between two legs with a curve through it, along which the heading changes evenly.
func (o *Omni) Blend(rule *safety.Rule, in, out []curves.Pose) (_, _ []curves.Pose) {
	return blend(rule, in, out, o.spacing, func(line []costmap.Point, from, to curves.Pose) []curves.Pose {
		return turningEvenly(line, from.Yaw, to.Yaw)[:len(line)-1]
	})
}

// Blend changes nothing: a car's legs meet with one heading.
func (*Car) Blend(_ *safety.Rule, in, out []curves.Pose) (_, _ []curves.Pose) { return in, out }

// blend takes the widest curve that keeps most of the corner's room or, failing that, the roomiest that is safe.
// posesAlong returns a pose for each point of a line but the last.
func blend(rule *safety.Rule, in, out []curves.Pose, spacing float64, posesAlong func(line []costmap.Point, from, to curves.Pose) []curves.Pose) (bestIn, bestOut []curves.Pose) {
	const usualReach, shrink, keptRoom = 1.2, 0.7, 0.7 // the first in metres
	back := slices.Clone(in)
	slices.Reverse(back)
	bestIn, bestOut = in, out
	mostRoom := -1.0
	for reach := max(usualReach/rule.Costs.Geometry().Resolution, 2*rule.Shape.Reach); reach >= 1; reach *= shrink {
		first, last := len(in)-1-poseAfter(back, reach), poseAfter(out, reach)
		if first == len(in)-1 || last == 0 {
			break
		}
		before := in[max(0, first-1)]
		wanted := keptRoom * rule.Check(before, slices.Concat(in[first:], out[:last+1])).BodyClearance
		a, corner, b := in[first].Point(), out[0].Point(), out[last].Point()
		for _, heading := range headingsThrough(a, corner, b) {
			line := appendCubic([]costmap.Point{a}, direction(a, in[first+1].Point()), corner, heading, spacing)
			through := len(line) - 1
			line = appendCubic(line, heading, b, direction(out[last-1].Point(), b), spacing)
			curve := append(posesAlong(line, in[first], out[last]), out[last])
			verdict := rule.Check(before, curve)
			facesOn := math.Abs(curves.Wrap(curve[len(curve)-2].Yaw-out[last-1].Yaw)) < math.Pi/2 // both legs go forward, or both back
			if len(curve) != len(line) || !facesOn || hidesHalfTurn(before, curve) || verdict.Fault != safety.None || verdict.BodyClearance <= mostRoom {
				continue
			}
			bestIn, bestOut = slices.Concat(in[:first], curve[:through+1]), slices.Concat(curve[through:], out[last+1:])
			mostRoom = verdict.BodyClearance
		}
		if mostRoom >= wanted {
			break
		}
	}
	return bestIn, bestOut
}

func hidesHalfTurn(before curves.Pose, poses []curves.Pose) bool {
	for _, pose := range poses {
		if math.Abs(curves.Wrap(pose.Yaw-before.Yaw)) > longestImplied {
			return true
		}
		before = pose
	}
	return false
}

// poseAfter returns the first pose that is a distance along some poses, or half way. It is 0 if they go nowhere.
func poseAfter(poses []curves.Pose, distance float64) int {
	i := 0
	for left := min(distance, costmap.Length(poses)/2); left > samePlace; i++ {
		left -= poses[i].Point().Distance(poses[i+1].Point())
	}
	return i
}

func direction(from, to costmap.Point) costmap.Point {
	return to.Sub(from).Scale(1 / from.Distance(to))
}

// headingsThrough returns the direction half way between those of a corner's legs. A hairpin may be taken either way round.
func headingsThrough(from, corner, to costmap.Point) []costmap.Point {
	const hairpin = 0.3
	in := direction(from, corner)
	sum := in.Add(direction(corner, to))
	if sum.Dot(sum) < hairpin*hairpin {
		return []costmap.Point{{X: -in.Y, Y: in.X}, {X: in.Y, Y: -in.X}}
	}
	return []costmap.Point{direction(costmap.Point{}, sum)}
}

// appendCubic extends a line to a point by a Bézier curve that leaves and arrives in given directions.
func appendCubic(line []costmap.Point, leaving, to, arriving costmap.Point, spacing float64) []costmap.Point {
	const meanTurn = 0.07 // radians between chords
	from := line[len(line)-1]
	length := from.Distance(to)
	first, second := from.Add(leaving.Scale(length/3)), to.Sub(arriving.Scale(length/3))
	between := direction(first, second)
	turn := math.Acos(min(1, leaving.Dot(between))) + math.Acos(min(1, between.Dot(arriving)))
	steps := math.Ceil(max(length/spacing, turn/meanTurn))
	for step := 1.0; step < steps; step++ {
		t := step / steps
		middle := first.Lerp(second, t)
		line = append(line, from.Lerp(first, t).Lerp(middle, t).Lerp(middle.Lerp(second.Lerp(to, t), t), t))
	}
	return append(line, to)
}
