package safety

import (
	"image"
	"math"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
)

// hull bounds a motion: the body stays within a radius of a turned box.
type hull struct {
	centre, heading costmap.Point
	size            costmap.Point // half of the box's, along its heading and across
	radius          float64
	straight        bool // the body slides along one line and does not turn
}

func (s *Shape) hull(motion []curves.Pose) hull {
	from, to := motion[0].Point(), motion[len(motion)-1].Point()
	half := to.Sub(from).Scale(0.5)
	h := hull{centre: from.Add(half), heading: costmap.Point{X: 1}, size: costmap.Point{X: half.Distance(costmap.Point{})}}
	if h.size.X > 0 {
		h.heading = half.Scale(1 / h.size.X)
	}
	chord := h.size.X
	for i := 1; i < len(motion)-1; i++ {
		at := motion[i].Point().Sub(h.centre).Unrotate(h.heading)
		if math.Abs(at.X) > h.size.X {
			h.size.X = math.Abs(at.X)
		}
		if math.Abs(at.Y) > h.size.Y {
			h.size.Y = math.Abs(at.Y)
		}
	}
	stray := h.size.X - chord + h.size.Y
	if s.Round() {
		h.radius, h.straight = s.Reach, stray < 1e-9
		return h
	}
	least, most := motion[0].Yaw, motion[0].Yaw
	for _, pose := range motion[1:] {
		least, most = min(least, pose.Yaw), max(most, pose.Yaw)
	}
	h.heading, h.radius = curves.Heading((least+most)/2), stray+s.Reach*(most-least)/2
	along := half.Unrotate(h.heading)
	h.centre = h.centre.Add(s.low.Lerp(s.high, 0.5).Rotate(h.heading))
	h.size = s.high.Sub(s.low).Scale(0.5).Add(costmap.Point{X: math.Abs(along.X), Y: math.Abs(along.Y)})
	h.straight = h.radius < 1e-9
	return h
}

// box returns the cells whose centres may be within a distance of the body, along either axis.
func (h *hull) box(distance float64) image.Rectangle {
	cos, sin, beyond := math.Abs(h.heading.X), math.Abs(h.heading.Y), h.radius+distance
	extent := costmap.Point{X: h.size.X*cos + h.size.Y*sin + beyond, Y: h.size.X*sin + h.size.Y*cos + beyond}
	centre := h.centre.Add(costmap.Middle(costmap.Cell{}))
	return image.Rectangle{Min: centre.Sub(extent).Floor(), Max: centre.Add(extent).Floor()}
}

// within moves to the front, and returns, the cells whose squares may come nearer to the body than a gap. The likeliest is first.
func (h *hull) within(cells []costmap.Cell, half, gap float64) []costmap.Cell {
	square := half * (math.Abs(h.heading.X) + math.Abs(h.heading.Y)) // its reach along either side of the box
	count, reach := 0, gap+h.radius
	nearest, least := 0, math.Inf(1)
	for i, cell := range cells {
		at := costmap.Middle(cell).Sub(h.centre).Unrotate(h.heading)
		x, y := math.Abs(at.X)-h.size.X-square, math.Abs(at.Y)-h.size.Y-square
		outside := costmap.Point{X: positive(x), Y: positive(y)}
		if squared := outside.Dot(outside); squared <= reach*reach && x < reach && y < reach {
			if squared < least {
				nearest, least = count, squared
			}
			cells[count], cells[i] = cell, cells[count]
			count++
		}
	}
	if count > 1 {
		cells[0], cells[nearest] = cells[nearest], cells[0]
	}
	return cells[:count]
}
