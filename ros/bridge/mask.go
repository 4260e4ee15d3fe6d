package bridge

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"

	"gridstar/costmap"
	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

// topicMask is what has come on keepout_topic.
type topicMask struct {
	offered      *costmap.Grid // the latest, until there is a map in its frame
	offeredFrame string
	appliedFrame string // of the mask in use; empty if none
}

func (b *Bridge) receiveMask(f Frame) {
	m, grid, err := decodeGrid(f)
	if err != nil {
		b.refuseMask(err)
		return
	}
	grid.Data = slices.Clone(grid.Data)
	b.mask.offered, b.mask.offeredFrame = grid, gridFrame(m)
	b.applyMask()
}

// applyMask lays the offered mask over the map if they share a frame. It does not use tf: a mask in
// a frame that moves would stay where it was first put.
func (b *Bridge) applyMask() {
	m := &b.mask
	switch {
	case b.mapFrame == "":
	case m.offered != nil && m.offeredFrame == b.mapFrame:
		if err := b.navigator.SetMask(m.offered); err != nil {
			b.refuseMask(err)
			return
		}
		m.offered, m.appliedFrame = nil, b.mapFrame
		b.logCostmapWarnings()
	case m.offered != nil || (m.appliedFrame != "" && m.appliedFrame != b.mapFrame):
		frame := m.appliedFrame
		if m.offered != nil {
			frame = m.offeredFrame
		}
		b.refuseMask(fmt.Errorf("it is in frame %q, and must be in the map's, %q", frame, b.mapFrame))
	case m.appliedFrame != "":
		b.navigator.AwaitMask("")
	}
}

// refuseMask leaves an earlier mask in use if there is one for this map, and else stops all planning.
func (b *Bridge) refuseMask(err error) {
	reason := fmt.Sprintf("the keep-out mask on %s is refused: %v", b.settings.KeepoutTopic, err)
	b.refuse(slog.LevelError, reason)
	if b.mapFrame != "" && b.mask.appliedFrame == b.mapFrame {
		reason = ""
	}
	b.navigator.AwaitMask(reason)
}

func gridFrame(m *msg.OccupancyGrid) string {
	return cmp.Or(tf.FrameName(m.Header.FrameID), defaultMapFrame)
}
