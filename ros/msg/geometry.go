package msg

import "math"

// Vector3 is geometry_msgs/Vector3.
type Vector3 struct{ X, Y, Z float64 }

// Point is geometry_msgs/Point.
type Point = Vector3

func (v *Vector3) encode(buf []byte) []byte { return appendFloat64s(buf, v.X, v.Y, v.Z) }

func (r *reader) vector() Vector3 {
	v := r.numbers(3, 8)
	return Vector3{float64At(v, 0), float64At(v, 1), float64At(v, 2)}
}

// Quaternion is geometry_msgs/Quaternion.
type Quaternion struct{ X, Y, Z, W float64 }

// QuaternionOf returns the rotation by yaw radians about the z axis.
func QuaternionOf(yaw float64) Quaternion {
	sin, cos := math.Sincos(yaw / 2)
	return Quaternion{Z: sin, W: cos}
}

// Yaw returns the heading of the rotated x axis. The quaternion need not have unit length; all zeros give 0.
func (q Quaternion) Yaw() float64 {
	return math.Atan2(2*(q.W*q.Z+q.X*q.Y), q.W*q.W+q.X*q.X-q.Y*q.Y-q.Z*q.Z)
}

func (q *Quaternion) encode(buf []byte) []byte { return appendFloat64s(buf, q.X, q.Y, q.Z, q.W) }
func (r *reader) quaternion() Quaternion {
	q := r.numbers(4, 8)
	return Quaternion{float64At(q, 0), float64At(q, 1), float64At(q, 2), float64At(q, 3)}
}

// Pose is geometry_msgs/Pose.
type Pose struct {
	Position    Point
	Orientation Quaternion
}

const poseSize = 56

func (p *Pose) encode(buf []byte) []byte { return p.Orientation.encode(p.Position.encode(buf)) }
func (r *reader) pose() Pose             { return Pose{r.vector(), r.quaternion()} }

// PoseStamped is geometry_msgs/PoseStamped.
type PoseStamped struct {
	Header Header
	Pose   Pose
}

func (r *reader) poseStamped() PoseStamped { return PoseStamped{r.header(), r.pose()} }

// Type implements [Message].
func (*PoseStamped) Type() Type { return types["geometry_msgs/PoseStamped"] }

// Encode implements [Message].
func (m *PoseStamped) Encode(buf []byte) []byte {
	return m.Pose.encode(m.Header.encode(buf))
}

// Decode implements [Message].
func (m *PoseStamped) Decode(data []byte) error { return decodeROS1(data, m) }

func (m *PoseStamped) read(r *reader) { *m = r.poseStamped() }

// PoseArray is geometry_msgs/PoseArray.
type PoseArray struct {
	Header Header
	Poses  []Pose
}

// Type implements [Message].
func (*PoseArray) Type() Type { return types["geometry_msgs/PoseArray"] }

// Encode implements [Message].
func (m *PoseArray) Encode(buf []byte) []byte {
	buf = appendCount(m.Header.encode(buf), len(m.Poses))
	for i := range m.Poses {
		buf = m.Poses[i].encode(buf)
	}
	return buf
}

// Decode implements [Message].
func (m *PoseArray) Decode(data []byte) error { return decodeROS1(data, m) }

func (m *PoseArray) read(r *reader) {
	*m = PoseArray{r.header(), makeArray[Pose](r, poseSize)}
	for i := range m.Poses {
		m.Poses[i] = r.pose()
	}
}

func (r *reader) covariance() (matrix [36]float64) {
	for i := range matrix {
		matrix[i] = r.float64()
	}
	return matrix
}

// PoseWithCovariance is geometry_msgs/PoseWithCovariance.
type PoseWithCovariance struct {
	Pose       Pose
	Covariance [36]float64
}

func (p *PoseWithCovariance) encode(buf []byte) []byte {
	return appendFloat64s(p.Pose.encode(buf), p.Covariance[:]...)
}

func (r *reader) poseWithCovariance() PoseWithCovariance {
	return PoseWithCovariance{r.pose(), r.covariance()}
}

// PoseWithCovarianceStamped is geometry_msgs/PoseWithCovarianceStamped.
type PoseWithCovarianceStamped struct {
	Header Header
	Pose   PoseWithCovariance
}

// Type implements [Message].
func (*PoseWithCovarianceStamped) Type() Type {
	return types["geometry_msgs/PoseWithCovarianceStamped"]
}

// Encode implements [Message].
func (m *PoseWithCovarianceStamped) Encode(buf []byte) []byte {
	return m.Pose.encode(m.Header.encode(buf))
}

// Decode implements [Message].
func (m *PoseWithCovarianceStamped) Decode(data []byte) error { return decodeROS1(data, m) }

func (m *PoseWithCovarianceStamped) read(r *reader) {
	*m = PoseWithCovarianceStamped{r.header(), r.poseWithCovariance()}
}

// Twist is geometry_msgs/Twist.
type Twist struct{ Linear, Angular Vector3 }

// TwistWithCovariance is geometry_msgs/TwistWithCovariance.
type TwistWithCovariance struct {
	Twist      Twist
	Covariance [36]float64
}

func (t *TwistWithCovariance) encode(buf []byte) []byte {
	return appendFloat64s(t.Twist.Encode(buf), t.Covariance[:]...)
}

func (r *reader) twistWithCovariance() TwistWithCovariance {
	return TwistWithCovariance{Twist{r.vector(), r.vector()}, r.covariance()}
}
