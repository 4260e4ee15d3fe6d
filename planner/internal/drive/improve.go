package drive

import (
	"math"
	"slices"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// shortestLeg is the least that a moved vertex keeps from its neighbours.
const shortestLeg = 0.5

// improve lowers the cost by local changes, each of which is safe.
func (l *polyline) improve() {
	if !l.changed {
		return
	}
	l.changed = false
	stride := l.body.Stride
	l.prune()
	l.subdivide(max(1.5*l.body.Rule.Shape.Reach, 4*stride), func(v vertex) bool { return v.driving.Penalty > stride/4 })
	for _, step := range [...]float64{1.2, 0.3} {
		for pass := 0; pass < 2 && l.nudge(step*stride); {
			pass++
		}
	}
	l.prune()
}

// prune drops the vertices that save next to nothing.
func (l *polyline) prune() {
	for i := 0; i+2 < len(l.vertices); {
		isNew := slices.ContainsFunc(l.vertices[i:min(i+3, len(l.vertices)-1)], func(v vertex) bool { return !v.pruned })
		if isNew && l.skip(i) {
			i = max(0, i-1)
		} else {
			i++
		}
	}
	for i := range l.vertices {
		l.vertices[i].pruned = true
	}
}

// skip joins a vertex to the next but one by a leg, which reverses only if both that it replaces do.
func (l *polyline) skip(from int) bool {
	joined := vertex{at: l.vertices[from].at, reverse: l.vertices[from].reverse && l.vertices[from+1].reverse}
	return joined.at.Distance(l.vertices[from+2].at) > samePlace && l.replace(from, from+2, l.body.Stride/20, joined)
}

// nudge tries to move each vertex that is near obstacles by a step, alone and with the next. It reports whether any moved.
func (l *polyline) nudge(step float64) (moved bool) {
	for i := 1; i < len(l.vertices)-1; i++ {
		before, v := &l.vertices[i-1], &l.vertices[i]
		if v.settledAt == step || before.driving.Penalty+v.turning.Penalty+v.driving.Penalty < step/2+l.body.Stride {
			continue
		}
		v.settledAt = step
		along := curves.Heading(v.yaw - v.turn/2).Scale(step)
		across := costmap.Point{X: -along.Y, Y: along.X}
		bends := math.Abs(v.turn) > 0.1 || v.reverse != before.reverse
		moved = l.shiftEitherWay(i, 1, across) || moved
		moved = bends && l.shiftEitherWay(i, 1, along) || moved
		if i+2 < len(l.vertices) && l.vertices[i].driving.Penalty > step/4 {
			moved = l.shiftEitherWay(i, 2, curves.Heading(l.vertices[i].yaw+math.Pi/2).Scale(step)) || moved
		}
	}
	return moved
}

func (l *polyline) shiftEitherWay(first, count int, by costmap.Point) bool {
	return l.shift(first, count, by) || l.shift(first, count, by.Scale(-1))
}

// shift moves one or two vertices, if that saves enough to be worth another pass.
func (l *polyline) shift(first, count int, by costmap.Point) bool {
	var storage [3]vertex
	moved := append(storage[:0], l.vertices[first-1:first+count]...)
	for i := 1; i <= count; i++ {
		moved[i].at = moved[i].at.Add(by)
	}
	if moved[0].at.Distance(moved[1].at) < shortestLeg || moved[count].at.Distance(l.vertices[first+count].at) < shortestLeg {
		return false
	}
	return l.replace(first-1, first+count, -l.body.Stride/50, moved...)
}

// round replaces each corner with the widest arc that costs little more than stopping to turn there.
func (l *polyline) round(spacing float64) {
	const leastTurn, shrink = 0.05, 0.6
	stride := l.body.Stride
	leastRadius := 2.5 * stride
	var arc []vertex
	for i := 1; i < len(l.vertices)-1; i++ {
		before, v := l.vertices[i-1], l.vertices[i]
		turn := math.Abs(v.turn)
		if turn < leastTurn || turn > math.Pi*0.75 || v.reverse != before.reverse {
			continue
		}
		widest := min(before.length-shortestLeg, v.length/2, 12*stride)
		for tangent := widest; tangent >= max(shortestLeg, leastRadius*math.Tan(turn/2)); tangent *= shrink {
			arc = appendArc(append(arc[:0], before), v, tangent, max(spacing, shortestLeg))
			if l.replace(i-1, i+1, stride*min(turn, 1), arc...) {
				i += len(arc) - 2
				break
			}
		}
	}
}

// appendArc appends the vertices of an arc that meets a corner's legs at a distance from it.
func appendArc(vertices []vertex, corner vertex, tangent, spacing float64) []vertex {
	entry := curves.Pose{X: corner.at.X, Y: corner.at.Y, Yaw: corner.yaw - corner.turn}
	if corner.reverse {
		tangent = -tangent
	}
	entry = curves.Piece{Length: -tangent}.From(entry)
	arc := curves.Piece{Length: tangent * corner.turn / math.Tan(corner.turn/2), Turn: corner.turn}
	chords := max(1, math.Round(math.Abs(arc.Length)/spacing), math.Ceil(math.Abs(arc.Turn)/mostTurnPerPose))
	for chord := 0.0; chord <= chords; chord++ {
		vertices = append(vertices, vertex{at: arc.Share(chord / chords).From(entry).Point(), reverse: corner.reverse})
	}
	return vertices
}
