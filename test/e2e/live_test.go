package e2e_test

import "testing"

func TestLiveMapsTuningAndDiagnostics(t *testing.T) {
	core := start(t)
	core.Spawn(binary(), "node", "map:=/slam/grid", "_planner_frequency:=0", "_pose_topic:=pose")
	contains(t, core.Run("/usr/bin/python3", testdata(t, "live.py")), "all checked")
}
