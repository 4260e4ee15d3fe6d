package bridge_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/ros/bridge"
)

func TestReconfigureMatchesAFreshStart(t *testing.T) {
	furnished := func(radius float64, settings *config.Settings) *rig {
		r := newRig(t, func(s *config.Settings) { s.KeepoutTopic, s.Costmap.RobotRadius = "mask", radius; *settings = *s })
		mask := room()
		mask.Data[90*100+10] = costmap.OccupancyFull
		r.sendMap(room(), "map")
		r.send(bridge.InputMask, bridge.GridMessage(mask, "map", r.now))
		r.send(bridge.InputMapUpdate, wallPatch(3, 0))
		r.sendRobot(1, 1, 0)
		r.sendGoal("map", 4, 1, 0)
		return r
	}
	var narrow, wide config.Settings
	tuned, fresh := furnished(0.2, &narrow), furnished(0.7, &wide)
	tuned.expectPath(1, 1, 4, 1)
	tuned.bridge.TakeCostmapChange()

	invalid := wide
	invalid.Costmap.RobotRadius = -1
	if tuned.bridge.Reconfigure(tuned.now, invalid) == nil {
		t.Error("a negative radius is accepted")
	}
	tuned.expectSilence()

	if err := tuned.bridge.Reconfigure(tuned.now, wide); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(fresh.expectPath(1, 1, 4, 1), tuned.expectPath(1, 1, 4, 1)); diff != "" {
		t.Error(diff)
	}
	if !cmp.Equal(fresh.bridge.Costmap(fresh.now), tuned.bridge.Costmap(tuned.now)) || !tuned.bridge.TakeCostmapChange().Reshaped {
		t.Error("the costmap differs from a fresh one, or is not announced")
	}
}
