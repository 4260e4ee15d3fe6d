package searchtest

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/paulmach/orb"

	"gridstar/costmap"
)

// Lane returns a one-way zone that is a box, with a heading in degrees.
func Lane(name string, x0, y0, x1, y1, degrees float64) costmap.Zone {
	box := orb.Bound{Min: orb.Point{x0, y0}, Max: orb.Point{x1, y1}}
	return costmap.Zone{Name: name, OneWay: true, Heading: degrees * math.Pi / 180, Area: orb.MultiPolygon{box.ToPolygon()}}
}

// AddLanes gives a costmap at the origin a few one-way zones, which are boxes of whole cells and may overlap.
func AddLanes(tb testing.TB, random *rand.Rand, costs *costmap.Costmap) []costmap.Zone {
	tb.Helper()
	g, zones := costs.Geometry(), make([]costmap.Zone, 1+random.IntN(4))
	for i := range zones {
		corner, extent := Cell(random, g), Cell(random, g).Div(2)
		degrees := []float64{90, 90, 45, random.Float64() * 90}[random.IntN(4)] * float64(random.IntN(8))
		at := func(cells int) float64 { return float64(cells) * g.Resolution }
		zones[i] = Lane("", at(corner.X), at(corner.Y), at(corner.X+extent.X+1), at(corner.Y+extent.Y+1), degrees)
	}
	if err := costs.SetSite(costmap.Site{Zones: zones}); err != nil {
		tb.Fatal(err)
	}
	return zones
}

// WrongWay reports whether a step goes against a zone from Lane, at any of some points along it.
func WrongWay(zones []costmap.Zone, from, to costmap.Point) bool {
	for _, zone := range zones {
		inside, step := zone.Area.Bound().Pad(-1e-6), to.Sub(from)
		for share := 0.05; share < 1 && step.X*math.Cos(zone.Heading)+step.Y*math.Sin(zone.Heading) < -1e-5; share += 0.1 {
			if at := from.Lerp(to, share); inside.Contains(orb.Point{at.X, at.Y}) {
				return true
			}
		}
	}
	return false
}
