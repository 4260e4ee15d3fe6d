package e2e_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestInterruptAtAnyMomentOfStartUp(t *testing.T) {
	core := start(t)
	newPuppet(t, core).do("room", "stand 1 1", "goal 9 1")
	began := time.Now()
	pilot := core.Spawn(binary(), "node", "__name:=pilot")
	pilot.Await("INFO ok")
	startUp := time.Since(began)

	random := rand.New(rand.NewPCG(1, 2))
	var left []string
	for i := range 30 {
		name := fmt.Sprintf("node%02d", i)
		node := core.Spawn(binary(), "node", "__name:="+name)
		delay := time.Duration(math.Pow(random.Float64(), 2) * float64(min(startUp, time.Second)))
		time.Sleep(delay)
		node.Interrupt()
		// Before it handles the signal, a process dies of it, having done nothing.
		if status := node.Wait(); status != 0 && (status != -1 || node.Output() != "") {
			t.Errorf("interrupted after %v, %s ended with status %d", delay, name, status)
		}
		if !strings.Contains(node.Output(), "cannot unregister") { // a busy master may be too slow
			left = append(left, name)
		}
	}
	listed := core.Run("rosnode", "list")
	contains(t, listed, "/pilot")
	for _, name := range left {
		if strings.Contains(listed, name) {
			t.Errorf("the master still lists %s", name)
		}
	}
}

func TestInterruptWhileTheMasterIsFrozen(t *testing.T) {
	core := start(t)
	running := core.Spawn(binary(), "node")
	robot := drivingRobot(t, core)
	core.FreezeMaster()
	starting := core.Spawn(binary(), "node", "__name:=starting")
	robot.stopsCleanly(running)
	starting.Await("waiting for the ROS master")
	starting.Interrupt()
	starting.Succeed()
}

func TestInterruptDuringASearch(t *testing.T) {
	core := start(t)
	node := core.Spawn(binary(), "node", "_algorithm:=classic", "_max_planning_time:=60", "_pose_spacing:=5")
	// Goals come faster than answers, so each search follows the last without a break.
	robot := newPuppet(t, core).do("listen", "floor 1500 1500", "stand 1 1", "stream_goals 73 73")
	robot.awaitPath("the first", startsAt(1, 1))
	robot.awaitPath("the second", startsAt(1, 1))
	robot.stopsCleanly(node)
}
