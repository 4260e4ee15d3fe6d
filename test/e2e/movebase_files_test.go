package e2e_test

import (
	"path/filepath"
	"testing"

	"gridstar/test/prereq"
)

// With no weight on costs, only the footprint keeps the path from the wall.
func TestMoveBaseFilesOnTheParameterServer(t *testing.T) {
	files := filepath.Dir(prereq.Data(t, "configs/husky/planner.yaml"))
	core := start(t)
	launch := core.Spawn("roslaunch", testdata(t, "husky.launch"), "files:="+files)
	output := core.Run("/usr/bin/python3", testdata(t, "client.py"), "map:=/site_map")
	parseRobotPath(t, output).roundsTheWall(t, 0.355)
	launch.Await("/gridstar/NavfnROS/allow_unknown: allow_unknown lets paths cross")
}
