package render

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gridstar/costmap"
)

// legendEntry names a colour.
type legendEntry struct {
	name   string
	colour color.RGBA
	shown  bool
}

// legendRows returns the entries that apply to the scene, in rows that fit a page of some width.
func (s Scene) legendRows(width int) [][]legendEntry {
	site := s.Costmap.Options().Site
	hasKeepOut := len(site.Masks) > 0 || slices.ContainsFunc(site.Zones, func(z costmap.Zone) bool { return z.KeepOut })
	hasMark := func(kinds ...MarkKind) bool {
		return slices.ContainsFunc(s.Marks, func(m Mark) bool { return slices.Contains(kinds, m.Kind) })
	}
	entries := slices.DeleteFunc([]legendEntry{
		{"wall", lethalColour, true},
		{"keep-out", keepOutColour, hasKeepOut},
		{"one-way", colourOf(costmap.Free, isOneWay), s.Costmap.Lanes() != nil},
		{"too close", inscribedColour, !s.TextMap || s.Costmap.Radius() >= 1},
		{"costly", mix(cheapColour, dearColour, 0.7), !s.TextMap || s.Costmap.InflationRadius() > 0},
		{"unknown", unknownColour, !s.TextMap},
		{"explored", colourOf(costmap.Free, isExplored), len(s.Explored) > 0},
		{"path", pathColour, len(s.Paths) > 0},
		{"expected", expectedColour, len(s.Expected) > 0},
		{"approach", approachColour, len(s.Paths) > 0 && s.Approach != 0},
		{"via point", viaColour, hasMark(Via, ViaWithHeading)},
		{"other goal", otherGoalColour, hasMark(OtherGoal)},
	}, func(e legendEntry) bool { return !e.shown })
	return slices.Collect(slices.Chunk(entries, legendEntries*width/legendWidth))
}

// legend names the colours along the bottom of the page, and gives the scale.
func (p pen) legend(inCells bool) {
	first := float64(p.page.Dy() - margin - 2 - (len(p.legendRows)-1)*legendPitch)
	for i, row := range p.legendRows {
		x, baseline := float64(margin), first+float64(i*legendPitch)
		for _, entry := range row {
			p.DrawRoundedRectangle(x, baseline-12, 14, 14, 3)
			p.fill(entry.colour)
			p.SetColor(lethalColour)
			p.DrawString(entry.name, x+20, baseline)
			width, _ := p.MeasureString(entry.name)
			x += math.Round(width) + 36
		}
	}
	p.scaleBar(first, inCells)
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
