package render

import (
	"fmt"
	"image/color"
	"math"

	"gridstar/costmap"
)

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
		{"costly", mix(cheapColour, dearColour, 0.7), !s.TextMap || s.Costmap.InflationRadius() > 0},
		{"unknown", unknownColour, !s.TextMap},
		{"explored", colourOf(costmap.Free, true), len(s.Explored) > 0},
		{"path", pathColour, len(s.Paths) > 0},
		{"expected", expectedColour, len(s.Expected) > 0},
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
