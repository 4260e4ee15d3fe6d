// Package limits_test holds the built program to docs/limits.md, under caps on memory and time.
package limits_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"gridstar/test/prereq"
	"gridstar/test/realros"
)

const memoryCap = "--data=536870912" // 512 MiB

var program string

func TestMain(m *testing.M) { os.Exit(buildAndRun(m)) }

func buildAndRun(m *testing.M) int {
	folder, err := os.MkdirTemp("", "gridstar-limits")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer func() { _ = os.RemoveAll(folder) }()
	program = filepath.Join(folder, "gridstar")
	if output, err := exec.Command("go", "build", "-o", program, "gridstar/cmd/gridstar").CombinedOutput(); err != nil {
		fmt.Fprintln(os.Stderr, err, string(output))
		return 1
	}
	return m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// capped returns the program's command in a new folder that holds the files. It is killed at the end
// of the test or of realros.Timeout.
func capped(t *testing.T, files map[string]string, args ...string) *exec.Cmd {
	t.Helper()
	prereq.Programs(t, "prlimit")
	ctx, cancel := context.WithTimeout(t.Context(), realros.Timeout)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, "prlimit", append([]string{memoryCap, program}, args...)...)
	command.Dir, command.Env = t.TempDir(), []string{"GOMAXPROCS=2"} // threads' stacks count against the cap
	for name, text := range files {
		check(t, os.WriteFile(filepath.Join(command.Dir, name), []byte(text), 0o600))
	}
	return command
}

// repeat joins count copies of a format, each given its index.
func repeat(format string, count int) string {
	var text []byte
	for i := range count {
		text = fmt.Appendf(text, format, i)
	}
	return string(text)
}
