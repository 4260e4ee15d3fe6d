package bridge_test

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paulmach/orb"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

var robots = map[string]func(*config.Settings){
	"disc": nil,
	"polygon": func(s *config.Settings) {
		s.Costmap.Footprint = []costmap.Point{{X: 0.4, Y: 0.2}, {X: 0.4, Y: -0.2}, {X: -0.2, Y: -0.2}, {X: -0.2, Y: 0.2}}
	},
	"car": func(s *config.Settings) {
		s.Planner.MotionModel, s.Planner.MinimumTurningRadius = planner.MotionReedsShepp, 0.4
	},
}

// forEachRobot runs a test with each kind of robot at (1, 1) in an empty room.
func forEachRobot(t *testing.T, test func(*rig)) {
	t.Helper()
	for name, change := range robots {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, change)
			r.sendMap(room(), "map")
			r.sendRobot(1, 1, 0)
			test(r)
		})
	}
}

// point has no frame, and a quaternion of zeros.
func point(x, y float64) msg.PoseStamped {
	return msg.PoseStamped{Pose: msg.Pose{Position: msg.Point{X: x, Y: y}}}
}

func (r *rig) sendWaypoints(frame string, poses ...msg.PoseStamped) {
	r.send(bridge.InputWaypoints, &msg.Path{Header: msg.Header{FrameID: frame}, Poses: poses})
}

func (r *rig) sendGoals(poses ...msg.PoseStamped) {
	m := &msg.PoseArray{Header: msg.Header{FrameID: "map"}}
	for _, p := range poses {
		m.Poses = append(m.Poses, p.Pose)
	}
	r.send(bridge.InputGoals, m)
}

// poseAt returns the index of a plan's last pose at a place, or -1.
func poseAt(plan *msg.Path, x, y float64) int {
	for i, p := range slices.Backward(plan.Poses) {
		if math.Hypot(p.Pose.Position.X-x, p.Pose.Position.Y-y) < 1e-6 {
			return i
		}
	}
	return -1
}

// driveUntil moves the robot along a plan until a status has a value, and returns the latest plan.
func (r *rig) driveUntil(plan *msg.Path, key, value string) *msg.Path {
	r.Helper()
	for _, p := range bridge.PosesOf(plan) {
		r.sendRobot(p.X, p.Y, p.Yaw)
		r.run(0)
		if r.value(key) == value {
			latest := r.plans[len(r.plans)-1]
			r.plans, r.statuses = nil, nil
			return latest
		}
	}
	r.Fatalf("%s never became %s; the status is %v", key, value, r.status)
	return nil
}

func TestRoundTripIsDrivenInOrderAndBeginsAgain(t *testing.T) {
	forEachRobot(t, func(r *rig) {
		send := func() { r.sendWaypoints("map", point(4, 1), point(4, 4), point(1, 1)) }
		send()
		plan := r.expectPath(1, 1, 1, 1)
		if first, second := poseAt(plan, 4, 1), poseAt(plan, 4, 4); first < 0 || second < first {
			r.Fatalf("the via points are the poses %d and %d", first, second)
		}
		r.expectValue("via_points", "2")
		r.expectValue("via_passed", "0")
		r.expectMarkers("via", "via")

		r.driveUntil(plan, "via_passed", "1")
		r.expectMarkers("via")
		r.sendRobot(2, 3, 0) // far from the path, so that none of it is kept
		r.sendMap(filled(room(), image.Rect(60, 38, 100, 42)), "map")
		if plan = r.expectPath(2, 3, 1, 1); poseAt(plan, 4, 1) >= 0 || poseAt(plan, 4, 4) < 0 {
			r.Fatal("the new path does not leave out just the point that is passed")
		}

		send()
		if plan = r.expectPath(2, 3, 1, 1); poseAt(plan, 4, 1) < 0 {
			r.Fatal("the same trip again leaves out its first point")
		}
		r.expectValue("via_passed", "0")
		plan = r.driveUntil(plan, "via_passed", "1")
		plan = r.driveUntil(plan, "via_passed", "2")
		r.checkEmpty(r.driveUntil(plan, "status", "arrived"))
		r.expectValue("via_passed", "2")
	})
}

func TestWhichViaPointsHaveHeadings(t *testing.T) {
	unset, level, north := point(2.5, 3), stamped("", 2.5, 3, 0), stamped("", 4, 3, math.Pi/2)
	forEachRobot(t, func(r *rig) {
		for want, via := range map[string][]msg.PoseStamped{
			"[false]": {unset}, "[false false]": {level, stamped("", 4, 3, 0)}, "[true true]": {level, north}, "[false true]": {unset, north},
		} {
			r.sendWaypoints("map", append(via, point(2.5, 4))...)
			plan := r.expectPath(1, 1, 2.5, 4)
			var got []bool
			for _, v := range r.bridge.Trip().Via {
				got = append(got, v.HasHeading)
				faces := func(p costmap.Pose) bool { return p.Point().Distance(v.Point())+math.Abs(p.TurnTo(v.Pose)) < 1e-6 }
				if v.HasHeading && !slices.ContainsFunc(bridge.PosesOf(plan), faces) {
					r.Errorf("the path never has the pose %v", v.Pose)
				}
			}
			if end := bridge.PosesOf(plan)[len(plan.Poses)-1]; fmt.Sprint(got) != want || math.Abs(end.Yaw) > 1e-9 {
				r.Errorf("the headings are %v, want %s; the path ends at %v", got, want, end)
			}
		}
	})
}

func TestWaypointsComeInAnyFrames(t *testing.T) {
	forEachRobot(t, func(r *rig) {
		r.sendTransform(bridge.InputStaticTF, "map", "odom", 1, 0, 0)
		r.sendWaypoints("odom", point(2, 1), stamped("dock", 0, 0, 0), point(1, 4))
		r.expectStatus("waiting: the goal is held", "dock")
		r.sendTransform(bridge.InputStaticTF, "map", "dock", 4, 3, math.Pi/2)
		plan := r.expectPath(1, 1, 2, 4)
		if via := r.bridge.Trip().Via[1]; poseAt(plan, 3, 1) < 0 || poseAt(plan, 4, 3) < 0 || math.Abs(via.Yaw-math.Pi/2) > 1e-9 {
			r.Fatalf("the path misses a point of %v", r.bridge.Trip().Via)
		}

		r.driveUntil(plan, "via_passed", "1")
		r.sendTransform(bridge.InputStaticTF, "site", "map", 0.25, 0, 0)
		r.sendMap(room(), "site")
		r.run(0)
		if plan = r.plans[len(r.plans)-1]; poseAt(plan, 3.25, 1) >= 0 || poseAt(plan, 4.25, 3) < 0 || r.value("via_passed") != "1" {
			r.Errorf("in a new frame the trip is %v", r.bridge.Trip())
		}

		r.sendWaypoints("nowhere", point(2, 1), stamped("site", 4, 4, 0))
		r.run(time.Minute)
		r.expectValue("status", "tf_error")
	})
}

func TestBadTripsAreRefusedWithTheReason(t *testing.T) {
	tooMany := slices.Repeat([]msg.PoseStamped{point(2, 2)}, planner.MaxPoints+1)
	forEachRobot(t, func(r *rig) {
		for reason, poses := range map[string][]msg.PoseStamped{
			"it has no poses":                                  nil,
			"it has 1001 poses; the limit is 1000":             tooMany,
			"pose 2 of 3: it holds a value that is not finite": {point(2, 2), point(math.NaN(), 2), point(3, 3)},
		} {
			r.sendWaypoints("map", poses...)
			r.expectStop("bad_goal: the goal is refused: " + reason)
			r.sendGoals(poses...)
			r.expectStop("bad_goal: the goal is refused: " + reason)
		}
		r.sendWaypoints("", point(2, 2), point(3, 3))
		r.expectStop("bad_goal", "pose 1 of 2: its header.frame_id is empty")
		r.sendWaypoints("map", point(4, 1))
		r.expectPath(1, 1, 4, 1)
	})
}

func TestFailureNamesTheLeg(t *testing.T) {
	const leg = "leg 2 of 3, from via point 1 to via point 2: "
	forEachRobot(t, func(r *rig) {
		send := func() { r.sendWaypoints("map", point(1.2, 3), point(4, 3), point(4, 1)) }
		send()
		r.expectPath(1, 1, 4, 1)
		r.sendMap(walledRoom(5), "map")
		r.expectStop("no_path: "+leg, "has closed the way")
		r.send(bridge.InputCancel, new(msg.Empty))
		r.expectStop("cancelled")
		send()
		r.expectStop("no_path: "+leg, "walls seal")
	})
}

func TestCheapestOfSeveralGoals(t *testing.T) {
	forEachRobot(t, func(r *rig) {
		r.sendMap(walledRoom(4), "map")
		r.sendGoals(point(3.2, 1), point(40, 1), point(1.2, 3.8))
		plan := r.expectPath(1, 1, 1.2, 3.8)
		r.expectValue("goal_index", "2")
		r.driveUntil(plan, "status", "arrived")
		r.expectValue("goal_index", "2")
		r.expectValue("goal_offset", "0.000000")

		r.sendGoals(point(4, 4), point(1.2, 3.8))
		r.sendRobot(1.2, 3.8, 0)
		r.expectStop("arrived")
		r.expectValue("goal_index", "1")
	})
}

func TestOrderMessageAsksForTheRestOfATrip(t *testing.T) {
	free, level := planner.Via{Pose: costmap.Pose{X: 2, Y: 2}}, planner.Via{Pose: costmap.Pose{X: 3, Y: 2}, HasHeading: true}
	goal, r := costmap.Pose{X: 4, Y: 1}, driving(t, nil)
	for _, trip := range []planner.Request{
		{Goal: goal, OtherGoals: []costmap.Pose{{X: 1, Y: 4}}},
		{Goal: goal, Via: []planner.Via{free, level}},
		{Goal: goal, Via: []planner.Via{free, level}, ViaPassed: 1},
		{Goal: goal, Via: []planner.Via{free, level}, ViaPassed: 2},
	} {
		r.send(bridge.OrderMessage(msg.Header{FrameID: "map"}, trip))
		trip.Via = trip.Via[trip.ViaPassed:]
		if got := r.bridge.Trip(); !got.SameTrip(trip) {
			t.Errorf("got %+v, want %+v", got, trip)
		}
	}
}

func TestNewRulesWithdrawAPathAndAreDrawn(t *testing.T) {
	strip := func(top float64) orb.MultiPolygon {
		return orb.MultiPolygon{orb.Bound{Min: orb.Point{2, 0}, Max: orb.Point{3, top}}.ToPolygon()}
	}
	forEachRobot(t, func(r *rig) {
		setZone := func(zone costmap.Zone) {
			if _, err := r.bridge.SetSite(r.now, costmap.Site{Zones: []costmap.Zone{zone}}); err != nil {
				r.Fatal(err)
			}
		}
		r.sendGoal("map", 4, 1, 0)
		r.expectPath(1, 1, 4, 1)
		setZone(costmap.Zone{Area: strip(3), OneWay: true, Heading: math.Pi})
		r.checkDetour(r.expectPath(1, 1, 4, 1))
		arrow := bridge.PoseOf(r.markers[0].Markers[1].Pose)
		if r.withdrawals != 1 || arrow.Point() != (costmap.Point{X: 2.5, Y: 1.5}) || math.Cos(arrow.Yaw) != -1 {
			r.Errorf("%d paths are withdrawn, and the arrow is at %v", r.withdrawals, arrow)
		}
		r.expectMarkers("one_way")

		setZone(costmap.Zone{Name: "ramp", Area: strip(5), OneWay: true, Heading: math.Pi})
		r.expectStop("no_path", `"ramp"`)
		if zones := r.failure.Settings.Costmap.Site.Zones; len(zones) != 1 || !strings.Contains(zones[0].Name, "ramp") {
			r.Errorf("the failure has the zones %v", zones)
		}
		setZone(costmap.Zone{Area: strip(5), Cost: 10})
		r.expectPath(1, 1, 4, 1)
		r.markers = r.markers[len(r.markers)-1:]
		r.expectMarkers()
	})
}
