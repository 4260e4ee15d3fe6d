package costmap

import (
	"image"
	"iter"
)

// Change sums up what updates did to the costs.
type Change struct {
	Area     image.Rectangle // holds every cell whose cost differs, before inflation or after, or that has become or ceased to be an obstacle; empty if none does
	Cheaper  bool            // some cell's cost may have fallen, or an unknown cell has become known or the reverse
	Reshaped bool            // the geometry may differ, so no cell means what it did
}

// history remembers the latest changes one by one, and when costs last fell and the geometry last changed.
type history struct {
	version, cheaperAt, reshapedAt uint64
	areas                          [64]image.Rectangle
}

func (h *history) record(change Change) {
	if change.Area.Empty() {
		return
	}
	h.areas[h.version%uint64(len(h.areas))] = change.Area
	h.version++
	if change.Cheaper {
		h.cheaperAt = h.version
	}
	if change.Reshaped {
		h.reshapedAt = h.version
	}
}

// Version returns a number above zero that grows whenever a cost, a one-way zone or the geometry changes.
func (c *Costmap) Version() uint64 { return c.history.version }

// ChangesSince returns what has changed since Version returned the given number.
func (c *Costmap) ChangesSince(version uint64) Change {
	h := &c.history
	change := Change{Cheaper: h.cheaperAt > version, Reshaped: h.reshapedAt > version}
	for area := range c.AreasSince(version) {
		change.Area = change.Area.Union(area)
	}
	return change
}

// AreasSince yields the area of each update since a version, or else the whole map. ChangesSince gives their union.
func (c *Costmap) AreasSince(version uint64) iter.Seq[image.Rectangle] {
	return func(yield func(image.Rectangle) bool) {
		h := &c.history
		if h.reshapedAt > version || h.version-version > uint64(len(h.areas)) {
			yield(c.occupancy.Bounds())
			return
		}
		for v := version; v < h.version && yield(h.areas[v%uint64(len(h.areas))]); {
			v++
		}
	}
}
