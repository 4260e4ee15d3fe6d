package main

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gridstar/test/prereq"
)

// clutterPlan returns the command that plans random queries in a cluttered maze, some of them impossible.
func clutterPlan(t *testing.T, queries int, arguments ...string) *exec.Cmd {
	t.Helper()
	const side = 70
	random := rand.New(rand.NewPCG(3, 4))
	var maze, table []byte
	for range side {
		for range side {
			maze = append(maze, "0000000001"[random.IntN(10)])
		}
		maze = append(maze, '\n')
	}
	for range queries {
		table = fmt.Appendf(table, "%d,%d,%d,%d\n", random.IntN(side), random.IntN(side), random.IntN(side), random.IntN(side))
	}
	path := filepath.Join(t.TempDir(), "maze.txt")
	if err := os.WriteFile(path, maze, 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.Command("gridstar", append([]string{"plan", "--map", path, "--queries", "-", "--format", "json"}, arguments...)...)
	command.Stdin = bytes.NewReader(table)
	return command
}

func TestAnswersDoNotDependOnJobs(t *testing.T) {
	const queries = 300
	var want string
	for _, jobs := range []string{"1", "2", "7", "500"} {
		output, _ := clutterPlan(t, queries, "--jobs", jobs, "--set", "smooth=true").Output() // some plans fail
		got := timings.ReplaceAllString(string(output), "")
		if strings.Count(got, "\n") != queries || strings.Count(got, `"status":"ok"`) < queries/2 {
			t.Fatalf("--jobs %s: too few answers: %.300s", jobs, got)
		}
		if want == "" {
			want = got
		} else if got != want {
			t.Errorf("--jobs %s differs from --jobs 1", jobs)
		}
	}
}

func TestInterruptLeavesWholeLines(t *testing.T) {
	const queries = 20_000 // their answers overfill the pipe, so the command cannot finish first
	command := clutterPlan(t, queries)
	var stderr strings.Builder
	command.Stderr = &stderr
	pipe, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	stdout := bufio.NewReader(pipe)
	_, _ = stdout.Peek(1)
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Error(err)
	}
	output, _ := io.ReadAll(stdout)
	_ = command.Wait()
	if command.ProcessState.ExitCode() != exitFailed || stderr.String() != "gridstar: interrupted\n" || !bytes.HasSuffix(output, []byte("}\n")) {
		t.Errorf("%v, stderr %q, %d bytes of answers", command.ProcessState, &stderr, len(output))
	}
}

func TestMovingAIScenariosGiveTheirPublishedLengths(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(prereq.Data(t, "movingai"), "*.map"))
	if len(paths) == 0 {
		t.Fatal("no maps")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path + ".scen")
			if err != nil {
				t.Fatal(err)
			}
			output, err := exec.Command("gridstar", "plan", "--map", path, "--queries", path+".scen", "--format", "csv").Output()
			if err != nil {
				t.Fatal(err)
			}
			scenarios := strings.Split(strings.TrimSpace(string(text)), "\n")
			rows, err := csv.NewReader(bytes.NewReader(output)).ReadAll()
			if err != nil || len(rows) != len(scenarios) {
				t.Fatalf("%d rows for %d lines: %v", len(rows), len(scenarios), err)
			}
			for i := 1; i < len(rows); i++ {
				want, _ := strconv.ParseFloat(strings.Fields(scenarios[i])[8], 64)
				if got, err := strconv.ParseFloat(rows[i][7], 64); err != nil || math.Abs(got-want) > 1e-4*want {
					t.Errorf("line %d costs %s, want %v", i+1, rows[i][7], want)
				}
			}
		})
	}
}
