package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/render"
	"gridstar/ros/replay"
)

// eventPrinter prints a line for each of a replay's events.
type eventPrinter struct {
	format string
	start  time.Time
	events int
	line   []byte // the next one, after the header if that is still to be printed
	footer string
}

// pathFigures are the values of a status that is ok.
var pathFigures = [...]string{"cost", "length", "min_clearance"}

func newEventPrinter(format string, start time.Time) *eventPrinter {
	p := &eventPrinter{format: format, start: start}
	switch format {
	case "csv":
		p.line = []byte("time,goal,status,cost,length,min_clearance,message\n")
	case "geojson":
		p.line, p.footer = []byte(`{"type":"FeatureCollection","features":[`+"\n"), "]}\n"
	}
	return p
}

func (p *eventPrinter) add(e *replay.Event) error {
	b := p.line
	switch p.format {
	case "json":
		b = append(appendEventMembers(append(b, '{'), e), `,"poses":[`...)
		for i, pose := range e.Poses() {
			b = append(appendNumbers(openItem(b, i), pose.X, pose.Y, pose.Yaw), ']')
		}
		b = append(b, "]}\n"...)
	case "geojson":
		if p.events > 0 {
			b = append(b, ',')
		}
		b = appendEventFeature(b, e)
	case "csv":
		b = appendEventRow(b, e)
	default:
		b = p.appendText(b, e)
	}
	p.line, p.events = b[:0], p.events+1
	_, err := os.Stdout.Write(b)
	return err
}

func (p *eventPrinter) finish() error {
	_, err := os.Stdout.Write(append(p.line, p.footer...))
	return err
}

func (p *eventPrinter) appendText(b []byte, e *replay.Event) []byte {
	b = fmt.Appendf(b, "%8.3f s  ", e.Time.Sub(p.start).Seconds())
	if e.Goal() > 0 {
		b = fmt.Appendf(b, "goal %d  ", e.Goal())
	}
	b = append(b, lineBreaks.Replace(e.Status.Message)...)
	if status, _ := e.Outcome(); status == planner.StatusOK {
		b = fmt.Appendf(b, " (%s, length %.2f m, cost %.2f, clearance %.2f m)",
			count(int(e.Number("poses")), "pose"), e.Number("length"), e.Number("cost"), e.Number("min_clearance"))
	}
	return append(b, '\n')
}

func appendEventMembers(b []byte, e *replay.Event) []byte {
	status, reason := e.Outcome()
	message, _ := json.Marshal(reason) // a string always encodes
	b = fmt.Appendf(b, `"time":%s,"goal":%d,"status":"%s","message":%s`, replay.Seconds(e.Time), e.Goal(), status, message)
	if status == planner.StatusOK {
		for _, key := range pathFigures {
			b = appendMember(b, key, e.Number(key))
		}
	}
	return b
}

func appendEventFeature(b []byte, e *replay.Event) []byte {
	b = appendEventMembers(append(b, `{"type":"Feature","properties":{`...), e)
	poses := e.Poses()
	if len(poses) == 0 {
		return append(b, `},"geometry":null}`+"\n"...)
	}
	if len(poses) == 1 { // a LineString needs two positions
		poses = append(poses, poses[0])
	}
	b = append(b, `},"geometry":{"type":"LineString","coordinates":[`...)
	for i, pose := range poses {
		b = append(appendNumbers(openItem(b, i), pose.X, pose.Y), ']')
	}
	return append(b, "]}}\n"...)
}

func appendEventRow(b []byte, e *replay.Event) []byte {
	status, reason := e.Outcome()
	row := []string{replay.Seconds(e.Time), strconv.Itoa(e.Goal()), string(status), "", "", "", reason}
	if status == planner.StatusOK {
		for i, key := range pathFigures {
			row[3+i] = string(appendNumbers(nil, e.Number(key)))
		}
	}
	text := bytes.NewBuffer(b)
	_ = csv.NewWriter(text).WriteAll([][]string{row}) // a bytes.Buffer takes every write
	return text.Bytes()
}

// replayPicture collects the first path to each goal.
type replayPicture struct {
	goals []int
	paths [][]costmap.Pose
}

func (p *replayPicture) add(e *replay.Event) error {
	if status, _ := e.Outcome(); status == planner.StatusOK && (len(p.goals) == 0 || p.goals[len(p.goals)-1] != e.Goal()) {
		p.goals, p.paths = append(p.goals, e.Goal()), append(p.paths, e.Poses())
	}
	return nil
}

// write draws over the bag's last map. With verdicts it draws, for each goal, the two paths that lie farthest apart.
func (p *replayPicture) write(path string, r *replay.Replay, verdicts []replay.Verdict) error {
	costs, err := r.Costs()
	if err != nil {
		return err
	}
	if costs == nil {
		return errors.New(path + ": there is nothing to draw, since every map in the bag was refused")
	}
	scene := render.Scene{Costmap: costs}
	mark := func(at costmap.Point, kind render.MarkKind, label string, goal int) {
		scene.Marks = append(scene.Marks, render.Mark{Pose: costmap.Pose{X: at.X, Y: at.Y}, Kind: kind, Label: fmt.Sprintf("%s %d", label, goal)})
	}
	for i, poses := range p.paths {
		scene.Marks = append(scene.Marks, render.Mark{Pose: poses[len(poses)-1], Kind: render.Goal, Label: fmt.Sprintf("goal %d", p.goals[i])})
	}
	if verdicts == nil {
		scene.Paths = p.paths
	}
	for _, v := range verdicts {
		for _, poses := range [][]costmap.Pose{v.Want, v.Got} {
			if poses != nil {
				scene.Paths = append(scene.Paths, poses)
			}
		}
		if len(v.Differences) > 0 && v.Want != nil {
			mark(v.WantAt, render.Start, "expected", v.Goal)
			if v.Got != nil && v.GotAt != v.WantAt {
				mark(v.GotAt, render.Start, "replayed", v.Goal)
			}
		}
	}
	return writeFile(path, scene.WritePNG)
}
