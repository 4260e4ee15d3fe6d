package planner

import (
	"math"
	"slices"
	"testing"

	"gridstar/costmap"
)

func TestOmniMovesSidewaysAndTurnsAsItGoes(t *testing.T) {
	for _, outline := range [][]costmap.Point{nil, box(0.5, 0.5, 0.33)} {
		v := newVehicle(t, blank(200, 200, 0.05), MotionOmni, 0, outline)
		path, _ := v.mustDrive(t, trip(5, 2, 0, 5, 7, 0))
		if path.Length > 5.01 || slices.ContainsFunc(path.Poses, func(p costmap.Pose) bool { return p.Yaw != 0 }) {
			t.Errorf("a step aside takes %v m, or turns", path.Length)
		}
		path, _ = v.mustDrive(t, trip(2, 2, 0, 8, 6, 2))
		if middle := path.Poses[len(path.Poses)/2]; path.Length > 7.25 || math.Abs(middle.Yaw-1) > 0.05 {
			t.Errorf("it takes %v m, and is at %v half way", path.Length, middle)
		}
		v.mustDrive(t, trip(2, 2, 0, 2, 2, math.Pi))
	}
}

func TestOmniEntersASlotThatNoOtherDriveCan(t *testing.T) {
	floor, long := carved(8, 6, [4]float64{0.2, 2, 7.8, 5.8}, [4]float64{3.3, 0.5, 4.7, 2}), box(0.6, 0.6, 0.25)
	request := trip(1.5, 4, 1, 4, 0.85, 0)
	v := newVehicle(t, floor, MotionOmni, 0, long)
	held, _ := v.mustDrive(t, request)
	_ = mustFail(t, newVehicle(t, floor, MotionGrid, 0, long).Planner, request, ErrNoPath)

	request.Start = held.Poses[10]
	request.Start.X += 0.04
	kept, err := v.Replan(t.Context(), request, held, 0.05)
	if err != nil || !kept.Kept || kept.Poses[0] != request.Start {
		t.Fatalf("kept is %v, with error %v", kept.Kept, err)
	}
	if _, err := v.verdict(request.Start, kept.Poses); err != nil {
		t.Error(err)
	}
}

func TestOmniTurnsToPassADoorThatItIsTooWideFor(t *testing.T) {
	rooms := carved(8, 5, [4]float64{0.2, 0.2, 3.8, 4.8}, [4]float64{3.8, 2.1, 4.2, 2.8}, [4]float64{4.2, 0.2, 7.8, 4.8})
	newVehicle(t, rooms, MotionOmni, 0, box(0.2, 0.2, 0.6)).mustDrive(t, trip(1.5, 1.5, 0, 6.5, 3.5, 0))
}
