package node

import (
	"context"
	"strconv"
	"strings"
	"sync"
	"time"

	"gridstar/ros/bridge"
	"gridstar/ros/msg"
)

const (
	diagnosticsPeriod = time.Second
	// warningTime is how long a loss or a slow answer stays a warning.
	warningTime = 10 * time.Second
	slowAnswer  = time.Second
	// stuckTime is how long one round of the loop may take. Only a very large map needs as much.
	stuckTime = 2 * time.Second
)

// vitals is what the loop last saw. Diagnostics read it, so that they go on if it is stuck.
type vitals struct {
	bridge.Health
	at        time.Time // ROS time
	busySince time.Time // by the wall clock; zero while the loop sleeps, when Health still holds

	answers    int
	latency    time.Duration // of the latest answer, by the wall clock
	answeredAt time.Time
}

// monitor shares the vitals between goroutines.
type monitor struct {
	mutex  sync.Mutex
	vitals vitals
}

func (m *monitor) update(change func(*vitals)) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	change(&m.vitals)
}

// observe notes the vitals after a step. A goal's answer is its first status other than waiting.
func (l *loop) observe(out bridge.Output) {
	health, now := l.bridge.Health(), l.node.Now()
	l.monitor.update(func(v *vitals) {
		v.Health, v.at = health, now
		if !l.goalAt.IsZero() && out.Status != nil && out.Status.Level != msg.DiagnosticWarn {
			v.answers, v.latency, v.answeredAt = v.answers+1, time.Since(l.goalAt), time.Now()
			l.goalAt = time.Time{}
		}
	})
}

// losses counts messages that did not get through.
type losses struct {
	inbox, publishers, subscribers uint64
	refused                        int
}

// diagnose publishes /diagnostics until ctx ends.
func (l *loop) diagnose(ctx context.Context) {
	var known losses
	var lostAt time.Time
	everyPeriod(ctx, diagnosticsPeriod, func() {
		var v vitals
		l.monitor.update(func(shared *vitals) { v = *shared })
		now := l.node.Now()
		if v.busySince.IsZero() {
			v.at = now
		}
		if lost := l.losses(v); lost != known {
			known, lostAt = lost, time.Now()
		}
		statuses := []msg.DiagnosticStatus{v.mapStatus(), v.poseStatus(), v.sensorStatus(), v.loopStatus(), v.latencyStatus(), v.dropStatus(known, lostAt)}
		for i := range statuses {
			statuses[i].Name, statuses[i].HardwareID = strings.TrimPrefix(l.node.Name(), "/")+": "+statuses[i].Name, "none"
		}
		l.diagnostics.Publish(&msg.DiagnosticArray{Header: msg.Header{Stamp: msg.TimeOf(now)}, Status: statuses})
	})
}

// everyPeriod repeats work by the wall clock until ctx ends.
func everyPeriod(ctx context.Context, period time.Duration, work func()) {
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			work()
		case <-ctx.Done():
			return
		}
	}
}

func (l *loop) losses(v vitals) losses {
	// A whole costmap that gives way to a newer one is no loss.
	lost := losses{inbox: l.inbox.dropped.Load(), refused: v.Refused + int(l.mistyped.Load())}
	lost.publishers = l.plans.Dropped() + l.statuses.Dropped() + l.markers.Dropped() + l.costmap.patches.Dropped() + l.diagnostics.Dropped() + l.action.results.Dropped()
	for _, subscriber := range l.subscribers {
		lost.subscribers += subscriber.Dropped()
	}
	return lost
}

func count[T int | uint64](key string, n T) msg.KeyValue {
	return msg.KeyValue{Key: key, Value: strconv.FormatUint(uint64(n), 10)}
}

func figure(key string, v float64) msg.KeyValue {
	return msg.KeyValue{Key: key, Value: strconv.FormatFloat(v, 'f', 3, 64)}
}

// lacking is the level of a missing input: an error only if a goal waits for it.
func (v vitals) lacking() int8 {
	if v.GoalActive {
		return msg.DiagnosticError
	}
	return msg.DiagnosticWarn
}

// mapStatus has no limit on age, since a map server publishes once.
func (v vitals) mapStatus() msg.DiagnosticStatus {
	s := msg.DiagnosticStatus{Name: "map", Message: "ok", Values: []msg.KeyValue{count("maps", v.Maps), count("patches", v.Patches)}}
	if v.Maps == 0 {
		s.Level, s.Message = v.lacking(), "no map has arrived yet"
	} else {
		s.Values = append(s.Values, figure("map_age_s", max(0, v.at.Sub(v.MapAt).Seconds())))
	}
	return s
}

func (v vitals) poseStatus() msg.DiagnosticStatus {
	s := msg.DiagnosticStatus{Name: "pose", Message: "ok"}
	if !v.PoseAt.IsZero() {
		s.Values = []msg.KeyValue{figure("pose_age_s", max(0, v.at.Sub(v.PoseAt).Seconds()))}
	}
	switch {
	case v.Maps == 0:
		s.Level, s.Message = msg.DiagnosticWarn, "there is no map to place the robot on"
	case v.PoseErr != nil:
		s.Level, s.Message = v.lacking(), v.PoseErr.Error()
	case !v.PoseExpiry.IsZero() && !v.at.Before(v.PoseExpiry):
		s.Level, s.Message = v.lacking(), "the robot's pose is older than pose_timeout"
	}
	return s
}

func (v vitals) sensorStatus() msg.DiagnosticStatus {
	if v.SensorErr != nil {
		return msg.DiagnosticStatus{Name: "sensors", Level: v.lacking(), Message: v.SensorErr.Error()}
	}
	return msg.DiagnosticStatus{Name: "sensors", Message: "ok"}
}

func (v vitals) loopStatus() msg.DiagnosticStatus {
	s := msg.DiagnosticStatus{Name: "loop", Message: "ok"}
	if busy := time.Since(v.busySince); !v.busySince.IsZero() && busy > stuckTime {
		s.Level, s.Message = msg.DiagnosticError, "the loop is stuck, and nothing watches the path"
		s.Values = []msg.KeyValue{figure("stuck_s", busy.Seconds())}
	}
	return s
}

func (v vitals) latencyStatus() msg.DiagnosticStatus {
	s := msg.DiagnosticStatus{Name: "latency", Message: "ok", Values: []msg.KeyValue{count("goals_answered", v.answers)}}
	if v.answers > 0 {
		s.Values = append(s.Values, figure("latency_ms", 1000*v.latency.Seconds()))
	}
	if v.latency > slowAnswer && time.Since(v.answeredAt) < warningTime {
		s.Level, s.Message = msg.DiagnosticWarn, "the latest goal waited over "+slowAnswer.String()+" for its answer"
	}
	return s
}

func (v vitals) dropStatus(lost losses, lostAt time.Time) msg.DiagnosticStatus {
	s := msg.DiagnosticStatus{Name: "drops", Message: "ok", Values: []msg.KeyValue{
		count("inbox_dropped", lost.inbox), count("publishers_dropped", lost.publishers), count("subscribers_dropped", lost.subscribers),
		count("refused", lost.refused), count("patches_refused", v.RefusedPatches), {Key: "last_refusal", Value: v.LastRefusal},
	}}
	if time.Since(lostAt) < warningTime {
		s.Level, s.Message = msg.DiagnosticWarn, "messages were dropped or refused in the last "+warningTime.String()
	}
	return s
}
