package install_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gridstar/test/prereq"
	"gridstar/test/realros"
)

func startROS(t *testing.T) *realros.Core {
	t.Helper()
	prereq.Programs(t, "roslaunch", "rostopic")
	return realros.Start(t)
}

// launchesTheDemo has roslaunch plan a path. env is a program that runs a command where ROS can find the package.
func launchesTheDemo(t *testing.T, core *realros.Core, env string) {
	t.Helper()
	launch := core.Spawn(env, "roslaunch", "gridstar", "demo.launch")
	core.Spawn("rostopic", "pub", "--latch", "/move_base_simple/goal", "geometry_msgs/PoseStamped",
		"{header: {frame_id: map}, pose: {position: {x: 17.5, y: 11.45}}}")
	launch.Await("INFO ok")
}

// newWorkspace returns a catkin workspace that holds the package.
func newWorkspace(t *testing.T) string {
	t.Helper()
	prereq.Programs(t, "catkin_make", "cmake", "make", "g++")
	workspace := t.TempDir()
	copyTree(t, filepath.Join(workspace, "src", "gridstar"))
	return workspace
}

func linkPlugin(t *testing.T, workspace string) {
	t.Helper()
	run(t, filepath.Join(workspace, "src"), "ln", "-s", "gridstar/ros/gridstar_nav_core")
}

// debianPython puts first on PATH the Python that has catkin's modules, and keeps this Go before Debian's.
func debianPython(t *testing.T) string {
	t.Helper()
	return "PATH=" + strings.TrimSpace(run(t, ".", "go", "env", "GOROOT")) + "/bin:/usr/bin:" + os.Getenv("PATH")
}

// builtCheckout returns a plain checkout with the binary in bin.
func builtCheckout(t *testing.T) string {
	t.Helper()
	checkout := copyTree(t, t.TempDir())
	run(t, checkout, "go", "build", "-o", "bin/gridstar", "./cmd/gridstar")
	return checkout
}

func TestPlainCheckout(t *testing.T) {
	t.Parallel()
	core := startROS(t)
	core.Setenv("ROS_PACKAGE_PATH", builtCheckout(t))
	launchesTheDemo(t, core, "env")
}

func TestCatkinMake(t *testing.T) {
	t.Parallel()
	workspace := newWorkspace(t)
	// As on Ubuntu, an old Go comes first on PATH. As in a workspace of another user's, git refuses the checkout.
	run(t, workspace, "git", "init", "src/gridstar")
	path := strings.Replace(debianPython(t), "=", "="+filepath.Dir(oldGo(t))+":", 1)
	run(t, workspace, "env", path, "GIT_TEST_ASSUME_DIFFERENT_OWNER=1", "catkin_make", "install")
	contains(t, run(t, workspace, "install/lib/gridstar/gridstar", "--version"), "gridstar v"+packageVersion(t, "../..")+"\n")

	t.Run("devel space", func(t *testing.T) {
		launchesTheDemo(t, startROS(t), filepath.Join(workspace, "devel", "env.sh"))
	})
	t.Run("install space alone", func(t *testing.T) {
		run(t, workspace, "rm", "-r", "src", "build", "devel")
		launchesTheDemo(t, startROS(t), filepath.Join(workspace, "install", "env.sh"))
	})
}

func oldGo(t *testing.T) string {
	t.Helper()
	old := filepath.Join(t.TempDir(), "go")
	check(t, os.WriteFile(old, []byte("#!/bin/sh\necho go version go1.13.8 linux/amd64\n"), 0o700))
	return old
}

func TestCatkinMakeNamesAnOldGo(t *testing.T) {
	t.Parallel()
	workspace := newWorkspace(t)
	output, err := exec.CommandContext(t.Context(), "env", debianPython(t), "catkin_make", "-C", workspace, "-DGO_EXECUTABLE="+oldGo(t)).CombinedOutput()
	if err == nil {
		t.Error("the build succeeded")
	}
	contains(t, string(output), "needs Go 1.21 or later", "go1.13.8")
}

func TestCatkinSeesThePluginOnceItIsLinked(t *testing.T) {
	t.Parallel()
	workspace := newWorkspace(t)
	packages := func() string {
		return run(t, workspace, "env", debianPython(t), "catkin_topological_order", "--only-names", "src")
	}
	if got := packages(); got != "gridstar\n" {
		t.Errorf("before the link, catkin builds %q", got)
	}
	linkPlugin(t, workspace)
	if got := packages(); got != "gridstar\ngridstar_nav_core\n" {
		t.Errorf("after the link, catkin builds %q", got)
	}
}
