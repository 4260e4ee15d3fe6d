package msg

import "slices"

// Odometry is nav_msgs/Odometry.
type Odometry struct {
	Header       Header
	ChildFrameID string
	Pose         PoseWithCovariance
	Twist        TwistWithCovariance
}

// Type implements [Message].
func (*Odometry) Type() Type { return types["nav_msgs/Odometry"] }

// Encode implements [Message].
func (m *Odometry) Encode(buf []byte) []byte {
	return m.Twist.encode(m.Pose.encode(appendString(m.Header.encode(buf), m.ChildFrameID)))
}

// Decode implements [Message].
func (m *Odometry) Decode(data []byte) error { return decodeROS1(data, m) }

func (m *Odometry) read(r *reader) {
	*m = Odometry{r.header(), r.string(), r.poseWithCovariance(), r.twistWithCovariance()}
}

// Path is nav_msgs/Path.
type Path struct {
	Header Header
	Poses  []PoseStamped
}

// Type implements [Message].
func (*Path) Type() Type { return types["nav_msgs/Path"] }

// Encode implements [Message].
func (m *Path) Encode(buf []byte) []byte {
	buf = appendCount(m.Header.encode(buf), len(m.Poses))
	buf = slices.Grow(buf, len(m.Poses)*(ros1HeaderSize+len(m.Header.FrameID)+poseSize))
	for i := range m.Poses {
		buf = m.Poses[i].Encode(buf)
	}
	return buf
}

// Decode implements [Message].
func (m *Path) Decode(data []byte) error { return decodeROS1(data, m) }

func (m *Path) read(r *reader) {
	*m = Path{r.header(), makeArray[PoseStamped](r, minHeaderSize+poseSize)}
	for i := range m.Poses {
		m.Poses[i] = r.poseStamped()
	}
}

// GetPlanRequest is the request of nav_msgs/GetPlan.
type GetPlanRequest struct {
	Start, Goal PoseStamped
	Tolerance   float32 // metres
}

// Type implements [Message].
func (*GetPlanRequest) Type() Type { return types["nav_msgs/GetPlanRequest"] }

// Encode implements [Message].
func (m *GetPlanRequest) Encode(buf []byte) []byte {
	return appendFloat32(m.Goal.Encode(m.Start.Encode(buf)), m.Tolerance)
}

// Decode implements [Message].
func (m *GetPlanRequest) Decode(data []byte) error {
	r := reader{data: data}
	*m = GetPlanRequest{r.poseStamped(), r.poseStamped(), r.float32()}
	return r.finish(m)
}

// GetPlanResponse is the response of nav_msgs/GetPlan.
type GetPlanResponse struct{ Plan Path }

// Type implements [Message].
func (*GetPlanResponse) Type() Type { return types["nav_msgs/GetPlanResponse"] }

// Encode implements [Message].
func (m *GetPlanResponse) Encode(buf []byte) []byte { return m.Plan.Encode(buf) }

// Decode implements [Message].
func (m *GetPlanResponse) Decode(data []byte) error { return m.Plan.Decode(data) }
