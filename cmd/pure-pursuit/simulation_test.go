package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

const (
	tick        = 0.1 // seconds
	noiseMemory = 3.0 // seconds
)

// republisher makes the path that a planner sends from the rest of its route and the robot's estimated pose.
type republisher func(rest route, estimate pose) route

// simulation is a robot with lagging wheels and a wandering pose error, and a planner that republishes every second.
type simulation struct {
	start     pose
	lag       float64 // seconds
	noise     float64 // 1 is 2 cm and 0.01 rad
	seed      uint64
	republish republisher // or nil
}

// moment is one tick of a run. The true pose's yaw is not wrapped.
type moment struct {
	truth, estimate pose
	command         velocity
}

// run drives a route until the robot rests at its end, and returns false if that takes too long.
func (s simulation) run(r route) (trace []moment, arrived bool) {
	random := rand.New(rand.NewPCG(s.seed, 0))
	wander := func(x, deviation float64) float64 {
		kept := math.Exp(-tick / noiseMemory)
		return kept*x + s.noise*deviation*math.Sqrt(1-kept*kept)*random.NormFloat64()
	}
	var (
		c      controller
		drift  pose
		wheels velocity
	)
	c.setPath(r)
	truth, ahead, response := s.start, r.sweep(), 1-math.Exp(-tick/s.lag)
	for i := range 600 {
		drift = pose{r2.Vec{X: wander(drift.position.X, 0.02), Y: wander(drift.position.Y, 0.02)}, wander(drift.yaw, 0.01)}
		estimate := pose{r2.Add(truth.position, drift.position), wrap(truth.yaw + drift.yaw)}
		ahead = dropPassed(ahead, estimate)
		if s.republish != nil && i > 0 && (i+int(s.seed))%10 == 0 {
			c.setPath(s.republish(r.from(ahead[0]), estimate))
		}
		command := c.steer(estimate)
		trace = append(trace, moment{truth, estimate, command})
		atGoal := estimate.distance(r.last()) < 0.1 && math.Abs(wrap(estimate.yaw-r.last().yaw)) < 0.03
		if atGoal && command.speed == 0 && len(c.motions) == 1 {
			return trace, true
		}
		wheels.speed += response * (command.speed - wheels.speed)
		wheels.turnRate += response * (command.turnRate - wheels.turnRate)
		midway := pose{truth.position, truth.yaw + wheels.turnRate*tick/2}
		truth = pose{midway.ahead(wheels.speed * tick), truth.yaw + wheels.turnRate*tick}
	}
	return trace, false
}

// dropPassed is the planner's idea of progress: it moves on to the nearest of the next few samples.
func dropPassed(samples []sample, robot pose) []sample {
	nearest, least := 0, math.Inf(1)
	for i, s := range samples[:min(len(samples), 60)] {
		if distance := robot.distance(s.pose) + math.Abs(wrap(s.yaw-robot.yaw))/2; distance < least {
			nearest, least = i, distance
		}
	}
	return samples[nearest:]
}

// from returns the rest of the route from a sample of it.
func (r route) from(s sample) route {
	if s.turning {
		return r[s.next:]
	}
	return append(route{s.pose}, r[s.next:]...)
}

func fromNearestPoint(rest route, _ pose) route { return rest }

// withFade starts at the robot and fades its offset out over a metre, if no stop is that near.
func withFade(rest route, estimate pose) route {
	const fade = 1.0
	motions := split(rest, rest[0].yaw)
	if len(motions) < 2 {
		return rest
	}
	first, ok := motions[1].(*leg)
	if !ok || first.length < fade+0.1 {
		return rest
	}
	path, offset, station := slices.Clone(rest), r2.Sub(estimate.position, rest[0].position), 0.0
	for i := 0; station < fade; i++ {
		path[i].position = r2.Add(rest[i].position, r2.Scale(1-station/fade, offset))
		station += rest[i].distance(rest[i+1])
		next := r2.Add(rest[i+1].position, r2.Scale(max(0, 1-station/fade), offset))
		if rest[i].distance(rest[i+1]) > samePosition {
			path[i].yaw = bearing(r2.Scale(first.direction, r2.Sub(next, path[i].position)))
		}
	}
	return path
}

// withConnector starts with a step from the robot to the path, as a round robot's path may.
func withConnector(rest route, estimate pose) route {
	return append(route{{estimate.position, bearing(r2.Sub(rest[0].position, estimate.position))}}, rest...)
}

func bearing(v r2.Vec) float64 { return math.Atan2(v.Y, v.X) }
