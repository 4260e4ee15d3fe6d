// Package install_test installs the working tree in each documented way, and runs the result elsewhere.
package install_test

import (
	"debug/elf"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"gridstar/test/prereq"
)

// run runs a program in a folder and returns its output. Every build gets the release's flags, so that all
// share one set of compiled packages.
func run(t *testing.T, folder string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.WaitDelay = folder, 10*time.Second
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOFLAGS=-trimpath", "GIT_CONFIG_GLOBAL="+os.DevNull)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

// copyTree copies the files that git does not ignore to a new folder. It reads them itself, so that
// go test knows when a cached result is out of date.
func copyTree(t *testing.T, to string) string {
	t.Helper()
	const root = "../.."
	prereq.Programs(t, "git")
	empty := t.TempDir() // to an empty repository every file is new, whether or not the tree is a checkout
	run(t, empty, "git", "init", "--bare")
	names := run(t, root, "git", "--git-dir", empty, "--work-tree", ".", "ls-files", "-z", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
		info, err := os.Stat(filepath.Join(root, name))
		check(t, err)
		data, err := os.ReadFile(filepath.Join(root, name))
		check(t, err)
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(to, name)), 0o755))
		check(t, os.WriteFile(filepath.Join(to, name), data, info.Mode()))
	}
	return to
}

// runsTheDemo runs the command with an empty environment, in an empty folder.
func runsTheDemo(t *testing.T, command ...string) {
	t.Helper()
	folder := t.TempDir()
	contains(t, run(t, folder, append(append([]string{"env", "-i"}, command...), "demo")...), "/gridstar/status: ok")
	picture, err := os.Open(filepath.Join(folder, "gridstar-demo.png"))
	check(t, err)
	defer picture.Close()
	_, err = png.Decode(picture)
	check(t, err)
}

func TestGoInstallFromAClone(t *testing.T) {
	t.Parallel()
	origin, clone, bin := copyTree(t, t.TempDir()), t.TempDir(), t.TempDir()
	run(t, origin, "git", "init")
	run(t, origin, "git", "add", ".")
	run(t, origin, "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Snapshot")
	run(t, origin, "git", "tag", "v1.2.3")
	run(t, clone, "git", "clone", "file://"+origin, ".")
	run(t, clone, "env", "GOBIN="+bin, "go", "install", "./cmd/gridstar")
	check(t, os.RemoveAll(origin))
	check(t, os.RemoveAll(clone))

	runsTheDemo(t, filepath.Join(bin, "gridstar"))
	contains(t, run(t, bin, "./gridstar", "--version"), "gridstar v1.2.3\n")
}

func TestReleaseArchives(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the archives are for Linux")
	}
	t.Parallel()
	source, dist := copyTree(t, t.TempDir()), t.TempDir()
	run(t, dist, filepath.Join(source, ".ci", "release"), ".")
	check(t, os.RemoveAll(source))
	contains(t, run(t, dist, "sha256sum", "--check", "SHA256SUMS"), "amd64.tar.gz: OK", "arm64.tar.gz: OK")

	for _, target := range []struct {
		arch, emulator string
		machine        elf.Machine
	}{{"amd64", "qemu-x86_64", elf.EM_X86_64}, {"arm64", "qemu-aarch64", elf.EM_AARCH64}} {
		t.Run(target.arch, func(t *testing.T) {
			folder := t.TempDir()
			contains(t, run(t, dist, "sh", "-c", `tar -xvf gridstar-*-linux-$0.tar.gz -C "$1"`, target.arch, folder),
				"gridstar/LICENSE", "licenses/gonum.org/v1/gonum/LICENSE", "ros/gridstar_nav2/plugin.xml", "ros/gridstar_nav_core/plugin.xml")
			binary := filepath.Join(folder, "gridstar", "bin", "gridstar")
			isStatic(t, binary, target.machine)
			if target.arch == runtime.GOARCH {
				runsTheDemo(t, binary)
				core := startROS(t)
				core.Setenv("ROS_PACKAGE_PATH", folder)
				launchesTheDemo(t, core, "env")
				contains(t, run(t, folder, binary, "--version"), "gridstar v"+packageVersion(t, "../..")+"\n")
				servesItsManual(t, filepath.Join(folder, "gridstar"))
				return
			}
			prereq.Programs(t, target.emulator)
			emulator, err := exec.LookPath(target.emulator)
			check(t, err)
			runsTheDemo(t, emulator, binary)
		})
	}
}

// servesItsManual checks an unpacked archive's links, and installs it by pip, CMake and catkin, none of which may need Go.
func servesItsManual(t *testing.T, archive string) {
	t.Helper()
	run(t, ".", "go", "test", "../manual", "-count=1", "-root", archive)
	python := newPython(t)
	run(t, archive, withoutGo(pip(python, "install", "."))...)
	contains(t, run(t, archive, python, "-c", `import gridstar
with gridstar.Planner("config/maps/warehouse.yaml") as p: print(p.plan((1.5, 1.5, 0), (18, 13.7, 0)).length > 20)`), "True")
	build := t.TempDir()
	run(t, build, "cmake", filepath.Join(archive, "clients", "cpp"))
	run(t, build, "make")

	workspace := t.TempDir()
	run(t, workspace, "mkdir", "src")
	run(t, workspace, "cp", "-r", archive, "src")
	run(t, workspace, "env", debianPython(t), "catkin_make", "-DGO_EXECUTABLE="+oldGo(t))
	runsTheDemo(t, filepath.Join(workspace, "devel", "lib", "gridstar", "gridstar"))
}

func isStatic(t *testing.T, binary string, machine elf.Machine) {
	t.Helper()
	file, err := elf.Open(binary)
	check(t, err)
	defer func() { _ = file.Close() }()
	if file.Machine != machine {
		t.Errorf("the binary is for %v, not %v", file.Machine, machine)
	}
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_INTERP || segment.Type == elf.PT_DYNAMIC {
			t.Errorf("the binary is not static: it has a %v segment", segment.Type)
		}
	}
}
