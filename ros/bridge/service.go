package bridge

import (
	"context"
	"fmt"
	"math"
	"time"

	"gridstar/costmap"
	"gridstar/planner/navigator"
	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

// MakePlan answers a make_plan call, and leaves the goal, the path and the costmap as they are.
// There is always a response to send. An error only says why its plan is empty.
func (b *Bridge) MakePlan(ctx context.Context, now time.Time, request *msg.GetPlanRequest) (*msg.GetPlanResponse, error) {
	b.setTime(now)
	poses, err := b.makePlan(ctx, request)
	return &msg.GetPlanResponse{Plan: *pathMessage(poses, b.planningFrame(), now)}, err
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
