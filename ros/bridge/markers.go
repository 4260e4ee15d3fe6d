package bridge

import (
	"strings"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/ros/msg"
)

// Sizes of markers, in metres.
const (
	lineWidth  = 0.05
	dotSize    = 0.2
	textHeight = 0.25
	labelAbove = 0.4 // from the place that it names, in y and in z
)

var (
	red   = msg.ColorRGBA{R: 0.9, G: 0.1, B: 0.1, A: 1}
	green = msg.ColorRGBA{R: 0.1, G: 0.7, B: 0.2, A: 1}
)

// markers draws an explanation in place of the earlier one. Nil only clears.
func (b *Bridge) markers(e *planner.Explanation) *msg.MarkerArray {
	header := msg.Header{Stamp: msg.TimeOf(b.now), FrameID: b.planningFrame()}
	all := []msg.Marker{{Header: header, Action: msg.MarkerDeleteAll, Pose: PoseMessage(costmap.Pose{})}}
	if e == nil {
		return &msg.MarkerArray{Markers: all}
	}
	add := func(name string, kind int32, at costmap.Point, scale msg.Vector3, color msg.ColorRGBA) *msg.Marker {
		pose := PoseMessage(costmap.Pose{X: at.X, Y: at.Y})
		all = append(all, msg.Marker{Header: header, NS: name, Type: kind, Pose: pose, Scale: scale, Color: color, FrameLocked: true})
		return &all[len(all)-1]
	}
	dot, place := msg.Vector3{X: dotSize, Y: dotSize, Z: dotSize}, PoseOf(b.goal.pose.Pose()).Point()
	if e.HasPlace {
		place = e.Place
	}
	if e.Cause == planner.CauseGap {
		gap := add("gap", msg.MarkerLineList, costmap.Point{}, msg.Vector3{X: lineWidth}, red)
		gap.Points = []msg.Point{{X: e.Gap[0].X, Y: e.Gap[0].Y}, {X: e.Gap[1].X, Y: e.Gap[1].Y}}
	} else if e.HasPlace {
		add("place", msg.MarkerSphere, place, dot, red)
	}
	if e.HasNearest {
		add("nearest", msg.MarkerSphere, e.Nearest, dot, green)
	}
	label := add("label", msg.MarkerText, costmap.Point{X: place.X, Y: place.Y + labelAbove}, msg.Vector3{Z: textHeight}, red)
	label.Pose.Position.Z, label.Text = labelAbove, strings.ReplaceAll(e.Message, "; ", "\n")
	return &msg.MarkerArray{Markers: all}
}
