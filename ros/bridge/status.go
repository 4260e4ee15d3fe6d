package bridge

import (
	"cmp"
	"fmt"
	"log/slog"
	"strconv"

	"gridstar/planner"
	"gridstar/planner/navigator"
	"gridstar/ros/msg"
)

// announce turns a report into messages and a log line.
func (b *Bridge) announce(report *navigator.Report) Output {
	level, logLevel := severity(report.Status)
	out := Output{Status: &msg.DiagnosticStatus{
		Level:   level,
		Name:    b.options.Name,
		Message: statusText(report.Status, report.Message),
		Values:  b.statusValues(report),
	}}
	if !report.Repeat {
		b.log.add(logLevel, out.Status.Message)
	}
	b.explanation = report.Explanation
	switch {
	case len(report.Path.Poses) > 0:
		out.Plan, b.liveFrame = pathMessage(report.Path.Poses, b.mapFrame, b.now), b.mapFrame
		out.Cells = report.Path.Cells
	case report.Publish:
		// Followers ignore a path in another frame than theirs, even one that would stop them.
		out.Plan, b.liveFrame = pathMessage(nil, cmp.Or(b.liveFrame, b.planningFrame()), b.now), ""
	}
	return out
}

func statusText(status planner.Status, reason string) string {
	if reason == "" {
		return string(status)
	}
	return string(status) + ": " + reason
}

func severity(status planner.Status) (int8, slog.Level) {
	switch status {
	case planner.StatusOK, planner.StatusCancelled, navigator.StatusArrived:
		return msg.DiagnosticOK, slog.LevelInfo
	case navigator.StatusWaiting:
		return msg.DiagnosticWarn, slog.LevelInfo
	default:
		return msg.DiagnosticError, slog.LevelWarn
	}
}

// statusValues names the goal and the map that a report answers, and gives the path's figures.
func (b *Bridge) statusValues(report *navigator.Report) []msg.KeyValue {
	values := []msg.KeyValue{{Key: "status", Value: string(report.Status)}}
	add := func(key, value string) { values = append(values, msg.KeyValue{Key: key, Value: value}) }
	addNumber := func(key string, v float64) { add(key, strconv.FormatFloat(v, 'f', 6, 64)) }
	addStamp := func(key string, t msg.Time) { add(key, fmt.Sprintf("%d.%09d", t.Sec, t.Nsec)) }
	order := &b.goal.sent
	if record := b.navigator.Goal(); record.ID > 0 {
		first := order.firstGoal()
		sent := PoseOf(first.Pose)
		add("goal_number", strconv.Itoa(record.ID))
		add("goal_state", string(record.State))
		addStamp("goal_stamp", first.Header.Stamp)
		add("goal_frame", first.Header.FrameID)
		addNumber("goal_x", sent.X)
		addNumber("goal_y", sent.Y)
		addNumber("goal_yaw", sent.Yaw)
	}
	if order.input == InputWaypoints {
		add("via_points", strconv.Itoa(len(order.via)))
		add("via_passed", strconv.Itoa(b.navigator.Trip().ViaPassed))
	}
	if order.input == InputGoals && (report.Status == planner.StatusOK || report.Status == navigator.StatusArrived) {
		add("goal_index", strconv.Itoa(report.Path.GoalIndex))
	}
	if b.mapFrame != "" {
		add("map_number", strconv.Itoa(b.health.Maps))
		addStamp("map_stamp", b.mapStamp)
		add("map_frame", b.mapFrame)
	}
	path := &report.Path
	if report.Status == planner.StatusOK {
		add("poses", strconv.Itoa(len(path.Poses)))
		addNumber("cost", path.Cost)
		addNumber("length", path.Length)
		addNumber("min_clearance", path.MinClearance)
		addNumber("body_clearance", path.BodyClearance)
		addNumber("escape_length", path.EscapeLength)
		addNumber("goal_offset", path.GoalOffset)
		add("kept", strconv.FormatBool(path.Kept))
	}
	if report.Status == navigator.StatusArrived {
		addNumber("goal_offset", path.GoalOffset)
	}
	if report.Explanation != nil {
		add("cause", string(report.Explanation.Cause))
	}
	if b.options.Timings && path.TotalTime > 0 {
		addNumber("search_ms", 1000*path.SearchTime.Seconds())
		addNumber("total_ms", 1000*path.TotalTime.Seconds())
	}
	return values
}
