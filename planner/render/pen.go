package render

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/fogleman/gg"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"

	"gridstar/costmap"
)

// pen draws lines and lettering over the cells.
type pen struct {
	*gg.Context
	view
	weight float64            // 1 on a picture of ordinary size, more on a large one
	taken  *[]image.Rectangle // pixels that labels keep off
}

func newPen(picture *image.RGBA, v view) (pen, error) {
	font, err := opentype.Parse(gomedium.TTF)
	if err != nil {
		return pen{}, err
	}
	face, err := opentype.NewFace(font, &opentype.FaceOptions{Size: 14, DPI: 72})
	if err != nil {
		return pen{}, err
	}
	p := pen{gg.NewContextForRGBA(picture), v, max(1, float64(max(v.area.Dx(), v.area.Dy()))/preferredSide), new([]image.Rectangle)}
	p.SetFontFace(face)
	return p, nil
}

// paths draws a single path boldly on a white edge, and several as thin lines.
func (p pen) paths(paths [][]costmap.Pose) {
	for _, path := range paths {
		var last costmap.Point
		for i, pose := range path {
			// The stroker leaves gaps between points that nearly coincide.
			if at := p.pixel(pose.Point()); i == 0 || i == len(path)-1 || at.Distance(last) >= 1.5 {
				p.LineTo(at.X, at.Y)
				last = at
			}
		}
		width := 1.5 * p.weight
		if len(paths) == 1 {
			width = max(3*p.weight, float64(p.zoom)/8)
			p.SetColor(freeColour)
			p.SetLineWidth(width + 2)
			p.StrokePreserve()
		}
		p.stroke(pathColour, width)
	}
}

// bodies outlines a polygon robot at both ends of a path, and wherever it has moved or turned enough to be told apart.
func (p pen) bodies(path []costmap.Pose, footprint []costmap.Point) {
	reach := 0.0
	for _, corner := range footprint {
		reach = max(reach, corner.Distance(costmap.Point{}))
	}
	moved := math.Inf(1)
	for i, pose := range path {
		if i > 0 {
			moved += pose.Point().Distance(path[i-1].Point()) + reach*math.Abs(math.Remainder(pose.Yaw-path[i-1].Yaw, 2*math.Pi))
		}
		if len(footprint) == 0 || moved < 1.2*reach && i < len(path)-1 {
			continue
		}
		moved = 0
		frame := costmap.Geometry{Resolution: 1, Origin: pose}.Frame()
		for _, corner := range footprint {
			at := p.pixel(frame.ToWorld(corner))
			p.LineTo(at.X, at.Y)
		}
		p.ClosePath()
		p.stroke(pathColour, p.weight)
	}
}

// mark draws a mark's symbol.
func (p pen) mark(m Mark) caption {
	if _, onMap := p.geometry.CellAt(m.Pose.Point()); !onMap {
		return caption{}
	}
	colour := startColour
	if m.Kind == Goal {
		colour = goalColour
	}
	at := p.pixel(m.Pose.Point())
	radius := max(7*p.weight, float64(p.zoom)/5)
	p.reserve(at, radius)
	p.DrawCircle(at.X, at.Y, radius+2)
	p.fill(freeColour)
	if !p.topDown { // a maze's cells have no heading
		heading := p.geometry.Origin.Yaw - m.Pose.Yaw
		p.MoveTo(at.X+2.2*radius*math.Cos(heading), at.Y+2.2*radius*math.Sin(heading))
		p.DrawArc(at.X, at.Y, radius, heading+1.1, heading+2*math.Pi-1.1)
	} else {
		p.DrawCircle(at.X, at.Y, radius)
	}
	p.fill(colour)
	return caption{m.Label, at, 2.2 * radius, colour}
}

// caption is a label that waits until every symbol has its place.
type caption struct {
	text   string
	at     costmap.Point
	gap    float64
	colour color.Color
}

// label writes text on a badge that lies gap above a point or, if that is off the page or taken, on the
// nearest free line below or above.
func (p pen) label(c caption) {
	text, at, gap, colour := c.text, c.at, c.gap, c.colour
	if text == "" {
		return
	}
	const height, padding, lines = 20, 7, 8
	textWidth, _ := p.MeasureString(text)
	width := int(textWidth) + 2*padding
	x := min(max(int(at.X)-width/2, 0), p.page.Dx()-width)
	var badge image.Rectangle
	for line := range lines {
		away := int(gap) + line/2*(height+4)
		y := int(at.Y) + away
		if line%2 == 0 {
			y = int(at.Y) - away - height
		}
		if badge = image.Rect(x, y, x+width, y+height); badge.In(p.page) && !slices.ContainsFunc(*p.taken, badge.Overlaps) {
			break
		}
	}
	*p.taken = append(*p.taken, badge)
	left, top := float64(badge.Min.X), float64(badge.Min.Y)
	p.DrawRoundedRectangle(left, top, float64(width), height, 5)
	p.fill(colour)
	p.SetColor(freeColour)
	p.DrawString(text, left+padding, top+14)
}

// reserve keeps later labels off the square around a point.
func (p pen) reserve(at costmap.Point, radius float64) {
	*p.taken = append(*p.taken, image.Rectangle{at.Floor(), at.Floor()}.Inset(-int(radius)))
}

func (p pen) stroke(colour color.Color, width float64) {
	p.SetColor(colour)
	p.SetLineWidth(width)
	p.Stroke()
}

func (p pen) fill(colour color.Color) {
	p.SetColor(colour)
	p.Fill()
}

// legend names the colours along the bottom of the page, and gives the scale.
func (p pen) legend(s Scene) {
	options := s.Costmap.Options()
	baseline := float64(p.page.Dy() - margin - 2)
	x := float64(margin)
	for _, entry := range []struct {
		name   string
		colour color.RGBA
		shown  bool
	}{
		{"wall", lethalColour, true},
		{"keep-out", keepOutColour, len(options.Site.Masks)+len(options.Site.Zones) > 0},
		{"too close", inscribedColour, !s.TextMap || s.Costmap.Radius() >= 1},
		{"costly", mix(cheapColour, dearColour, 0.7), !s.TextMap || options.InflationRadius > 0},
		{"unknown", unknownColour, !s.TextMap},
		{"explored", colourOf(costmap.Free, true), len(s.Explored) > 0},
		{"path", pathColour, len(s.Paths) > 0},
	} {
		if entry.shown {
			p.DrawRoundedRectangle(x, baseline-12, 14, 14, 3)
			p.fill(entry.colour)
			p.SetColor(lethalColour)
			p.DrawString(entry.name, x+20, baseline)
			width, _ := p.MeasureString(entry.name)
			x += math.Round(width) + 36
		}
	}
	p.scaleBar(baseline, s.TextMap)
}

// scaleBar draws the longest round distance that fits at the legend's right end.
func (p pen) scaleBar(baseline float64, inCells bool) {
	const room = 130 // pixels
	pixelsPerMetre := p.pixelsPerCell() / p.geometry.Resolution
	distance := math.Pow(10, math.Floor(math.Log10(room/pixelsPerMetre)))
	for _, factor := range []float64{5, 2} {
		if factor*distance*pixelsPerMetre <= room {
			distance *= factor
			break
		}
	}
	unit := "m"
	if inCells && distance == 1 {
		unit = "cell"
	} else if inCells {
		unit = "cells"
	}
	length := distance * pixelsPerMetre
	left := float64(p.page.Dx()-margin) - length
	p.DrawRectangle(left, baseline-7, length, 4)
	p.fill(lethalColour)
	p.DrawStringAnchored(fmt.Sprintf("%.6g %s", distance, unit), left-8, baseline, 1, 0)
}
