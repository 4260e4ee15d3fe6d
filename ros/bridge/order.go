package bridge

import (
	"errors"
	"fmt"
	"slices"

	"gridstar/planner"
	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

// order is a goal as it was sent, on any topic: the cheapest of some goals, by way of via points.
type order struct {
	input      Input
	via, goals []msg.PoseStamped
}

// identity is the orientation of a pose whose sender has given it no thought.
var identity = msg.Quaternion{W: 1}

func decodeOrder(f Frame) (order, error) {
	o := order{input: f.Input}
	var err error
	switch f.Input {
	case InputWaypoints:
		var poses []msg.PoseStamped
		poses, err = decodeWaypoints(f)
		last := max(0, len(poses)-1)
		o.via, o.goals = poses[:last], poses[last:]
	case InputGoals:
		o.goals, err = decodeGoals(f)
	default:
		o.goals = make([]msg.PoseStamped, 1)
		err = f.decode(&o.goals[0])
	}
	return o, err
}

// decodeWaypoints gives the path's header to each pose that names no frame of its own.
func decodeWaypoints(f Frame) ([]msg.PoseStamped, error) {
	var m msg.Path
	if err := f.decode(&m); err != nil {
		return nil, err
	}
	if err := checkCount(len(m.Poses)); err != nil {
		return nil, err
	}
	for i := range m.Poses {
		if header := &m.Poses[i].Header; tf.FrameName(header.FrameID) == "" {
			*header = m.Header
		}
	}
	return m.Poses, nil
}

func decodeGoals(f Frame) ([]msg.PoseStamped, error) {
	var m msg.PoseArray
	if err := f.decode(&m); err != nil {
		return nil, err
	}
	if err := checkCount(len(m.Poses)); err != nil {
		return nil, err
	}
	goals := make([]msg.PoseStamped, len(m.Poses))
	for i, pose := range m.Poses {
		goals[i] = msg.PoseStamped{Header: m.Header, Pose: pose}
	}
	return goals, nil
}

func checkCount(poses int) error {
	switch {
	case poses == 0:
		return errors.New("it has no poses")
	case poses > planner.MaxPoints:
		return fmt.Errorf("it has %d poses; the limit is %d", poses, planner.MaxPoints)
	}
	return nil
}

// headings reports for each via point whether it has a heading: not with a quaternion of zeros, nor if all have the identity.
func (o *order) headings() []bool {
	anySet := slices.ContainsFunc(o.via, func(p msg.PoseStamped) bool { return p.Pose.Orientation != identity })
	headings := make([]bool, len(o.via))
	for i, p := range o.via {
		headings[i] = anySet && p.Pose.Orientation != msg.Quaternion{}
	}
	return headings
}

// firstGoal returns the goal that the status names, which is zero if there is none.
func (o *order) firstGoal() msg.PoseStamped {
	if len(o.goals) == 0 {
		return msg.PoseStamped{}
	}
	return o.goals[0]
}

// OrderMessage returns the message that asks for the rest of a request's trip, and its input.
// No message holds both via points and other goals: the via points win.
func OrderMessage(header msg.Header, trip planner.Request) (Input, msg.Message) {
	goal := msg.PoseStamped{Header: header, Pose: PoseMessage(trip.Goal)}
	switch {
	case trip.ViaPassed < len(trip.Via):
		path := &msg.Path{Header: header}
		for _, via := range trip.Via[trip.ViaPassed:] {
			path.Poses = append(path.Poses, msg.PoseStamped{Header: header, Pose: viaMessage(via)})
		}
		path.Poses = append(path.Poses, goal)
		return InputWaypoints, path
	case len(trip.OtherGoals) > 0:
		goals := &msg.PoseArray{Header: header, Poses: []msg.Pose{goal.Pose}}
		for _, other := range trip.OtherGoals {
			goals.Poses = append(goals.Poses, PoseMessage(other))
		}
		return InputGoals, goals
	}
	return InputGoal, &goal
}

func viaMessage(via planner.Via) msg.Pose {
	pose := PoseMessage(via.Pose)
	switch {
	case !via.HasHeading:
		pose.Orientation = msg.Quaternion{}
	case pose.Orientation == identity:
		pose.Orientation.W = -1 // the same rotation, which cannot be taken for unset
	}
	return pose
}
