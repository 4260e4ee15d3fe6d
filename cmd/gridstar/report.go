package main

import (
	"fmt"
	"time"

	"gridstar/planner/render"
)

// report holds what the output says beyond the answers themselves.
type report struct {
	*world
	batch                    bool
	costmapTime, prepareTime time.Duration
}

// format is one way to print answers. appendAnswer ends with a whole line and is safe for concurrent use.
type format struct {
	header, footer string
	appendAnswer   func([]byte, *answer) []byte
}

func (r *report) format(name string) format {
	switch {
	case name == "json":
		return format{appendAnswer: r.appendJSON}
	case name == "geojson":
		return format{featuresHeader, featuresFooter, r.appendFeature}
	case name == "csv" && r.batch:
		return format{header: answerColumns, appendAnswer: appendAnswerRow}
	case name == "csv":
		return format{header: "x,y,yaw\n", appendAnswer: appendPoseRows}
	case r.batch:
		return format{appendAnswer: r.appendTextLine}
	default:
		return format{appendAnswer: r.appendText}
	}
}

func (r *report) appendJSON(b []byte, a *answer) []byte {
	o := a.outcome()
	return o.closeObject(r.appendTimes(appendTrip(o.appendMembers(append(b, '{')), a), a))
}

func (r *report) appendFeature(b []byte, a *answer) []byte {
	o := a.outcome()
	return o.closeFeature(r.appendTimes(appendTrip(o.appendMembers(openFeature(b, a.index)), a), a))
}

// appendTrip appends the JSON members of a path through via points, or to one of several goals.
func appendTrip(b []byte, a *answer) []byte {
	if a.hasVia() {
		b = append(appendNumbers(append(b, `,"via_indices":[`...), floatsOf(a.ViaIndices)...), ']')
	}
	if a.hasChosenGoal() {
		b = appendMember(b, "goal_index", float64(a.GoalIndex))
	}
	return b
}

func (a *answer) hasVia() bool { return a.err == nil && len(a.request.Via) > 0 }

func (a *answer) hasChosenGoal() bool { return a.err == nil && len(a.request.OtherGoals) > 0 }

func floatsOf(indices []int) []float64 {
	floats := make([]float64, len(indices))
	for i, index := range indices {
		floats[i] = float64(index)
	}
	return floats
}

// appendTimes appends the JSON members that come from the wall clock.
func (r *report) appendTimes(b []byte, a *answer) []byte {
	b = appendMember(b, "search_ms", milliseconds(a.SearchTime))
	b = appendMember(b, "total_ms", milliseconds(a.TotalTime))
	if a.index == 0 {
		b = appendMember(b, "costmap_ms", milliseconds(r.costmapTime))
		b = appendMember(b, "prepare_ms", milliseconds(r.prepareTime))
	}
	return b
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func appendPoseRows(b []byte, a *answer) []byte {
	for _, p := range a.Poses {
		b = append(appendNumbers(b, p.X, p.Y, p.Yaw), '\n')
	}
	return b
}

const answerColumns = "start_x,start_y,start_yaw,goal_x,goal_y,goal_yaw," + outcomeColumns + ",search_ms,total_ms,message\n"

func appendAnswerRow(b []byte, a *answer) []byte {
	o := a.outcome()
	start, goal := a.request.Start, a.request.Goal
	b = appendNumbers(b, start.X, start.Y, start.Yaw, goal.X, goal.Y, goal.Yaw)
	b = append(o.appendColumns(append(b, ',')), ',')
	return o.closeRow(appendNumbers(b, milliseconds(a.SearchTime), milliseconds(a.TotalTime)))
}

func (r *report) appendText(b []byte, a *answer) []byte {
	b = r.appendSummary(b, a)
	if a.hasVia() {
		b = fmt.Appendf(b, "via points at poses %s, counting from 0\n", appendNumbers(nil, floatsOf(a.ViaIndices)...))
	}
	if a.hasChosenGoal() {
		b = fmt.Appendf(b, "ends at goal %d, counting from 0\n", a.GoalIndex)
	}
	b = fmt.Appendf(b, "search %.3f ms, total %.3f ms, costmap %.3f ms\n",
		milliseconds(a.SearchTime), milliseconds(a.TotalTime), milliseconds(r.costmapTime))
	if r.file.Text {
		b = append(b, render.Maze(r.costs, a.Cells)...)
	}
	return b
}

func (r *report) appendTextLine(b []byte, a *answer) []byte {
	return r.appendSummary(fmt.Appendf(b, "%d: %v to %v: ", a.index+1, a.request.Start.Point(), a.request.Goal.Point()), a)
}

func (r *report) appendSummary(b []byte, a *answer) []byte {
	o := a.outcome()
	return o.closeLine(fmt.Appendf(b, "%s: %s", o.status, o.message), r.file.Text)
}
