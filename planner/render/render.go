// Package render draws costmaps and paths: as a picture, or as text for a small maze.
package render

import (
	"fmt"
	"image"
	"image/png"
	"io"
	"math"

	"gridstar/costmap"
	"gridstar/planner"
)

// Scene is what a picture shows. Only Costmap is required.
type Scene struct {
	Costmap *costmap.Costmap
	// TextMap puts grid row 0 at the top, as a maze is typed, and measures in cells.
	// Otherwise row 0 is at the bottom, as in a map's image.
	TextMap  bool
	Explored []image.Rectangle // in cells
	Paths    [][]costmap.Pose
	Expected [][]costmap.Pose // paths to compare with, drawn wider and below Paths
	Approach float64          // the planner's ApproachDistance, which marks the end of each of Paths
	Marks    []Mark
	Why      planner.Explanation // of a failed plan: its place and its nearest point are marked
}

// Mark is a labelled pose. One that lies off the map is left out.
type Mark struct {
	Pose  costmap.Pose
	Kind  MarkKind
	Label string
}

// MarkKind chooses a mark's look.
type MarkKind int

// The kinds of mark.
const (
	Start MarkKind = iota
	Goal
	OnPath     // a place on one of Paths, with no heading
	OnExpected // likewise, on one of Expected
	Via        // a via point that takes any heading
	ViaWithHeading
	OtherGoal // one of several goals, to which the path does not lead
)

// TripMarks returns a mark for each of a trip's via points, numbered from 1, and for each goal but the chosen one.
func TripMarks(trip planner.Request, goalIndex int) (marks []Mark) {
	for i, point := range trip.Via {
		mark := Mark{point.Pose, Via, fmt.Sprintf("via %d", i+1)}
		if point.HasHeading {
			mark.Kind = ViaWithHeading
		}
		marks = append(marks, mark)
	}
	for i := range 1 + len(trip.OtherGoals) {
		if i != goalIndex {
			marks = append(marks, Mark{Pose: trip.GoalAt(i), Kind: OtherGoal})
		}
	}
	return marks
}

// Plan returns the scene of one request and its path, which may be that of a failed plan.
func Plan(costs *costmap.Costmap, request planner.Request, path planner.Path) Scene {
	s := Scene{Costmap: costs, Explored: path.Explored, Marks: []Mark{{request.Start, Start, "start"}}}
	s.Marks = append(s.Marks, TripMarks(request, path.GoalIndex)...)
	s.Marks = append(s.Marks, Mark{request.GoalAt(path.GoalIndex), Goal, "goal"})
	if len(path.Poses) > 0 {
		s.Paths = [][]costmap.Pose{path.Poses}
	}
	return s
}

// Image draws the scene above a legend. It trims the map's unknown border, and scales the rest by a whole factor
// to at most 2048 pixels a side. A pixel that covers several cells shows the highest cost, so no wall is lost.
func (s Scene) Image() (*image.RGBA, error) {
	v := s.view()
	picture := image.NewRGBA(v.page)
	v.paintCells(picture, s.Costmap, s.Explored)
	pen, err := newPen(picture, v)
	if err != nil {
		return nil, fmt.Errorf("render: %w", err)
	}
	for _, lane := range v.lanes(s.Costmap) {
		pen.arrows(lane)
	}
	if len(s.Paths) == 1 {
		pen.bodies(s.Paths[0], s.Costmap.Options().Footprint)
	}
	pen.paths(s.Paths, s.Expected, math.Abs(s.Approach))
	var captions []caption
	for _, mark := range s.Marks {
		captions = append(captions, pen.mark(mark))
	}
	for _, c := range append(captions, pen.cause(s.Why, s.Costmap.Options().Unit()), pen.nearest(s.Why)) {
		pen.label(c)
	}
	pen.legend(s.TextMap)
	return picture, nil
}

// WritePNG writes Image as a PNG.
func (s Scene) WritePNG(w io.Writer) error {
	picture, err := s.Image()
	if err != nil {
		return err
	}
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture)
}
