package bridge

import (
	"fmt"
	"log/slog"
	"slices"
	"time"

	"gridstar/planner"
	"gridstar/planner/navigator"
	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

const (
	// Ended goals stay in the status list for so long, and no more than so many.
	statusMemory = 5 * time.Second
	maxStatuses  = 256

	feedbackPeriod = 100 * time.Millisecond
)

// actionServer is the state of the actionlib server.
type actionServer struct {
	active *msg.GoalID  // the navigator's goal, until it has had its result
	past   []pastGoal   // oldest first
	recall msg.Time     // goals that are stamped no later were cancelled before they came
	fedAt  time.Time    // of the latest feedback
	out    ActionOutput // since the last step
}

// pastGoal has ended or, if it is recalling, was cancelled before it came.
type pastGoal struct {
	msg.GoalStatus
	at time.Time
}

// ActionOutput is the news on the action's topics.
type ActionOutput struct {
	StatusChanged bool // publish [Bridge.ActionStatus] soon, besides a few times a second
	Feedback      *msg.MoveBaseActionFeedback
	Results       []*msg.MoveBaseActionResult
}

// ActionStatus returns the goals that the action server knows.
func (b *Bridge) ActionStatus(now time.Time) *msg.GoalStatusArray {
	a, m := &b.action, &msg.GoalStatusArray{Header: msg.Header{Stamp: msg.TimeOf(now)}}
	a.past = slices.DeleteFunc(a.past, func(g pastGoal) bool { return now.Sub(g.at).Abs() > statusMemory })
	for _, g := range a.past {
		m.StatusList = append(m.StatusList, g.GoalStatus)
	}
	if a.active != nil {
		m.StatusList = append(m.StatusList, msg.GoalStatus{GoalID: *a.active, Status: msg.GoalActive})
	}
	return m
}

func (b *Bridge) receiveActionGoal(f Frame) {
	var m msg.MoveBaseActionGoal
	if err := f.decode(&m); err != nil || tf.CheckName(m.GoalID.ID) != nil {
		b.refuse(slog.LevelError, "an action goal is refused: it is malformed, or its id is too long")
		return
	}
	a, id := &b.action, m.GoalID
	recalled := id.Stamp != (msg.Time{}) && !id.Stamp.Time().After(a.recall.Time())
	id = b.completed(id)
	known := a.find(id.ID)
	switch {
	case a.active != nil && a.active.ID == id.ID, known >= 0 && a.past[known].Status != msg.GoalRecalling: // sent twice
	case recalled || known >= 0:
		b.conclude(msg.GoalStatus{GoalID: id, Status: msg.GoalRecalled, Text: "cancelled: the goal was cancelled before it came"})
	default:
		b.beginGoal(id, order{goals: []msg.PoseStamped{m.Goal.TargetPose}}, nil)
	}
}

// completed gives the next goal's id the stamp and the name that it lacks.
func (b *Bridge) completed(id msg.GoalID) msg.GoalID {
	if id.Stamp == (msg.Time{}) {
		id.Stamp = msg.TimeOf(b.now)
	}
	if id.ID == "" {
		id.ID = fmt.Sprintf("%s-%d-%d.%09d", b.options.Name, b.navigator.Goal().ID+1, id.Stamp.Sec, id.Stamp.Nsec)
	}
	return id
}

// receiveActionCancel cancels the goal that has an id, those stamped up to a time or, with neither, any goal at all.
func (b *Bridge) receiveActionCancel(f Frame) {
	var m msg.GoalID
	if err := f.decode(&m); err != nil || tf.CheckName(m.ID) != nil {
		b.refuse(slog.LevelError, "an action's cancel is refused: it is malformed, or its id is too long")
		return
	}
	a := &b.action
	if m.Stamp.Time().After(a.recall.Time()) {
		a.recall = m.Stamp
	}
	named := a.active != nil && a.active.ID == m.ID
	if m.ID != "" && !named && a.find(m.ID) < 0 {
		a.remember(pastGoal{msg.GoalStatus{GoalID: m, Status: msg.GoalRecalling}, b.now})
	}
	byStamp := a.active != nil && m.Stamp != (msg.Time{}) && !a.active.Stamp.Time().After(m.Stamp.Time())
	if b.goalIsActive() && (named || byStamp || m == msg.GoalID{}) {
		b.navigator.ClearGoal(planner.StatusCancelled, cancelReason)
	}
}

func (a *actionServer) find(id string) int {
	return slices.IndexFunc(a.past, func(g pastGoal) bool { return g.GoalID.ID == id })
}

func (a *actionServer) remember(g pastGoal) {
	a.past = slices.DeleteFunc(a.past, func(old pastGoal) bool { return old.GoalID.ID == g.GoalID.ID })
	a.past = append(slices.Delete(a.past, 0, max(0, len(a.past)+1-maxStatuses)), g)
	a.out.StatusChanged = true
}

// finalStatuses are actionlib's words for how a goal ended.
var finalStatuses = map[navigator.GoalState]uint8{
	navigator.GoalArrived:   msg.GoalSucceeded,
	navigator.GoalFailed:    msg.GoalAborted,
	navigator.GoalReplaced:  msg.GoalPreempted,
	navigator.GoalCancelled: msg.GoalPreempted,
}

// settle sends the result of the action's goal, if its record says that it has ended.
func (b *Bridge) settle(record navigator.Goal) {
	if a := &b.action; a.active != nil && record.State != navigator.GoalActive {
		b.conclude(msg.GoalStatus{GoalID: *a.active, Status: finalStatuses[record.State], Text: record.Reason})
		a.active = nil
	}
}

func (b *Bridge) conclude(status msg.GoalStatus) {
	a := &b.action
	a.remember(pastGoal{status, b.now})
	a.out.Results = append(a.out.Results, &msg.MoveBaseActionResult{Header: msg.Header{Stamp: msg.TimeOf(b.now)}, Status: status})
}

// feedBack tells the action's client where the robot is, if it was not told just now.
func (b *Bridge) feedBack(robot tf.Transform) {
	a := &b.action
	if a.active == nil || b.now.Sub(a.fedAt).Abs() < feedbackPeriod {
		return
	}
	header := msg.Header{Stamp: msg.TimeOf(b.now), FrameID: b.mapFrame}
	a.fedAt, a.out.Feedback = b.now, &msg.MoveBaseActionFeedback{Header: header, Status: msg.GoalStatus{GoalID: *a.active, Status: msg.GoalActive}}
	a.out.Feedback.Feedback.BasePosition = msg.PoseStamped{Header: header, Pose: robot.Pose()}
}
