package costmap

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/paulmach/orb"
)

// MaxZoneVertices is the limit on the vertices of all of a site's zones together.
const MaxZoneVertices = 200_000

// MaxOneWayZones is the limit on a site's one-way zones.
const MaxOneWayZones = 1000

// maxCoordinate, in metres, is beyond any projection of the Earth and keeps the arithmetic of zones and origins exact enough.
const maxCoordinate = 1e9

// Site holds the rules that people lay over a map, in the map's frame. They only add cost, and do so
// before inflation. A costmap keeps the masks and zones that it is given: do not change them afterwards.
type Site struct {
	// Masks are occupancy grids of any geometry. A map cell takes the highest cost of the mask cells that
	// overlap it. Their unknown cells add nothing.
	Masks []*Grid
	Zones []Zone
}

// Zone applies a rule to every cell that its area overlaps.
type Zone struct {
	Name    string           // for messages; may be empty
	Area    orb.MultiPolygon // rings may be open or closed, and wind either way
	KeepOut bool             // the cells are lethal, whatever Cost is
	Cost    uint8            // the least cost of the cells, up to MaxGraded; unknown cells stay unknown

	OneWay  bool    // no step of the robot's base in the cells has a component against Heading
	Heading float64 // radians, anticlockwise from the map's x axis
}

// Validate names the first mask or zone that cannot be used.
func (s Site) Validate() error {
	for i, mask := range s.Masks {
		if mask == nil {
			return fmt.Errorf("%s is nil", s.maskName(i))
		}
		if err := mask.Validate(); err != nil {
			return fmt.Errorf("%s: %w", s.maskName(i), err)
		}
	}
	vertices, oneWay := 0, 0
	for i, zone := range s.Zones {
		if zone.OneWay {
			oneWay++
		}
		if oneWay > MaxOneWayZones {
			return fmt.Errorf("there are more than the limit of %d one-way zones; join those of one heading in a MultiPolygon", MaxOneWayZones)
		}
		if zone.OneWay && !finite(zone.Heading) {
			return fmt.Errorf("%s has the heading %v", s.zoneName(i), zone.Heading)
		}
		if !zone.KeepOut && (zone.Cost == Free && !zone.OneWay || zone.Cost > MaxGraded) {
			return fmt.Errorf("%s has the cost %d; give 1 to %d, or make it a keep-out", s.zoneName(i), zone.Cost, MaxGraded)
		}
		for _, polygon := range zone.Area {
			for _, ring := range polygon {
				if vertices += len(ring); vertices > MaxZoneVertices {
					return fmt.Errorf("the zones have more than the limit of %d vertices; simplify them, or draw a keep-out mask", MaxZoneVertices)
				}
				if err := validateRing(ring); err != nil {
					return fmt.Errorf("%s %w", s.zoneName(i), err)
				}
			}
		}
	}
	return nil
}

func validateRing(ring orb.Ring) error {
	corners := len(ring)
	if corners > 1 && ring[0] == ring[corners-1] {
		corners--
	}
	if corners < 3 {
		return fmt.Errorf("has a ring of %d corners; give 3 or more", corners)
	}
	for _, p := range ring {
		if far := math.Abs(p[0]) + math.Abs(p[1]); !finite(far) || far > maxCoordinate {
			return fmt.Errorf("has the corner %v; give metres in the map's frame", p)
		}
	}
	return nil
}

const keepOutMask = "the keep-out mask"

func (s Site) maskName(i int) string {
	if len(s.Masks) == 1 {
		return keepOutMask
	}
	return fmt.Sprintf("keep-out mask %d", i+1)
}

func (s Site) zoneName(i int) string {
	zone, kind := s.Zones[i], "the zone"
	if zone.KeepOut {
		kind = "the keep-out zone"
	} else if zone.OneWay {
		kind = "the one-way zone"
	}
	if zone.Name == "" {
		return fmt.Sprintf("%s number %d", kind, i+1)
	}
	return fmt.Sprintf("%s %.80q", kind, zone.Name)
}

// SetSite replaces the site's rules, and repaints only the places where they differ.
// On an error the costmap stays as it was.
func (c *Costmap) SetSite(site Site) error {
	if err := site.Validate(); err != nil {
		return err
	}
	c.options.Site = site
	fresh := newOverlay(c.options, c.Geometry())
	c.overlay.missed = fresh.missed
	c.overlay.rows = slices.Clone(c.overlay.rows) // snapshots share them
	if c.overlay.rows == nil {
		c.overlay.rows = make([]overlayRow, len(fresh.rows))
	}
	blank := make([]uint8, c.occupancy.Width)
	c.repaint(image.Rect(0, 0, len(blank), len(c.overlay.rows)), func(y int, blocks []damage) {
		was, now := c.overlay.rows[y], fresh.row(y)
		markDifferences(y, was.costsOr(blank), now.costsOr(blank), nil, blocks)
		c.overlay.rows[y] = now
	})
	if fresh.lanes.sameAs(c.overlay.lanes) {
		fresh.lanes = c.overlay.lanes
	} else {
		c.history.record(Change{Area: c.occupancy.Bounds(), Cheaper: true})
	}
	c.overlay = fresh
	return c.twin.apply(func(twin *Costmap) error { return twin.SetSite(site) })
}

// KeepOutAt reports whether a cell is lethal only because of a mask or a zone, and names that for a person.
// The map itself may hold anything but an obstacle there, unknown space included.
func (c *Costmap) KeepOutAt(cell Cell) (name string, ok bool) {
	if !cell.In(c.occupancy.Bounds()) || c.raster.At(cell) != Lethal || c.OwnCost(cell) == Lethal {
		return "", false
	}
	for _, span := range c.overlay.row(cell.Y).keepOuts {
		if span.from <= cell.X && cell.X < span.to {
			return span.name, true
		}
	}
	return keepOutMask, true
}
