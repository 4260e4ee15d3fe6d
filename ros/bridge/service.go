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

// MakePlan answers a make_plan call, and leaves the goal, the path and the costmap as they are.
// There is always a response to send. An error only says why its plan is empty, and the next step logs it.
func (b *Bridge) MakePlan(ctx context.Context, now time.Time, request *msg.GetPlanRequest) (*msg.GetPlanResponse, error) {
	b.setTime(now)
	poses, err := b.makePlan(ctx, request)
	if err != nil && !errors.Is(err, context.Canceled) {
		b.logNoPlan(request.Goal, err)
	}
	return &msg.GetPlanResponse{Plan: *pathMessage(poses, b.planningFrame(), now)}, err
}

// logNoPlan throttles by the goal and the kind of failure, not the text: move_base retries without pause,
// from a start that may move.
func (b *Bridge) logNoPlan(goal msg.PoseStamped, err error) {
	if b.log.isNews(b.now, fmt.Sprint("make_plan", goal.Pose.Position, planner.StatusOf(err), errors.Is(err, planner.ErrNoPath))) {
		b.log.add(slog.LevelWarn, "make_plan has no path: "+err.Error())
		b.received = true
	}
}

func (b *Bridge) makePlan(ctx context.Context, request *msg.GetPlanRequest) ([]costmap.Pose, error) {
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
	path, err := b.navigator.Plan(ctx, start, goal, tolerance)
	if err != nil {
		return nil, err
	}
	return path.Poses, nil
}

func (b *Bridge) requestedStart(m msg.PoseStamped) (costmap.Pose, error) {
	if tf.FrameName(m.Header.FrameID) != "" {
		return b.requestedPose(m)
	}
	pose, _, err := b.locateRobot()
	return pose, err
}

func (b *Bridge) requestedPose(m msg.PoseStamped) (costmap.Pose, error) {
	stamped, err := b.readPose(m)
	if err != nil {
		return costmap.Pose{}, err
	}
	pose, err := b.toMapFrame(stamped)
	return PoseOf(pose.Pose()), err
}
