package gazebo_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
)

// The crate stands in the corridor, where the robot cannot see it from its office. Without scan_topic the robot must hit it.
func TestLaserCrate(t *testing.T) {
	crate, to := r2.NewBox(5.8, 6.9, 6.5, 7.5), goal{6.5, 8.6, north}
	for name, robot := range map[string]robot{"round": round.withLaser(), "rectangular": rectangular.withLaser(), "blind": round} {
		t.Run(name, func(t *testing.T) {
			r := start(t, robot)
			r.place(crate)
			gap := math.Inf(1)
			err := r.drive(to, func() { gap = min(gap, robot.gap(r.Position, r.Yaw, crate)) })
			switch {
			case !robot.senses && (!errors.Is(err, errContact) || gap > 0.01):
				t.Fatalf("got %v and a gap of %.3f m, want a contact with the crate", err, gap)
			case robot.senses && err != nil:
				t.Fatal(err)
			case r.leastPathGap > 0:
				t.Error("no path led into the crate, so it forced nothing")
			}
			t.Logf("%v contacts in %.1f m; least gap %.3f m to the crate, %.3f m to anything", r.Contacts, r.driven, gap, r.leastGap)
		})
	}
}

// A cart closes the hall's south door from within. The other way is through the north door.
func TestLaserWait(t *testing.T) {
	const (
		patience  = 10.0 // seconds; detour_patience
		cartSpeed = 0.5  // metres a second
		cartStop  = 3.5  // the y of its south side when it has left
		northDoor = 8.8  // the y of its south post
	)
	for name, stays := range map[string]float64{"leaves": 3, "stays": math.Inf(1)} { // seconds, once the robot waits
		t.Run(name, func(t *testing.T) {
			r := start(t, round.withLaser())
			r.place(r2.NewBox(7.75, 0.9, 8.25, 2.7))
			cart := &r.boxes[len(r.boxes)-1]
			var waited, crept, northmost float64
			last := r.report
			check(t, r.drive(goal{9.5, 1.8, east}, func() {
				elapsed := r.Time - last.Time
				if status := r.status.Load().Message; strings.HasPrefix(status, "waiting: a sensed obstacle") {
					if waited += elapsed; waited > settling {
						crept += r2.Norm(r2.Sub(r.Position, last.Position))
					}
				}
				if waited > stays && cart.Min.Y < cartStop {
					r.crateNorth = cartSpeed * elapsed
					*cart = cart.Add(r2.Vec{Y: r.crateNorth})
				}
				northmost, last = max(northmost, r.Position.Y), r.report
			}))
			t.Logf("waited %.1f s and moved %.3f m meanwhile; %v contacts in %.1f m; least gap %.3f m", waited, crept, r.Contacts, r.driven, r.leastGap)
			leaves := stays < patience
			if leaves && (waited < stays || waited > patience-1) || !leaves && math.Abs(waited-patience) > 1 {
				t.Errorf("waited %.1f s for a cart that stays %v s", waited, stays)
			}
			if crept > 0.02 {
				t.Error("the robot did not stand while it waited")
			}
			if long := northmost > northDoor; long == leaves {
				t.Errorf("took the wrong door: the robot went north to y = %.1f", northmost)
			}
		})
	}
}
