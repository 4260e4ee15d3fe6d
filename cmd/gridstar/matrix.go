package main

import (
	"context"
	"encoding/csv"
	"io"
	"math"
	"os"
	"strings"

	"gridstar/costmap"
	"gridstar/planner"
)

type matrixCommand struct {
	mapFlags
	Stations string `required:"" placeholder:"FILE" help:"A CSV of name,x,y; - reads stdin."`
}

func (c *matrixCommand) Run(ctx context.Context) error {
	stations, err := readStations(c.Stations)
	if err != nil {
		return err
	}
	w, err := c.load()
	if err != nil {
		return err
	}
	p, err := planner.New(w.costs, w.settings.Planner)
	if err != nil {
		return err
	}
	printWarnings()
	points := make([]costmap.Point, len(stations))
	for i := range stations {
		points[i] = stations[i].at
	}
	bar := newProgress(len(points))
	matrix, err := p.Matrix(ctx, points, bar.show)
	bar.hide()
	if err != nil {
		return failure{err}
	}
	for i, fault := range matrix.Faults {
		if fault != nil {
			note("warning: the station %.80q %s", stations[i].name, stationFault(fault))
		}
	}
	return writeMatrix(os.Stdout, stations, matrix.Costs)
}

// stationFault says why the robot cannot be at a station, in words that follow its name.
func stationFault(fault error) string { return "at " + strings.TrimPrefix(fault.Error(), "the goal ") }

// writeMatrix writes a header and a row for each station. A cell with no route is empty.
func writeMatrix(out io.Writer, stations []station, costs [][]float64) error {
	table, row := csv.NewWriter(out), []string{"name"}
	for _, s := range stations {
		row = append(row, asText(s.name))
	}
	err := table.Write(row)
	for from := 0; from < len(stations) && err == nil; from++ {
		row[0] = asText(stations[from].name)
		for to, cost := range costs[from] {
			row[1+to] = ""
			if !math.IsInf(cost, 1) {
				row[1+to] = string(appendNumbers(nil, cost))
			}
		}
		err = table.Write(row)
	}
	table.Flush()
	return table.Error()
}

// asText puts an apostrophe before a name that a spreadsheet would run as a formula.
func asText(name string) string {
	if _, isNumber := parseNumber(name); !isNumber && strings.IndexAny(name, "=+-@") == 0 {
		return "'" + name
	}
	return name
}
