package costmap

import (
	"image"
	"math/bits"
	"slices"
)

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

func (b bitmap) clone() bitmap { return bitmap{slices.Clone(b.words), b.stride} }

// row returns the words of a row, and the empty one after it.
func (b bitmap) row(y int) []uint64 { return b.words[b.index(0, y):][:b.stride] }

// appendCells appends the set cells of a box. With outline it leaves out those that have a set cell on all four sides.
func (b bitmap) appendCells(cells []Cell, box image.Rectangle, outline bool) []Cell {
	words, stride := b.words, b.stride
	for x := box.Min.X; x < box.Max.X; x = x&^(wordBits-1) + wordBits {
		shift, wanted := uint(x)%wordBits, ^uint64(0)>>max(0, wordBits-(box.Max.X-x))
		i := b.index(x, box.Min.Y)
		for y := box.Min.Y; y < box.Max.Y; y, i = y+1, i+stride {
			here := words[i]
			if here>>shift&wanted == 0 {
				continue
			}
			if outline {
				here &^= words[i-stride] & words[i+stride] & (here<<1 | words[i-1]>>63) & (here>>1 | words[i+1]<<63)
			}
			for found := here >> shift & wanted; found != 0; found &= found - 1 {
				cells = append(cells, Cell{X: x + bits.TrailingZeros64(found), Y: y})
			}
		}
	}
	return cells
}

// crop returns a copy of the words that hold an area whose left edge is a multiple of wordBits.
func (b bitmap) crop(area image.Rectangle) bitmap {
	cropped := newBitmap(area.Dx(), area.Dy())
	for y := range area.Dy() {
		copy(cropped.row(y)[:cropped.stride-1], b.row(area.Min.Y + y)[area.Min.X/wordBits:])
	}
	return cropped
}

// open clears every bit that is in no full square of the given side. It erodes the squares to their first
// corners and dilates them again, by shifts that double.
func (b bitmap) open(side int) {
	words := b.words
	for done := 1; done < side; {
		shift := min(done, side-done, wordBits)
		done += shift
		for i := range len(words) - 1 {
			words[i] &= words[i]>>shift | words[i+1]<<(wordBits-shift)
		}
		above := words[min(shift*b.stride, len(words)):]
		for i, word := range above {
			words[i] &= word
		}
		clear(words[len(above):])
	}
	for done := 1; done < side; {
		shift := min(done, side-done, wordBits)
		done += shift
		for i := len(words) - 1; i > 0; i-- {
			words[i] |= words[i]<<shift | words[i-1]>>(wordBits-shift)
		}
		for i := len(words) - 1; i >= shift*b.stride; i-- {
			words[i] |= words[i-shift*b.stride]
		}
	}
}
