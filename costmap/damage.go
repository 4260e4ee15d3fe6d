package costmap

import (
	"bytes"
	"image"
	"math/bits"
)

// extent bounds some cells of a block of 64 columns.
type extent struct {
	columns     uint64
	bottom, top int
}

// add takes in some cells of a row, which is not below any so far.
func (e *extent) add(y int, columns uint64) {
	if columns == 0 {
		return
	}
	if e.columns == 0 {
		e.bottom = y
	}
	e.columns, e.top = e.columns|columns, y+1
}

// bounds returns the rectangle, grown on all sides, in a block that begins at a column. It is empty if there are no cells.
func (e extent) bounds(left, growth int) image.Rectangle {
	if e.columns == 0 {
		return image.Rectangle{}
	}
	return image.Rect(left+bits.TrailingZeros64(e.columns), e.bottom, left+bits.Len64(e.columns), e.top).Inset(-growth)
}

// damage is the cells of a block whose inputs have changed, and those that may have become or ceased to be obstacles.
type damage struct{ cells, obstacles extent }

func (d *damage) add(y int, columns uint64) {
	d.cells.add(y, columns)
	d.obstacles.add(y, columns)
}

// markDifferences adds to each block the cells in part of a row that differ in cost, and reports whether any byte differs.
// Without a table the values are costs already.
func markDifferences(y int, held, fresh []uint8, costs *costTable, blocks []damage) bool {
	if bytes.Equal(fresh, held) {
		return false
	}
	for x := 0; x < len(fresh); x += wordBits {
		was, now := held[x:min(x+wordBits, len(fresh))], fresh[x:min(x+wordBits, len(fresh))]
		differ, block := differences(was, now), &blocks[x/wordBits]
		switch {
		case differ == 0:
		case costs == nil:
			wasLethal, wasUnknown := classify(was)
			lethal, unknown := classify(now)
			block.cells.add(y, differ)
			block.obstacles.add(y, lethal^wasLethal|(unknown^wasUnknown))
		default:
			for rest := differ; rest != 0; rest &= rest - 1 {
				if i := bits.TrailingZeros64(rest); costs[was[i]] == costs[now[i]] {
					differ &^= 1 << i
				}
			}
			block.add(y, differ)
		}
	}
	return true
}

// differences returns a bit for each of the first 64 places at which two rows differ. The second is no shorter.
func differences(a, b []uint8) uint64 {
	if len(a) >= wordBits {
		return ^matches((*[wordBits]uint8)(a), (*[wordBits]uint8)(b))
	}
	var paddedA, paddedB [wordBits]uint8
	copy(paddedA[:], a)
	copy(paddedB[:], b[:len(a)])
	return ^matches(&paddedA, &paddedB)
}

var allLethal, allUnknown = bytes.Repeat([]uint8{Lethal}, wordBits), bytes.Repeat([]uint8{Unknown}, wordBits)

// classify returns a bit for each lethal and each unknown one of at most 64 costs.
func classify(costs []uint8) (lethal, unknown uint64) {
	all := ^uint64(0) >> (wordBits - len(costs))
	return all &^ differences(costs, allLethal), all &^ differences(costs, allUnknown)
}

// matchesPlain returns a bit for each place at which two rows are the same.
func matchesPlain(a, b *[wordBits]uint8) (same uint64) {
	for i := range a {
		if a[i] == b[i] {
			same |= 1 << i
		}
	}
	return same
}
