package main

import (
	"fmt"
	"os"
	"time"

	"gridstar/planner"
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

func newEventPrinter(format string, start time.Time) *eventPrinter {
	p := &eventPrinter{format: format, start: start}
	switch format {
	case "csv":
		p.line = []byte("time,goal," + outcomeColumns + ",message\n")
	case "geojson":
		p.line, p.footer = []byte(featuresHeader), featuresFooter
	}
	return p
}

func (p *eventPrinter) add(e *replay.Event) error {
	b, o := p.line, outcomeOf(e)
	switch p.format {
	case "json":
		b = o.closeObject(o.appendMembers(appendTimeAndGoal(append(b, '{'), e)))
	case "geojson":
		b = o.closeFeature(o.appendMembers(appendTimeAndGoal(openFeature(b, p.events), e)))
	case "csv":
		b = o.closeRow(o.appendColumns(fmt.Appendf(b, "%s,%d,", replay.Seconds(e.Time), e.Goal())))
	default:
		b = fmt.Appendf(b, "%8.3f s  ", e.Time.Sub(p.start).Seconds())
		if e.Goal() > 0 {
			b = fmt.Appendf(b, "goal %d  ", e.Goal())
		}
		b = o.closeLine(append(b, lineBreaks.Replace(e.Status.Message)...), false)
	}
	p.line, p.events = b[:0], p.events+1
	_, err := os.Stdout.Write(b)
	return err
}

func (p *eventPrinter) finish() error {
	_, err := os.Stdout.Write(append(p.line, p.footer...))
	return err
}

func outcomeOf(e *replay.Event) outcome {
	status, reason := e.Outcome()
	return outcome{status, reason, &planner.Path{
		Poses: e.Poses(), Cells: e.Cells,
		Cost: e.Number("cost"), Length: e.Number("length"), MinClearance: e.Number("min_clearance"), BodyClearance: e.Number("body_clearance"),
	}}
}

func appendTimeAndGoal(b []byte, e *replay.Event) []byte {
	return fmt.Appendf(b, `"time":%s,"goal":%d,`, replay.Seconds(e.Time), e.Goal())
}
