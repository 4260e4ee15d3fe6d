package install_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gridstar/test/prereq"
	"gridstar/test/realros"
)

func absolute(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	check(t, err)
	return path
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestPluginLaunchFile(t *testing.T) {
	t.Parallel()
	prereq.Programs(t, "roslaunch")
	include := absolute(t, "../../ros/gridstar_nav_core/launch/planner.launch")
	_, err := os.ReadFile(include) // so that go test knows when a cached result is out of date
	check(t, err)
	for name, test := range map[string]struct{ arguments, want string }{
		"no arguments": {"", "/robot1/move_base/base_global_planner: gridstar_nav_core/GridstarPlanner"},
		"every argument": {
			`<arg name="move_base" value="nav"/><arg name="config" value="/site/my settings.yaml"/>` +
				`<arg name="name" value="planner"/><arg name="patches" value="true"/>`,
			"/robot1/nav/GridstarPlanner/config: /site/my settings.yaml\n/robot1/nav/base_global_planner: gridstar_nav_core/GridstarPlanner",
		},
	} {
		t.Run(name, func(t *testing.T) {
			core := realros.New(t)
			launch := writeFile(t, "robot.launch", `<launch><include ns="robot1" file="`+include+`">`+test.arguments+`</include></launch>`)
			if got := strings.TrimSpace(core.Run("roslaunch", "--dump-params", launch)); got != test.want {
				t.Errorf("it sets:\n%s\nwant:\n%s", got, test.want)
			}
			if nodes := strings.TrimSpace(core.Run("roslaunch", "--nodes", launch)); nodes != "" {
				t.Errorf("it starts %s", nodes)
			}
		})
	}
}

// space is the env.sh of a catkin space that has the plugin and move_base.
type space string

// launch starts move_base, and the robot in one of its scenarios.
func (s space) launch(t *testing.T, core *realros.Core, scenario string, arguments ...string) (moveBase, robot *realros.Process) {
	t.Helper()
	core.Run("rosparam", "set", "/use_sim_time", "true")
	moveBase = core.Spawn(string(s), append([]string{"roslaunch", absolute(t, "testdata/move_base.launch")}, arguments...)...)
	return moveBase, core.Converse(string(s), "/usr/bin/python3", absolute(t, "testdata/robot.py"), scenario)
}

func await(robot *realros.Process, steps ...string) {
	for _, step := range steps {
		robot.Await(step)
	}
}

// Debian has no move_base, so CI skips this test. It counts the connections of its whole network namespace, so nothing
// may run beside it.
func TestRealMoveBase(t *testing.T) {
	navigation := os.Getenv("GRIDSTAR_NAVIGATION")
	if navigation == "" {
		t.Skip("GRIDSTAR_NAVIGATION is not set: it names a ROS prefix that has move_base, such as /opt/ros/noetic")
	}
	workspace := newWorkspace(t)
	linkPlugin(t, workspace)
	run(t, workspace, "env", debianPython(t), filepath.Join(navigation, "env.sh"), "catkin_make", "install", "-DCMAKE_CXX_FLAGS=-Werror")
	devel, install := space(filepath.Join(workspace, "devel", "env.sh")), space(filepath.Join(workspace, "install", "env.sh"))

	t.Run("obstacles", func(t *testing.T) {
		_, robot := devel.launch(t, startROS(t), "obstacles")
		await(robot, "straight", "detour", "arrived", "walled in", "reopened")
		t.Log(robot.Succeed())
	})

	run(t, workspace, "rm", "-r", "src", "build", "devel")
	t.Run("requests", func(t *testing.T) {
		_, robot := install.launch(t, startROS(t), "requests")
		await(robot, "other frame refused", "footprint grown", "footprint shrunk")
		robot.Succeed()
	})
	t.Run("faults", func(t *testing.T) {
		core := startROS(t)
		_, robot := install.launch(t, core, "faults", "include:=false")
		await(robot, "clock reset", "detour", "arrived at 5", "waiting for the master's death")
		core.StopMaster()
		robot.Say("")
		await(robot, "child killed between goals", "child killed during a goal", "arrived at 1", "no child left")
		t.Log(robot.Succeed())
	})
	t.Run("settings", func(t *testing.T) { readsSettings(t, install) })
}

func readsSettings(t *testing.T, s space) {
	const (
		changes   = "{default_tolerance: 0.5, allow_unknown: false}"
		unchanged = "['free', 'unknown']"
		changed   = "['free', 'wall']"
		refused   = "[]"
	)
	for name, test := range map[string]struct{ parameters, config, program, plans, log string }{
		"defaults":       {plans: unchanged, log: "GridstarPlanner: goal_blocked: "},
		"NavfnROS":       {parameters: "{NavfnROS: " + changes + "}", plans: changed},
		"GlobalPlanner":  {parameters: "{GlobalPlanner: " + changes + "}", plans: changed},
		"own section":    {parameters: "{GridstarPlanner: " + changes + "}", plans: changed},
		"config":         {config: changes, plans: changed},
		"foreign key":    {parameters: "{GridstarPlanner: {visualize_potential: true}}", plans: unchanged, log: "visualize_potential is not a setting"},
		"misspelt key":   {parameters: "{GridstarPlanner: {alow_unknown: false}}", plans: refused, log: "did you mean allow_unknown?"},
		"refused config": {config: "default_tolerance: wide", plans: refused, log: `default_tolerance cannot be "wide"`},
		"no program":     {program: "/nowhere/gridstar", plans: refused, log: "cannot run /nowhere/gridstar"},
	} {
		t.Run(name, func(t *testing.T) {
			core := startROS(t)
			core.Setenv("GRIDSTAR", test.program)
			if test.parameters != "" {
				core.Run("rosparam", "set", "/move_base", test.parameters)
			}
			var arguments []string
			if test.config != "" {
				arguments = append(arguments, "config:="+writeFile(t, "gridstar.yaml", test.config))
			}
			moveBase, robot := s.launch(t, core, "settings", arguments...)
			contains(t, robot.Succeed(), "plans to: "+test.plans)
			moveBase.Await(test.log)
		})
	}
}
