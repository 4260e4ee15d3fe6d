package search

// Heap is a binary min-heap of items by key.
type Heap struct {
	entries []entry
	vacant  bool // the first entry has been popped. Its place is filled late, since the next one pushed often belongs there
}

type entry struct{ key, item uint64 }

// Clear empties the heap and keeps its memory.
func (h *Heap) Clear() { h.entries, h.vacant = h.entries[:0], false }

// Len returns the number of entries.
func (h *Heap) Len() int { return len(h.entries) - oneIf(h.vacant) }

// Least returns the least key of a heap that is not empty.
func (h *Heap) Least() uint64 {
	h.settle()
	return h.entries[0].key
}

// Push adds an item. The bits of a float64 that is not negative order as the number does.
func (h *Heap) Push(key, item uint64) {
	if h.vacant {
		h.vacant = false
		h.siftDown(entry{key, item})
		return
	}
	h.entries = append(h.entries, entry{})
	h.siftUp(len(h.entries)-1, entry{key, item})
}

// Rekey gives each item a new key.
func (h *Heap) Rekey(keyOf func(item uint64) uint64) {
	h.settle()
	for i, e := range h.entries {
		h.siftUp(i, entry{keyOf(e.item), e.item})
	}
}

func (h *Heap) siftUp(hole int, e entry) {
	entries := h.entries
	for hole > 0 && e.key < entries[(hole-1)/2].key {
		entries[hole] = entries[(hole-1)/2]
		hole = (hole - 1) / 2
	}
	entries[hole] = e
}

func (h *Heap) siftDown(e entry) {
	entries, hole := h.entries, 0
	for child := 1; child < len(entries); child = 2*hole + 1 {
		if child+1 < len(entries) {
			child += oneIf(entries[child+1].key < entries[child].key)
		}
		if e.key <= entries[child].key {
			break
		}
		entries[hole] = entries[child]
		hole = child
	}
	entries[hole] = e
}

// Pop removes the entry with the least key from a heap that is not empty.
func (h *Heap) Pop() (key, item uint64) {
	h.settle()
	h.vacant = true
	return h.entries[0].key, h.entries[0].item
}

func (h *Heap) settle() {
	if h.vacant {
		h.fill()
	}
}

// fill gives the vacant place an entry from the heap itself.
func (h *Heap) fill() {
	entries := h.entries
	last := len(entries) - 1
	// The hole sinks to a leaf and the last entry rises from there, which takes half the comparisons.
	hole := 0
	for child := 1; child < last; child = 2*hole + 1 {
		child += oneIf(entries[child+1].key < entries[child].key)
		entries[hole] = entries[child]
		hole = child
	}
	h.siftUp(hole, entries[last])
	h.entries, h.vacant = entries[:last], false
}

// oneIf compiles to a flag move, where a branch would be mispredicted half of the time.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
