package msg

// GoalID is actionlib_msgs/GoalID.
type GoalID struct {
	Stamp Time
	ID    string
}

func (r *reader) goalID() GoalID { return GoalID{r.time(), r.string()} }

// Type implements [Message].
func (*GoalID) Type() Type { return types["actionlib_msgs/GoalID"] }

// Encode implements [Message].
func (m *GoalID) Encode(buf []byte) []byte { return appendString(m.Stamp.encode(buf), m.ID) }

// Decode implements [Message].
func (m *GoalID) Decode(data []byte) error {
	r := reader{data: data}
	*m = r.goalID()
	return r.finish(m)
}

// The states of a [GoalStatus] that gridstar's goals pass through.
const (
	GoalActive    uint8 = 1
	GoalPreempted uint8 = 2
	GoalSucceeded uint8 = 3
	GoalAborted   uint8 = 4
	GoalRecalling uint8 = 7
	GoalRecalled  uint8 = 8
)

// GoalStatus is actionlib_msgs/GoalStatus.
type GoalStatus struct {
	GoalID GoalID
	Status uint8
	Text   string
}

func (s *GoalStatus) encode(buf []byte) []byte {
	return appendString(append(s.GoalID.Encode(buf), s.Status), s.Text)
}
func (r *reader) goalStatus() GoalStatus { return GoalStatus{r.goalID(), uint8(r.int8()), r.string()} }

// GoalStatusArray is actionlib_msgs/GoalStatusArray.
type GoalStatusArray struct {
	Header     Header
	StatusList []GoalStatus
}

// Type implements [Message].
func (*GoalStatusArray) Type() Type { return types["actionlib_msgs/GoalStatusArray"] }

// Encode implements [Message].
func (m *GoalStatusArray) Encode(buf []byte) []byte {
	buf = appendCount(m.Header.encode(buf), len(m.StatusList))
	for i := range m.StatusList {
		buf = m.StatusList[i].encode(buf)
	}
	return buf
}

// Decode implements [Message].
func (m *GoalStatusArray) Decode(data []byte) error {
	const minStatusSize = 17
	r := reader{data: data}
	*m = GoalStatusArray{r.header(), makeArray[GoalStatus](&r, minStatusSize)}
	for i := range m.StatusList {
		m.StatusList[i] = r.goalStatus()
	}
	return r.finish(m)
}

// MoveBaseActionGoal is move_base_msgs/MoveBaseActionGoal.
type MoveBaseActionGoal struct {
	Header Header
	GoalID GoalID
	Goal   struct{ TargetPose PoseStamped }
}

// Type implements [Message].
func (*MoveBaseActionGoal) Type() Type { return types["move_base_msgs/MoveBaseActionGoal"] }

// Encode implements [Message].
func (m *MoveBaseActionGoal) Encode(buf []byte) []byte {
	return m.Goal.TargetPose.Encode(m.GoalID.Encode(m.Header.encode(buf)))
}

// Decode implements [Message].
func (m *MoveBaseActionGoal) Decode(data []byte) error {
	r := reader{data: data}
	m.Header, m.GoalID, m.Goal.TargetPose = r.header(), r.goalID(), r.poseStamped()
	return r.finish(m)
}

// MoveBaseActionFeedback is move_base_msgs/MoveBaseActionFeedback.
type MoveBaseActionFeedback struct {
	Header   Header
	Status   GoalStatus
	Feedback struct{ BasePosition PoseStamped }
}

// Type implements [Message].
func (*MoveBaseActionFeedback) Type() Type { return types["move_base_msgs/MoveBaseActionFeedback"] }

// Encode implements [Message].
func (m *MoveBaseActionFeedback) Encode(buf []byte) []byte {
	return m.Feedback.BasePosition.Encode(m.Status.encode(m.Header.encode(buf)))
}

// Decode implements [Message].
func (m *MoveBaseActionFeedback) Decode(data []byte) error {
	r := reader{data: data}
	m.Header, m.Status, m.Feedback.BasePosition = r.header(), r.goalStatus(), r.poseStamped()
	return r.finish(m)
}

// MoveBaseActionResult is move_base_msgs/MoveBaseActionResult.
type MoveBaseActionResult struct {
	Header Header
	Status GoalStatus
	Result struct{}
}

// Type implements [Message].
func (*MoveBaseActionResult) Type() Type { return types["move_base_msgs/MoveBaseActionResult"] }

// Encode implements [Message].
func (m *MoveBaseActionResult) Encode(buf []byte) []byte {
	return m.Status.encode(m.Header.encode(buf))
}

// Decode implements [Message].
func (m *MoveBaseActionResult) Decode(data []byte) error {
	r := reader{data: data}
	m.Header, m.Status = r.header(), r.goalStatus()
	return r.finish(m)
}
