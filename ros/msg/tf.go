package msg

// Transform is geometry_msgs/Transform.
type Transform struct {
	Translation Vector3
	Rotation    Quaternion
}

// TransformStamped is geometry_msgs/TransformStamped: the pose of the child frame in the header's frame.
type TransformStamped struct {
	Header       Header
	ChildFrameID string
	Transform    Transform
}

// TFMessage is tf2_msgs/TFMessage.
type TFMessage struct{ Transforms []TransformStamped }

// Type implements [Message].
func (*TFMessage) Type() Type { return types["tf2_msgs/TFMessage"] }

// Encode implements [Message].
func (m *TFMessage) Encode(buf []byte) []byte {
	buf = appendCount(buf, len(m.Transforms))
	for i := range m.Transforms {
		t := &m.Transforms[i]
		buf = appendString(t.Header.encode(buf), t.ChildFrameID)
		buf = t.Transform.Rotation.encode(t.Transform.Translation.encode(buf))
	}
	return buf
}

// Decode implements [Message].
func (m *TFMessage) Decode(data []byte) error { return decodeROS1(data, m) }

func (m *TFMessage) read(r *reader) {
	m.Transforms = makeArray[TransformStamped](r, minHeaderSize+4+poseSize)
	for i := range m.Transforms {
		m.Transforms[i] = TransformStamped{r.header(), r.string(), Transform{r.vector(), r.quaternion()}}
	}
}
