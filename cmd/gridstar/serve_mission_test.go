package main

import (
	"errors"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"gridstar/cmd/gridstar/internal/protocol"
	"gridstar/config"
	"gridstar/planner"
	"gridstar/test/workload"
)

// childOnOpenFloor returns a child that has an empty smallMap and a round robot.
func childOnOpenFloor(t *testing.T, host config.Host) *child {
	t.Helper()
	c, request := startChild(t, host), mapCall(smallMap, "costs").Text("cells", string(make([]byte, 1200))).Numbers("footprint")
	for i := range 16 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 8)
		request.More(0.2*cos, 0.2*sin)
	}
	c.expect("ok", request)
	return c
}

func numbersOf(reply protocol.Fields, name string) []float64 {
	return slices.Concat(workload.Must(reply.Rows(name, 1))...)
}

// viaPoses returns the poses that a reply's via_indices point to.
func viaPoses(reply protocol.Fields) (poses [][]float64) {
	for _, index := range numbersOf(reply, "via_indices") {
		poses = append(poses, answerOf(reply).Poses[int(index)])
	}
	return poses
}

func isAt(pose []float64, want ...float64) bool {
	return slices.EqualFunc(pose[:len(want)], want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 })
}

func TestServePointsToTheViaPointsOnThePathToTheCheapestGoal(t *testing.T) {
	for _, host := range []config.Host{"", config.Nav2} {
		request := call("plan").Numbers("queries", 1, 1, 3, 0.6, 0.6, 0).Numbers("via", 2, 1, -2, 1, 2, 2, 0, 0, 3, 2, 3, 1).Numbers("other_goals", 3, 1, 0.5)
		reply := childOnOpenFloor(t, host).expect("ok", request)
		via, poses := viaPoses(reply), answerOf(reply).Poses
		if len(via) != 3 || !isAt(via[0], 2, 1, -2) || !isAt(via[1], 2, 2) || !isAt(via[2], 3, 2, 3) {
			t.Errorf("host %q: the via points are at %v", host, via)
		}
		if goal := numbersOf(reply, "goal_index"); !isAt(goal, 1) || !isAt(poses[len(poses)-1], 3, 1, 0.5) {
			t.Errorf("host %q: the path ends at goal %v, %v", host, goal, poses[len(poses)-1])
		}
		places := slices.CompactFunc(slices.Clone(poses), func(a, b []float64) bool { return isAt(a, b[:2]...) })
		if hidesTurns := len(places) == len(poses); hidesTurns != (host != "") {
			t.Errorf("host %q: %d poses lie at %d places", host, len(poses), len(places))
		}
	}
}

func TestServeDropsPassedViaPointsUntilThePatrolStartsAgain(t *testing.T) {
	for host, want := range map[config.Host][]float64{"": {0, 0, 1, 0, 1, 0, 0}, config.Nav2: make([]float64, 7)} {
		c := childOnOpenFloor(t, host)
		var passed []float64
		ask := func(x, lastY float64, keep string) {
			reply := c.expect("ok", call("plan").Numbers("queries", x, 1, 0, 1, 1, 0).Numbers("via", 2, 1, x, 0, 3, 1, 0, 0, 3, lastY, 0, 0).Text("keep", keep))
			passed = append(passed, numbersOf(reply, "via_passed")...)
			if via := viaPoses(reply); float64(len(via)) != 3-passed[len(passed)-1] || !isAt(via[len(via)-1], 3, lastY) {
				t.Errorf("host %q: after %v the via points are at %v", host, passed, via)
			}
		}
		ask(1, 2, "true")
		ask(1.5, 2, "true")
		ask(2.3, 2, "true")
		ask(2.3, 2.2, "true") // another trip to the same goal
		ask(2.4, 2, "true")
		ask(1, 2, "false")
		ask(1, 2, "true")
		if !slices.Equal(passed, want) {
			t.Errorf("host %q: passed %v, want %v", host, passed, want)
		}
	}
}

func TestServeGivesAMatrix(t *testing.T) {
	c, none := childOnOpenFloor(t, ""), math.Inf(1)
	reply := c.expect("ok", call("matrix").Numbers("stations", 1.05, 1.55, -1, 0, 3.05, 1.55))
	want := workload.Must(protocol.Parse(protocol.NewFrame(nil).Numbers("costs", 0, none, 2, none, none, none, 2, none, 0).Bytes()[4:]))
	if !slices.Equal(reply.Bytes("costs"), want.Bytes("costs")) {
		t.Errorf("the costs are %x", reply.Bytes("costs"))
	}
	if !slices.Equal(numbersOf(reply, "faults"), []float64{1}) || !strings.HasPrefix(reply.Text("reasons"), "at (-1.00, 0.00) is off the map") {
		t.Errorf("got %q", reply)
	}
}

func TestTooManyPointsAreBadInput(t *testing.T) {
	for _, flag := range []string{"--via=2,2", "--goal=2,2"} {
		arguments := []string{"plan", "--map", exampleMap, "--start=1.5,1.5", "--goal=2,2"}
		output, err := exec.CommandContext(t.Context(), "gridstar", append(arguments, slices.Repeat([]string{flag}, planner.MaxPoints+1)...)...).Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != exitBadInput || len(output) > 0 || !strings.Contains(string(exit.Stderr), "the limit is 1000") {
			t.Errorf("%s gives %q and %v", flag, output, err)
		}
	}
}
