package bridge

import (
	"time"

	"gridstar/planner/navigator"
	"gridstar/ros/msg"
)

const cancelReason = "the goal was cancelled"

// goal is the message behind the navigator's goal record.
type goal struct {
	stampedPose                 // in the map's frame once placed
	sent        msg.PoseStamped // as it arrived
	placed      bool            // or else held until there is a map, and briefly for a transform to its frame
	heldFor     string          // the reason last given for holding it
}

func (b *Bridge) goalIsActive() bool { return b.navigator.Goal().State == navigator.GoalActive }

// receiveGoal takes a goal from the topic. As in move_base, the action's topics tell of it too.
func (b *Bridge) receiveGoal(f Frame) {
	var sent msg.PoseStamped
	err := f.decode(&sent)
	b.beginGoal(b.completed(msg.GoalID{}), sent, err)
}

// beginGoal replaces the goal even with a bad one, since its sender no longer wants the old.
func (b *Bridge) beginGoal(id msg.GoalID, sent msg.PoseStamped, err error) {
	b.settle(b.navigator.BeginGoal())
	b.goal = goal{sent: sent}
	b.action.active, b.action.fedAt, b.action.out.StatusChanged = &id, time.Time{}, true
	if err == nil {
		b.goal.stampedPose, err = b.readPose(sent)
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

// placeGoal transforms the goal to the map's frame and hands it to the navigator. From then on it stays put,
// however the frame it came in moves.
func (b *Bridge) placeGoal() {
	g := &b.goal
	if b.mapFrame == "" {
		b.holdGoal(navigator.ErrNoMap)
		return
	}
	pose, err := b.toMapFrame(g.stampedPose)
	if err != nil {
		if status := b.missingTransformStatus(); status == navigator.StatusWaiting {
			b.holdGoal(err)
		} else {
			b.navigator.ClearGoal(status, "the goal is dropped: "+err.Error())
		}
		return
	}
	g.pose, g.frame, g.placed, g.heldFor = pose, b.mapFrame, true, ""
	b.navigator.PlaceGoal(PoseOf(pose.Pose()))
}

func (b *Bridge) holdGoal(cause error) {
	if reason := "the goal is held: " + cause.Error(); reason != b.goal.heldFor {
		b.goal.heldFor = reason
		b.navigator.ClearGoal(navigator.StatusWaiting, reason)
	}
}
