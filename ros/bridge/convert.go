package bridge

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"gridstar/costmap"
	"gridstar/ros/msg"
)

// maxTilt is how far, in radians, a map's plane may lean in its frame.
const maxTilt = 0.01

// PoseMessage converts a pose to a message.
func PoseMessage(p costmap.Pose) msg.Pose {
	return msg.Pose{Position: msg.Point{X: p.X, Y: p.Y}, Orientation: msg.QuaternionOf(p.Yaw)}
}

// PoseOf projects a pose onto the plane. A quaternion of zeros gives a yaw of 0.
func PoseOf(p msg.Pose) costmap.Pose {
	return costmap.Pose{X: p.Position.X, Y: p.Position.Y, Yaw: p.Orientation.Yaw()}
}

// GridMessage converts a grid to a message that shares its cells.
func GridMessage(grid *costmap.Grid, frame string, stamp time.Time) *msg.OccupancyGrid {
	return &msg.OccupancyGrid{
		Header: msg.Header{Stamp: msg.TimeOf(stamp), FrameID: frame},
		Info: msg.MapMetaData{
			MapLoadTime: msg.TimeOf(stamp),
			Resolution:  float32(grid.Resolution),
			Width:       uint32(grid.Width),
			Height:      uint32(grid.Height),
			Origin:      PoseMessage(grid.Origin),
		},
		Data: grid.Data,
	}
}

// GridOf converts a message to a valid grid that shares its cells.
// A resolution of 0.05 comes back as exactly the 0.05 of a map file, though the wire holds only 32 bits.
func GridOf(m *msg.OccupancyGrid) (*costmap.Grid, error) {
	q := m.Info.Origin.Orientation
	if tilt := 2 * math.Atan2(math.Hypot(q.X, q.Y), math.Hypot(q.Z, q.W)); tilt > maxTilt {
		return nil, fmt.Errorf("the map's origin is tilted by %.2f rad; it may turn only about z", tilt)
	}
	grid := &costmap.Grid{
		Geometry: costmap.Geometry{
			Width:      int(m.Info.Width),
			Height:     int(m.Info.Height),
			Resolution: widen(m.Info.Resolution),
			Origin:     PoseOf(m.Info.Origin),
		},
		Data: m.Data,
	}
	if err := grid.Validate(); err != nil {
		return nil, err
	}
	return grid, nil
}

// widen returns the shortest decimal that rounds to v: the number that somebody typed.
func widen(v float32) float64 {
	wide, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v), 'g', -1, 32), 64) // whatever FormatFloat writes parses
	return wide
}

func pathMessage(poses []costmap.Pose, frame string, stamp time.Time) *msg.Path {
	path := &msg.Path{Header: msg.Header{Stamp: msg.TimeOf(stamp), FrameID: frame}, Poses: make([]msg.PoseStamped, len(poses))}
	for i, pose := range poses {
		path.Poses[i] = msg.PoseStamped{Header: path.Header, Pose: PoseMessage(pose)}
	}
	return path
}

// PosesOf returns a path's poses in the plane.
func PosesOf(path *msg.Path) []costmap.Pose {
	poses := make([]costmap.Pose, len(path.Poses))
	for i := range poses {
		poses[i] = PoseOf(path.Poses[i].Pose)
	}
	return poses
}
