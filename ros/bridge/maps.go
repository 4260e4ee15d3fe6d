package bridge

import (
	"cmp"
	"fmt"
	"log/slog"

	"gridstar/costmap"
	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

// defaultMapFrame is map_server's. It stands in when no map has named a frame.
const defaultMapFrame = "map"

func decodeGrid(f Frame) (*msg.OccupancyGrid, *costmap.Grid, error) {
	var m msg.OccupancyGrid
	if err := f.decode(&m); err != nil {
		return nil, nil, err
	}
	grid, err := GridOf(&m)
	return &m, grid, cmp.Or(err, tf.CheckName(m.Header.FrameID))
}

func (b *Bridge) receiveMap(f Frame) error {
	m, grid, err := decodeGrid(f)
	if err != nil {
		return err
	}
	var before costmap.Geometry
	if costs := b.navigator.Costmap(); costs != nil {
		before = costs.Geometry()
	}
	if err := b.navigator.SetMap(grid); err != nil {
		return err
	}
	b.health.Maps++
	b.mapStamp, b.health.MapAt = m.Header.Stamp, b.now
	if frame := gridFrame(m); frame != b.mapFrame {
		b.setMapFrame(frame)
	}
	b.describeMap(m)
	b.replayPatches(m.Header.Stamp, before)
	return nil
}

func (b *Bridge) setMapFrame(frame string) {
	b.navigator.Interrupt(fmt.Sprintf("the map's frame changed from %q to %q", b.mapFrame, frame))
	b.mapFrame, b.toldVersion, b.takenVersion = frame, 0, 0
	b.forgetSensors()
	b.renewPatience()
	b.applyMask()
	if b.goal.placed {
		b.goal.unplace(b.now)
	}
}

func (b *Bridge) describeMap(m *msg.OccupancyGrid) {
	b.log.throttled(b.now, slog.LevelInfo, fmt.Sprintf("the map is %d x %d cells of %v m in frame %q",
		m.Info.Width, m.Info.Height, m.Info.Resolution, b.mapFrame))
	if tf.FrameName(m.Header.FrameID) == "" {
		b.log.throttled(b.now, slog.LevelWarn, fmt.Sprintf("the map names no frame; taking it to be %q", defaultMapFrame))
	}
	if m.Info.Origin.Orientation == (msg.Quaternion{}) {
		b.log.throttled(b.now, slog.LevelWarn, "the quaternion of the map's origin is zero; taking it to be no rotation")
	}
	b.logCostmapWarnings()
}

func (b *Bridge) logCostmapWarnings() {
	for _, warning := range b.navigator.Costmap().Warnings() {
		b.log.throttled(b.now, slog.LevelWarn, warning)
	}
}

// planningFrame returns the frame for an outgoing path, which needs one even before the first map.
func (b *Bridge) planningFrame() string { return cmp.Or(b.mapFrame, defaultMapFrame) }
