package main

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"unsafe"

	"gridstar/cmd/gridstar/internal/protocol"
	"gridstar/costmap"
	"gridstar/costmap/mapfile"
)

var errNoMap = errors.New("there is no map yet")

// setMap replaces the map with a file, the request's cells or those in the shared memory.
func (s *session) setMap(fields protocol.Fields) (warnings []string, err error) {
	next := s.setup
	corners, err := fields.Rows("footprint", 2)
	if err != nil {
		return nil, err
	}
	next.footprint = nil
	for _, corner := range corners {
		next.footprint = append(next.footprint, costmap.Point{X: corner[0], Y: corner[1]})
	}
	file := new(mapfile.Map)
	encoding := fields.Text("encoding")
	next.rawCosts = encoding == "costs"
	switch {
	case fields["file"] != nil && encoding == "":
		file, err = mapfile.Load(fields.Text("file"))
	case fields["file"] == nil && (encoding == "occupancy" || next.rawCosts):
		file.Grid, err = s.gridOf(fields)
	default:
		err = errors.New("a map takes either a file or an encoding, which is occupancy or costs")
	}
	if err != nil {
		return nil, err
	}
	if err := s.rebuild(next, file); err != nil {
		return nil, err
	}
	return slices.Concat(file.Warnings, s.world.costs.Warnings()), nil
}

func (s *session) gridOf(fields protocol.Fields) (*costmap.Grid, error) {
	size, sizeErr := fields.Numbers("size", 2)
	resolution, resolutionErr := fields.Numbers("resolution", 1)
	origin, originErr := fields.Numbers("origin", 3)
	if err := cmp.Or(sizeErr, resolutionErr, originErr, checkCounts("size", size)); err != nil {
		return nil, err
	}
	grid := &costmap.Grid{Geometry: costmap.Geometry{Width: int(size[0]), Height: int(size[1]), Resolution: resolution[0], Origin: poseOf(origin)}}
	if err := grid.Geometry.Validate(); err != nil {
		return nil, err
	}
	if fields["cells"] != nil {
		grid.Data = signed(fields.Bytes("cells"))
		return grid, grid.Validate()
	}
	cells, err := s.memory.cells(grid.Width * grid.Height)
	grid.Data = signed(slices.Clone(cells))
	return grid, err
}

// patch replaces a rectangle of the map with the request's cells.
func (s *session) patch(fields protocol.Fields) error {
	area, err := fields.Numbers("area", 4)
	if err := cmp.Or(err, checkCounts("area", area)); err != nil {
		return err
	}
	if s.world == nil {
		return errNoMap
	}
	corner := image.Pt(int(area[0]), int(area[1]))
	return s.world.costs.Patch(image.Rect(0, 0, int(area[2]), int(area[3])).Add(corner), signed(fields.Bytes("cells")))
}

// refresh reads runs of rows from the shared memory again. The costmap finds what differs in them.
func (s *session) refresh(fields protocol.Fields) error {
	runs, err := fields.Rows("rows", 2)
	if err != nil {
		return err
	}
	if s.world == nil {
		return errNoMap
	}
	g, end := s.world.costs.Geometry(), 0.0
	for _, run := range runs {
		if checkCounts("rows", run) != nil || run[0] < end || run[1] < run[0] || run[1] > float64(g.Height) {
			return fmt.Errorf("rows holds the run %v; give whole numbers in rising order, up to %d", run, g.Height)
		}
		end = run[1]
	}
	cells, err := s.memory.cells(g.Width * g.Height)
	if err != nil {
		return err
	}
	for _, run := range runs {
		first, end := int(run[0]), int(run[1])
		if err := s.world.costs.Patch(image.Rect(0, first, g.Width, end), signed(cells[first*g.Width:end*g.Width])); err != nil {
			return err
		}
	}
	return nil
}

// checkCounts refuses numbers that cannot count cells.
func checkCounts(name string, numbers []float64) error {
	for _, number := range numbers {
		if number != math.Trunc(number) || number < 0 || number > costmap.MaxCells {
			return fmt.Errorf("%s holds %v; give whole numbers of cells, from 0", name, number)
		}
	}
	return nil
}

// signed views bytes as the values of a grid.
func signed(cells []byte) []int8 {
	return unsafe.Slice((*int8)(unsafe.Pointer(unsafe.SliceData(cells))), len(cells))
}
