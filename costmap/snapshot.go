package costmap

// Snapshot returns a costmap with the same costs and history, which updates to this one leave alone. So one goroutine may
// search it while another updates this one. An earlier snapshot of this costmap, which nothing reads any more, is
// brought up to date and returned, in time that follows the size of the changes. earlier may be nil.
func (c *Costmap) Snapshot(earlier *Costmap) *Costmap {
	s := earlier
	if s == nil || s.original != c {
		s = &Costmap{original: c}
	}
	change := c.ChangesSince(s.Version())
	s.options, s.overlay, s.history = c.options, c.overlay, c.history
	if change.Reshaped {
		s.ownCosts, s.body, s.areaSide, s.inflation, s.specks = c.ownCosts, c.body, c.areaSide, c.inflation, c.specks
		s.occupancy, s.raster = *c.occupancy.clone(), c.raster.Clone()
		s.walls, s.notFree, s.sensed = c.walls.clone(), c.notFree.clone(), c.sensed.clone()
		s.obstacles = s.walls
		if c.options.UnknownIsObstacle() {
			s.obstacles = c.obstacles.clone()
		}
		return s
	}
	if s.sensed.words == nil {
		s.sensed = c.sensed.clone()
	}
	area, width := change.Area, c.occupancy.Width
	for y := area.Min.Y; y < area.Max.Y; y++ {
		copy(s.Row(y)[area.Min.X:area.Max.X], c.Row(y)[area.Min.X:])
		copy(s.occupancy.Data[y*width:][area.Min.X:area.Max.X], c.occupancy.Data[y*width+area.Min.X:])
		for _, pair := range [...][2]bitmap{{s.walls, c.walls}, {s.obstacles, c.obstacles}, {s.notFree, c.notFree}, {s.sensed, c.sensed}} {
			if pair[0].words != nil {
				copy(pair[0].row(y), pair[1].row(y))
			}
		}
	}
	return s
}
