package replay

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gridstar/costmap"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

// drive returns the inputs of a robot that follows its first path round the wall at 0.25 m/s. After the goal,
// its pose comes at 50 Hz with normal noise of some metres.
func drive(t *testing.T, seed uint64, noise float64) []entry {
	t.Helper()
	inputs := []entry{{0, "/map", room("map", 18)}, {0, "/pose", pose(0.6, 0.6)}, {0, goalTopic, pose(3.4, 0.6)}}
	route := eventsOf(t, bagOf(t, inputs...), options())[0].Poses()
	random := rand.New(rand.NewPCG(seed, 0))
	at := route[0].Point()
	for now := 0.11; len(route) > 0; now += 0.02 {
		const step = 0.005
		target := route[0]
		at = at.Lerp(target.Point(), min(1, step/max(step, at.Distance(target.Point()))))
		if at.Distance(target.Point()) < step {
			route = route[1:]
		}
		robot := pose(0, 0)
		robot.Pose = bridge.PoseMessage(costmap.Pose{X: at.X + noise*random.NormFloat64(), Y: at.Y + noise*random.NormFloat64(), Yaw: target.Yaw})
		inputs = append(inputs, entry{now, "/pose", robot})
	}
	return inputs
}

// liveRun returns what a node publishes if its timer is some seconds behind the replay's, as recorded after a latency.
func liveRun(t *testing.T, inputs []entry, o Options, offset, latency float64) []entry {
	t.Helper()
	delayed := slices.Clone(inputs)
	delayed[2].at += offset // the goal starts the timer
	events := eventsOf(t, bagOf(t, delayed...), o)
	for _, e := range events {
		e.Status.Values = append(e.Status.Values, msg.KeyValue{Key: "total_ms", Value: "1"})
	}
	return recording(events, latency/2)
}

func TestALiveRecordingAgreesWithItsReplay(t *testing.T) {
	for _, c := range []struct{ noise, offset, period, latency float64 }{
		{0.015, 0.05, 1, 0.002}, {0.015, 0.05, 1.05, 0.002}, {0.015, 0.02, 1, 0.2}, {0, 0.02, 1, 0.48},
	} {
		for seed := range uint64(6) {
			inputs, node := drive(t, seed, c.noise), options()
			node.Settings.PlannerFrequency = 1 / c.period
			run := bagOf(t, slices.Concat(inputs, liveRun(t, inputs, node, c.offset, c.latency))...)
			wantLines(t, fmt.Sprintf("%+v, seed %d", c, seed), differences(t, run, run, options(), usual))
		}
	}
}

func TestALiveRecordingStillShowsRealDifferences(t *testing.T) {
	inputs := drive(t, 0, 0.015)
	run := bagOf(t, slices.Concat(inputs, liveRun(t, inputs, options(), 0.05, 0.002))...)
	bold := options()
	bold.Settings.Costmap.InflationRadius = 0
	wantLines(t, "no inflation", differences(t, run, run, bold, usual), "the deviation is", "the length is", "the clearance is")

	// The node's paths pass the wall's end 0.05 m wider, which is less than the noise at their heads.
	wide := liveRun(t, inputs, options(), 0.05, 0.002)
	for _, e := range wide {
		if plan, ok := e.Message.(*msg.Path); ok {
			for i := 1; i < len(plan.Poses); i++ {
				if at := &plan.Poses[i].Pose.Position; at.Y > 1.8 {
					at.X, at.Y = 2.05+1.1*(at.X-2.05), 1.75+1.1*(at.Y-1.75)
				}
			}
		}
	}
	if got := differences(t, run, bagOf(t, wide...), options(), usual); !strings.Contains(got, "the clearance is") {
		t.Errorf("a little less clearance gives %q", got)
	}
}

func TestALiveTimerMayFireAcrossAChangeOfRoute(t *testing.T) {
	opensAt := func(seconds float64) []entry {
		return []entry{
			{0, "/map", room("map", 18)}, {0, "/pose", pose(0.6, 0.6)}, {0, goalTopic, pose(3.4, 0.6)},
			{seconds, "/map", room("map", 0)}, {6.5, "/other", new(msg.Empty)},
		}
	}
	live := bagOf(t, liveRun(t, opensAt(2.02), options(), 0.05, 0.002)...)
	wantLines(t, "between the timers", differences(t, bagOf(t, opensAt(2.02)...), live, options(), usual))
	wantLines(t, "two periods late", differences(t, bagOf(t, opensAt(4.02)...), live, options(), usual), "the deviation is", "the length is")
}

func TestAPathThatIsWithdrawnBeforeItsReplacementIsNoDifference(t *testing.T) {
	inputs := []entry{
		{0, "/map", room("map", 0)}, {0, "/pose", pose(0.6, 0.6)}, {0, goalTopic, pose(3.4, 0.6)},
		{2.07, "/map", room("map", 18)}, {4, "/other", new(msg.Empty)},
	}
	waiting := &msg.DiagnosticStatus{Message: "waiting: the path is blocked", Values: []msg.KeyValue{{Key: "status", Value: "waiting"}, {Key: "goal_number", Value: "1"}}}
	live := append(liveRun(t, inputs, options(), 0.05, 0.02), entry{2.075, "/gridstar/status", waiting}, entry{2.075, "/gridstar/plan", pathThrough()})
	wantLines(t, "withdrawn", differences(t, bagOf(t, inputs...), bagOf(t, live...), options(), usual))
}

func TestTrimmingKeepsACuspThatIsStillAhead(t *testing.T) {
	outAndBack := polyline{{}, {X: 1}, {X: 1}, {Y: 0.02}}
	for want, newer := range map[float64]polyline{
		1.5: {{X: 0.5, Y: 0.02}, {X: 1}, {Y: 0.02}},
		0.5: {{X: 0.5, Y: -0.01}, {Y: 0.02}},
	} {
		if got := outAndBack.from(newer).length(); got < want-0.01 || got > want+0.01 {
			t.Errorf("%v m are left, want %v", got, want)
		}
	}
}
