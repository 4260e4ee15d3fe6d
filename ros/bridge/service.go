package bridge

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/navigator"
	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

// MakePlan is Ask, Run and Answer.
func (b *Bridge) MakePlan(ctx context.Context, now time.Time, request *msg.GetPlanRequest) (*msg.GetPlanResponse, error) {
	question := b.Ask(now, request)
	question.Run(ctx)
	return b.Answer(question)
}

// Question is a make_plan call that is being answered. There is one at a time.
type Question struct {
	goal  msg.PoseStamped
	frame string         // the map's, when it was asked
	job   *navigator.Job // nil if there is an error
	err   error
}

// Ask takes in a make_plan call. It leaves the goal, the path and the costmap as they are.
func (b *Bridge) Ask(now time.Time, request *msg.GetPlanRequest) *Question {
	b.setTime(now)
	b.sense()
	job, err := b.jobFor(request)
	return &Question{request.Goal, b.mapFrame, job, err}
}

// Run searches. It may be called in another goroutine.
func (q *Question) Run(ctx context.Context) {
	if q.job != nil {
		q.job.Run(ctx)
	}
}

// Answer returns the response to a question that has run. An error only says why its plan is empty, and the next
// step logs it. After [navigator.ErrOutdated], ask again.
func (b *Bridge) Answer(q *Question) (*msg.GetPlanResponse, error) {
	path, err := planner.Path{}, q.err
	if q.job != nil {
		path, err = b.navigator.Answer(q.job)
	}
	if q.frame != b.mapFrame {
		path, err = planner.Path{}, navigator.ErrOutdated
	}
	if err != nil && !errors.Is(err, context.Canceled) && !errors.Is(err, navigator.ErrOutdated) {
		b.logNoPlan(q.goal, err)
	}
	return &msg.GetPlanResponse{Plan: *pathMessage(path.Poses, b.planningFrame(), b.now)}, err
}

// logNoPlan throttles by the goal and the kind of failure, not the text: move_base retries without pause,
// from a start that may move.
func (b *Bridge) logNoPlan(goal msg.PoseStamped, err error) {
	if b.log.isNews(b.now, fmt.Sprint("make_plan", goal.Pose.Position, planner.StatusOf(err), errors.Is(err, planner.ErrNoPath))) {
		b.log.add(slog.LevelWarn, "make_plan has no path: "+err.Error())
		b.received = true
	}
}

func (b *Bridge) jobFor(request *msg.GetPlanRequest) (*navigator.Job, error) {
	if b.mapFrame == "" {
		return nil, navigator.ErrNoMap
	}
	tolerance := widen(request.Tolerance)
	if tolerance < 0 || math.IsNaN(tolerance) || math.IsInf(tolerance, 0) {
		return nil, fmt.Errorf("the tolerance is %v; it must be a distance of 0 or more", tolerance)
	}
	start, err := b.requestedStart(request.Start)
	if err != nil {
		return nil, fmt.Errorf("the start: %w", err)
	}
	goal, err := b.requestedPose(request.Goal)
	if err != nil {
		return nil, fmt.Errorf("the goal: %w", err)
	}
	return b.navigator.Ask(start, goal, tolerance), nil
}

func (b *Bridge) requestedStart(m msg.PoseStamped) (costmap.Pose, error) {
	if tf.FrameName(m.Header.FrameID) != "" {
		return b.requestedPose(m)
	}
	pose, _, err := b.locateRobot()
	return PoseOf(pose.Pose()), err
}

func (b *Bridge) requestedPose(m msg.PoseStamped) (costmap.Pose, error) {
	stamped, err := b.readPose(m)
	if err != nil {
		return costmap.Pose{}, err
	}
	pose, err := b.toMapFrame(stamped)
	return PoseOf(pose.Pose()), err
}
