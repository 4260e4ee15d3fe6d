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
	if report.Explanation != b.drawn {
		out.Markers, b.drawn = b.markers(report.Explanation), report.Explanation
	}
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
	if g, record := &b.goal, b.navigator.Goal(); record.ID > 0 {
		sent := PoseOf(g.sent.Pose)
		add("goal_number", strconv.Itoa(record.ID))
		add("goal_state", string(record.State))
		addStamp("goal_stamp", g.sent.Header.Stamp)
		add("goal_frame", g.sent.Header.FrameID)
		addNumber("goal_x", sent.X)
		addNumber("goal_y", sent.Y)
		addNumber("goal_yaw", sent.Yaw)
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
