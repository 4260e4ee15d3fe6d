package gazebo_test

import (
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
)

const (
	dockGap    = 0.07 // metres from the nose to the obstacle, at a dock's goal
	minReverse = 0.05 // metres; more than slip
)

// Each dock has a wall 0.15 m from the robot's side, so there is no room to turn even if it stops short.
func TestDocking(t *testing.T) {
	setback := rectangular.half.X + dockGap
	r := start(t, rectangular)
	for _, visit := range []struct {
		name       string
		dock, away goal
	}{
		{"desk", goal{0.65, 4 - setback, north}, goal{6.5, 2.5, south}},    // leaves through the office's door
		{"pallet", goal{14.4 - setback, 0.65, east}, goal{12, 4, east}},    // in a slot 0.9 m wide
		{"shelf", goal{19.35, 7.3 - setback, north}, goal{17, 6.45, west}}, // at the end of an aisle
	} {
		r.dock(visit.name, visit.dock)
		r.leave(visit.name, visit.away)
	}
}

func (r *rig) dock(name string, at goal) {
	if err := r.drive(at, func() {}); err != nil {
		r.t.Fatalf("docking at the %s: %v", name, err)
	}
	nose := r2.Add(r.Position, r2.Scale(r.robot.half.X, heading(r.Yaw)))
	noseGap := distance(nose, r.boxes...)
	if noseGap > dockGap+xyTolerance {
		r.t.Errorf("the nose is %.3f m from the %s", noseGap, name)
	}
	if distance(r.Position, r.boxes...) > r2.Norm(r.robot.half) {
		r.t.Errorf("there is room to turn round at the %s", name)
	}
	r.t.Logf("docked at the %s with %.3f m at the nose; least gap %.3f m driven, %.3f m planned", name, noseGap, r.leastGap, r.leastPathGap)
}

func (r *rig) leave(name string, to goal) {
	if err := r.drive(to, func() {}); err != nil {
		r.t.Fatalf("leaving the %s: %v", name, err)
	}
	if r.reversed < minReverse {
		r.t.Errorf("left the %s with only %.3f m in reverse", name, r.reversed)
	}
	r.t.Logf("left the %s with %.2f m in reverse; least gap %.3f m driven, %.3f m planned", name, r.reversed, r.leastGap, r.leastPathGap)
}
