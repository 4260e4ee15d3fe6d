package main

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"

	"gridstar/costmap"
	"gridstar/ros/msg"
)

// pose is a position and a heading in the path's frame.
type pose struct {
	position r2.Vec
	yaw      float64
}

func poseOf(p msg.Pose) pose {
	return pose{r2.Vec{X: p.Position.X, Y: p.Position.Y}, p.Orientation.Yaw()}
}

// local returns a point in the pose's own frame: X is ahead and Y is to the left.
func (p pose) local(point r2.Vec) r2.Vec {
	return r2.Rotate(r2.Sub(point, p.position), -p.yaw, r2.Vec{})
}

// ahead returns the point at a signed distance along the pose's heading.
func (p pose) ahead(metres float64) r2.Vec {
	sin, cos := math.Sincos(p.yaw)
	return r2.Add(p.position, r2.Vec{X: metres * cos, Y: metres * sin})
}

func (p pose) distance(to pose) float64 { return r2.Norm(r2.Sub(to.position, p.position)) }

func (p pose) finite() bool { return finite(p.position.X + p.position.Y + p.yaw) }

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

var wrap = costmap.WrapAngle

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }
