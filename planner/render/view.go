package render

import (
	"image"
	"slices"

	"gridstar/costmap"
)

// Sizes in pixels.
const (
	preferredSide = 1200 // smaller maps are enlarged towards it
	largestSide   = 2048
	largestCell   = 72
	margin        = 16
	legendHeight  = 32
	legendWidth   = 820
	legendPitch   = 22 // from one of its rows to the next
)

// legendEntries is how many entries fit in legendWidth, beside the scale.
const legendEntries = 7

// view places cells on the page. The map is drawn in blocks of shrink cells a side, each zoom pixels a side;
// one of the two is 1.
type view struct {
	geometry     costmap.Geometry
	cells        image.Rectangle // the part of the map that is shown
	blocks       image.Point
	shrink, zoom int
	topDown      bool
	area, page   image.Rectangle // pixels of the map, and of the whole picture
	legendRows   [][]legendEntry
}

func (s Scene) view() view {
	v := view{geometry: s.Costmap.Geometry(), cells: s.shownCells(), topDown: s.TextMap}
	side := max(v.cells.Dx(), v.cells.Dy())
	v.shrink = (side + largestSide - 1) / largestSide
	v.zoom = min(max(preferredSide/side, 1), largestCell)
	v.blocks = v.cells.Size().Add(image.Pt(v.shrink-1, v.shrink-1)).Div(v.shrink)
	size := v.blocks.Mul(v.zoom)
	width := max(size.X, legendWidth)
	v.legendRows = s.legendRows(width)
	v.page = image.Rect(0, 0, width+2*margin, size.Y+2*margin+legendHeight+(len(v.legendRows)-1)*legendPitch)
	v.area = image.Rectangle{Max: size}.Add(image.Pt((v.page.Dx()-size.X)/2, margin))
	return v
}

// shownCells bounds the known cells, paths and marks, with a little room around them.
func (s Scene) shownCells() image.Rectangle {
	g := s.Costmap.Geometry()
	var shown image.Rectangle
	for y := range g.Height {
		row := s.Costmap.Row(y)
		start, end := 0, len(row)
		for end > 0 && row[end-1] == costmap.Unknown {
			end--
		}
		for start < end && row[start] == costmap.Unknown {
			start++
		}
		shown = shown.Union(image.Rect(start, y, end, y+1))
	}
	include := func(p costmap.Pose) {
		if cell, ok := g.CellAt(p.Point()); ok {
			shown = shown.Union(image.Rectangle{cell, cell.Add(image.Pt(1, 1))})
		}
	}
	for _, path := range slices.Concat(s.Paths, s.Expected) {
		for _, p := range path {
			include(p)
		}
	}
	for _, mark := range s.Marks {
		include(mark.Pose)
	}
	if s.Why.HasPlace {
		include(costmap.Pose{X: s.Why.Place.X, Y: s.Why.Place.Y})
	}
	if s.Why.HasNearest {
		include(costmap.Pose{X: s.Why.Nearest.X, Y: s.Why.Nearest.Y})
	}
	if shown.Empty() {
		return g.Bounds()
	}
	return shown.Inset(-2 - max(shown.Dx(), shown.Dy())/40).Intersect(g.Bounds())
}

// pixel returns where a world point lies on the page.
func (v view) pixel(world costmap.Point) costmap.Point {
	return v.cellPixel(v.geometry.Frame().ToGrid(world))
}

// cellPixel is pixel for a point in cell units.
func (v view) cellPixel(at costmap.Point) costmap.Point {
	p := at.Sub(corner(v.cells.Min)).Scale(v.pixelsPerCell())
	if !v.topDown {
		p.Y = float64(v.area.Dy()) - p.Y
	}
	return p.Add(corner(v.area.Min))
}

func (v view) pixelsPerCell() float64 { return float64(v.zoom) / float64(v.shrink) }

func corner(p image.Point) costmap.Point { return costmap.Point{X: float64(p.X), Y: float64(p.Y)} }
