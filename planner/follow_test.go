package planner

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/paulmach/orb"

	"gridstar/costmap"
)

// advance returns where a robot that turns on the spot is after some metres along poses. Three radians count as a metre.
func advance(at costmap.Pose, poses []costmap.Pose, metres float64) costmap.Pose {
	for _, next := range poses {
		distance, turn := at.Point().Distance(next.Point()), turnBetween(at.Yaw, next.Yaw)
		if distance > metres {
			on := at.Point().Lerp(next.Point(), metres/distance)
			return costmap.Pose{X: on.X, Y: on.Y, Yaw: at.Yaw}
		}
		if metres -= distance; math.Abs(turn) > 3*metres {
			return costmap.Pose{X: next.X, Y: next.Y, Yaw: at.Yaw + math.Copysign(3*metres, turn)}
		}
		at, metres = next, metres-math.Abs(turn)/3
	}
	return at
}

func TestNoisyPolygonKeepsItsRepairedPathUntilItArrives(t *testing.T) {
	deadEnd := carved(8, 4, [4]float64{0.1, 1.7, 5, 2.3}, [4]float64{5, 0.1, 7.9, 3.9})
	corner := carved(8, 8, [4]float64{0.2, 0.5, 6.5, 1.5}, [4]float64{5.5, 1, 6.5, 7.8})
	for name, c := range map[string]struct {
		vehicle
		request Request
	}{
		"turning round elsewhere": {newVehicle(t, deadEnd, MotionGrid, 0, box(0.1, 0.6, 0.15)), trip(4, 2, 0, 3.5, 2, math.Pi)},
		"a tight corner":          {newVehicle(t, corner, MotionGrid, 0, box(0.75, 0.75, 0.2)), trip(4, 1, 0, 6, 3, math.Pi/2)},
	} {
		request, random := c.request, rand.New(rand.NewPCG(1, 2))
		request.CuspTolerance = 0.1
		held := mustPlan(t, c.Planner, request)
		for step, fresh := 0, 0; ; step++ {
			at := advance(request.Start, held.Poses, 0.04)
			if at.Point().Distance(request.Goal.Point()) < 0.1 && angleBetween(at.Yaw, request.Goal.Yaw) < 0.1 {
				break
			}
			request.Start = costmap.Pose{X: at.X + 0.015*random.NormFloat64(), Y: at.Y + 0.015*random.NormFloat64(), Yaw: at.Yaw + 0.02*random.NormFloat64()}
			var err error
			if held, err = c.Replan(t.Context(), request, held, 0.05); !held.Kept {
				fresh++ // now and then one is truly cheaper
			}
			if err != nil || fresh > 3 || step > 500 {
				t.Fatalf("%s, step %d at %v: %d fresh paths, and error %v", name, step, request.Start, fresh, err)
			}
		}
	}
}

func TestPolygonDoesNotKeepAPathThatItsBodyNoLongerFits(t *testing.T) {
	corridor := carved(8, 2, [4]float64{0.1, 0.5, 7.9, 1.5})
	v, request := newVehicle(t, corridor, MotionGrid, 0, car), trip(1, 1, 0, 6, 1, 0)
	held := mustPlan(t, v.Planner, request)
	wall(corridor, 134, 20, 135, 21) // under the nose at the goal
	if err := v.costs.Update(corridor); err != nil {
		t.Fatal(err)
	}
	if path, err := v.Replan(t.Context(), request, held, 0.05); StatusOf(err) != StatusGoalBlocked {
		t.Errorf("got %q and error %v", path.Message, err)
	}
}

func TestReplanningDoesNotStrandARobotHalfWayOutOfAKeepOut(t *testing.T) {
	zone := orb.Bound{Min: orb.Point{3, 0}, Max: orb.Point{5, 4}}
	for _, model := range MotionModels() {
		for _, escape := range []bool{true, false} {
			v := newVehicle(t, blank(100, 80, 0.05), model, 0.5, box(0.21, 0.21, 0.165), func(o *Options) { o.KeepoutEscapeDistance, o.Escape = 0.5, escape })
			if err := v.costs.SetSite(costmap.Site{Zones: []costmap.Zone{{KeepOut: true, Area: orb.MultiPolygon{zone.ToPolygon()}}}}); err != nil {
				t.Fatal(err)
			}
			var held Path
			for request := trip(3.2, 2, 3, 1, 2, math.Pi); request.Start.X > 2; request.Start = held.Poses[1] {
				var err error
				if held, err = v.Replan(t.Context(), request, held, 0.05); err != nil || held.Poses[1].X >= request.Start.X {
					t.Fatalf("%s at %v: got %v and error %v", model, request.Start, held.Poses, err)
				}
			}
		}
	}
}
