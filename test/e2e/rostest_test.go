package e2e_test

import (
	"testing"

	"gridstar/test/prereq"
)

// roomBag has its robot on /pose, a goal that can be reached and then one in a wall.
func roomBag(t *testing.T) string {
	t.Helper()
	return testdata(t, "../../../ros/replay/testdata/room.bag")
}

func TestReplayLaunchFileRunsOnTheBagsClock(t *testing.T) {
	prereq.Programs(t, "rosbag")
	core := start(t)
	launch := core.Spawn("roslaunch", "gridstar", "replay.launch", "bag:="+roomBag(t), "pose_topic:=/pose")
	launch.Await("goal_blocked")
	stamp := parseYAML[struct{ Secs int }](t, core.Run("rostopic", "echo", "-n1", "/gridstar/plan/header/stamp"))
	if stamp.Secs < 100 || stamp.Secs > 200 {
		t.Errorf("the plan is stamped %d s, and the bag starts at 100 s", stamp.Secs)
	}
}

func TestRostestJudgesABag(t *testing.T) {
	prereq.Programs(t, "rosbag", "rostest")
	for answers, want := range map[string]struct {
		passes bool
		text   string
	}{
		"ok,goal_blocked": {true, "RESULT: SUCCESS"},
		"ok,ok":           {false, "goal 2 got goal_blocked"},
	} {
		t.Run(answers, func(t *testing.T) {
			// With --text, rostest would exit 0 whatever the result.
			test := prepare(t).Spawn("rostest", "gridstar", "replay.test", "bag:="+roomBag(t), "pose_topic:=/pose", "answers:="+answers)
			if status := test.Wait(); (status == 0) != want.passes {
				t.Errorf("the exit status is %d", status)
			}
			contains(t, test.Output(), want.text, "TESTS: 1")
		})
	}
}
