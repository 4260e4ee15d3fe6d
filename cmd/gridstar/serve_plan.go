package main

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"gridstar/cmd/gridstar/internal/protocol"
	"gridstar/costmap"
	"gridstar/planner"
)

// route is the latest path to a goal.
type route struct {
	goal costmap.Pose
	path planner.Path
}

// mostRoutes is how many goals keep their route. Nav2 plans a trip through poses as one request for each.
const mostRoutes = 64

// plan writes a reply for each query, or one refusal.
func (s *session) plan(ctx context.Context, fields protocol.Fields) error {
	rows, err := fields.Rows("queries", 6)
	switch {
	case err != nil:
		return s.refuse(err)
	case len(rows) == 0:
		return s.refuse(errors.New("queries is empty; give a start and a goal"))
	case s.world == nil:
		return s.refuse(errNoMap)
	}
	queries := make([]query, len(rows))
	for i, row := range rows {
		queries[i] = query{poseOf(row), poseOf(row[3:])}
	}
	if len(queries) > 1 {
		return s.planBatch(ctx, queries)
	}
	find := s.planner.Plan
	if fields.Text("keep") == "true" {
		find = s.replan
	}
	a := s.world.plan(ctx, s.planner, find, queries[0], false)
	s.frame = s.appendAnswer(s.frame, &a)
	_, err = s.out.Write(s.frame)
	return err
}

func poseOf(numbers []float64) costmap.Pose {
	return costmap.Pose{X: numbers[0], Y: numbers[1], Yaw: numbers[2]}
}

// replan keeps the latest route to the request's goal, until it is blocked or another is cheaper by replan_margin.
func (s *session) replan(ctx context.Context, request planner.Request) (planner.Path, error) {
	var held planner.Path
	at := slices.IndexFunc(s.routes, func(r route) bool { return r.goal == request.Goal })
	if at >= 0 {
		held = s.routes[at].path
	}
	request.CuspTolerance = s.world.settings.XYGoalTolerance
	path, err := s.planner.Replan(ctx, request, held, s.world.settings.ReplanMargin)
	if err != nil {
		return path, err
	}
	if at >= 0 || len(s.routes) == mostRoutes {
		s.routes = slices.Delete(s.routes, max(at, 0), max(at, 0)+1)
	}
	s.routes = append(s.routes, route{request.Goal, path})
	return path, nil
}

func (s *session) planBatch(ctx context.Context, queries []query) error {
	answered := 0
	err := s.planner.Prepare(ctx)
	if err == nil {
		err = s.world.planAll(ctx, s.planner, batch{queries: queries, appendAnswer: s.appendAnswer}, func(next printed, _ bool) error {
			answered++
			_, err := s.out.Write(next.text)
			return err
		})
	}
	if ctx.Err() == nil {
		return err
	}
	for range queries[answered:] {
		if _, err := s.out.Write(s.appendAnswer(nil, &answer{err: ctx.Err()})); err != nil {
			return err
		}
	}
	return nil
}

// appendAnswer writes a frame over a buffer. Its fields are those of plan's JSON, and the explanation's.
func (s *session) appendAnswer(buffer []byte, a *answer) []byte {
	o := a.outcome()
	frame := protocol.NewFrame(buffer).Text("status", string(o.status)).Text("message", o.message)
	frame.Numbers("search_ms", milliseconds(a.SearchTime)).Numbers("total_ms", milliseconds(a.TotalTime))
	if !o.ok() {
		return appendExplanation(frame, &a.why).Bytes()
	}
	frame.Numbers("cost", a.Cost).Numbers("length", a.Length).Numbers("min_clearance", a.MinClearance).Numbers("body_clearance", a.BodyClearance)
	frame.Numbers("goal_offset", a.GoalOffset).Numbers("escape_length", a.EscapeLength).Text("kept", strconv.FormatBool(a.Kept))
	// A host's controller takes two poses at one place for a cusp, and it does not matter which way a disc turns.
	hidesTurns := s.host != "" && len(s.world.settings.Costmap.Footprint) == 0
	frame.Numbers("poses")
	for i, pose := range a.Poses {
		if !hidesTurns || i+1 == len(a.Poses) || pose.Point() != a.Poses[i+1].Point() {
			frame.More(pose.X, pose.Y, pose.Yaw)
		}
	}
	if s.host == "" {
		frame.Numbers("cells")
		for _, cell := range a.Cells {
			frame.More(float64(cell.X), float64(cell.Y))
		}
	}
	return frame.Bytes()
}

func appendExplanation(frame *protocol.Frame, why *planner.Explanation) *protocol.Frame {
	if why.Cause != "" {
		frame.Text("cause", string(why.Cause))
	}
	if why.HasPlace {
		frame.Numbers("place", why.Place.X, why.Place.Y)
	}
	if why.Cause == planner.CauseGap {
		frame.Numbers("gap", why.Gap[0].X, why.Gap[0].Y, why.Gap[1].X, why.Gap[1].Y)
	}
	if why.HasNearest {
		frame.Numbers("nearest", why.Nearest.X, why.Nearest.Y)
	}
	return frame
}
