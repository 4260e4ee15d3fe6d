package render

import (
	"fmt"
	"image/color"

	"gridstar/costmap"
	"gridstar/planner"
)

// cause rings the place of a failure, and draws a bar across a gap.
func (p pen) cause(why planner.Explanation, unit string) caption {
	if !why.HasPlace {
		return caption{}
	}
	at, radius, text := p.pixel(why.Place), 14*p.weight, string(why.Cause)
	switch why.Cause { //nolint:exhaustive // the other causes read well as they are
	case planner.CauseGap:
		a, b := p.pixel(why.Gap[0]), p.pixel(why.Gap[1])
		p.DrawLine(a.X, a.Y, b.X, b.Y)
		p.stroke(causeColour, 3*p.weight)
		radius = max(radius, a.Distance(b)/2+6)
		text = fmt.Sprintf("gap %.2f %s, needs %.2f %[2]s", why.Width, unit, why.Needed)
	case planner.CauseKeepOut:
		text = "keep-out"
	case planner.CauseOneWay:
		text = "one-way"
	}
	p.ring(at, radius, causeColour)
	return caption{text, at, radius + 4, causeColour}
}

// nearest rings the point that comes closest to the end that cannot be reached.
func (p pen) nearest(why planner.Explanation) caption {
	if !why.HasNearest {
		return caption{}
	}
	at, radius := p.pixel(why.Nearest), 5*p.weight
	p.ring(at, radius, nearestColour)
	return caption{"nearest", at, radius + 4, nearestColour}
}

func (p pen) ring(at costmap.Point, radius float64, colour color.Color) {
	p.reserve(at, radius)
	p.DrawCircle(at.X, at.Y, radius)
	p.stroke(freeColour, 3*p.weight+2)
	p.DrawCircle(at.X, at.Y, radius)
	p.stroke(colour, 3*p.weight)
}
