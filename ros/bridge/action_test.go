package bridge_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"gridstar/config"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
	"gridstar/test/workload"
)

func patient(s *config.Settings) { s.PlannerPatience = 30 }

func (r *rig) sendAction(id string, x, y float64) {
	m := &msg.MoveBaseActionGoal{GoalID: msg.GoalID{Stamp: msg.TimeOf(r.now), ID: id}}
	m.Goal.TargetPose = stamped("map", x, y, 0)
	r.send(bridge.InputActionGoal, m)
}

// expectResult steps, and requires just one new result.
func (r *rig) expectResult(id string, status uint8, text string) {
	r.Helper()
	r.run(0)
	if len(r.results) != 1 {
		r.Fatalf("got the results %v, want one for %s", r.results, id)
	}
	got, listed := r.results[0].Status, false
	for _, s := range r.bridge.ActionStatus(r.now).StatusList {
		listed = listed || s == got
	}
	if got.GoalID.ID != id || got.Status != status || !strings.HasPrefix(got.Text, text) || !listed {
		r.Fatalf("got %v, listed %v; want %s to end as %d with %q", got, listed, id, status, text)
	}
	r.results = nil
}

func TestActionGoalEndsInEachWay(t *testing.T) {
	r := driving(t, patient)
	r.sendAction("a", 3, 3)
	r.sendAction("a", 3, 3)
	r.feedback = nil
	r.expectResult("/gridstar-1-100.000000000", msg.GoalPreempted, "replaced")
	r.expectPath(1, 1, 3, 3)
	r.run(time.Second)
	r.sendRobot(3, 3, 0)
	r.expectResult("a", msg.GoalSucceeded, "arrived")
	if len(r.feedback) != 2 || r.feedback[1].Feedback.BasePosition.Pose.Position.X != 3 || r.feedback[1].Status.GoalID.ID != "a" {
		t.Errorf("the feedback is %v", r.feedback)
	}

	r.sendAction("b", 1, 1)
	r.sendAction("c", 1, 2)
	r.expectResult("b", msg.GoalPreempted, "replaced")
	r.send(bridge.InputActionCancel, &msg.GoalID{ID: "b"})
	r.sendAction("d0", 1, 3)
	r.expectResult("c", msg.GoalPreempted, "replaced")

	for i, cancel := range []msg.Message{&msg.GoalID{ID: "d0"}, &msg.GoalID{}, &msg.Empty{}, &msg.GoalID{Stamp: msg.TimeOf(r.now)}} {
		r.sendAction(fmt.Sprint("d", i), 1, 1)
		r.send(map[bool]bridge.Input{false: bridge.InputActionCancel, true: bridge.InputCancel}[i == 2], cancel)
		r.expectResult(fmt.Sprint("d", i), msg.GoalPreempted, "cancelled")
	}
	r.sendAction("stamped before the cancel", 1, 1)
	r.expectResult("stamped before the cancel", msg.GoalRecalled, "cancelled")
	r.run(time.Second)
	r.send(bridge.InputActionCancel, &msg.GoalID{ID: "overtaken"})
	r.sendAction("overtaken", 1, 1)
	r.expectResult("overtaken", msg.GoalRecalled, "cancelled")

	r.send(bridge.InputActionGoal, &msg.MoveBaseActionGoal{GoalID: msg.GoalID{ID: "no frame"}})
	r.expectResult("no frame", msg.GoalAborted, "bad_goal")
	r.sendAction("e", 9, 9)
	r.run(30 * time.Second)
	r.expectResult("e", msg.GoalAborted, "goal_outside: the goal is given up after planner_patience (30 s)")
	r.sendAction("f", 1, 1)
	r.collect(r.bridge.Shutdown(r.now))
	r.expectResult("f", msg.GoalAborted, "cancelled: the node is shutting down")
}

func TestEveryActionGoalGetsExactlyOneResult(t *testing.T) {
	r, random, sent := driving(t, patient), rand.New(rand.NewPCG(5, 6)), 0
	for range 3000 {
		switch random.IntN(8) {
		case 0, 1:
			r.sendAction(fmt.Sprint(sent), float64(1+random.IntN(6)), 1)
			sent++
		case 2:
			r.send(bridge.InputActionCancel, &msg.GoalID{ID: fmt.Sprint(sent - 1 - random.IntN(3))})
		case 3:
			r.sendGoal("map", 4, 1, 0)
		case 4:
			r.sendMap(walledRoom(5*random.IntN(2)), []string{"map", "map", "site"}[random.IntN(3)])
		case 5:
			r.sendRobot(float64(1+random.IntN(4)), 1, 0)
		default:
			r.run(time.Duration(random.IntN(20)) * time.Second)
		}
	}
	r.collect(r.bridge.Shutdown(r.now))
	sent = workload.Must(strconv.Atoi(r.value("goal_number")))
	ended := map[string]bool{}
	for _, result := range r.results {
		ended[result.Status.GoalID.ID] = true
	}
	if len(ended) != sent || len(r.results) != sent {
		t.Errorf("%d goals got %d results, %d of them distinct", sent, len(r.results), len(ended))
	}
}

func TestFailedGoalEndsAndADoorThatOpensLaterMovesNothing(t *testing.T) {
	r := driving(t, patient)
	r.sendMap(walledRoom(5), "map")
	r.expectStop("no_path")
	r.run(29 * time.Second)
	r.sendMap(walledRoom(3), "map") // a path renews the patience
	r.expectPath(1, 1, 4, 1)
	r.sendMap(walledRoom(5), "map")
	r.expectStop("no_path")
	r.run(29 * time.Second)
	r.expectSilence()
	r.run(time.Second)
	r.expectStatus("no_path: the goal is given up after planner_patience (30 s)")
	r.expectValue("goal_state", "failed")
	r.sendMap(room(), "map")
	r.run(time.Hour)
	r.expectSilence()
}
