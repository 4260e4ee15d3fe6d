package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"time"

	"gridstar/planner/render"
)

const textFormat = "text"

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
		return format{`{"type":"FeatureCollection","features":[` + "\n", "]}\n", r.appendFeature}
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
	b = append(r.appendFigures(append(b, '{'), a), `,"poses":[`...)
	for i, p := range a.Poses {
		b = append(appendNumbers(openItem(b, i), p.X, p.Y, p.Yaw), ']')
	}
	b = append(b, `],"cells":[`...)
	for i, c := range a.Cells {
		b = append(strconv.AppendInt(openItem(b, i), int64(c.X), 10), ',')
		b = append(strconv.AppendInt(b, int64(c.Y), 10), ']')
	}
	return append(b, "]}\n"...)
}

// appendFeature leads with the separating comma, so that a line never waits for the next answer.
func (r *report) appendFeature(b []byte, a *answer) []byte {
	if a.index > 0 {
		b = append(b, ',')
	}
	b = r.appendFigures(append(b, `{"type":"Feature","properties":{`...), a)
	if len(a.Poses) == 0 {
		return append(b, `},"geometry":null}`+"\n"...)
	}
	b = append(b, `},"geometry":{"type":"LineString","coordinates":[`...)
	for i := range max(len(a.Poses), 2) { // a LineString needs two positions
		p := a.Poses[min(i, len(a.Poses)-1)]
		b = append(appendNumbers(openItem(b, i), p.X, p.Y), ']')
	}
	return append(b, "]}}\n"...)
}

// appendFigures appends the JSON members that are not lists.
func (r *report) appendFigures(b []byte, a *answer) []byte {
	message, _ := json.Marshal(a.message()) // a string always encodes
	b = append(append(b, `"status":"`...), a.status()...)
	b = append(append(b, `","message":`...), message...)
	if a.err == nil {
		b = appendMember(b, "cost", a.Cost)
		b = appendMember(b, "length", a.Length)
		b = appendMember(b, "min_clearance", a.MinClearance)
	}
	b = appendMember(b, "search_ms", milliseconds(a.SearchTime))
	b = appendMember(b, "total_ms", milliseconds(a.TotalTime))
	if a.index == 0 {
		b = appendMember(b, "costmap_ms", milliseconds(r.costmapTime))
		b = appendMember(b, "prepare_ms", milliseconds(r.prepareTime))
	}
	return b
}

func appendMember(b []byte, key string, v float64) []byte {
	return appendNumbers(append(append(append(b, `,"`...), key...), `":`...), v)
}

// openItem starts item i of a JSON list of lists.
func openItem(b []byte, i int) []byte {
	if i > 0 {
		return append(b, ',', '[')
	}
	return append(b, '[')
}

// appendNumbers appends finite values, separated by commas, each in the fewest digits that read back exactly.
func appendNumbers(b []byte, values ...float64) []byte {
	for i, v := range values {
		if i > 0 {
			b = append(b, ',')
		}
		if math.Abs(v) < 1e15 && float64(int64(v)) == v {
			b = strconv.AppendInt(b, int64(v), 10)
		} else {
			b = strconv.AppendFloat(b, v, 'g', -1, 64)
		}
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

const answerColumns = "start_x,start_y,start_yaw,goal_x,goal_y,goal_yaw,status,cost,length,min_clearance,search_ms,total_ms,message\n"

func appendAnswerRow(b []byte, a *answer) []byte {
	b = appendNumbers(b, a.start.X, a.start.Y, a.start.Yaw, a.goal.X, a.goal.Y, a.goal.Yaw)
	b = append(append(append(b, ','), a.status()...), ',')
	if a.err == nil {
		b = appendNumbers(b, a.Cost, a.Length, a.MinClearance)
	} else {
		b = append(b, ",,"...)
	}
	b = appendNumbers(append(b, ','), milliseconds(a.SearchTime), milliseconds(a.TotalTime))
	row := bytes.NewBuffer(append(b, ','))
	_ = csv.NewWriter(row).WriteAll([][]string{{a.message()}}) // a bytes.Buffer takes every write
	return row.Bytes()
}

func (r *report) appendText(b []byte, a *answer) []byte {
	b = r.appendSummary(b, a)
	b = fmt.Appendf(b, "search %.3f ms, total %.3f ms, costmap %.3f ms\n",
		milliseconds(a.SearchTime), milliseconds(a.TotalTime), milliseconds(r.costmapTime))
	if r.file.Text {
		b = append(b, render.Maze(r.costs, a.Cells)...)
	}
	return b
}

func (r *report) appendTextLine(b []byte, a *answer) []byte {
	return r.appendSummary(fmt.Appendf(b, "%d: %v to %v: ", a.index+1, a.start.Point(), a.goal.Point()), a)
}

func (r *report) appendSummary(b []byte, a *answer) []byte {
	b = fmt.Appendf(b, "%s: %s", a.status(), a.message())
	switch {
	case a.err != nil:
		return append(b, '\n')
	case r.file.Text:
		return fmt.Appendf(b, " (%s, length %.2f, cost %.2f)\n", count(len(a.Cells)-1, "move"), a.Length, a.Cost)
	default:
		return fmt.Appendf(b, " (%s, length %.2f m, cost %.2f, clearance %.2f m)\n",
			count(len(a.Poses), "pose"), a.Length, a.Cost, a.MinClearance)
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
