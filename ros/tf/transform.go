package tf

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/num/quat"
	"gonum.org/v1/gonum/spatial/r3"

	"gridstar/ros/msg"
)

// Transform is the pose of one frame in another: it takes points from the first frame to the second.
// Make one with [NewTransform].
type Transform struct {
	translation r3.Vec
	rotation    quat.Number // of unit length
}

var identity = Transform{rotation: quat.Number{Real: 1}}

// NewTransform returns the transform that a pose stands for, with its quaternion scaled to unit length.
// It refuses values that are not finite and a quaternion of zeros.
func NewTransform(pose msg.Pose) (Transform, error) {
	o := pose.Orientation
	translation, rotation := r3.Vec(pose.Position), quat.Number{Real: o.W, Imag: o.X, Jmag: o.Y, Kmag: o.Z}
	length := quat.Abs(rotation)
	if size := length + r3.Norm(translation); math.IsNaN(size) || math.IsInf(size, 0) {
		return Transform{}, errors.New("it holds a value that is not finite")
	}
	if length < 1e-6 {
		return Transform{}, errors.New("its quaternion is zero")
	}
	return Transform{translation, quat.Scale(1/length, rotation)}, nil
}

// Pose returns the transform as a pose.
func (t Transform) Pose() msg.Pose {
	q := t.rotation
	return msg.Pose{Position: msg.Point(t.translation), Orientation: msg.Quaternion{X: q.Imag, Y: q.Jmag, Z: q.Kmag, W: q.Real}}
}

// Apply carries a pose from the transform's own frame to the frame that it is given in.
func (t Transform) Apply(pose Transform) Transform {
	return Transform{t.Place(pose.translation), quat.Mul(t.rotation, pose.rotation)}
}

// Place carries a point from the transform's own frame to the frame that it is given in.
func (t Transform) Place(point r3.Vec) r3.Vec {
	return r3.Add(t.translation, r3.Rotation(t.rotation).Rotate(point))
}

// size returns how far the transform shifts, and by what angle it turns.
func (t Transform) size() (shift, turn float64) {
	return r3.Norm(t.translation), 2 * math.Acos(min(1, math.Abs(t.rotation.Real)))
}

func (t Transform) inverse() Transform {
	back := quat.Conj(t.rotation)
	return Transform{r3.Rotation(back).Rotate(r3.Scale(-1, t.translation)), back}
}

// interpolate returns the transform a share of the way from t to u, turning the short way round.
func (t Transform) interpolate(u Transform, share float64) Transform {
	turn := quat.Mul(quat.Conj(t.rotation), u.rotation)
	if turn.Real < 0 {
		turn = quat.Scale(-1, turn)
	}
	return Transform{
		r3.Add(t.translation, r3.Scale(share, r3.Sub(u.translation, t.translation))),
		quat.Mul(t.rotation, quat.PowReal(turn, share)),
	}
}
