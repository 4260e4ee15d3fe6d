package e2e_test

import (
	"regexp"
	"testing"
)

func TestHostnameNamespaceRemapAndIntegerParameter(t *testing.T) {
	core := prepare(t)
	node := core.Spawn("env", "ROS_HOSTNAME=localhost", "ROS_NAMESPACE=robot1",
		binary(), "node", "__name:=p", "/robot1/map:=/site_map", "_robot_radius:=1", "_inflate_around_unknown:=false")
	node.Await("waiting for the ROS master")
	core.StartMaster()

	output := core.Run("/usr/bin/python3", testdata(t, "client.py"),
		"map:=/site_map", "goal:=/robot1/move_base_simple/goal", "plan:=/robot1/p/plan")
	parseRobotPath(t, output).roundsTheWall(t, 1)
	contains(t, core.Run("rosnode", "info", "/robot1/p"), "contacting node http://localhost:", "* /site_map")
	contains(t, core.Run("rosservice", "uri", "/robot1/p/make_plan"), "rosrpc://localhost:")

	core.Run("rosnode", "kill", "/robot1/p")
	node.Succeed()
}

func TestInterruptWithoutAMaster(t *testing.T) {
	core := prepare(t)
	node := core.Spawn(binary(), "node")
	node.Await("waiting for the ROS master")
	node.Interrupt()
	node.Succeed()
}

func TestServeMap(t *testing.T) {
	core := start(t)
	server := core.Spawn(binary(), "serve-map", exampleMap(), "_frame_id:=world")
	server.Await("serving a map")
	geometry := []string{"width: 420", "height: 320", "x: -0.5", "w: 1.0"}
	contains(t, core.Run("rostopic", "echo", "-n1", "/map_metadata"), geometry...)
	contains(t, core.Run("rostopic", "echo", "-n1", "--noarr", "/map"), append(geometry, `frame_id: "world"`, "length: 134400")...)

	const script = `
import rospy
from nav_msgs.srv import GetMap
grid = rospy.ServiceProxy("static_map", GetMap)().map
cell = lambda x, y: grid.data[int((y + 0.5) / 0.05) * grid.info.width + int((x + 0.5) / 0.05)]
print("outside", cell(-0.2, -0.2), "desk", cell(1, 4.5), "floor", cell(1, 10.5))`
	contains(t, core.Python(script).Succeed(), "outside -1 desk 100 floor 0")
	server.Interrupt()
	server.Succeed()
}

func TestRealToolsJoinTheDemo(t *testing.T) {
	core := prepare(t)
	demo := core.Spawn(binary(), "demo", "--stay")
	demo.Await("sets the goal")
	core.Setenv("ROS_MASTER_URI", regexp.MustCompile(`http://\S+`).FindString(demo.Output()))

	goal := core.Spawn("rostopic", "pub", "/move_base_simple/goal", "geometry_msgs/PoseStamped",
		"{header: {frame_id: map}, pose: {position: {x: 2, y: 12}}}")
	echoed := core.Run("rostopic", "echo", "-n1", "--filter", "m.poses and m.poses[-1].pose.position.x == 2", "/gridstar/plan")
	parseYAML[printedPath](t, echoed).path().joins(t, [2]float64{1.5, 1.5}, [2]float64{2, 12})
	goal.Kill()
	demo.Interrupt()
	demo.Succeed()
}
