package e2e_test

import (
	"regexp"
	"testing"
)

// untracked is what SimpleActionClient logs when a server answers before send_goal has returned.
var untracked = regexp.MustCompile(`.*callback on a goal handle that we're not tracking.*\n`)

// missionLog is all that testdata/mission.py prints, so a result too many or another complaint from actionlib fails it.
var missionLog = regexp.MustCompile(`^going to 9 1 from 1 1 in map
SUCCEEDED arrived: .+
going to 5 2 from 9 1 in map
ABORTED goal_blocked: the goal is given up after planner_patience \(1 s\): .+
going to 1 1 from 9 1 in map
going to 2 2 from 9 1 in map
PREEMPTED cancelled: the goal was cancelled
going to 3 3 from 9 1 in map
ABORTED cancelled: the node is shutting down
result 1 SUCCEEDED arrived: .+
result 2 ABORTED goal_blocked: .+
result 3 PREEMPTED replaced: a newer goal has arrived
result 4 PREEMPTED cancelled: .+
result 5 ABORTED cancelled: .+
$`)

func TestAMoveBaseMissionNeedsOneRemap(t *testing.T) {
	for name, remaps := range map[string]struct{ script, node []string }{
		"on the script": {script: []string{"move_base:=gridstar/navigate"}},
		"on the node":   {node: []string{"~navigate:=move_base"}},
	} {
		t.Run(name, func(t *testing.T) {
			core := start(t)
			node := core.Spawn(binary(), append([]string{"node", "_planner_patience:=1"}, remaps.node...)...)
			robot := newPuppet(t, core).do("listen", "room", "stand 1 1")
			robot.awaitStatus("no goal has arrived yet")
			mission := core.Spawn("/usr/bin/python3", append([]string{testdata(t, "mission.py")}, remaps.script...)...)

			robot.awaitDetour()
			mission.Await("going to 9 1")
			robot.do("stand 9 1")

			robot.awaitPathTo(3, 3)
			mission.Await("going to 3 3")
			robot.stopsCleanly(node)
			if log := untracked.ReplaceAllString(mission.Succeed(), ""); !missionLog.MatchString(log) {
				t.Errorf("the mission printed:\n%s\nwant:\n%s", log, missionLog)
			}
		})
	}
}
