package render

import (
	"image"
	"iter"
	"slices"

	"gridstar/costmap"
)

// lanes returns the one-way zones that lie near the shown cells.
func (v view) lanes(costs *costmap.Costmap) (lanes []*costmap.Lane) {
	if costs.Lanes() == nil {
		return nil
	}
	seen := map[*costmap.Lane]bool{}
	for lane := range costs.Lanes().Near(v.cells) {
		if !seen[lane] {
			seen[lane] = true
			lanes = append(lanes, lane)
		}
	}
	return lanes
}

// runs yields the shown cells of some lanes, in rectangles one row high.
func (v view) runs(lanes ...*costmap.Lane) iter.Seq[image.Rectangle] {
	return func(yield func(image.Rectangle) bool) {
		for _, lane := range lanes {
			for y := v.cells.Min.Y; y < v.cells.Max.Y; y++ {
				for _, run := range lane.Runs(y) {
					if shown := image.Rect(run[0], y, run[1], y+1).Intersect(v.cells); !shown.Empty() && !yield(shown) {
						return
					}
				}
			}
		}
	}
}

// arrowPlaces returns points on a lane, in cells, that lie about spacing apart. It cuts the lane's bounds into tiles,
// and takes the middle of the lane's cells in each that is well filled, so that the narrowest aisle has its arrows too.
func (v view) arrowPlaces(lane *costmap.Lane, spacing float64) (places []costmap.Point) {
	var bounds image.Rectangle
	for run := range v.runs(lane) {
		bounds = bounds.Union(run)
	}
	columns, rows := max(1, int(float64(bounds.Dx())/spacing)), max(1, int(float64(bounds.Dy())/spacing))
	sums, counts := make([]costmap.Point, columns*rows), make([]int, columns*rows)
	for run := range v.runs(lane) {
		first := (run.Min.Y - bounds.Min.Y) * rows / bounds.Dy() * columns
		for x := run.Min.X; x < run.Max.X; x++ {
			tile := first + (x-bounds.Min.X)*columns/bounds.Dx()
			sums[tile] = sums[tile].Add(costmap.Middle(image.Pt(x, run.Min.Y)))
			counts[tile]++
		}
	}
	fullest := slices.Max(counts)
	for tile, count := range counts {
		if 3*count <= fullest {
			continue
		}
		middle := sums[tile].Scale(1 / float64(count))
		cell := middle.Floor()
		if slices.ContainsFunc(lane.Runs(cell.Y), func(run [2]int) bool { return run[0] <= cell.X && cell.X < run[1] }) {
			places = append(places, middle)
		}
	}
	return places
}

// arrows draws a lane's heading all over it.
func (p pen) arrows(lane *costmap.Lane) {
	const spacing, halfLength, barb = 56, 10, 5 // pixels
	along := p.cellPixel(lane.Heading).Sub(p.cellPixel(costmap.Point{})).Scale(p.weight / p.pixelsPerCell())
	across := costmap.Point{X: -along.Y, Y: along.X}
	for _, place := range p.arrowPlaces(lane, max(1, spacing*p.weight/p.pixelsPerCell())) {
		tip := p.cellPixel(place).Add(along.Scale(halfLength))
		for _, back := range []costmap.Point{along.Scale(2 * halfLength), along.Add(across).Scale(barb), along.Sub(across).Scale(barb)} {
			p.DrawLine(tip.X, tip.Y, tip.X-back.X, tip.Y-back.Y)
		}
	}
	p.stroke(arrowColour, 2*p.weight)
}
