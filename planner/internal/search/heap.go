package search

// Heap is a binary min-heap of items by key.
type Heap struct{ entries []entry }

type entry struct{ key, item uint64 }

// Clear empties the heap and keeps its memory.
func (h *Heap) Clear() { h.entries = h.entries[:0] }

// Len returns the number of entries.
func (h *Heap) Len() int { return len(h.entries) }

// Least returns the least key of a heap that is not empty.
func (h *Heap) Least() uint64 { return h.entries[0].key }

// Push adds an item. The bits of a float64 that is not negative order as the number does.
func (h *Heap) Push(key, item uint64) {
	h.entries = append(h.entries, entry{})
	h.siftUp(len(h.entries)-1, entry{key, item})
}

// Rekey gives each item a new key.
func (h *Heap) Rekey(keyOf func(item uint64) uint64) {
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

// Pop removes the entry with the least key from a heap that is not empty.
func (h *Heap) Pop() (key, item uint64) {
	entries := h.entries
	least, last := entries[0], len(entries)-1
	// The hole sinks to a leaf and the last entry rises from there, which takes half the comparisons.
	hole := 0
	for child := 1; child < last; child = 2*hole + 1 {
		child += oneIf(entries[child+1].key < entries[child].key)
		entries[hole] = entries[child]
		hole = child
	}
	h.siftUp(hole, entries[last])
	h.entries = entries[:last]
	return least.key, least.item
}

// oneIf compiles to a flag move, where a branch would be mispredicted half of the time.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
