package install_test

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gridstar/test/prereq"
)

// newPython returns the interpreter of a new virtual environment, which sees NumPy, pip, setuptools and pytest.
func newPython(t *testing.T) string {
	t.Helper()
	environment := t.TempDir()
	run(t, environment, prereq.Python(t), "-m", "venv", "--system-site-packages", "--without-pip", ".")
	return filepath.Join(environment, "bin", "python")
}

// pip returns a command of pip that asks no registry and keeps no cache.
func pip(python string, arguments ...string) []string {
	return slices.Concat([]string{python, "-m", "pip"}, arguments, []string{"--no-build-isolation", "--no-index", "--no-cache-dir"})
}

// withoutGo returns a command that runs with nothing on its PATH.
func withoutGo(command []string) []string {
	return append([]string{"env", "PATH=" + os.DevNull}, command...)
}

// passesItsTestsAlone deletes the checkout, and runs a copy of its Python tests on what is installed.
func passesItsTestsAlone(t *testing.T, python, checkout string) {
	t.Helper()
	folder := t.TempDir()
	run(t, filepath.Join(checkout, "clients", "python"), "cp", "-r", "tests", "pyproject.toml", folder)
	check(t, os.RemoveAll(checkout))
	t.Log(run(t, folder, "env", "-u", "GRIDSTAR", "-u", "PYTHONPATH", python, "-m", "pytest", "-q", "--basetemp", t.TempDir()))
}

func TestPipInstallFromTheCheckout(t *testing.T) {
	t.Parallel()
	python, checkout := newPython(t), copyTree(t, t.TempDir())
	before := run(t, checkout, "ls", "-AR")
	run(t, checkout, pip(python, "install", ".")...)
	if diff := cmp.Diff(before, run(t, checkout, "ls", "-AR")); diff != "" {
		t.Errorf("pip changed the checkout:\n%s", diff)
	}
	passesItsTestsAlone(t, python, checkout)
}

func TestPythonWheel(t *testing.T) {
	t.Parallel()
	python, checkout, dist := newPython(t), copyTree(t, t.TempDir()), t.TempDir()
	run(t, checkout, pip(python, "wheel", "./clients/python", "--no-deps", "--wheel-dir", dist)...)
	wheel := strings.TrimSpace(run(t, dist, "ls"))
	contains(t, wheel, "gridstar-"+packageVersion(t, checkout)+"-py3-none-"+runtime.GOOS+"_")
	contains(t, run(t, dist, python, "-m", "zipfile", "--list", wheel),
		"gridstar/py.typed", "gridstar/LICENSE", "licenses/go/LICENSE", "licenses/gonum.org/v1/gonum/LICENSE")
	run(t, dist, withoutGo(pip(python, "install", wheel))...)
	passesItsTestsAlone(t, python, checkout)
}

func TestPipNamesAMissingGo(t *testing.T) {
	t.Parallel()
	command := withoutGo(pip(newPython(t), "install", copyTree(t, t.TempDir())))
	output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput()
	if err == nil {
		t.Error("the build succeeded")
	}
	contains(t, string(output), "needs Go 1.21 or later")
}

func packageVersion(t *testing.T, checkout string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(checkout, "package.xml"))
	check(t, err)
	var manifest struct {
		Version string `xml:"version"`
	}
	check(t, xml.Unmarshal(text, &manifest))
	return manifest.Version
}
