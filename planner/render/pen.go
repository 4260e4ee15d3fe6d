package render

import (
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

// paths draws a lone path boldly on a white edge, and several as thin lines. Expected ones show from below.
// The last metres of each, its approach, have their own colour.
func (p pen) paths(paths, expected [][]costmap.Pose, approach float64) {
	for _, path := range expected {
		p.trace(path)
		p.stroke(expectedColour, 5*p.weight)
	}
	for _, path := range paths {
		p.trace(path)
		width := 1.5 * p.weight
		if len(paths) == 1 && len(expected) == 0 {
			width = max(3*p.weight, float64(p.zoom)/8)
			p.SetColor(freeColour)
			p.SetLineWidth(width + 2)
			p.StrokePreserve()
		}
		p.stroke(pathColour, width)
		if approach > 0 {
			p.trace(lastMetres(path, approach))
			p.stroke(approachColour, width)
		}
	}
}

// lastMetres returns the poses that lie within some distance of a path's end, along it.
func lastMetres(path []costmap.Pose, distance float64) []costmap.Pose {
	const rounding = 1e-6
	for i := len(path) - 1; i > 0; i-- {
		distance -= path[i].Point().Distance(path[i-1].Point())
		if distance < -rounding {
			return path[i:]
		}
	}
	return path
}

// trace makes a path the line that the next stroke draws.
func (p pen) trace(path []costmap.Pose) {
	var last costmap.Point
	for i, pose := range path {
		// The stroker leaves gaps between points that nearly coincide.
		if at := p.pixel(pose.Point()); i == 0 || i == len(path)-1 || at.Distance(last) >= 1.5 {
			p.LineTo(at.X, at.Y)
			last = at
		}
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
			moved += pose.Point().Distance(path[i-1].Point()) + reach*math.Abs(path[i-1].TurnTo(pose))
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

// symbols gives the look of each kind of mark.
var symbols = map[MarkKind]struct {
	colour     color.RGBA
	hasHeading bool
}{
	Start:          {startColour, true},
	Goal:           {goalColour, true},
	OnPath:         {pathColour, false},
	OnExpected:     {expectedColour, false},
	Via:            {viaColour, false},
	ViaWithHeading: {viaColour, true},
	OtherGoal:      {otherGoalColour, true},
}

// mark draws a mark's symbol.
func (p pen) mark(m Mark) caption {
	if _, onMap := p.geometry.CellAt(m.Pose.Point()); !onMap {
		return caption{}
	}
	symbol := symbols[m.Kind]
	at := p.pixel(m.Pose.Point())
	radius := max(7*p.weight, float64(p.zoom)/5)
	p.reserve(at, radius)
	p.DrawCircle(at.X, at.Y, radius+2)
	p.fill(freeColour)
	if !p.topDown && symbol.hasHeading { // a maze's cells have no heading
		heading := p.geometry.Origin.Yaw - m.Pose.Yaw
		p.MoveTo(at.X+2.2*radius*math.Cos(heading), at.Y+2.2*radius*math.Sin(heading))
		p.DrawArc(at.X, at.Y, radius, heading+1.1, heading+2*math.Pi-1.1)
	} else {
		p.DrawCircle(at.X, at.Y, radius)
	}
	p.fill(symbol.colour)
	return caption{m.Label, at, 2.2 * radius, symbol.colour}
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
