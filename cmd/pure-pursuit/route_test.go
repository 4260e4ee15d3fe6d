package main

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

// route builds a path. Each method returns a longer copy.
type route []pose

func origin() route { return route{{}} }

func (r route) last() pose { return r[len(r)-1] }

// curve adds equal steps, backward if negative, with a turn after each.
func (r route) curve(steps int, length, angle float64) route {
	r = slices.Clone(r)
	for range steps {
		r = append(r, pose{r.last().ahead(length), wrap(r.last().yaw + angle)})
	}
	return r
}

func (r route) straight(length float64) route {
	steps := math.Ceil(math.Abs(length) / 0.05)
	return r.curve(int(steps), length/steps, 0)
}

// turn turns the last pose, and via adds one at the same position.
func (r route) turn(angle float64) route {
	r = slices.Clone(r)
	r[len(r)-1].yaw = wrap(r.last().yaw + angle)
	return r
}

func (r route) via(angle float64) route { return r.curve(1, 0, angle) }

// sample is a pose of a body that follows a route exactly.
type sample struct {
	pose
	next    int  // index of the route's first pose that is not behind it
	turning bool // at that pose
}

// sweep returns the route's motion from a heading of zero, in samples 5 mm or 0.004 rad apart. Yaws are not wrapped.
func (r route) sweep() []sample {
	var at pose
	samples := []sample{{turning: true}}
	for i, to := range r {
		move, angle := r2.Sub(to.position, at.position), wrap(to.yaw-at.yaw)
		steps := math.Ceil(r2.Norm(move)/0.005 - 1e-6)
		for range int(steps) {
			at.position = r2.Add(at.position, r2.Scale(1/steps, move))
			samples = append(samples, sample{at, i, false})
		}
		steps = math.Ceil(math.Abs(angle)/0.004 - 1e-6)
		for range int(steps) {
			at.yaw += angle / steps
			samples = append(samples, sample{at, i, true})
		}
	}
	return samples
}

// The body is a tugger, which reaches far ahead of its base.
const nose, tail, halfWidth = 1.3, 0.3, 0.3

// overhang returns how far the corners of a body at p lie outside the area that the samples cover.
func overhang(p pose, samples []sample) float64 {
	worst := 0.0
	for _, corner := range []r2.Vec{{X: nose, Y: halfWidth}, {X: nose, Y: -halfWidth}, {X: -tail, Y: halfWidth}, {X: -tail, Y: -halfWidth}} {
		point, least := r2.Add(p.position, r2.Rotate(corner, p.yaw, r2.Vec{})), math.Inf(1)
		for i := 0; i < len(samples) && least > worst; {
			q := samples[i].local(point)
			outside := math.Hypot(max(q.X-nose, -tail-q.X, 0), max(math.Abs(q.Y)-halfWidth, 0))
			least = min(least, outside)
			i += max(1, int((outside-least)/0.006)) // the body moves less than this between samples
		}
		worst = max(worst, least)
	}
	return worst
}
