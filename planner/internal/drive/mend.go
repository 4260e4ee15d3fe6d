package drive

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gridstar/planner/internal/body"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/hybrid"
)

var (
	errUnmended = errors.New("no local search mends the line")
	errStuck    = fmt.Errorf("%w: the latest one gave up", errUnmended)
)

// mend gives the heading search each stretch of a line that is unsafe, or that has less than twice the margin.
func (d *Differential) mend(ctx context.Context, trip *Trip, line *polyline) error {
	shape := trip.Rule.Shape
	enough := min(2*trip.Rule.Margin, line.body.Roomy())
	isTight := func(v vertex) bool {
		gap := min(v.turning.Gap, v.driving.Gap)
		return gap == unsafe.Gap || gap < enough && !shape.Round() && trip.Smooth
	}
	if !slices.ContainsFunc(line.vertices, isTight) {
		return nil
	}
	span := max(2*shape.Reach, 4*line.body.Stride, 4)
	line.subdivide(span/2, func(vertex) bool { return true })
	line.changed = true
	for i := 0; i < len(line.vertices); i++ {
		if !isTight(line.vertices[i]) {
			continue
		}
		first, last := line.stretchAround(i, span, isTight)
		after := len(line.vertices) - last
		if err := d.searchStretch(ctx, trip, line, first, last); err != nil {
			return err
		}
		i = len(line.vertices) - after
	}
	return nil
}

// fitRoute returns a safe line along a trip's route, or errUnmended.
func (d *Differential) fitRoute(ctx context.Context, robot *body.Body, trip *Trip) (*polyline, error) {
	line := d.seed(ctx, robot, trip)
	if trip.Smooth {
		line.improve()
	}
	return line, d.mend(ctx, trip, line)
}

// fitDetour follows a fitRoute that got stuck with one round that place, if the way is not long.
func (d *Differential) fitDetour(ctx context.Context, robot *body.Body, trip *Trip) (*polyline, error) {
	route, err := d.search.ShortDetour(ctx, trip.Work, trip.whole(robot))
	if foundNothing(err) {
		return nil, errUnmended
	}
	if err != nil {
		return nil, err
	}
	detour := *trip
	detour.Route = route
	return d.fitRoute(ctx, robot, &detour)
}

// searchWhole returns the line that the heading search finds for a whole trip.
func (d *Differential) searchWhole(ctx context.Context, trip *Trip, task hybrid.Task) (*polyline, error) {
	path, err := d.search.Search(ctx, trip.Work, task)
	if err != nil {
		return nil, err
	}
	line := newPolyline(ctx, task.Body, d.vehicle, trip, path.End.Yaw, verticesOf(path))
	if trip.Smooth {
		line.improve()
	}
	return line, nil
}

// withLessReversing returns a cheaper line than one that backs up a long way, if a slower search finds one.
// The quick searches may reverse down a whole corridor rather than look for a place to turn.
func (d *Differential) withLessReversing(ctx context.Context, trip *Trip, line *polyline) (*polyline, bool) {
	const usualLengths = 5
	reversed := 0.0
	for i := range line.vertices {
		if line.vertices[i].reverse {
			reversed += line.vertices[i].length
		}
	}
	if !d.vehicle.ReversesOnlyWhenTight || reversed <= usualLengths*trip.Rule.Shape.Length {
		return nil, false
	}
	task := trip.whole(line.body)
	task.ShunsReverse, task.MostReverse, task.Effort = true, reversed*3/4, hybrid.Persistent
	other, err := d.searchWhole(ctx, trip, task)
	return other, err == nil && totalCost(other.vertices) < totalCost(line.vertices)
}

// stretchAround returns vertices before and after a tight one that are a span from any, or else the line's ends.
func (l *polyline) stretchAround(tight int, span float64, isTight func(vertex) bool) (first, last int) {
	anchors := func(i int) bool {
		core := l.body.Core(curves.At(l.vertices[i].at, l.vertices[i].yaw)).Floor()
		return !isTight(l.vertices[i]) && core.In(l.body.Rule.Model.Bounds()) && l.body.Rule.Model.Open(core)
	}
	first, last = tight, tight
	for roomy := 0.0; first > 0 && (roomy < span || !anchors(first)); {
		first--
		roomy += l.vertices[first].length
	}
	for roomy := 0.0; last < len(l.vertices)-1 && (roomy < span || !anchors(last)); last++ {
		roomy += l.vertices[last].length
		if isTight(l.vertices[last]) {
			roomy = 0
		}
	}
	return first, last
}

// searchStretch replaces the vertices between two if the heading search finds a cheaper way. It returns errUnmended if the stretch stays unsafe.
func (d *Differential) searchStretch(ctx context.Context, trip *Trip, line *polyline, first, last int) error {
	task := trip.whole(line.body)
	var failure error
	task.Effort, task.ShunsReverse = hybrid.Brief, d.vehicle.ReversesOnlyWhenTight
	if math.IsInf(totalCost(line.vertices[first:last+1]), 1) {
		task.Effort, failure = hybrid.Local, errUnmended
	}
	if first == last {
		return failure
	}
	if v := line.vertices[first]; first > 0 {
		task.Start, task.From = curves.At(v.at, v.yaw-v.turn), line.body.Core(curves.At(v.at, v.yaw)).Floor()
	}
	end := curves.At(line.vertices[last].at, line.vertices[last].yaw)
	if last < len(line.vertices)-1 {
		task.Goals, task.To = []hybrid.Goal{{Pose: end}}, line.body.Core(end).Floor()
	} else {
		task.Goals = slices.DeleteFunc(slices.Clone(trip.Goals), func(g hybrid.Goal) bool { return g.Point() != end.Point() })
	}
	path, err := d.search.Search(ctx, trip.Work, task)
	switch {
	case failure != nil && errors.Is(err, hybrid.ErrGaveUp):
		return errStuck
	case foundNothing(err):
		return failure
	case err != nil:
		return err
	}
	if vertices := verticesOf(path); len(vertices) > 1 && line.replace(first, last, 0, vertices[:len(vertices)-1]...) {
		return nil
	}
	return failure
}
