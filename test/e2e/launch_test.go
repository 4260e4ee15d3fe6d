package e2e_test

import (
	"path/filepath"
	"testing"

	"gridstar/test/prereq"
)

func TestRospyRobotInANamespace(t *testing.T) {
	core := start(t)
	launch := core.Spawn("roslaunch", testdata(t, "robot1.launch"))
	output := core.Run("/usr/bin/python3", testdata(t, "client.py"), "__ns:=robot1", "map:=/site_map")
	parseRobotPath(t, output).roundsTheWall(t, 0.8)

	follower := core.Spawn("rostopic", "echo", "--noarr", "/robot1/plan")
	follower.Await("---")
	launch.Interrupt()
	contains(t, launch.Succeed(), "cancelled: the node is shutting down")
	follower.Await("length: 0>")
}

func TestRospyReadsWhyAMaskClosesTheWay(t *testing.T) {
	core := start(t)
	core.Spawn("roslaunch", "gridstar", "gridstar.launch", "keepout_topic:=keepout")
	contains(t, core.Run("/usr/bin/python3", testdata(t, "explained.py")),
		"waiting: no keep-out mask has arrived yet on keepout", "no_path: the way is closed at (2.", "by the keep-out mask",
		"marker map place 2", "marker map nearest 2", "marker map label 9 the way is closed")
}

func TestRoscppRobot(t *testing.T) {
	prereq.Programs(t, "g++", "pkg-config")
	core := start(t)
	core.Spawn("roslaunch", "gridstar", "gridstar.launch")
	robot := filepath.Join(t.TempDir(), "robot")
	core.Run("sh", "-c", `g++ -std=c++17 -w "$0" -o "$1" $(pkg-config --cflags --libs roscpp)`, testdata(t, "client.cpp"), robot)
	parseRobotPath(t, core.Run(robot, "goal:=move_base_simple/goal", "plan:=gridstar/plan")).roundsTheWall(t, 0.22)
}

func TestToolsOnTheDemoLaunchFile(t *testing.T) {
	core := start(t)
	launch := core.Spawn("roslaunch", "gridstar", "demo.launch")
	launch.Await("no goal has arrived yet") // rostopic offers the goal for only three seconds
	goal := core.Spawn("rostopic", "pub", "-1", "/move_base_simple/goal", "geometry_msgs/PoseStamped",
		"{header: {frame_id: map}, pose: {position: {x: 17.5, y: 11.45}}}")
	launch.Await("INFO ok")
	goal.Succeed()

	echoed := core.Run("rostopic", "echo", "-n1", "/gridstar/plan")
	parseYAML[printedPath](t, echoed).path().joins(t, [2]float64{1.5, 1.5}, [2]float64{17.5, 11.45})
	contains(t, core.Run("rostopic", "echo", "-n1", "/gridstar/status"), `message: "ok`, "goal_x")
	contains(t, core.Run("rostopic", "echo", "-n1", "--noarr", "/gridstar/costmap"), "width: 420", "length: 134400")

	answer := core.Run("rosservice", "call", "/gridstar/make_plan", "{goal: {header: {frame_id: map}, pose: {position: {x: 2, y: 9}}}}")
	parseYAML[struct{ Plan printedPath }](t, answer).Plan.path().joins(t, [2]float64{1.5, 1.5}, [2]float64{2, 9})

	contains(t, core.Run("rosnode", "info", "/gridstar"), "/gridstar/plan [nav_msgs/Path]", "/gridstar/make_plan",
		"* /move_base_simple/goal", "Pid: ", "topic: /map", "direction: inbound")
	contains(t, core.Run("rostopic", "type", "/gridstar/cancel"), "std_msgs/Empty")
	core.Run("rosnode", "kill", "/gridstar")
	launch.Await("process has finished cleanly")
}
