package bridge

import (
	"slices"
	"strings"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/ros/msg"
)

// Sizes of markers, in metres.
const (
	lineWidth   = 0.05
	dotSize     = 0.2
	arrowLength = 0.6
	textHeight  = 0.25
	labelAbove  = 0.4 // from the place that it names, in y and in z
)

var (
	red   = msg.ColorRGBA{R: 0.9, G: 0.1, B: 0.1, A: 1}
	green = msg.ColorRGBA{R: 0.1, G: 0.7, B: 0.2, A: 1}
	blue  = msg.ColorRGBA{R: 0.1, G: 0.4, B: 0.9, A: 1}

	dot   = msg.Vector3{X: dotSize, Y: dotSize, Z: dotSize}
	arrow = msg.Vector3{X: arrowLength, Y: 2 * lineWidth, Z: 2 * lineWidth}
)

// drawing is what decides the markers. The zero value has none.
type drawing struct {
	explanation     *planner.Explanation
	frame           string // empty unless there are via points or one-way zones
	goal, viaPassed int    // zero unless there are via points to come
	reloads         int
}

// redraw returns markers that replace the earlier ones, or nil if those still hold.
func (b *Bridge) redraw() *msg.MarkerArray {
	now, trip := drawing{explanation: b.explanation}, b.navigator.Trip()
	if b.goalIsActive() && b.goal.placed && trip.ViaPassed < len(trip.Via) {
		now.frame, now.goal, now.viaPassed = b.mapFrame, b.navigator.Goal().ID, trip.ViaPassed
	}
	zones := b.Zones()
	if slices.ContainsFunc(zones, func(z costmap.Zone) bool { return z.OneWay }) {
		now.frame, now.reloads = b.mapFrame, b.reloads
	}
	if now == b.drawn {
		return nil
	}
	b.drawn = now
	c := canvas{header: msg.Header{Stamp: msg.TimeOf(b.now), FrameID: b.planningFrame()}}
	c.markers = []msg.Marker{{Header: c.header, Action: msg.MarkerDeleteAll, Pose: PoseMessage(costmap.Pose{})}}
	if now.explanation != nil {
		c.drawExplanation(now.explanation, trip.Goal.Point())
	}
	if now.goal > 0 {
		c.drawVia(trip.Via[trip.ViaPassed:])
	}
	c.drawOneWay(zones)
	return &msg.MarkerArray{Markers: c.markers}
}

// canvas collects markers.
type canvas struct {
	header  msg.Header
	markers []msg.Marker
}

// add returns the new marker, which may be changed until the next add.
func (c *canvas) add(name string, kind int32, at costmap.Point, scale msg.Vector3, color msg.ColorRGBA) *msg.Marker {
	pose := PoseMessage(costmap.Pose{X: at.X, Y: at.Y})
	c.markers = append(c.markers, msg.Marker{Header: c.header, NS: name, Type: kind, Pose: pose, Scale: scale, Color: color, FrameLocked: true})
	return &c.markers[len(c.markers)-1]
}

// drawExplanation puts the label at the goal if the explanation has no place.
func (c *canvas) drawExplanation(e *planner.Explanation, goal costmap.Point) {
	place := goal
	if e.HasPlace {
		place = e.Place
	}
	if e.Cause == planner.CauseGap {
		gap := c.add("gap", msg.MarkerLineList, costmap.Point{}, msg.Vector3{X: lineWidth}, red)
		gap.Points = []msg.Point{{X: e.Gap[0].X, Y: e.Gap[0].Y}, {X: e.Gap[1].X, Y: e.Gap[1].Y}}
	} else if e.HasPlace {
		c.add("place", msg.MarkerSphere, place, dot, red)
	}
	if e.HasNearest {
		c.add("nearest", msg.MarkerSphere, e.Nearest, dot, green)
	}
	label := c.add("label", msg.MarkerText, costmap.Point{X: place.X, Y: place.Y + labelAbove}, msg.Vector3{Z: textHeight}, red)
	label.Pose.Position.Z, label.Text = labelAbove, strings.ReplaceAll(e.Message, "; ", "\n")
}

func (c *canvas) drawVia(via []planner.Via) {
	for i, v := range via {
		c.add("via", msg.MarkerSphere, v.Point(), dot, blue).ID = int32(i)
	}
}

// drawOneWay puts an arrow at the middle of each polygon of a one-way zone.
func (c *canvas) drawOneWay(zones []costmap.Zone) {
	var id int32
	for _, zone := range zones {
		if !zone.OneWay {
			continue
		}
		for _, polygon := range zone.Area {
			middle := polygon.Bound().Center()
			marker := c.add("one_way", msg.MarkerArrow, costmap.Point{X: middle.X(), Y: middle.Y()}, arrow, blue)
			marker.ID, marker.Pose.Orientation = id, msg.QuaternionOf(zone.Heading)
			id++
		}
	}
}
