package hybrid

import "math"

const chunkShift, chunkSize = 10, 1 << 10

// bytesPerNode is what a node takes with its share of the bins and the open list, and of what those leave behind as they grow.
const bytesPerNode = 128

// pool holds nodes in chunks, so that growing it copies nothing.
type pool struct {
	chunks []*[chunkSize]node
	count  int
}

func (p *pool) at(i int32) *node { return &p.chunks[i>>chunkShift][i&(chunkSize-1)] }

func (p *pool) add(n node) int32 {
	if p.count == len(p.chunks)*chunkSize {
		p.chunks = append(p.chunks, new([chunkSize]node))
	}
	i := int32(p.count)
	*p.at(i) = n
	p.count++
	return i
}

// leastEstimate returns the node that seems nearest to the other end.
func (p *pool) leastEstimate() *node {
	best := &node{estimate: math.MaxFloat32}
	for i := range int32(p.count) {
		if p.at(i).swept && p.at(i).estimate < best.estimate {
			best = p.at(i)
		}
	}
	return best
}
