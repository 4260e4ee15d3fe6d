package bridge

import (
	"image"
	"time"

	"gridstar/costmap"
	"gridstar/ros/msg"
)

// publishedValues is what costmap_2d publishes for each cost.
var publishedValues = func() (values [256]int8) {
	for cost := range values {
		values[cost] = costmap.PublishedValue(uint8(cost))
	}
	return values
}()

func publishedCells(costs *costmap.Costmap, area image.Rectangle) []int8 {
	cells := make([]int8, area.Dx()*area.Dy())
	for y := range area.Dy() {
		values := cells[y*area.Dx():][:area.Dx()]
		for x, cost := range costs.Row(area.Min.Y + y)[area.Min.X:][:len(values)] {
			values[x] = publishedValues[cost]
		}
	}
	return cells
}

// Costmap builds the costmap's message, with the values that costmap_2d publishes. It is nil before the first map.
func (b *Bridge) Costmap(now time.Time) *msg.OccupancyGrid {
	costs := b.navigator.Costmap()
	if costs == nil {
		return nil
	}
	return GridMessage(&costmap.Grid{Geometry: costs.Geometry(), Data: publishedCells(costs, costs.Occupancy().Bounds())}, b.mapFrame, now)
}

// CostmapPatch is Costmap for an area. It is nil if none of that is on the map.
func (b *Bridge) CostmapPatch(now time.Time, area image.Rectangle) *msg.OccupancyGridUpdate {
	costs := b.navigator.Costmap()
	if costs == nil {
		return nil
	}
	if area = area.Intersect(costs.Occupancy().Bounds()); area.Empty() {
		return nil
	}
	return &msg.OccupancyGridUpdate{
		Header: msg.Header{Stamp: msg.TimeOf(now), FrameID: b.mapFrame},
		X:      int32(area.Min.X), Y: int32(area.Min.Y), Width: uint32(area.Dx()), Height: uint32(area.Dy()),
		Data: publishedCells(costs, area),
	}
}

// TakeCostmapChange returns what has changed since its last call. A new frame or new cost settings count as reshaping.
func (b *Bridge) TakeCostmapChange() costmap.Change {
	costs := b.navigator.Costmap()
	if costs == nil {
		return costmap.Change{}
	}
	change := costs.ChangesSince(b.takenVersion)
	b.takenVersion = costs.Version()
	return change
}

// Zones returns the zones in force, to be read only. There are none before the first map.
func (b *Bridge) Zones() []costmap.Zone {
	if costs := b.navigator.Costmap(); costs != nil {
		return costs.Options().Site.Zones
	}
	return nil
}
