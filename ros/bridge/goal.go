package bridge

import (
	"gridstar/planner"
	"gridstar/planner/navigator"
	"gridstar/ros/msg"
)

type goalState int

const (
	goalUnplaced goalState = iota // held until there is a map, and briefly for a transform to its frame
	goalActive                    // with the navigator
	goalEnded
)

type goal struct {
	stampedPose // in the map's frame once placed
	state       goalState
	number      int             // counts from 1
	sent        msg.PoseStamped // as it arrived
	heldFor     string          // the reason last given for holding it
}

func (g *goal) is(state goalState) bool { return g != nil && g.state == state }

// receiveGoal replaces the goal even with a bad one, since its sender no longer wants the old.
func (b *Bridge) receiveGoal(data []byte) {
	g := &goal{number: 1}
	if b.goal != nil {
		g.number += b.goal.number
	}
	b.goal = g
	err := g.sent.Decode(data)
	if err == nil {
		g.stampedPose, err = b.readPose(g.sent)
	}
	if err != nil {
		reason := "the goal is refused: " + err.Error()
		b.countRefusal(reason)
		b.endGoal(navigator.StatusBadGoal, reason)
		return
	}
	b.renewPatience()
	b.placeGoal()
}

// placeGoal transforms the goal to the map's frame and hands it to the navigator. From then on it stays put,
// however the frame it came in moves.
func (b *Bridge) placeGoal() {
	g := b.goal
	if b.mapFrame == "" {
		b.holdGoal(navigator.ErrNoMap)
		return
	}
	pose, err := b.toMapFrame(g.stampedPose)
	if err != nil {
		if status := b.missingTransformStatus(); status == navigator.StatusWaiting {
			b.holdGoal(err)
		} else {
			b.endGoal(status, "the goal is dropped: "+err.Error())
		}
		return
	}
	g.pose, g.frame, g.state, g.heldFor = pose, b.mapFrame, goalActive, ""
	b.navigator.SetGoal(PoseOf(pose.Pose()))
}

func (b *Bridge) holdGoal(cause error) {
	if reason := "the goal is held: " + cause.Error(); reason != b.goal.heldFor {
		b.goal.heldFor = reason
		b.navigator.ClearGoal(navigator.StatusWaiting, reason)
	}
}

func (b *Bridge) endGoal(status planner.Status, reason string) {
	if b.goal != nil {
		b.goal.state = goalEnded
	}
	b.navigator.ClearGoal(status, reason)
}
