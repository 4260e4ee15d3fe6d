package realros

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// Process is a program that runs until it ends or the test does.
type Process struct {
	tb     testing.TB
	cmd    *exec.Cmd
	input  io.Writer // nil unless Converse started the program
	output string    // the file that takes stdout and stderr
	done   chan struct{}
}

// Spawn starts a program in the graph's environment, with ROS_HOME as its working folder. Its output
// is logged if the test fails.
func (c *Core) Spawn(program string, args ...string) *Process {
	c.tb.Helper()
	return c.spawn(nil, program, args)
}

// Converse is Spawn for a program that reads what Say writes.
func (c *Core) Converse(program string, args ...string) *Process {
	c.tb.Helper()
	stdin, input, err := os.Pipe()
	c.check(err)
	defer func() { _ = stdin.Close() }()
	c.tb.Cleanup(func() { _ = input.Close() })
	p := c.spawn(stdin, program, args)
	p.input = input
	return p
}

func (c *Core) spawn(stdin io.Reader, program string, args []string) *Process {
	c.tb.Helper()
	output, err := os.CreateTemp(c.Home, "output")
	c.check(err)
	defer func() { _ = output.Close() }()
	cmd := exec.Command(program, args...) // the test names the program, and Kill ends it
	cmd.Env, cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Env(), c.Home, stdin, output, output
	c.check(cmd.Start())
	p := &Process{tb: c.tb, cmd: cmd, output: output.Name(), done: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // the status is in cmd.ProcessState
		close(p.done)
	}()
	c.tb.Cleanup(func() {
		p.Kill()
		if c.tb.Failed() {
			output := p.Output()
			c.tb.Logf("%.200s ended by printing:\n%s", cmd, output[max(0, len(output)-5000):])
		}
	})
	return p
}

// Output returns what the program has printed so far, stdout and stderr together.
func (p *Process) Output() string {
	p.tb.Helper()
	data, err := os.ReadFile(p.output)
	if err != nil {
		p.tb.Error(err)
	}
	return string(data)
}

// Say writes a line to a program that Converse started.
func (p *Process) Say(line string) {
	p.tb.Helper()
	if _, err := fmt.Fprintln(p.input, line); err != nil {
		p.tb.Fatal(err)
	}
}

// PeakMemory returns the most that the running program has had resident, in bytes.
func (p *Process) PeakMemory() int {
	p.tb.Helper()
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		p.tb.Fatalf("cannot read the memory of %s: %v", p.cmd.Path, err)
	}
	return kibibytes << 10
}

// Await waits until the program has printed the text.
func (p *Process) Await(text string) {
	p.tb.Helper()
	p.await(strconv.Quote(text), func() bool { return strings.Contains(p.Output(), text) })
}

func (p *Process) await(what string, condition func() bool) {
	p.tb.Helper()
	Eventually(p.tb, what, func() bool { return p.Exited() || condition() })
	if p.Exited() && !condition() {
		p.tb.Fatalf("%s ended during the wait for %s", p.cmd.Path, what)
	}
}

// Exited reports whether the program has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Wait waits for the program's end and returns its exit status, or -1 if a signal ended it.
func (p *Process) Wait() int {
	p.tb.Helper()
	Eventually(p.tb, p.cmd.Path+" to end", p.Exited)
	return p.cmd.ProcessState.ExitCode()
}

// Succeed waits for an exit status of 0 and returns the output.
func (p *Process) Succeed() string {
	p.tb.Helper()
	if status := p.Wait(); status != 0 {
		p.tb.Fatalf("%s ended with status %d", p.cmd.Path, status)
	}
	return p.Output()
}

// Interrupt sends SIGINT to the program alone, as roslaunch does to stop a node.
func (p *Process) Interrupt() { p.Signal(os.Interrupt) }

// Descendants returns the ids of the processes that the program has started.
func (p *Process) Descendants() []int { return family(p.cmd.Process.Pid)[1:] }

// Signal sends a signal to the program alone.
func (p *Process) Signal(signal os.Signal) { _ = p.cmd.Process.Signal(signal) }

// Freeze suspends the program and its descendants.
func (p *Process) Freeze() { p.signalFamily(syscall.SIGSTOP) }

// Thaw undoes Freeze.
func (p *Process) Thaw() { p.signalFamily(syscall.SIGCONT) }

// Kill ends the program and its descendants at once.
func (p *Process) Kill() {
	p.Freeze() // so that none of them starts another meanwhile
	p.signalFamily(syscall.SIGKILL)
	<-p.done
}

func (p *Process) signalFamily(signal syscall.Signal) {
	if p.Exited() {
		return
	}
	for _, pid := range family(p.cmd.Process.Pid) {
		_ = syscall.Kill(pid, signal)
	}
}

// family returns pid and its descendants, parents first. roslaunch puts each child in a process
// group of its own, so a signal to the parent's group would miss them.
func family(pid int) []int {
	children := map[int][]int{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		data, _ := os.ReadFile(file) // empty if the process has gone
		stat := string(data)
		if fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:]); len(fields) > 1 {
			child, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			parent, _ := strconv.Atoi(fields[1])
			children[parent] = append(children[parent], child)
		}
	}
	pids := []int{pid}
	for i := 0; i < len(pids); i++ {
		pids = append(pids, children[pids[i]]...)
	}
	return pids
}
