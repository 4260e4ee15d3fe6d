package bridge_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/ros"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

// wallPatch raises the wall of walledRoom.
func wallPatch(height int, stamp uint32) *msg.OccupancyGridUpdate {
	return &msg.OccupancyGridUpdate{
		Header: msg.Header{Stamp: msg.Time{Sec: stamp}, FrameID: "map"},
		X:      50, Width: 1, Height: uint32(20 * height), Data: slices.Repeat([]int8{costmap.OccupancyFull}, 20*height),
	}
}

func TestPatchRechecksThePath(t *testing.T) {
	r := driving(t, nil)
	r.send(bridge.InputMapUpdate, wallPatch(3, 0))
	r.checkDetour(r.expectPath(1, 1, 4, 1))
	closing := wallPatch(5, 0)
	closing.Header.FrameID = ""
	r.send(bridge.InputMapUpdate, closing)
	r.expectStop("no_path")
	clear(closing.Data)
	r.send(bridge.InputMapUpdate, closing)
	r.expectPath(1, 1, 4, 1)
}

func TestBadPatchIsRefusedAndCounted(t *testing.T) {
	for reason, spoil := range map[string]func(*msg.OccupancyGridUpdate){
		"holds 5 values":        func(m *msg.OccupancyGridUpdate) { m.Data = m.Data[:5] },
		"(50, 1) are not":       func(m *msg.OccupancyGridUpdate) { m.Y = 1 },
		"(-1, 0) are not":       func(m *msg.OccupancyGridUpdate) { m.X = -1 },
		"4294967295 x 100":      func(m *msg.OccupancyGridUpdate) { m.Width = math.MaxUint32 },
		`it is in frame "odom"`: func(m *msg.OccupancyGridUpdate) { m.Header.FrameID = "odom" },
		"stamp is older":        func(m *msg.OccupancyGridUpdate) { m.Header.Stamp = msg.Time{Nsec: 1} },
	} {
		r, m := driving(t, nil), wallPatch(5, 0)
		spoil(m)
		r.send(bridge.InputMapUpdate, m)
		r.send(bridge.InputMapUpdate, m)
		r.expectSilence()
		r.expectLog(reason)
		if h := r.bridge.Health(); h.RefusedPatches != 2 || h.Refused != 2 || h.Patches != 0 {
			t.Errorf("%s: %+v", reason, h)
		}
	}
	r := newRig(t, nil)
	r.send(bridge.InputMapUpdate, wallPatch(5, 0))
	r.run(0)
	r.expectLog("a map patch is refused: no map has arrived yet")
}

func TestStampsOrderPatchesAndMaps(t *testing.T) {
	type event func(*rig)
	whole := func(side int, stamp int64) event {
		return func(r *rig) {
			r.send(bridge.InputMap, bridge.GridMessage(emptyGrid(side, side), "map", time.Unix(stamp, 0)))
		}
	}
	patch := func(stamp uint32) event { return func(r *rig) { r.send(bridge.InputMapUpdate, wallPatch(3, stamp)) } }
	rewind := func(r *rig) { r.now = time.Unix(3, 0) }
	for name, c := range map[string]struct {
		events []event
		wall   bool
	}{
		"in order":                 {[]event{whole(100, 5), patch(6), whole(100, 7)}, false},
		"patch overtakes":          {[]event{whole(100, 5), patch(8), whole(100, 6), whole(100, 7)}, true},
		"patch overtakes growth":   {[]event{whole(20, 5), patch(8), whole(100, 7)}, true},
		"patch overtakes first":    {[]event{patch(8), whole(100, 7)}, true},
		"map overtakes":            {[]event{whole(100, 7), patch(6)}, false},
		"latched map again":        {[]event{whole(100, 5), patch(6), whole(100, 5)}, true},
		"fixed stamp, new size":    {[]event{whole(100, 5), patch(6), whole(120, 5)}, false},
		"equal stamps, patch last": {[]event{whole(100, 5), patch(5)}, true},
		"equal stamps, map last":   {[]event{patch(5), whole(100, 5)}, false},
		"map without a stamp":      {[]event{patch(5), whole(100, 0)}, false},
		"map on another clock":     {[]event{whole(100, 1e9), patch(6)}, true},
		"time jumps back":          {[]event{whole(100, 90), rewind, patch(3)}, true},
	} {
		r := newRig(t, nil)
		for _, happen := range c.events {
			happen(r)
		}
		if wall := r.bridge.Costmap(r.now).Data[50] == costmap.OccupancyFull; wall != c.wall {
			t.Errorf("%s: the wall is there: %v", name, wall)
		}
	}
}

func TestLateMapAfterTooManyPatchesIsReported(t *testing.T) {
	r := newRig(t, nil)
	r.sendMap(emptyGrid(1000, 1000), "map")
	for range 9 {
		r.send(bridge.InputMapUpdate, &msg.OccupancyGridUpdate{Header: msg.Header{Stamp: msg.Time{Sec: 9}}, Width: 1000, Height: 1000, Data: make([]int8, 1e6)})
	}
	r.sendMap(emptyGrid(1000, 1000), "map")
	r.run(0)
	r.expectLog("map patches are lost")
}

func TestPatchesFollowTheRemappedMap(t *testing.T) {
	for want, remaps := range map[string][]ros.Remap{
		"/robot/map_updates": nil,
		"/slam/grid_updates": {{From: "map", To: "/slam/grid"}},
		"/robot/patches":     {{From: "map", To: "/slam/grid"}, {From: "/slam/grid_updates", To: "patches"}},
	} {
		names, err := ros.NewResolver("robot", "gridstar", remaps)
		if err != nil {
			t.Fatal(err)
		}
		topics := bridge.Topics(config.Defaults())
		i := slices.IndexFunc(topics, func(topic bridge.Topic) bool { return topic.Input == bridge.InputMapUpdate })
		if got := topics[i].Resolve(names.Resolve); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
