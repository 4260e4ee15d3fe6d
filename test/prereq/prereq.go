// Package prereq lets a test state what it needs from the machine. A test whose need is not met
// is skipped with the reason, or fails when CI=true.
package prereq

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing ends a test whose prerequisite is absent.
func Missing(tb testing.TB, reason string) {
	tb.Helper()
	if os.Getenv("CI") == "true" {
		tb.Fatal(reason)
	}
	tb.Skip(reason)
}

// Data returns the path of a file or folder below GRIDSTAR_DATA. That data is no part of the project, so without it the test
// is skipped, in CI too. With it, the test must run.
func Data(tb testing.TB, name string) string {
	tb.Helper()
	root := os.Getenv("GRIDSTAR_DATA")
	if root == "" {
		tb.Skip("GRIDSTAR_DATA is not set: it names the folder of real maps, bags and scenarios")
	}
	path := filepath.Join(root, name)
	if _, err := os.Stat(path); err != nil {
		tb.Fatal("GRIDSTAR_DATA lacks " + name)
	}
	return path
}

// Programs requires each named program on PATH.
func Programs(tb testing.TB, names ...string) {
	tb.Helper()
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			Missing(tb, name+" is not installed")
		}
	}
}

// Python returns the interpreter that has the tests' libraries: the one beside rosbags-convert on PATH.
func Python(tb testing.TB) string {
	tb.Helper()
	const tool = "rosbags-convert"
	Programs(tb, tool)
	path, _ := exec.LookPath(tool)
	return filepath.Join(filepath.Dir(path), "python")
}
