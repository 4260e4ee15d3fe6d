package bench

import (
	"io"
	"math"

	"github.com/fogleman/gg"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
)

// The plot's layout, in pixels, and its colours.
const (
	plotWidth, plotLeft, plotRight = 900, 160, 860
	lineHeight                     = 20

	inkColour, ruleColour                 = "222222", "dddddd"
	ownColour, classicColour, gonumColour = "0072b2", "e69f00", "cc79a7"
)

// decades label the time axis, which starts at 0.1 µs.
var decades = []string{"0.1 µs", "1 µs", "10 µs", "0.1 ms", "1 ms", "10 ms", "0.1 s", "1 s", "10 s"}

// plotX returns where a time lies on the axis.
func plotX(milliseconds float64) float64 {
	share := (math.Log10(milliseconds) + 4) / float64(len(decades)-1)
	return plotLeft + (plotRight-plotLeft)*max(0, min(share, 1))
}

// WritePNG plots the results on one logarithmic axis. A baseline stands at its mean over the queries that it finished.
func WritePNG(w io.Writer, results []Result) error {
	font, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return err
	}
	face, err := opentype.NewFace(font, &opentype.FaceOptions{Size: 13, DPI: 72})
	if err != nil {
		return err
	}
	lines := 2
	for _, result := range results {
		lines += len(result.Rows) + 3
	}
	c := gg.NewContext(plotWidth, lines*lineHeight)
	c.SetFontFace(face)
	c.SetHexColor("ffffff")
	c.Clear()
	label := func(text string, x, y, anchor float64) {
		c.SetHexColor(inkColour)
		c.DrawStringAnchored(text, x, y, anchor, 0.3)
	}
	dot := func(colour string, x, y float64) {
		c.SetHexColor(colour)
		c.DrawCircle(x, y, 4.5)
		c.Fill()
	}
	line := func(colour string, x0, y0, x1, y1 float64) {
		c.SetHexColor(colour)
		c.DrawLine(x0, y0, x1, y1)
		c.Stroke()
	}

	y := float64(lineHeight)
	for i, key := range [][2]string{{ownColour, "gridstar: mean, and p50 to p99"}, {classicColour, "classic A*"}, {gonumColour, "gonum A*, on those it finished"}} {
		x := float64(plotLeft + 260*i)
		dot(key[0], x, y)
		label(key[1], x+10, y, 0)
	}
	for _, result := range results {
		y += 2 * lineHeight
		label(result.title(), 10, y, 0)
		bottom := y + float64(len(result.Rows)+1)*lineHeight
		for i, decade := range decades {
			x := plotX(math.Pow10(i - 4))
			line(ruleColour, x, y+lineHeight/2, x, bottom-lineHeight/2)
			label(decade, x, bottom, 0.5)
		}
		for _, row := range result.Rows {
			y += lineHeight
			label(row.Job, plotLeft-10, y, 1)
			line(ruleColour, plotLeft, y, plotRight, y)
			if row.Gonum.Runs > 0 {
				dot(gonumColour, plotX(row.Gonum.Mean), y)
			}
			if row.Classic.Runs > 0 {
				dot(classicColour, plotX(row.Classic.Mean), y)
			}
			line(ownColour, plotX(row.Median), y, plotX(row.P99), y)
			dot(ownColour, plotX(row.Mean), y)
		}
		y = bottom
	}
	return c.EncodePNG(w)
}
