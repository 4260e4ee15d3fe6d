package bridge

import (
	"fmt"
	"slices"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/navigator"
	"gridstar/ros/msg"
)

const cancelReason = "the goal was cancelled"

// goal is the message behind the navigator's goal record.
type goal struct {
	sent    order
	poses   []stampedPose // the via points and then the goals; in the map's frame once placed
	placed  bool          // or else held until there is a map, and briefly for a transform to its frame
	heldFor string        // the reason last given for holding it
}

// unplace has the goal transformed again as of a time, when the map has changed its frame.
func (g *goal) unplace(now time.Time) {
	g.placed = false
	for i := range g.poses {
		g.poses[i].stamp = now
	}
}

// Trip is [navigator.Navigator.Trip].
func (b *Bridge) Trip() planner.Request { return b.navigator.Trip() }

func (b *Bridge) goalIsActive() bool { return b.navigator.Goal().State == navigator.GoalActive }

// receiveGoal takes a goal from a topic. As in move_base, the action's topics tell of it too.
func (b *Bridge) receiveGoal(f Frame) {
	sent, err := decodeOrder(f)
	b.beginGoal(b.completed(msg.GoalID{}), sent, err)
}

// beginGoal replaces the goal even with a bad one, since its sender no longer wants the old.
func (b *Bridge) beginGoal(id msg.GoalID, sent order, err error) {
	b.settle(b.navigator.BeginGoal())
	b.goal = goal{sent: sent}
	b.action.active, b.action.fedAt, b.action.out.StatusChanged = &id, time.Time{}, true
	if err == nil {
		b.goal.poses, err = b.readPoses(slices.Concat(sent.via, sent.goals))
	}
	if err != nil {
		reason := "the goal is refused: " + err.Error()
		b.countRefusal(reason)
		b.navigator.ClearGoal(navigator.StatusBadGoal, reason)
		return
	}
	b.renewPatience()
	b.placeGoal()
}

// readPoses is readPose for each. An error says which, if there are several.
func (b *Bridge) readPoses(sent []msg.PoseStamped) ([]stampedPose, error) {
	poses := make([]stampedPose, len(sent))
	for i, m := range sent {
		var err error
		poses[i], err = b.readPose(m)
		if err != nil && len(sent) > 1 {
			err = fmt.Errorf("pose %d of %d: %w", i+1, len(sent), err)
		}
		if err != nil {
			return nil, err
		}
	}
	return poses, nil
}

// placeGoal transforms all the goal's poses to the map's frame and hands them to the navigator. From then on they stay put,
// however the frames they came in move.
func (b *Bridge) placeGoal() {
	g := &b.goal
	if b.mapFrame == "" {
		b.holdGoal(navigator.ErrNoMap)
		return
	}
	placed, flat := make([]stampedPose, len(g.poses)), make([]costmap.Pose, len(g.poses))
	for i, sent := range g.poses {
		pose, err := b.toMapFrame(sent)
		if err != nil {
			b.awaitTransform(err)
			return
		}
		placed[i], flat[i] = stampedPose{pose, b.mapFrame, sent.stamp}, PoseOf(pose.Pose())
	}
	g.poses, g.placed, g.heldFor = placed, true, ""
	var via []planner.Via
	for i, hasHeading := range g.sent.headings() {
		via = append(via, planner.Via{Pose: flat[i], HasHeading: hasHeading})
	}
	goals := flat[len(via):]
	b.navigator.PlaceTrip(via, goals[0], goals[1:]...)
}

// awaitTransform holds the goal while its transform may still come, and then drops it.
func (b *Bridge) awaitTransform(cause error) {
	if status := b.missingTransformStatus(); status == navigator.StatusWaiting {
		b.holdGoal(cause)
	} else {
		b.navigator.ClearGoal(status, "the goal is dropped: "+cause.Error())
	}
}

func (b *Bridge) holdGoal(cause error) {
	if reason := "the goal is held: " + cause.Error(); reason != b.goal.heldFor {
		b.goal.heldFor = reason
		b.navigator.ClearGoal(navigator.StatusWaiting, reason)
	}
}
