package drive

import (
	"context"
	"errors"
	"math"
	"slices"

	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/hybrid"
)

var errUnmended = errors.New("no local search mends the line")

// mend gives the heading search each stretch of a line that is unsafe, or that has less than twice the margin.
func (d *Differential) mend(ctx context.Context, trip *Trip, line *polyline) error {
	const mostWidenings = 1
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
		for widening := 0; ; widening++ {
			first, last := line.stretchAround(i, span*float64(1+3*widening), isTight)
			after := len(line.vertices) - last
			safe, err := d.searchStretch(ctx, trip, line, first, last)
			if err != nil {
				return err
			}
			if safe {
				i = len(line.vertices) - after
				break
			}
			if widening == mostWidenings || first == 0 && after == 1 {
				return errUnmended
			}
		}
	}
	return nil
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
	task.ShunsReverse, task.Effort = true, hybrid.Persistent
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

// searchStretch replaces the vertices between two if the heading search finds a cheaper way, and reports whether the stretch is then safe.
func (d *Differential) searchStretch(ctx context.Context, trip *Trip, line *polyline, first, last int) (safe bool, err error) {
	safe = !math.IsInf(totalCost(line.vertices[first:last+1]), 1)
	if first == last {
		return safe, nil
	}
	task := trip.whole(line.body)
	task.Effort = hybrid.Local
	if safe {
		task.Effort = hybrid.Brief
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
	if foundNothing(err) {
		return safe, nil
	}
	if err != nil {
		return false, err
	}
	vertices := verticesOf(path)
	return len(vertices) > 1 && line.replace(first, last, 0, vertices[:len(vertices)-1]...) || safe, nil
}
