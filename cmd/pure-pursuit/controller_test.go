package main

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
)

const lag = 0.15 // seconds

var routes = map[string]route{
	"straight":        origin().straight(4),
	"backward":        origin().straight(-3),
	"tight corner":    origin().straight(2).curve(8, 0.05, 0.2).straight(2),
	"coarse corner":   origin().straight(2).curve(8, 0.1, -0.2).straight(1).turn(1),
	"wide slalom":     origin().straight(1).curve(20, 0.05, 0.04).curve(20, 0.05, -0.04).straight(1),
	"backward corner": origin().straight(-1).curve(10, -0.05, 0.15).straight(-1),
	"back out":        origin().straight(-1).turn(1.5).straight(1).turn(-3).straight(1.5),
	"there and back":  origin().straight(-1.5).turn(0.1).straight(3),
	"long way round":  origin().turn(3).via(2).straight(1).turn(-3.05).via(-3.05),
	"shuffle":         origin().straight(0.5).turn(0.3).straight(-0.02).turn(0.3).straight(0.05).turn(0.2).straight(-0.05).turn(2.9).straight(0.02).turn(3).straight(1),
	"loop":            origin().straight(1).curve(63, 0.05, 0.1).straight(1),
	"figure of eight": origin().straight(0.5).curve(42, 0.05, 0.15).curve(42, 0.05, -0.15).straight(0.5),
	"round trip":      origin().straight(1).turn(3).via(math.Pi - 3).straight(1).turn(-3).via(3 - math.Pi).straight(1),
	"backing in":      origin().straight(1.5).curve(8, 0.05, 0.2).turn(0.6).straight(-1),
	"kinks":           origin().straight(0.5).turn(math.Pi / 4).straight(0.07).turn(-math.Pi / 4).straight(0.1).turn(math.Pi / 4).straight(1).turn(2),
	"turn only":       origin().turn(-2),
}

// drive runs a simulation, and fails unless the robot arrives having turned the way that the route does.
func drive(t *testing.T, s simulation, r route) []moment {
	t.Helper()
	trace, arrived := s.run(r)
	end, samples := trace[len(trace)-1].truth, r.sweep()
	if !arrived {
		t.Errorf("seed %d: still at %.2f", s.seed, end)
	}
	if want := samples[len(samples)-1].yaw; math.Abs(end.yaw-want) > 0.1 {
		t.Errorf("seed %d: turned %.2f rad in all, want %.2f", s.seed, end.yaw, want)
	}
	return trace
}

func TestBodyStaysInTheSweptArea(t *testing.T) {
	for name, c := range map[string]struct {
		simulation
		seeds uint64
		limit float64 // metres beyond the pose error
	}{
		"lag":         {simulation{lag: lag}, 1, 0.035},
		"no lag":      {simulation{lag: 0.001}, 1, 0.03},
		"republished": {simulation{lag: lag, republish: fromNearestPoint}, 3, 0.04},
		"noise":       {simulation{lag: lag, noise: 1, republish: fromNearestPoint}, 5, 0.03},
		"faded":       {simulation{lag: lag, noise: 1, republish: withFade}, 5, 0.03},
	} {
		for routeName, r := range routes {
			t.Run(name+"/"+routeName, func(t *testing.T) {
				samples, worst := r.sweep(), 0.0
				for seed := range c.seeds {
					c.seed = seed
					stray, poseError := 0.0, 0.0
					for _, m := range drive(t, c.simulation, r) {
						stray = max(stray, overhang(m.truth, samples))
						poseError = max(poseError, m.truth.distance(pose{position: m.estimate.position})+nose*math.Abs(wrap(m.truth.yaw-m.estimate.yaw)))
					}
					worst = max(worst, stray-poseError)
				}
				if worst > c.limit {
					t.Errorf("a corner strays %.3f m more than the pose error, want at most %v", worst, c.limit)
				}
			})
		}
	}
}

// rotation returns the angle turned, whichever way.
func rotation(trace []moment) (sum float64) {
	for i, m := range trace[1:] {
		sum += math.Abs(m.truth.yaw - trace[i].truth.yaw)
	}
	return sum
}

func TestRepublishingCostsNoTimeOrTurns(t *testing.T) {
	for name, republish := range map[string]republisher{"nearest": fromNearestPoint, "fade": withFade, "connector": withConnector} {
		for routeName, r := range routes {
			t.Run(name+"/"+routeName, func(t *testing.T) {
				for seed := range uint64(10) {
					s := simulation{lag: lag, noise: 0.5, seed: seed}
					once := drive(t, s, r)
					s.republish = republish
					again := drive(t, s, r)
					if len(again) > len(once)+15 || rotation(again) > rotation(once)+0.3 {
						t.Errorf("seed %d: %d ticks and %.2f rad, but %d and %.2f with one path", seed, len(again), rotation(again), len(once), rotation(once))
					}
				}
			})
		}
	}
}

func TestRepublishingDoesNotStopALeg(t *testing.T) {
	r := routes["tight corner"]
	for name, republish := range map[string]republisher{"nearest": fromNearestPoint, "fade": withFade, "connector": withConnector} {
		for seed := range uint64(10) {
			for _, m := range drive(t, simulation{lag: lag, noise: 0.5, seed: seed, republish: republish}, r) {
				if m.command.speed < creepSpeed && m.truth.distance(r.last()) > 0.1 {
					t.Errorf("%s, seed %d: %.3f m/s at %.2f", name, seed, m.command.speed, m.truth)
				}
			}
		}
	}
}

func TestNewPathInMidLeg(t *testing.T) {
	sidestep := route{{r2.Vec{Y: -0.02}, math.Pi / 2}}
	for name, c := range map[string]struct {
		path route
		want velocity
	}{
		"another goal ahead":    {origin().straight(3), velocity{maxSpeed, 0}},
		"behind a connector":    {append(sidestep, origin().straight(3)...), velocity{maxSpeed, 0}},
		"planned a while ago":   {route{{position: r2.Vec{X: -0.5}}}.straight(3), velocity{maxSpeed, 0}},
		"backward":              {origin().straight(-3), velocity{-maxSpeed, 0}},
		"to the right":          {origin().turn(-2).straight(3), velocity{0, -maxTurnRate}},
		"tiny leg in long turn": {origin().turn(3).straight(0.02).turn(2).straight(1), velocity{0, maxTurnRate}},
		"empty":                 {nil, velocity{}},
		"not a number":          {origin().straight(1).turn(math.NaN()), velocity{}},
		"infinite":              {origin().curve(1, math.Inf(1), 0), velocity{}},
	} {
		var law controller
		law.setPath(origin().straight(2))
		law.steer(pose{})
		law.setPath(c.path)
		got := law.steer(pose{})
		if miss := math.Hypot(got.speed-c.want.speed, got.turnRate-c.want.turnRate); miss > 1e-9 || math.IsNaN(miss) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// From 0.2 rad before the end of the first turn, the short way to the end of the second is the wrong way.
func TestPathThatStartsAheadOfTheRobotKeepsTheWayRound(t *testing.T) {
	var c controller
	path := origin().turn(1).via(3)
	c.setPath(path)
	c.steer(pose{})
	c.setPath(path[1:])
	if got := c.steer(pose{yaw: 0.8}); got.turnRate <= 0 {
		t.Errorf("got %v, want a turn to the left", got)
	}
}

func TestPoseThatIsNotFiniteStopsTheRobotForItsTickOnly(t *testing.T) {
	var c controller
	c.setPath(origin().straight(2))
	for _, bad := range []pose{{yaw: math.NaN()}, {position: r2.Vec{X: math.Inf(1)}}} {
		if got := c.steer(bad); got != (velocity{}) {
			t.Errorf("at %v: got %v", bad, got)
		}
		if got := c.steer(pose{}); got != (velocity{maxSpeed, 0}) {
			t.Errorf("after %v: got %v", bad, got)
		}
	}
}

func TestReturnsToThePath(t *testing.T) {
	for _, name := range []string{"straight", "backward", "back out", "turn only"} {
		for _, position := range []r2.Vec{{Y: 0.4}, {X: 1, Y: -1}, {X: -2, Y: 0.5}} {
			for yaw := -3.0; yaw <= 3; yaw++ {
				start := pose{position, yaw}
				if trace, arrived := (simulation{start: start, lag: lag, noise: 0.5}).run(routes[name]); !arrived {
					t.Errorf("%s from %v: still at %.2f", name, start, trace[len(trace)-1].truth)
				}
			}
		}
	}
}

func TestCrossTrackErrorFades(t *testing.T) {
	for _, length := range []float64{6, -6} {
		trace := drive(t, simulation{start: pose{position: r2.Vec{Y: 0.25}}, lag: lag}, origin().straight(length))
		for _, m := range trace {
			if math.Abs(m.truth.yaw) > maxHeadingOffset+0.01 {
				t.Fatalf("over %v m: the heading is %.3f rad off", length, m.truth.yaw)
			}
		}
		if y := trace[len(trace)-1].truth.position.Y; math.Abs(y) > 0.02 {
			t.Errorf("over %v m: ends %.3f m beside the path", length, y)
		}
	}
}
