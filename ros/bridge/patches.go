package bridge

import (
	"errors"
	"fmt"
	"image"
	"log/slog"
	"slices"
	"time"

	"gridstar/costmap"
	"gridstar/planner/navigator"
	"gridstar/ros/msg"
	"gridstar/ros/tf"
)

const (
	// How much of the latest patches is kept for a map that they may have overtaken, in bytes.
	patchMemory   = 8 << 20
	patchOverhead = 128
	// clockSkew is how far a map's stamp may lie in the future and still be on our clock.
	clockSkew = time.Minute
)

// patchOrder keeps patches in order with whole maps, which come over another connection.
type patchOrder struct {
	mapStamp  time.Time                  // zero if the map's stamp tells nothing
	recent    []*msg.OccupancyGridUpdate // those with a stamp, oldest first
	bytes     int
	forgotten time.Time // the latest stamp that no longer fits in recent
}

func (o *patchOrder) remember(m msg.OccupancyGridUpdate) {
	m.Data = slices.Clone(m.Data)
	o.recent, o.bytes = append(o.recent, &m), o.bytes+len(m.Data)+patchOverhead
	for o.bytes > patchMemory && len(o.recent) > 1 {
		o.forgotten, o.bytes = o.recent[0].Header.Stamp.Time(), o.bytes-len(o.recent[0].Data)-patchOverhead
		o.recent[0], o.recent = nil, o.recent[1:]
	}
}

func (b *Bridge) receivePatch(f Frame) error {
	var m msg.OccupancyGridUpdate
	if err := f.decode(&m); err != nil {
		return err
	}
	if m.Header.Stamp != (msg.Time{}) {
		if m.Header.Stamp.Time().Before(b.patches.mapStamp) {
			return errors.New("its stamp is older than that of the map in use")
		}
		b.patches.remember(m) // even if it does not fit this map: its own may be on the way
	}
	return b.applyPatch(&m)
}

func (b *Bridge) applyPatch(m *msg.OccupancyGridUpdate) error {
	if b.mapFrame == "" {
		return navigator.ErrNoMap
	}
	area, err := patchArea(m, b.mapFrame, b.navigator.Costmap().Geometry())
	if err == nil {
		err = b.navigator.Patch(area, m.Data)
	}
	if err != nil {
		return err
	}
	b.health.Patches++
	b.health.MapAt = b.now
	return nil
}

// patchArea returns the cells that a patch replaces on a map of some frame and size.
func patchArea(m *msg.OccupancyGridUpdate, mapFrame string, size costmap.Geometry) (image.Rectangle, error) {
	if frame := tf.FrameName(m.Header.FrameID); frame != "" && frame != mapFrame {
		return image.Rectangle{}, fmt.Errorf("it is in frame %q, and must be in the map's, %q", frame, mapFrame)
	}
	if m.X < 0 || m.Y < 0 || int64(m.X)+int64(m.Width) > int64(size.Width) || int64(m.Y)+int64(m.Height) > int64(size.Height) {
		return image.Rectangle{}, fmt.Errorf("its %d x %d cells at (%d, %d) are not within the map's %d x %d", m.Width, m.Height, m.X, m.Y, size.Width, size.Height)
	}
	return image.Rect(0, 0, int(m.Width), int(m.Height)).Add(image.Pt(int(m.X), int(m.Y))), nil
}

// replayPatches lays over a new map the patches that came before it but are stamped after it.
func (b *Bridge) replayPatches(stamp msg.Time, before costmap.Geometry) {
	earlier := b.patches
	b.patches = patchOrder{}
	if stamp == (msg.Time{}) || stamp.Time().After(b.now.Add(clockSkew)) {
		return
	}
	b.patches.mapStamp = stamp.Time()
	if stamp.Time().Equal(earlier.mapStamp) && before != b.navigator.Costmap().Geometry() {
		return // the sender does not renew its stamp, and the patches' cells have moved
	}
	if earlier.forgotten.After(stamp.Time()) {
		b.patches.forgotten = earlier.forgotten
		b.refuse(slog.LevelError, "map patches are lost: a map has come that is older than more of them than are kept")
	}
	for _, m := range earlier.recent {
		if !m.Header.Stamp.Time().After(stamp.Time()) {
			continue
		}
		b.patches.remember(*m)
		if err := b.applyPatch(m); err != nil {
			b.refusePatch(err)
		} else {
			b.log.throttled(b.now, slog.LevelInfo, "patches that are stamped after the new map are laid over it")
		}
	}
}

func (b *Bridge) refusePatch(err error) {
	b.health.RefusedPatches++
	b.refuse(slog.LevelError, "a map patch is refused: "+err.Error())
}
