package main

import (
	"context"
	"errors"
	"strings"

	"gridstar/cmd/gridstar/internal/protocol"
	"gridstar/costmap"
	"gridstar/planner"
)

// matrix replies with the costs between all pairs of stations.
func (s *session) matrix(ctx context.Context, fields protocol.Fields) error {
	rows, err := fields.Rows("stations", 2)
	switch {
	case err != nil:
		return s.refuse(err)
	case s.world == nil:
		return s.refuse(errNoMap)
	}
	stations := make([]costmap.Point, len(rows))
	for i, row := range rows {
		stations[i] = costmap.Point{X: row[0], Y: row[1]}
	}
	matrix, err := s.planner.Matrix(ctx, stations, nil)
	switch {
	case errors.Is(err, context.Canceled):
		return s.send(s.reply(string(planner.StatusCancelled)))
	case err != nil:
		return s.refuse(err)
	}
	frame := s.reply(statusOK).Numbers("costs")
	for _, row := range matrix.Costs {
		frame.More(row...)
	}
	var reasons []string
	frame.Numbers("faults")
	for i, fault := range matrix.Faults {
		if fault != nil {
			frame.More(float64(i))
			reasons = append(reasons, stationFault(fault))
		}
	}
	return s.send(frame.Text("reasons", strings.Join(reasons, "\n")))
}
