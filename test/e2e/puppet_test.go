package e2e_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"gridstar/test/realros"
)

// puppet drives testdata/puppet.py. Each wait takes up where the last one of its kind left off.
type puppet struct {
	*realros.Process

	t    *testing.T
	read map[string]int // bytes of output, by kind of line
}

// stampedPath is a path and its header's time, in seconds.
type stampedPath struct {
	path

	Stamp float64
}

func newPuppet(t *testing.T, core *realros.Core, rosArgs ...string) *puppet {
	t.Helper()
	process := core.Converse("/usr/bin/python3", append([]string{testdata(t, "puppet.py")}, rosArgs...)...)
	return &puppet{Process: process, t: t, read: map[string]int{}}
}

// do runs commands, each to its end.
func (p *puppet) do(commands ...string) *puppet {
	p.t.Helper()
	for _, command := range commands {
		p.Say(command)
		p.next("done", command, func(string) bool { return true })
	}
	return p
}

func (p *puppet) next(kind, what string, wanted func(text string) bool) {
	p.t.Helper()
	realros.Eventually(p.t, kind+": "+what, func() bool {
		for line := range strings.Lines(p.Output()[p.read[kind]:]) {
			line, whole := strings.CutSuffix(line, "\n")
			if !whole {
				break
			}
			p.read[kind] += len(line) + 1
			if text, ok := strings.CutPrefix(line, kind+" "); ok && wanted(text) {
				return true
			}
		}
		return false
	})
}

func (p *puppet) awaitStatus(part string) {
	p.t.Helper()
	p.next("status", part, func(text string) bool { return strings.Contains(text, part) })
}

func (p *puppet) awaitPath(what string, wanted func(stampedPath) bool) (found stampedPath) {
	p.t.Helper()
	p.next("path", what, func(text string) bool {
		found = stampedPath{}
		if err := json.Unmarshal([]byte(text), &found); err != nil {
			p.t.Fatal(err)
		}
		return wanted(found)
	})
	return found
}

func (p *puppet) awaitPathTo(x, y float64) stampedPath {
	p.t.Helper()
	return p.awaitPath("one to the goal", func(s stampedPath) bool {
		return len(s.Poses) > 0 && math.Hypot(s.Poses[len(s.Poses)-1][0]-x, s.Poses[len(s.Poses)-1][1]-y) < 1e-6
	})
}

// awaitDetour waits for the path from (1, 1) round the room's wall to (9, 1).
func (p *puppet) awaitDetour() stampedPath {
	p.t.Helper()
	found := p.awaitPathTo(9, 1)
	found.roundsTheWall(p.t, 0.22)
	return found
}

func (p *puppet) awaitStop() stampedPath {
	p.t.Helper()
	return p.awaitPath("an empty one", func(s stampedPath) bool { return len(s.Poses) == 0 })
}

// drivingRobot returns a puppet that holds the detour.
func drivingRobot(t *testing.T, core *realros.Core) *puppet {
	t.Helper()
	robot := newPuppet(t, core).do("listen", "room", "stand 1 1", "goal 9 1")
	robot.awaitDetour()
	return robot
}

// stopsCleanly interrupts a node, which must first stop its follower.
func (p *puppet) stopsCleanly(node *realros.Process) {
	p.t.Helper()
	node.Interrupt()
	node.Succeed()
	p.awaitStop()
	p.awaitStatus("cancelled: the node is shutting down")
}
