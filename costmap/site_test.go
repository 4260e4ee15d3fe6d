package costmap

import (
	"cmp"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

func rectangle(left, bottom, right, top float64) orb.Ring {
	return orb.Ring{{left, bottom}, {right, bottom}, {right, top}, {left, top}}
}

func bare(site Site) Options { return Options{LethalCostThreshold: 65, Site: site} }

// randomSite returns zones that may cross themselves and masks of any geometry, around a map at the origin.
func randomSite(random *rand.Rand, g Geometry) Site {
	somewhere := func() Point {
		p := Point{(1.4*random.Float64() - 0.2) * float64(g.Width), (1.4*random.Float64() - 0.2) * float64(g.Height)}
		if random.IntN(2) == 0 {
			p = Point{math.Round(p.X/4) * 4, math.Round(p.Y/4) * 4}
		}
		return g.Frame().ToWorld(p)
	}
	var site Site
	for range random.IntN(3) {
		zone := Zone{KeepOut: random.IntN(2) == 0, Cost: uint8(1 + random.IntN(252))}
		for range 1 + random.IntN(2) {
			polygon := make(orb.Polygon, 1+random.IntN(2))
			for i := range polygon {
				for len(polygon[i]) < 3 || random.IntN(2) == 0 {
					if p := somewhere(); !slices.Contains(polygon[i], orb.Point{p.X, p.Y}) {
						polygon[i] = append(polygon[i], orb.Point{p.X, p.Y})
					}
				}
			}
			zone.Area = append(zone.Area, polygon)
		}
		site.Zones = append(site.Zones, zone)
	}
	for range random.IntN(3) {
		mask, at := blank(1+random.IntN(20), 1+random.IntN(12), g.Resolution*[]float64{1, 0.3, 2, 1.7}[random.IntN(4)]), somewhere()
		mask.Origin = Pose{at.X, at.Y, g.Origin.Yaw + []float64{0, 0, math.Pi / 2, math.Pi, random.Float64() * 7}[random.IntN(5)]}
		scribble(random, mask.Data, mask.Width, mask.Height)
		site.Masks = append(site.Masks, mask)
	}
	return site
}

// outlineMeets reports whether a closed ring has a side that no axis separates from a square.
func outlineMeets(ring orb.Ring, square orb.Bound) bool {
	centre, half := square.Center(), (square.Right()-square.Left())/2
	for i, b := range ring[1:] {
		a := ring[i]
		along, toCentre := Point{b[0] - a[0], b[1] - a[1]}, Point{centre[0] - a[0], centre[1] - a[1]}
		if a.Bound().Extend(b).Intersects(square) && math.Abs(along.Cross(toCentre)) <= half*(math.Abs(along.X)+math.Abs(along.Y)) {
			return true
		}
	}
	return false
}

// plainRules draws each zone and each mask cell by testing every map cell, less a margin, against it.
func plainRules(g Geometry, site Site, margin float64) []uint8 {
	costs := make([]uint8, g.Width*g.Height)
	draw := func(polygon orb.Polygon, cost uint8) {
		polygon = polygon.Clone()
		for r, ring := range polygon {
			for i, corner := range ring {
				p := g.Frame().ToGrid(Point{corner[0], corner[1]})
				ring[i] = orb.Point{p.X, p.Y}
			}
			polygon[r] = append(ring, ring[0])
		}
		for i := range costs {
			corner := orb.Point{float64(i % g.Width), float64(i / g.Width)}
			cell := orb.Bound{Min: corner, Max: orb.Point{corner[0] + 1, corner[1] + 1}}.Pad(-margin)
			inside, crossed := false, false
			for _, ring := range polygon {
				if ring.Bound().Intersects(cell) {
					inside = inside != planar.RingContains(ring, cell.Center())
					crossed = crossed || outlineMeets(ring, cell)
				}
			}
			if inside || crossed {
				costs[i] = max(costs[i], cost)
			}
		}
	}
	for _, zone := range site.Zones {
		for _, polygon := range zone.Area {
			if draw(polygon, zone.Cost); zone.KeepOut {
				draw(polygon, Lethal)
			}
		}
	}
	for _, mask := range site.Masks {
		for i, value := range mask.Data {
			if cost := bare(site).ownCost(int(value)); cost != Free && cost != Unknown {
				x, y := float64(i%mask.Width), float64(i/mask.Width)
				ring := rectangle(x, y, x+1, y+1)
				for i, corner := range ring {
					p := mask.Frame().ToWorld(Point{corner[0], corner[1]})
					ring[i] = orb.Point{p.X, p.Y}
				}
				draw(orb.Polygon{ring}, cost)
			}
		}
	}
	return costs
}

func TestRulesCoverTheCellsThatTheyOverlap(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 5))
		grid := blank(8+random.IntN(70), 8+random.IntN(16), 0.05)
		grid.Origin = Pose{random.NormFloat64(), random.NormFloat64(), float64(random.IntN(2)) * random.NormFloat64()}
		site := randomSite(random, grid.Geometry)
		c := mustNew(t, grid, bare(site))
		least, most := plainRules(grid.Geometry, site, 1e-4), plainRules(grid.Geometry, site, 1e-7)
		for i := range least {
			cell := image.Pt(i%grid.Width, i/grid.Width)
			if got := c.At(cell); got < least[i] || got > most[i] {
				t.Fatalf("seed %d: cell %v costs %d, want %d to %d", seed, cell, got, least[i], most[i])
			}
		}
	}
}

func TestChangesUnderRulesMatchARebuild(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 6))
		grid, options := randomWorld(random)
		c := mustNew(t, grid, options)
		for step := range 8 {
			before, version := slices.Clone(c.raster.Cells), c.Version()
			var err error
			switch random.IntN(4) {
			case 0:
				scribble(random, grid.Data, grid.Width, grid.Height)
				err = c.Patch(grid.Bounds(), grid.Data)
			case 1:
				grid.Origin.X += 0.13
				err = c.Update(grid)
			default:
				options.Site = randomSite(random, Geometry{Width: 8 + grid.Width, Height: 8 + grid.Height, Resolution: 0.05})
				err = c.SetSite(options.Site)
			}
			if err = cmp.Or(err, checkUpdate(c, mustNew(t, grid, options), before, version)); err != nil {
				t.Fatalf("seed %d, step %d: %v", seed, step, err)
			}
		}
	}
}

func TestKeepOutsInflateLikeWalls(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 7))
		grid, options := randomWorld(random)
		options.InflateUnknownAreas = false // a keep-out is known floor, so it makes no area of the specks beside it
		mask, walled := blank(grid.Width, grid.Height, float64(float32(0.05))), blank(grid.Width, grid.Height, 0.05)
		grid.Origin = Pose{X: -15.1, Y: 203.7}
		mask.Origin = Pose{X: float64(float32(-15.1)), Y: float64(float32(203.7))}
		scribble(random, mask.Data, mask.Width, mask.Height)
		for i, value := range mask.Data {
			if walled.Data[i] = grid.Data[i]; value == OccupancyFull {
				walled.Data[i] = value
			} else {
				mask.Data[i] = OccupancyUnknown
			}
		}
		want, open := mustNew(t, walled, options), mustNew(t, grid, options)
		options.Site.Masks = []*Grid{mask}
		c := mustNew(t, grid, options)
		if !slices.Equal(c.raster.Cells, want.raster.Cells) {
			t.Fatalf("seed %d: a mask gives other costs than the same walls", seed)
		}
		p := Middle(image.Pt(random.IntN(grid.Width), random.IntN(grid.Height)))
		if c.Clearance(p, p, 30) != want.Clearance(p, p, 30) || c.ObstacleClearance(p, p, 30) != open.Clearance(p, p, 30) {
			t.Fatalf("seed %d: wrong clearance at %v", seed, p)
		}
	}
}

func TestRulesOnlyAddCostAndAreNamed(t *testing.T) {
	grid, thin := blank(8, 1, 1), blank(1, 1, 0.001)
	grid.Data = []int8{0, -1, 100, 0, -1, 100, 0, 0}
	thin.Origin, thin.Data[0] = Pose{X: 6.999, Y: 0.5}, 70
	options := bare(Site{Masks: []*Grid{thin}, Zones: []Zone{
		{Cost: 40, Area: orb.MultiPolygon{{rectangle(0, 0, 4, 1)}}},
		{Name: "dock", KeepOut: true, Area: orb.MultiPolygon{{rectangle(3, 0, 6, 1)}}},
		{Name: "yard", KeepOut: true, Area: orb.MultiPolygon{{rectangle(8, 0, 9, 1)}}},
	}})
	options.Trinary, options.MapIsCostmap = true, true
	c := mustNew(t, grid, options)
	if got, want := c.Row(0), []uint8{40, 255, 254, 254, 254, 254, 254, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	const dock = `the keep-out zone "dock"`
	for x, want := range []string{"", "", "", dock, dock, "", "the keep-out mask", "", ""} {
		if got, ok := c.KeepOutAt(Cell{X: x}); got != want || ok != (want != "") {
			t.Errorf("column %d is in %q (%v), want %q", x, got, ok, want)
		}
	}
	if got := c.Warnings(); len(got) != 1 || !strings.HasPrefix(got[0], `the keep-out zone "yard" lies off the map and`) {
		t.Errorf("got warnings %q, want one about the yard", got)
	}
}

func TestBadSitesAreRefusedAndLoseNothing(t *testing.T) {
	zone := func(ring orb.Ring) Site { return Site{Zones: []Zone{{KeepOut: true, Area: orb.MultiPolygon{{ring}}}}} }
	c := mustNew(t, blank(4, 4, 1), bare(zone(rectangle(0, 0, 1, 1))))
	for want, site := range map[string]Site{
		"2 corners":       zone(orb.Ring{{0, 0}, {1, 1}, {0, 0}}),
		"NaN":             zone(rectangle(0, 0, 1, math.NaN())),
		"limit of 200000": zone(make(orb.Ring, MaxZoneVertices+1)),
		"the cost 0":      {Zones: []Zone{{}}},
		"resolution is 0": {Masks: []*Grid{blank(1, 1, 0)}},
	} {
		if err := c.SetSite(site); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
	if _, kept := c.KeepOutAt(Cell{}); !kept || c.Version() != 1 {
		t.Error("a refused site changed the costmap")
	}
}
