package render

import (
	"image"
	"image/color"
	"image/draw"
	"iter"
	"slices"

	"gridstar/costmap"
)

var (
	paperColour     = color.RGBA{0xee, 0xf0, 0xf3, 0xff}
	freeColour      = color.RGBA{0xff, 0xff, 0xff, 0xff}
	cheapColour     = color.RGBA{0xff, 0xf6, 0xe0, 0xff}
	dearColour      = color.RGBA{0xfb, 0xc0, 0x6b, 0xff}
	inscribedColour = color.RGBA{0xee, 0x93, 0x72, 0xff}
	lethalColour    = color.RGBA{0x25, 0x2b, 0x3a, 0xff}
	keepOutColour   = color.RGBA{0x8a, 0x5a, 0x3c, 0xff}
	unknownColour   = color.RGBA{0xc3, 0xc9, 0xd2, 0xff}
	exploredTint    = color.RGBA{0x4f, 0xb8, 0xe8, 0xff}
	pathColour      = color.RGBA{0x1d, 0x4e, 0xd8, 0xff}
	expectedColour  = color.RGBA{0x4d, 0xb8, 0x48, 0xff}
	startColour     = color.RGBA{0x0e, 0x9f, 0x5a, 0xff}
	causeColour     = color.RGBA{0x7c, 0x3a, 0xed, 0xff}
	nearestColour   = color.RGBA{0x0e, 0x74, 0x90, 0xff}
	goalColour      = color.RGBA{0xd6, 0x1f, 0x69, 0xff}
	otherGoalColour = color.RGBA{0xe8, 0x8f, 0xb8, 0xff}
	viaColour       = color.RGBA{0xc2, 0x57, 0x0c, 0xff}
	approachColour  = color.RGBA{0xc0, 0x26, 0xd3, 0xff}
	oneWayTint      = color.RGBA{0x5c, 0xc9, 0x6a, 0xff}
	arrowColour     = color.RGBA{0x1f, 0x7a, 0x3d, 0xff}
)

// tints is a set of what shows on a cell besides its cost.
type tints uint8

const (
	isExplored tints = 1 << iota
	isOneWay
)

func mix(a, b color.RGBA, share float64) color.RGBA {
	channel := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share + 0.5) }
	return color.RGBA{channel(a.R, b.R), channel(a.G, b.G), channel(a.B, b.B), 0xff}
}

func colourOf(cost uint8, t tints) color.RGBA {
	var c color.RGBA
	switch cost {
	case costmap.Lethal:
		return lethalColour
	case costmap.Inscribed:
		return inscribedColour
	case costmap.Unknown:
		return unknownColour
	case costmap.Free:
		c = freeColour
	default:
		c = mix(cheapColour, dearColour, float64(cost)/float64(costmap.MaxGraded))
	}
	if t&isExplored != 0 {
		c = mix(c, exploredTint, 0.3)
	}
	if t&isOneWay != 0 {
		c = mix(c, oneWayTint, 0.35)
	}
	return c
}

// paintCells fills the page and draws the costs on it, tinted where explored or one-way.
func (v view) paintCells(picture *image.RGBA, costs *costmap.Costmap, explored []image.Rectangle) {
	draw.Draw(picture, v.page, image.NewUniform(paperColour), image.Point{}, draw.Src)
	var palettes [isExplored | isOneWay + 1][256][4]uint8
	for tinted := range palettes {
		for cost := range palettes[tinted] {
			c := colourOf(uint8(cost), tints(tinted))
			palettes[tinted][cost] = [4]uint8{c.R, c.G, c.B, c.A}
		}
	}
	tinted := make([]tints, v.blocks.X*v.blocks.Y)
	v.tint(tinted, slices.Values(explored), isExplored)
	v.tint(tinted, v.runs(v.lanes(costs)...), isOneWay)
	highest := make([]uint8, v.blocks.X)
	for y := range v.blocks.Y {
		v.highestCosts(costs, y, highest)
		top := v.area.Min.Y + y*v.zoom
		if !v.topDown {
			top = v.area.Max.Y - (y+1)*v.zoom
		}
		line := picture.Pix[picture.PixOffset(v.area.Min.X, top):][:4*v.area.Dx()]
		at := 0
		for x, cost := range highest {
			colour := palettes[tinted[y*v.blocks.X+x]][cost]
			if cost == costmap.Lethal && !v.holdsWall(costs, image.Pt(x, y)) {
				colour = [4]uint8{keepOutColour.R, keepOutColour.G, keepOutColour.B, keepOutColour.A}
			}
			for range v.zoom {
				*(*[4]uint8)(line[at:]) = colour
				at += 4
			}
		}
		for i := 1; i < v.zoom; i++ {
			copy(picture.Pix[picture.PixOffset(v.area.Min.X, top+i):], line)
		}
	}
}

// holdsWall reports whether a block has a lethal cell that is not a keep-out.
func (v view) holdsWall(costs *costmap.Costmap, block image.Point) bool {
	first := v.cells.Min.Add(block.Mul(v.shrink))
	for y := first.Y; y < min(first.Y+v.shrink, v.cells.Max.Y); y++ {
		for x := first.X; x < min(first.X+v.shrink, v.cells.Max.X); x++ {
			if _, keptOut := costs.KeepOutAt(image.Pt(x, y)); !keptOut && costs.Row(y)[x] == costmap.Lethal {
				return true
			}
		}
	}
	return false
}

// highestCosts finds the highest known cost in each block of row y.
func (v view) highestCosts(costs *costmap.Costmap, y int, highest []uint8) {
	for x := range highest {
		highest[x] = costmap.Unknown
	}
	first := v.cells.Min.Y + y*v.shrink
	for y := first; y < min(first+v.shrink, v.cells.Max.Y); y++ {
		row := costs.Row(y)[v.cells.Min.X:v.cells.Max.X]
		for x := range highest {
			rank := highest[x] + 1 // wraps Unknown round to the lowest rank
			for _, cost := range row[x*v.shrink : min((x+1)*v.shrink, len(row))] {
				rank = max(rank, cost+1)
			}
			highest[x] = rank - 1
		}
	}
}

// tint adds a tint to each block that holds a cell of some areas. Blocks run row by row.
func (v view) tint(blocks []tints, areas iter.Seq[image.Rectangle], t tints) {
	for r := range areas {
		if r = r.Intersect(v.cells).Sub(v.cells.Min); r.Empty() {
			continue
		}
		for y := r.Min.Y / v.shrink; y <= (r.Max.Y-1)/v.shrink; y++ {
			for x := r.Min.X / v.shrink; x <= (r.Max.X-1)/v.shrink; x++ {
				blocks[y*v.blocks.X+x] |= t
			}
		}
	}
}
