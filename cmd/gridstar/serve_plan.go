package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"gridstar/cmd/gridstar/internal/protocol"
	"gridstar/costmap"
	"gridstar/planner"
)

// route is the latest path of a trip: some goals and via points.
type route struct {
	trip planner.Request
	path planner.Path
}

// mostRoutes is how many trips keep their route. Nav2 plans a trip through poses as one request for each.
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
	request, err := withStops(queries[0].request(), fields)
	switch {
	case err != nil:
		return s.refuse(err)
	case len(queries) > 1 && len(request.Via)+len(request.OtherGoals) > 0:
		return s.refuse(errors.New("via and other_goals are for a single query; send a plan for each"))
	case len(queries) > 1:
		return s.planBatch(ctx, queries)
	}
	find := s.planAnew
	if fields.Text("keep") == "true" {
		find = s.replan
	}
	a := s.world.plan(ctx, s.planner, find, request)
	if errors.Is(a.err, planner.ErrBadRequest) {
		return s.refuse(a.err)
	}
	s.frame = s.appendAnswer(s.frame, &a)
	_, err = s.out.Write(s.frame)
	return err
}

// withStops gives a request the via points and the other goals of a call.
func withStops(request planner.Request, fields protocol.Fields) (planner.Request, error) {
	via, viaErr := fields.Rows("via", 4)
	for _, row := range via {
		point := planner.Via{Pose: poseOf(row), HasHeading: row[3] != 0}
		if !point.HasHeading {
			point.Yaw = 0 // or a yaw that means nothing would make it another trip
		}
		request.Via = append(request.Via, point)
	}
	goals, goalsErr := fields.Rows("other_goals", 3)
	for _, row := range goals {
		request.OtherGoals = append(request.OtherGoals, poseOf(row))
	}
	return request, cmp.Or(viaErr, goalsErr)
}

// planAnew forgets the route of the request's trip, so that a patrol can start again.
func (s *session) planAnew(ctx context.Context, request planner.Request) (planner.Path, error) {
	s.forget(request)
	return s.planner.Plan(ctx, request)
}

func (s *session) forget(trip planner.Request) {
	s.routes = slices.DeleteFunc(s.routes, func(r route) bool { return r.trip.SameTrip(trip) })
}

// replan keeps the latest route of the request's trip, until it is blocked or another is cheaper by replan_margin.
func (s *session) replan(ctx context.Context, request planner.Request) (planner.Path, error) {
	var held planner.Path
	if at := slices.IndexFunc(s.routes, func(r route) bool { return r.trip.SameTrip(request) }); at >= 0 {
		held = s.routes[at].path
	}
	request.CuspTolerance = s.world.settings.XYGoalTolerance
	path, err := s.planner.Replan(ctx, request, held, s.world.settings.ReplanMargin)
	if s.host != "" && path.ViaPassed > 0 { // a host drops the via points that it takes for passed, and wants all that it lists
		path, err = s.planner.Plan(ctx, request)
	}
	if err != nil {
		return path, err
	}
	s.forget(request)
	if len(s.routes) == mostRoutes {
		s.routes = slices.Delete(s.routes, 0, 1)
	}
	s.routes = append(s.routes, route{request, path})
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
	poses, viaIndices := a.Poses, a.ViaIndices
	// A host's controller takes two poses at one place for a cusp, and it does not matter which way a disc turns.
	if s.host != "" && len(s.world.settings.Costmap.Footprint) == 0 {
		poses, viaIndices = a.withoutTurns()
	}
	frame.Numbers("via_indices", floatsOf(viaIndices)...).Numbers("via_passed", float64(a.ViaPassed)).Numbers("goal_index", float64(a.GoalIndex))
	frame.Numbers("poses")
	for _, pose := range poses {
		frame.More(pose.X, pose.Y, pose.Yaw)
	}
	if s.host == "" {
		frame.Numbers("cells")
		for _, cell := range a.Cells {
			frame.More(float64(cell.X), float64(cell.Y))
		}
	}
	return frame.Bytes()
}

// withoutTurns returns one pose for each place on the path, and where the via points are among them.
// It is the last pose there, or else that of a via point with a heading, unless the path ends there.
func (a *answer) withoutTurns() (poses []costmap.Pose, viaIndices []int) {
	poses = make([]costmap.Pose, 0, len(a.Poses))
	hasViaHeading := false
	for i, pose := range a.Poses {
		if i == 0 || pose.Point() != a.Poses[i-1].Point() {
			poses, hasViaHeading = append(poses, pose), false
		} else if !hasViaHeading || i+1 == len(a.Poses) {
			poses[len(poses)-1] = pose
		}
		for via := len(viaIndices); via < len(a.ViaIndices) && a.ViaIndices[via] == i; via++ {
			viaIndices = append(viaIndices, len(poses)-1)
			hasViaHeading = hasViaHeading || a.request.Via[a.ViaPassed+via].HasHeading
		}
	}
	return poses, viaIndices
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
