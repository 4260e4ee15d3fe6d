package msg

// Types of a Marker.
const (
	MarkerArrow    int32 = 0
	MarkerSphere   int32 = 2
	MarkerLineList int32 = 5
	MarkerText     int32 = 9
)

// MarkerDeleteAll is the action that removes every earlier marker. The zero action adds one.
const MarkerDeleteAll int32 = 3

// ColorRGBA is std_msgs/ColorRGBA. Each part runs from 0 to 1.
type ColorRGBA struct{ R, G, B, A float32 }

func (c *ColorRGBA) encode(buf []byte) []byte {
	return appendFloat32(appendFloat32(appendFloat32(appendFloat32(buf, c.R), c.G), c.B), c.A)
}

func (r *reader) color() ColorRGBA {
	return ColorRGBA{r.float32(), r.float32(), r.float32(), r.float32()}
}

// Duration is a ROS duration.
type Duration struct{ Sec, Nsec int32 }

// Marker is visualization_msgs/Marker.
type Marker struct {
	Header                   Header
	NS                       string
	ID, Type, Action         int32
	Pose                     Pose
	Scale                    Vector3
	Color                    ColorRGBA
	Lifetime                 Duration // zero is for ever
	FrameLocked              bool
	Points                   []Point
	Colors                   []ColorRGBA
	Text, MeshResource       string
	MeshUseEmbeddedMaterials bool
}

const (
	pointSize     = 24
	colorSize     = 16
	minMarkerSize = ros1HeaderSize + poseSize + pointSize + colorSize + 42
)

func (m *Marker) encode(buf []byte) []byte {
	buf = appendInt32s(appendString(m.Header.encode(buf), m.NS), m.ID, m.Type, m.Action)
	buf = m.Color.encode(m.Scale.encode(m.Pose.encode(buf)))
	buf = appendBool(appendInt32s(buf, m.Lifetime.Sec, m.Lifetime.Nsec), m.FrameLocked)
	buf = appendCount(buf, len(m.Points))
	for i := range m.Points {
		buf = m.Points[i].encode(buf)
	}
	buf = appendCount(buf, len(m.Colors))
	for i := range m.Colors {
		buf = m.Colors[i].encode(buf)
	}
	return appendBool(appendString(appendString(buf, m.Text), m.MeshResource), m.MeshUseEmbeddedMaterials)
}

func (r *reader) marker() Marker {
	m := Marker{
		Header: r.header(), NS: r.string(), ID: r.int32(), Type: r.int32(), Action: r.int32(),
		Pose: r.pose(), Scale: r.vector(), Color: r.color(), Lifetime: Duration{r.int32(), r.int32()}, FrameLocked: r.bool(),
	}
	m.Points = makeArray[Point](r, pointSize)
	for i := range m.Points {
		m.Points[i] = r.vector()
	}
	m.Colors = makeArray[ColorRGBA](r, colorSize)
	for i := range m.Colors {
		m.Colors[i] = r.color()
	}
	m.Text, m.MeshResource, m.MeshUseEmbeddedMaterials = r.string(), r.string(), r.bool()
	return m
}

// MarkerArray is visualization_msgs/MarkerArray.
type MarkerArray struct{ Markers []Marker }

// Type implements [Message].
func (*MarkerArray) Type() Type { return types["visualization_msgs/MarkerArray"] }

// Encode implements [Message].
func (m *MarkerArray) Encode(buf []byte) []byte {
	buf = appendCount(buf, len(m.Markers))
	for i := range m.Markers {
		buf = m.Markers[i].encode(buf)
	}
	return buf
}

// Decode implements [Message].
func (m *MarkerArray) Decode(data []byte) error {
	r := reader{data: data}
	m.Markers = makeArray[Marker](&r, minMarkerSize)
	for i := range m.Markers {
		m.Markers[i] = r.marker()
	}
	return r.finish(m)
}
