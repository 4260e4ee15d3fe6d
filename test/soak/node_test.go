package soak_test

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"gridstar/config"
	"gridstar/ros"
	"gridstar/ros/node"
	"gridstar/test/realros"
)

const (
	// nodeVariable makes this test binary be the node.
	nodeVariable = "GRIDSTAR_SOAK_NODE"
	// capVariable holds the node to memoryCap.
	capVariable = "GRIDSTAR_SOAK_CAP"
	memoryCap   = 512e6
	usageFormat = "usage %d: %d %d %d\n"
)

func TestMain(m *testing.M) {
	if os.Getenv(nodeVariable) == "" {
		m.Run()
	} else if err := runNode(); err != nil {
		log.Fatal(err)
	}
}

func runNode() error {
	if os.Getenv(capVariable) != "" {
		// Linux refuses the process any more writable memory than this, resident or not, and Go then dies.
		if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: memoryCap, Max: memoryCap}); err != nil {
			return err
		}
	}
	conf, err := ros.ParseArgs("gridstar", nil, os.Getenv)
	if err != nil {
		return err
	}
	conf.Logger = slog.Default()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	go func() {
		reportUsage()
		stop() // the test has gone
	}()
	return node.Run(ctx, conf, config.Layers{Sets: []string{
		"planner_frequency=0", // periodic planning would hide a blocked path that the node fails to notice
		"planner_patience=1", "detour_patience=1", "scan_topic=" + scanTopic,
	}})
}

// reportUsage answers each line of stdin with what this process holds.
func reportUsage() {
	for n, lines := 0, bufio.NewScanner(os.Stdin); lines.Scan(); n++ {
		runtime.GC()
		runtime.GC() // the second empties sync.Pool
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		descriptors, err := os.ReadDir("/proc/self/fd")
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf(usageFormat, n, memory.HeapAlloc>>10, runtime.NumGoroutine(), len(descriptors))
	}
}

// spawnNode builds this package and runs it as the node, either under the cap or with the race detector,
// which multiplies memory. Passing the cap ends it, and so does a race. GOGC is what gridstar node sets.
func spawnNode(t *testing.T, core *realros.Core, capped bool) *realros.Process {
	t.Helper()
	binary, variable := filepath.Join(t.TempDir(), "node"), "GORACE=halt_on_error=1"
	if capped {
		variable = capVariable + "=1"
	}
	build := exec.Command("go", "test", "-c", fmt.Sprint("-race=", !capped), "-vet=off", "-o", binary, ".")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return core.Converse("env", nodeVariable+"=1", "GOGC=25", variable, binary)
}

// usage is what the node holds: live heap in KiB, goroutines and descriptors.
type usage [3]int

var (
	usageNames = [len(usage{})]string{"heap KiB", "goroutines", "descriptors"}
	// usageSlack covers the swing between samples. It is fixed, so a longer run finds a slower leak.
	usageSlack = usage{512, 8, 5}
)

func (s *soak) measure() {
	n := len(s.usages)
	s.node.Say("")
	var u usage
	s.await("the node's usage", func() bool {
		output := s.node.Output()
		line := output[max(0, strings.LastIndex(output, fmt.Sprintf("usage %d:", n))):]
		_, err := fmt.Sscanf(line, usageFormat, new(int), &u[0], &u[1], &u[2])
		return err == nil
	})
	s.usages = append(s.usages, u)
}

// checkFlat compares the least usage in the first and the last third of the run: a leak raises the
// least, and a passing call does not.
func (s *soak) checkFlat() (figures string) {
	s.t.Logf("%q after each fault: %v", usageNames, s.usages)
	third := len(s.usages) / 3
	early, late := least(s.usages[:third]), least(s.usages[len(s.usages)-third:])
	slack := usageSlack
	if third < 10 { // a few samples in a row may all include an idle planner for the body before
		slack[0] += 2048
	}
	for i, name := range usageNames {
		figures += fmt.Sprintf(", %s %d to %d", name, early[i], late[i])
		if late[i] > early[i]+slack[i] {
			s.t.Errorf("%s grew from %d to %d", name, early[i], late[i])
		}
	}
	return figures
}

func least(usages []usage) usage {
	low := usages[0]
	for _, u := range usages {
		for i := range u {
			low[i] = min(low[i], u[i])
		}
	}
	return low
}
