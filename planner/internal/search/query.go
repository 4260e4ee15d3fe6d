package search

import (
	"context"
	"errors"
	"image"

	"gridstar/costmap"
)

// Why a search ends without a route, besides its context.
var (
	ErrUnreachable = errors.New("no route joins the start and the goal")
	ErrOutOfMemory = errors.New("the search needs more memory than it may have")
	ErrOutOfWork   = errors.New("the search used up its work")
)

// Query is one search's input and output. Reusing it reuses its slices.
type Query struct {
	Start, Goal    costmap.Cell   // both passable
	Others         []costmap.Cell // further goals, of which only the tile search knows; the route is to the cheapest of all
	MaxWork        int            // 0 is no bound
	MaxBytes       int            // of what grows as a search goes on; 0 is no bound
	RecordExplored bool
	// Resume allows the engine to build on its latest search: no cost has changed since. The route is
	// as cheap, but may not be the one that a fresh search would pick.
	Resume bool

	Route    []costmap.Cell // every cell from Start to Goal
	Work     int            // cells expanded
	Explored []image.Rectangle

	nextCheck int
}

// Reset clears the output.
func (q *Query) Reset() {
	q.Route, q.Explored, q.Work, q.nextCheck = q.Route[:0], q.Explored[:0], 0, 0
}

// checkInterval is the work between two looks at the context.
const checkInterval = 4096

// Expand accounts for the expansion of an area, and returns an error if the search must stop.
func (q *Query) Expand(ctx context.Context, area image.Rectangle) error {
	if q.RecordExplored {
		q.Explored = append(q.Explored, area)
	}
	return q.Spend(ctx, area.Dx()*area.Dy())
}

// Hold returns an error if a search may not hold so much memory.
func (q *Query) Hold(bytes int) error {
	if q.MaxBytes > 0 && bytes > q.MaxBytes {
		return ErrOutOfMemory
	}
	return nil
}

// Spend accounts for work that takes as long as expanding so many cells, and returns an error if the search must stop.
func (q *Query) Spend(ctx context.Context, cells int) error {
	q.Work += cells
	if q.Work < q.nextCheck {
		return nil
	}
	q.nextCheck = q.Work + checkInterval
	if q.MaxWork > 0 {
		if q.Work > q.MaxWork {
			return ErrOutOfWork
		}
		q.nextCheck = min(q.nextCheck, q.MaxWork+1)
	}
	return ctx.Err()
}

// CellArea returns the rectangle of one cell.
func CellArea(c costmap.Cell) image.Rectangle {
	return image.Rectangle{Min: c, Max: c.Add(costmap.Cell{X: 1, Y: 1})}
}
