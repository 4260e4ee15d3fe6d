package costmap

import (
	"encoding/binary"
	"image"
	"unsafe"
)

// paintOwnCosts gives each cell of a window its cost before inflation, and sets its bits.
func (c *Costmap) paintOwnCosts(window image.Rectangle) {
	occupancy, width := asBytes(c.occupancy.Data), c.occupancy.Width
	for y := window.Min.Y; y < window.Max.Y; y++ {
		values, costs := occupancy[y*width:(y+1)*width], c.Row(y)
		rules := c.overlay.row(y).costs
		if c.options.RawCosts {
			copy(costs[window.Min.X:window.Max.X], values[window.Min.X:])
		}
		for x := window.Min.X; x < window.Max.X; x += wordBits {
			end := min(x+wordBits, width)
			var lethal, unknown uint64
			if c.options.RawCosts {
				lethal, unknown = classify(values[x:end])
			} else {
				lethal, unknown = c.ownCosts.translate(costs[x:end], values[x:end])
			}
			word := c.walls.index(x, y)
			if c.areaSide > 1 {
				c.notFree.words[word] = lethal | unknown
			}
			if rules != nil {
				lethal |= applyRules(costs[x:end], rules[x:end])
			}
			if c.sensed.words != nil {
				applyMarks(costs[x:end], c.sensed.words[word])
				lethal |= c.sensed.words[word]
			}
			c.walls.words[word] = lethal
			if c.options.InflateAroundUnknown {
				c.obstacles.words[word] = lethal | unknown
			}
		}
	}
}

// For working on eight bytes at once.
const (
	lowBits = 0x0101010101010101
	gather  = 0x0102040810204080 // multiplying by it brings each byte's low bit into the top byte
)

// translate looks up the costs of at most 64 cells, and returns a bit for each lethal and each unknown one.
func (t *costTable) translate(costs, values []uint8) (lethal, unknown uint64) {
	if len(values) == wordBits {
		if lethal, unknown, ok := translateTrinary((*[wordBits]uint8)(costs), (*[wordBits]uint8)(values)); ok {
			return lethal, unknown
		}
	} else {
		var paddedCosts, paddedValues [wordBits]uint8
		copy(paddedValues[:], values)
		if lethal, unknown, ok := translateTrinary(&paddedCosts, &paddedValues); ok {
			copy(costs, paddedCosts[:])
			return lethal, unknown
		}
	}
	for i, value := range values {
		cost := t[value]
		costs[i] = cost
		switch cost {
		case Lethal:
			lethal |= 1 << i
		case Unknown:
			unknown |= 1 << i
		}
	}
	return lethal, unknown
}

// translateTrinaryPlain is translate for cells that are all free, full or unknown, whose costs no
// option changes. If some cell is none of these it reports false, and leaves costs undefined.
func translateTrinaryPlain(costs, values *[wordBits]uint8) (lethal, unknown uint64, ok bool) {
	for i := 0; i < wordBits; i += 8 {
		eight := binary.LittleEndian.Uint64(values[i:])
		isUnknown := eight >> 7 & lowBits
		isFull := eight >> 6 & lowBits &^ isUnknown
		if eight != isUnknown*0xff|isFull*uint64(OccupancyFull) {
			return 0, 0, false
		}
		binary.LittleEndian.PutUint64(costs[i:], isUnknown*uint64(Unknown)|isFull*uint64(Lethal))
		lethal |= isFull * gather >> 56 << i
		unknown |= isUnknown * gather >> 56 << i
	}
	return lethal, unknown, true
}

// asBytes views occupancy values as the bytes that they are.
func asBytes(values []int8) []uint8 {
	return unsafe.Slice((*uint8)(unsafe.Pointer(unsafe.SliceData(values))), len(values)) //nolint:gosec // same size and alignment
}
