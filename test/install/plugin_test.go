package install_test

import (
	"os"
	"path/filepath"
	"testing"
)

func testdata(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("testdata", name))
	check(t, err)
	return path
}

// The launch file and the node, with a script in place of move_base's costmap.
func TestPluginLaunchFile(t *testing.T) {
	t.Parallel()
	checkout := builtCheckout(t)
	for name, test := range map[string]struct{ parameters, want string }{
		"defaults":        {"{global_costmap: {footprint: '[]'}}", "doors: 1.2; unknown: crossed"},
		"radius above it": {"{robot_radius: 0.1, NavfnROS: {allow_unknown: false}}", "doors: 0.3 0.7 1.2; unknown: refused"},
		"footprint string": {
			"{global_costmap: {robot_radius: 0.1, footprint: '[[0.4, 0.25], [0.4, -0.25], [-0.4, -0.25], [-0.4, 0.25]]'}}",
			"doors: 0.7 1.2; unknown: crossed",
		},
		"padded footprint": {
			"{global_costmap: {footprint_padding: 0.2, footprint: [[0.4, 0.25], [0.4, -0.25], [-0.4, 0]]}, GlobalPlanner: {allow_unknown: false}}",
			"doors: 1.2; unknown: refused",
		},
	} {
		t.Run(name, func(t *testing.T) {
			core := startROS(t)
			core.Setenv("ROS_PACKAGE_PATH", checkout+":"+filepath.Join(checkout, "ros", "gridstar_nav_core"))
			core.Setenv("ROS_NAMESPACE", "robot1")
			core.Run("rosparam", "set", "/robot1/move_base", test.parameters)
			core.Spawn("roslaunch", filepath.Join(checkout, "ros", "gridstar_nav_core", "launch", "planner.launch"))
			contains(t, core.Run("/usr/bin/python3", testdata(t, "costmap.py")), test.want)
		})
	}
}

// Debian has no move_base, so CI skips this test.
func TestRealMoveBase(t *testing.T) {
	navigation := os.Getenv("GRIDSTAR_NAVIGATION")
	if navigation == "" {
		t.Skip("GRIDSTAR_NAVIGATION is not set: it names a ROS prefix that has move_base, such as /opt/ros/noetic")
	}
	t.Parallel()
	workspace := newWorkspace(t)
	linkPlugin(t, workspace)
	run(t, workspace, "env", debianPython(t), filepath.Join(navigation, "env.sh"), "catkin_make", "install")

	for _, test := range []struct{ space, patches string }{{"devel", "false"}, {"install", "true"}} {
		t.Run(test.space+" space, patches "+test.patches, func(t *testing.T) {
			core, env := startROS(t), filepath.Join(workspace, test.space, "env.sh")
			core.Spawn(env, "roslaunch", testdata(t, "move_base.launch"), "patches:="+test.patches)
			robot := core.Spawn(env, "/usr/bin/python3", testdata(t, "robot.py"))
			for _, step := range []string{"straight", "detour", "arrived", "walled in", "reopened", "stale costmap refused", "respawned"} {
				robot.Await(step)
			}
			t.Log(robot.Succeed())
		})
	}
}
