package node_test

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
	"gridstar/ros/node"
)

// askInVain starts a make_plan call that lasts until the node stops, and returns where its error will come.
func (r *rig) askInVain() chan error {
	answered := make(chan error, 1)
	go func() {
		_, err := r.makePlan(at(far, far))
		answered <- err
	}()
	r.awaitSearch()
	return answered
}

func TestBlockedPathAndStalePoseAreSeenDuringAServiceCall(t *testing.T) {
	r := newRig(t)
	r.maps.Publish(message(floor(slowSide)))
	r.goals.Publish(at(3, 1))
	r.startPlanner(slow...)
	r.awaitPathTo(3, 1)
	patches, answered := r.patcher(), r.askInVain()

	patches.Publish(block(37, 10, 1, 20, costmap.OccupancyFull))
	r.awaitEmptyPath()
	r.awaitPathTo(3, 1)
	if err := r.reconfigure(msg.Config{Doubles: []msg.Parameter[float64]{{Name: "pose_timeout", Value: 0.01}}}); err != nil {
		t.Fatal(err)
	}
	r.awaitEmptyPath()
	if len(answered) > 0 {
		t.Error("the call ended first")
	}
}

// trap is a log handler that springs on the first line with some text.
type trap struct {
	slog.Handler
	text   string
	spring func()
	sprung atomic.Bool
}

func (*trap) Enabled(context.Context, slog.Level) bool { return true }

func (h *trap) Handle(_ context.Context, record slog.Record) error {
	if strings.Contains(record.Message, h.text) && !h.sprung.Swap(true) {
		h.spring()
	}
	return nil
}

// runTrapped starts a planner that holds a path, and returns where its error will come.
func (r *rig) runTrapped(ctx context.Context, text string, spring func()) chan error {
	conf, ended := r.conf("gridstar"), make(chan error, 1)
	conf.Logger = slog.New(&trap{Handler: slog.DiscardHandler, text: text, spring: spring})
	r.maps.Publish(message(floor(room)))
	r.goals.Publish(at(4, 1))
	go func() { ended <- node.Run(ctx, conf, config.Layers{Sets: []string{"pose_topic=pose"}}) }()
	r.awaitPathTo(4, 1)
	return ended
}

func (r *rig) sendBadMap() { r.maps.Publish(&msg.OccupancyGrid{}) }

func TestPanicAnywhereStopsTheFollowerAndEndsTheNodeWithAnError(t *testing.T) {
	for text, provoke := range map[string]func(*rig){
		"a map is refused": (*rig).sendBadMap,                                                                          // in the loop
		"the wrong type":   func(r *rig) { latched[msg.Empty](r.t, r.join("stranger"), "pose").Publish(&msg.Empty{}) }, // in a subscriber
		"smooth is now": func(r *rig) { // in a service
			_ = r.reconfigure(msg.Config{Bools: []msg.Parameter[bool]{{Name: "smooth"}}})
		},
	} {
		t.Run(text, func(t *testing.T) {
			r := newRig(t)
			ended := r.runTrapped(t.Context(), text, func() { panic("the trap") })
			provoke(r)
			if err := <-ended; err == nil || !strings.Contains(err.Error(), "panic: the trap") {
				t.Errorf("the node ended with %v", err)
			}
			r.awaitEmptyPath()
		})
	}
}

func TestDiagnosticsShowAStuckLoop(t *testing.T) {
	r := newRig(t)
	ctx, cancel := context.WithCancel(t.Context())
	ended := r.runTrapped(ctx, "a map is refused", func() { <-ctx.Done() })
	diagnostics := record[msg.DiagnosticArray](r, "/diagnostics")
	for _, level := range []int8{msg.DiagnosticOK, msg.DiagnosticError} {
		diagnostics.await("the loop's level", func(m *msg.DiagnosticArray) bool {
			return slices.ContainsFunc(m.Status, func(s msg.DiagnosticStatus) bool { return s.Name == "gridstar: loop" && s.Level == level })
		})
		r.sendBadMap()
	}
	cancel()
	if err := <-ended; err != nil {
		t.Error(err)
	}
}

func TestSavedFailureHoldsWhatWasSensed(t *testing.T) {
	r, folder := newRig(t), t.TempDir()
	r.maps.Publish(message(divided(room, 10)))
	door := floor(4)
	door.Origin, door.Data = costmap.Pose{X: 2.4, Y: 0.9}, slices.Repeat([]int8{costmap.OccupancyFull}, 16)
	latched[msg.OccupancyGrid](t, r.robot, "local").Publish(bridge.GridMessage(door, "map", time.Unix(0, 0)))
	r.goals.Publish(at(4, 1))
	stop := r.startPlanner("failure_folder="+folder, "obstacle_topic=local")
	live := r.statuses.await("the cause", func(s *msg.DiagnosticStatus) bool { return strings.Contains(s.Message, "a sensed obstacle") })
	stop()
	if got := replayed(t, onlyBag(t, folder)); got != live.Message {
		t.Errorf("the replay gives %q, and the node gave %q", got, live.Message)
	}
}
