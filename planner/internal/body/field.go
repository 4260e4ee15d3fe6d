package body

import (
	"image"
	"math"
	"math/bits"
	"slices"

	"gridstar/costmap"
)

const (
	wordBits  = 64
	tileShift = 5
	tileSide  = 1 << tileShift
	mostTiles = 8192 // 36 MB; past that the field starts afresh
)

// tile holds, for each corner of its cells, the squared distance to the nearest obstacle's square.
// That is always the distance to another corner, so it is a whole number.
type tile [tileSide + 1][tileSide + 1]float32

// field is the distance to the nearest obstacle, up to a range. A tile is worked out when it is first read,
// and dropped when an obstacle in its range changes, so time and memory follow the places that searches visit.
type field struct {
	costs  *costmap.Costmap
	reach  int             // the range, in cells
	area   image.Rectangle // of tiles: the map, and as far around it as the body can be read
	origin costmap.Point   // of the first tile, in cells
	tiles  []*tile
	count  int

	open *tile // stands for all that have no obstacle in range

	rows      []row // near the tile that is being filled
	parabolas []parabola
}

// newField returns a field that can be read up to overhang cells off the map.
func newField(costs *costmap.Costmap, reach, overhang float64) *field {
	f := &field{costs: costs, reach: int(math.Ceil(reach))}
	f.area = tilesOf(costs.Geometry().Bounds().Inset(-int(overhang) - 2))
	f.origin = costmap.Point{X: float64(f.area.Min.X * tileSide), Y: float64(f.area.Min.Y * tileSide)}
	f.open = f.tileOfRows()
	return f
}

// tilesOf returns the tiles that hold any of the cells.
func tilesOf(cells image.Rectangle) image.Rectangle {
	return image.Rect(cells.Min.X>>tileShift, cells.Min.Y>>tileShift, (cells.Max.X-1)>>tileShift+1, (cells.Max.Y-1)>>tileShift+1)
}

// forget drops the tiles that obstacles in an area bear on.
func (f *field) forget(changed image.Rectangle) {
	if f.count == 0 || changed.Empty() {
		return
	}
	stale := tilesOf(changed.Inset(-f.reach - 1)).Intersect(f.area).Sub(f.area.Min)
	for y := stale.Min.Y; y < stale.Max.Y; y++ {
		for i := y*f.area.Dx() + stale.Min.X; i < y*f.area.Dx()+stale.Max.X; i++ {
			if f.tiles[i] != nil {
				f.tiles[i] = nil
				f.count--
			}
		}
	}
}

// fieldError is the most by which distance falls short within the field's range. It does so on a ridge between obstacles.
const fieldError = 0.85

// distance returns a lower bound on the distance from a point to the nearest obstacle's square.
func (f *field) distance(p costmap.Point) float64 {
	return f.gaps(p, costmap.Point{}, []circle{{}}, []float64{0})
}

// gaps sets a lower bound on the gap of each circle of a body, and returns the least.
//
// The squared distance to any set, less the squared distance to a fixed point, is concave. So it is
// at least its bilinear interpolation from the four corners, less that of the squared distance to them.
func (f *field) gaps(at, heading costmap.Point, circles []circle, gaps []float64) float64 {
	base, least, columns := at.Sub(f.origin), math.Inf(1), f.area.Dx()
	gaps = gaps[:len(circles)]
	for i := range circles {
		p := base.Add(circles[i].centre.Rotate(heading))
		x, y := int(p.X), int(p.Y)
		var t *tile
		if slot := uint((y>>tileShift)*columns + x>>tileShift); slot < uint(len(f.tiles)) {
			t = f.tiles[slot]
		}
		if t == nil {
			t = f.fill(x>>tileShift, y>>tileShift)
		}
		u, v := p.X-float64(x), p.Y-float64(y)
		x, y = x&(tileSide-1), y&(tileSide-1)
		below := float64(t[y][x]) + u*float64(t[y][x+1]-t[y][x])
		above := float64(t[y+1][x]) + u*float64(t[y+1][x+1]-t[y+1][x])
		squared := below + v*(above-below) - u*(1-u) - v*(1-v)
		if squared < 0 {
			squared = 0
		}
		gaps[i] = math.Sqrt(squared) - circles[i].radius
		least = min(least, gaps[i])
	}
	return least
}

// fill works out one tile by an exact distance transform (Felzenszwalb and Huttenlocher, 2012).
func (f *field) fill(tileX, tileY int) *tile {
	if f.tiles == nil || f.count >= mostTiles {
		f.tiles, f.count = make([]*tile, f.area.Dx()*f.area.Dy()), 0
	}
	corner := f.area.Min.Add(image.Pt(tileX, tileY)).Mul(tileSide)
	f.rows = f.rows[:0]
	f.appendRows(corner, -1, -1)
	slices.Reverse(f.rows)
	f.appendRows(corner, 0, 1)
	t := f.open
	if len(f.rows) > 0 {
		t = f.tileOfRows()
	}
	f.tiles[tileY*f.area.Dx()+tileX] = t
	f.count++
	return t
}

func (f *field) tileOfRows() *tile {
	t := new(tile)
	for x := range tileSide + 1 {
		f.fillColumn(t, x)
	}
	return t
}

// row holds, for each corner of a tile's columns, the distance to the nearest obstacle along a row of corners.
type row struct {
	y         int // from the tile's first
	distances [tileSide + 1]int32
}

// appendRows appends the rows that have an obstacle in range, from one on, upward or downward.
// Off the tile, it drops each distance that a nearer row equals or betters.
func (f *field) appendRows(corner costmap.Cell, first, step int) {
	none := rowView{before: f.reach, after: f.reach}
	var least [tileSide + 1]int32
	none.measure(&least)
	latest, behind := none, f.viewOf(corner.X, corner.Y+first-max(0, step))
	for y := first; y >= -f.reach && y <= tileSide+f.reach; y += step {
		ahead := f.viewOf(corner.X, corner.Y+y+min(0, step)) // a row of corners lies between two rows of cells
		view := rowView{ahead.own | behind.own, min(ahead.before, behind.before), min(ahead.after, behind.after)}
		behind = ahead
		offTile := y < 0 || y > tileSide
		if view == none || offTile && view == latest {
			continue
		}
		next := row{y: y}
		view.measure(&next.distances)
		if offTile {
			latest = view
			if !keepNearer(&next.distances, &least, int32(f.reach)) {
				continue
			}
		}
		f.rows = append(f.rows, next)
	}
}

// keepNearer puts the distances that are not under the least so far out of range, and reports whether any is left.
func keepNearer(distances, least *[tileSide + 1]int32, reach int32) (left bool) {
	for x, distance := range distances {
		if distance < least[x] {
			least[x], left = distance, true
		} else {
			distances[x] = reach
		}
	}
	return left
}

// rowView is what a tile sees of a row of cells: the obstacles across it, and how far the next ones are from its two sides.
type rowView struct {
	own           uint64
	before, after int
}

func (f *field) viewOf(left, y int) rowView {
	word := func(x int) uint64 { return f.costs.ObstacleBits(costmap.Cell{X: x &^ (wordBits - 1), Y: y}) }
	before, after := f.reach, f.reach
	for x := left - 1; left-1-x < f.reach; x = x&^(wordBits-1) - 1 {
		if found := word(x) << (wordBits - 1 - x&(wordBits-1)); found != 0 {
			before = min(before, left-1-x+bits.LeadingZeros64(found))
			break
		}
	}
	for x := left + tileSide; x-left-tileSide < f.reach; x = x&^(wordBits-1) + wordBits {
		if found := word(x) >> (x & (wordBits - 1)); found != 0 {
			after = min(after, x-left-tileSide+bits.TrailingZeros64(found))
			break
		}
	}
	return rowView{uint64(uint32(word(left) >> (left & (wordBits - 1)))), before, after}
}

// measure sets the distance from each corner of the tile's columns to the row's nearest obstacle.
func (v rowView) measure(distances *[tileSide + 1]int32) {
	for x := range distances {
		toLeft, toRight := v.before+x, v.after+tileSide-x
		if found := v.own << (wordBits - x); found != 0 {
			toLeft = bits.LeadingZeros64(found)
		}
		if found := v.own >> x; found != 0 {
			toRight = bits.TrailingZeros64(found)
		}
		distances[x] = int32(min(toLeft, toRight))
	}
}

// parabola is the squared distance, along a column, to the nearest obstacle of one row. It is the lowest from a height on.
type parabola struct{ row, atRow, from float64 }

// fillColumn sets one column of a tile to the lower envelope of its rows' parabolas.
func (f *field) fillColumn(t *tile, x int) {
	envelope := f.parabolas[:0]
	for i := range f.rows {
		across := f.rows[i].distances[x]
		if int(across) >= f.reach {
			continue
		}
		next := parabola{row: float64(f.rows[i].y), atRow: float64(across) * float64(across), from: math.Inf(-1)}
		for ; len(envelope) > 0; envelope = envelope[:len(envelope)-1] {
			last := envelope[len(envelope)-1]
			next.from = (next.atRow + next.row*next.row - last.atRow - last.row*last.row) / (2 * (next.row - last.row))
			if next.from > last.from {
				break
			}
		}
		envelope = append(envelope, next)
	}
	f.parabolas = envelope
	for y := range tileSide + 1 {
		squared := float64(f.reach) * float64(f.reach)
		for len(envelope) > 1 && envelope[1].from < float64(y) {
			envelope = envelope[1:]
		}
		if len(envelope) > 0 {
			along := float64(y) - envelope[0].row
			squared = min(squared, envelope[0].atRow+along*along)
		}
		t[y][x] = float32(squared)
	}
}
