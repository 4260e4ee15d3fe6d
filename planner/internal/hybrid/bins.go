package hybrid

import "math/bits"

// binSet is a set of bins, by open addressing. It never holds 0.
type binSet struct {
	slots []uint64 // a power of two of them
	count int
}

const leastSlots = 1 << 12

func (s *binSet) clear() {
	s.slots, s.count = append(s.slots[:0], make([]uint64, leastSlots)...), 0
}

// slot returns where a bin is, or else where it would go.
func (s *binSet) slot(bin uint64) *uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	mask := uint64(len(s.slots) - 1)
	i := bin * goldenRatio >> bits.LeadingZeros64(mask)
	for s.slots[i] != 0 && s.slots[i] != bin {
		i = (i + 1) & mask
	}
	return &s.slots[i]
}

func (s *binSet) has(bin uint64) bool { return *s.slot(bin) != 0 }

func (s *binSet) add(bin uint64) {
	*s.slot(bin) = bin
	if s.count++; 2*s.count > len(s.slots) {
		old := s.slots
		s.slots = make([]uint64, 2*len(old))
		for _, bin := range old {
			*s.slot(bin) = bin
		}
	}
}
