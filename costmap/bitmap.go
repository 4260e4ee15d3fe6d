package costmap

const wordBits = 64

// bitmap holds a bit for each cell. An empty word flanks each row, and an empty row each end.
type bitmap struct {
	words  []uint64
	stride int
}

func newBitmap(width, height int) bitmap {
	stride := (width+wordBits-1)/wordBits + 1
	return bitmap{words: make([]uint64, (height+2)*stride+1), stride: stride}
}

// index returns the place in words of the word that holds a cell.
func (b bitmap) index(x, y int) int { return (y+1)*b.stride + x>>6 + 1 }
