package gazebo_test

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"gridstar/ros/msg"
)

const wheelRadius = 0.08 // metres, in both models

// robot is a model in the launch folder, with its measures in metres.
// Its body is a rectangle centred on the base and grown by a radius; a disc's rectangle is a point.
type robot struct {
	model           string
	half            r2.Vec // of the rectangle's length and width
	radius          float64
	wheelSeparation float64
	senses          bool // gridstar takes its laser's scans
}

var (
	round       = robot{model: "robot", radius: 0.22, wheelSeparation: 0.26}
	rectangular = robot{model: "rectangular_robot", half: r2.Vec{X: 0.45, Y: 0.3}, wheelSeparation: 0.5}
)

func (r robot) withLaser() robot {
	r.senses = true
	return r
}

// gap returns the distance from the body at a pose to the nearest box; it is not positive if they overlap.
func (r robot) gap(base r2.Vec, yaw float64, boxes ...r2.Box) float64 {
	body := r2.Box{Min: r2.Scale(-1, r.half), Max: r.half}
	var outline []r2.Vec
	for _, corner := range body.Vertices() {
		outline = append(outline, r2.Add(base, r2.Rotate(corner, yaw, r2.Vec{})))
	}
	least := math.Inf(1)
	for _, box := range boxes {
		var local []r2.Vec
		for _, corner := range box.Vertices() {
			local = append(local, r2.Rotate(r2.Sub(corner, base), -yaw, r2.Vec{}))
		}
		if !beside(box, outline) && !beside(body, local) {
			return -r.radius
		}
		for i := range outline {
			least = min(least, distance(outline[i], box), distance(local[i], body))
		}
	}
	return least - r.radius
}

// pathGap returns the least gap of the body at a path's poses.
func (r robot) pathGap(path *msg.Path, boxes ...r2.Box) float64 {
	least := math.Inf(1)
	for _, p := range path.Poses {
		least = min(least, r.gap(r2.Vec{X: p.Pose.Position.X, Y: p.Pose.Position.Y}, p.Pose.Orientation.Yaw(), boxes...))
	}
	return least
}

// beside reports whether one of the box's sides separates it from all the points.
func beside(box r2.Box, points []r2.Vec) bool {
	low, high := points[0], points[0]
	for _, p := range points {
		low = r2.Vec{X: min(low.X, p.X), Y: min(low.Y, p.Y)}
		high = r2.Vec{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	return high.X < box.Min.X || low.X > box.Max.X || high.Y < box.Min.Y || low.Y > box.Max.Y
}

// distance returns how far a point is from the nearest box.
func distance(p r2.Vec, boxes ...r2.Box) float64 {
	least := math.Inf(1)
	for _, b := range boxes {
		least = min(least, math.Hypot(max(b.Min.X-p.X, 0, p.X-b.Max.X), max(b.Min.Y-p.Y, 0, p.Y-b.Max.Y)))
	}
	return least
}

func heading(yaw float64) r2.Vec { return r2.Vec{X: math.Cos(yaw), Y: math.Sin(yaw)} }
