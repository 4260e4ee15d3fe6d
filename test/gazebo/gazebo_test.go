// Package gazebo_test closes the loop in real Gazebo: gridstar plans, pure-pursuit steers, and the
// physics engine says where the robot is and what it touches. The script run starts it.
package gazebo_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"gonum.org/v1/gonum/spatial/r2"
)

const east, north, west, south = 0, math.Pi / 2, math.Pi, -math.Pi / 2

func TestTenGoals(t *testing.T) {
	const detour = 7
	tour := []goal{
		{4.7, 1.5, north},  // round a table
		{6.5, 4.2, north},  // out of an office
		{4.6, 5.6, west},   // into the next
		{6.5, 7.5, north},  // which starts behind the robot
		{8.6, 9.9, east},   // into the hall
		{10, 8.6, east},    // into an aisle
		{14, 8.6, south},   // along it, past the crate
		{12.6, 7, west},    // round the end of a shelf, to 8 cm from its side
		{14, 4, south},     // round another
		{13.5, 0.65, west}, // behind a pallet, where the near way in is too narrow
	}
	r := start(t, round)
	began, simBegan, leastGap, leastPathGap := time.Now(), r.Time, math.Inf(1), math.Inf(1)
	for i, to := range tour {
		var err error
		if i+1 == detour {
			err = r.driveRoundNewCrate(to, r2.NewBox(12, 8.1, 12.5, 9.1)) // leaves 0.7 m of the aisle
		} else {
			err = r.drive(to, func() {})
		}
		if err != nil {
			t.Fatalf("goal %d: %v", i+1, err)
		}
		t.Logf("goal %2d reached at %5.1f s; least gap %.3f m driven, %.3f m planned", i+1, r.Time-simBegan, r.leastGap, r.leastPathGap)
		leastGap, leastPathGap = min(leastGap, r.leastGap), min(leastPathGap, r.leastPathGap)
	}
	t.Logf("%d goals, %v contacts, least gap %.3f m driven and %.3f m planned, %.1f m in %.0f s of sim time and %.0f s of wall time",
		r.sent, r.Contacts, leastGap, leastPathGap, r.driven, r.Time-simBegan, time.Since(began).Seconds())
}

// driveRoundNewCrate drives east to a goal. Once the robot is under way on a path through the
// crate's place, it puts the crate in the world and on the map.
func (r *rig) driveRoundNewCrate(to goal, crate r2.Box) error {
	from, placed, replanned, aside := r.Position, false, false, 0.0
	err := r.drive(to, func() {
		path := r.path.Load()
		switch {
		case replanned:
			aside = max(aside, math.Abs(r.Position.Y-to.y))
		case placed:
			replanned = len(path.Poses) > 0 && r.robot.pathGap(path, crate) > 0 && r.Position.X < crate.Min.X
			r.leastPathGap = r.robot.pathGap(path, r.boxes...) // paths from before the patch do not count
		case r.Position.X > from.X+0.3 && r.robot.pathGap(path, crate) <= -round.radius:
			r.place(crate)
			r.patch(crate, 100)
			placed = true
		}
	})
	switch {
	case err != nil:
		return err
	case !placed:
		return errors.New("no path led through the crate's place, so it would force no detour")
	case !replanned:
		return errors.New("no path led round the crate")
	case aside < crate.Max.Y-to.y+round.radius:
		return errors.New("the robot did not go round the crate")
	}
	r.t.Logf("the crate forced the robot %.2f m off its line", aside)
	return nil
}

// The run must fail when the map lies, both on the world's own obstacles and on an added one.
func TestContactIsNoticed(t *testing.T) {
	for name, mislead := range map[string]func(*rig){
		"erased":   func(r *rig) { r.patch(r2.NewBox(3.1, 1.3, 3.9, 3.3), 0) },
		"unmapped": func(r *rig) { r.place(r2.NewBox(2.2, 0.2, 2.5, 2.5)) },
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, round)
			mislead(r)
			err := r.drive(goal{4.7, 2, east}, func() {})
			if !errors.Is(err, errContact) {
				t.Fatalf("got %v, want a contact", err)
			}
			if math.Abs(r.leastGap) > 0.01 {
				t.Errorf("Gazebo reports a contact where the measured gap is %.3f m", r.leastGap)
			}
			t.Logf("as it must: %v; measured gap %.3f m", err, r.leastGap)
		})
	}
}
