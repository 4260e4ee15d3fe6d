package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"gridstar/planner"
)

const (
	textFormat     = "text"
	outcomeColumns = "status,cost,length,min_clearance"
	featuresHeader = `{"type":"FeatureCollection","features":[` + "\n"
	featuresFooter = "]}\n"
)

// outcome is what plan and replay both print, in each format. They add their own fields around it.
type outcome struct {
	status  planner.Status
	message string
	path    *planner.Path
}

func (o outcome) ok() bool { return o.status == planner.StatusOK }

// appendMembers appends the JSON members that are not lists.
func (o outcome) appendMembers(b []byte) []byte {
	message, _ := json.Marshal(o.message) // a string always encodes
	b = append(append(b, `"status":"`...), o.status...)
	b = append(append(b, `","message":`...), message...)
	if o.ok() {
		b = appendMember(b, "cost", o.path.Cost)
		b = appendMember(b, "length", o.path.Length)
		b = appendMember(b, "min_clearance", o.path.MinClearance)
		b = appendMember(b, "body_clearance", o.path.BodyClearance)
	}
	return b
}

// closeObject ends a line of JSON with the poses and the cells.
func (o outcome) closeObject(b []byte) []byte {
	b = append(b, `,"poses":[`...)
	for i, p := range o.path.Poses {
		b = append(appendNumbers(openItem(b, i), p.X, p.Y, p.Yaw), ']')
	}
	b = append(b, `],"cells":[`...)
	for i, c := range o.path.Cells {
		b = append(strconv.AppendInt(openItem(b, i), int64(c.X), 10), ',')
		b = append(strconv.AppendInt(b, int64(c.Y), 10), ']')
	}
	return append(b, "]}\n"...)
}

// openFeature starts the properties of GeoJSON feature i. The comma leads, so that a line never waits for the next.
func openFeature(b []byte, i int) []byte {
	if i > 0 {
		b = append(b, ',')
	}
	return append(b, `{"type":"Feature","properties":{`...)
}

// closeFeature ends a feature with a line through the poses.
func (o outcome) closeFeature(b []byte) []byte {
	poses := o.path.Poses
	if len(poses) == 0 {
		return append(b, `},"geometry":null}`+"\n"...)
	}
	b = append(b, `},"geometry":{"type":"LineString","coordinates":[`...)
	for i := range max(len(poses), 2) { // a LineString needs two positions
		p := poses[min(i, len(poses)-1)]
		b = append(appendNumbers(openItem(b, i), p.X, p.Y), ']')
	}
	return append(b, "]}}\n"...)
}

// appendColumns appends the cells of outcomeColumns.
func (o outcome) appendColumns(b []byte) []byte {
	b = append(append(b, o.status...), ',')
	if !o.ok() {
		return append(b, ",,"...)
	}
	return appendNumbers(b, o.path.Cost, o.path.Length, o.path.MinClearance)
}

// closeRow ends a CSV row with the message.
func (o outcome) closeRow(b []byte) []byte {
	row := bytes.NewBuffer(append(b, ','))
	_ = csv.NewWriter(row).WriteAll([][]string{{o.message}}) // a bytes.Buffer takes every write
	return row.Bytes()
}

// closeLine ends a line of text with the path's figures.
func (o outcome) closeLine(b []byte, inCells bool) []byte {
	switch p := o.path; {
	case !o.ok():
		return append(b, '\n')
	case inCells:
		return fmt.Appendf(b, " (%s, length %.2f, cost %.2f)\n", count(len(p.Cells)-1, "move"), p.Length, p.Cost)
	default:
		return fmt.Appendf(b, " (%s, length %.2f m, cost %.2f, body clearance %.2f m)\n",
			count(len(p.Poses), "pose"), p.Length, p.Cost, p.BodyClearance)
	}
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

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
