package planner

import (
	"context"
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"gridstar/costmap"
	"gridstar/planner/internal/searchtest"
)

func mustExplain(t *testing.T, p *Planner, request Request) Explanation {
	t.Helper()
	_, err := p.Plan(t.Context(), request)
	why, ok := p.Explain(t.Context(), request, err)
	if !ok {
		t.Fatalf("%+v: no explanation of %v", request, err)
	}
	return why
}

func keepOutBox(name string, x0, y0, x1, y1 float64) costmap.Zone {
	box := orb.Bound{Min: orb.Point{x0, y0}, Max: orb.Point{x1, y1}}
	return costmap.Zone{Name: name, KeepOut: true, Area: orb.MultiPolygon{box.ToPolygon()}}
}

func TestExplainChoosesTheCause(t *testing.T) {
	// A wall parts two rooms. Its lower opening is so many cells wide, and its upper one is 1 m.
	rooms := func(door int, upper int8, depth int) *costmap.Grid {
		grid := blank(120, 80, 0.05)
		wall(grid, 50, 0, 50+depth, 80)
		fill(grid, image.Rect(50, 15, 50+depth, 15+door), 0)
		fill(grid, image.Rect(50, 50, 50+depth, 70), upper)
		return grid
	}
	dock := []costmap.Zone{keepOutBox("dock", 2.5, 2.5, 2.6, 3.5)}
	across := between(1.025, 1.025, 5.025, 1.025)
	for name, c := range map[string]struct {
		grid    *costmap.Grid
		zones   []costmap.Zone
		request Request
		cause   Cause
		says    string
	}{
		"narrow door":          {rooms(7, 100, 1), nil, across, CauseGap, "0.93) is 0.35 m; the robot needs 0.54 m with its margin, and its body is 0.44 m wide; the nearest"},
		"only the margin":      {rooms(10, 100, 3), nil, across, CauseGap, "is 0.50 m; the robot needs 0.54 m with its margin; its body is 0.44 m wide, so only the margin is in the way"},
		"door before a trek":   {rooms(7, -1, 30), nil, across, CauseGap, "is 0.35 m"},
		"patch before a door":  {rooms(7, -1, 2), nil, across, CauseUnknown, "unknown space at (2.5"},
		"trek before pinhole":  {rooms(1, -1, 30), nil, across, CauseUnknown, "allow_unknown is off"},
		"zone before pinhole":  {rooms(1, 0, 2), dock, across, CauseKeepOut, `by the keep-out zone "dock"; the nearest`},
		"zone and door":        {rooms(7, 0, 2), dock, across, CauseKeepOut, `"dock"; without crossing a keep-out, the gap`},
		"zone that is no bar":  {rooms(7, 100, 2), dock, across, CauseGap, "is 0.35 m"},
		"zones in a row":       {rooms(0, 0, 2), append(dock, keepOutBox("lift", 4, 0, 4.1, 4)), across, CauseKeepOut, `"dock" and the keep-out zone "lift"`},
		"zone on unknown":      {rooms(0, -1, 2), dock, across, CauseSeveral, "cut off"},
		"sealed":               {rooms(0, 100, 2), nil, across, CauseWalled, "walls seal the goal off from the start; the nearest reachable point is (2.23, 1.0"},
		"goal beside the wall": {rooms(0, 100, 2), nil, between(1, 1, 2.375, 1.025), CauseObstacle, "it has 0.12 m; the robot needs 0.22 m"},
		"goal in a zone":       {rooms(0, 0, 2), dock, between(1, 1, 2.55, 3), CauseKeepOut, `inside the keep-out zone "dock"; the nearest`},
		"goal in unknown":      {rooms(0, -1, 30), nil, between(1, 1, 3, 3), CauseUnknown, "is in unknown space"},
		"both in the wall":     {rooms(0, 100, 2), nil, between(2.51, 1, 2.55, 3), CauseObstacle, "the nearest point where the robot fits is (2.23"},
		"start in the wall":    {rooms(0, 100, 2), nil, between(2.55, 1, 5, 1), CauseObstacle, "inside an obstacle; the nearest point with a route to the goal is (2.8"},
	} {
		t.Run(name, func(t *testing.T) {
			body := costmap.DefaultOptions()
			body.Site.Zones = c.zones
			if why := mustExplain(t, build(t, c.grid, body), c.request); why.Cause != c.cause || !strings.Contains(why.Message, c.says) {
				t.Errorf("got %s: %s\nwant %s: %s", why.Cause, why.Message, c.cause, c.says)
			}
		})
	}
}

func TestExplainCrossesAWideUnknownExpanse(t *testing.T) {
	grid := blank(2400, 1100, 0.05)
	fill(grid, image.Rect(20, 0, 2380, 1100), -1)
	request := between(0.5, 5.025, 119.5, 5.025)
	why := mustExplain(t, build(t, grid, costmap.DefaultOptions()), request)
	if why.Cause != CauseUnknown || why.Place.Distance(costmap.Point{X: 1.025, Y: 5.025}) > 1e-9 {
		t.Errorf("got %+v", why)
	}
}

func TestExplainStopsWhenCancelled(t *testing.T) {
	grid := blank(40, 40, 0.05)
	wall(grid, 20, 0, 21, 40)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if why, ok := build(t, grid, costmap.DefaultOptions()).Explain(ctx, between(0.2, 1, 1.8, 1), ErrNoPath); ok {
		t.Errorf("got %+v", why)
	}
}

// floodFrom returns the cells that are joined to a passable one.
func floodFrom(p *Planner, start costmap.Cell) map[costmap.Cell]bool {
	seen := map[costmap.Cell]bool{start: true}
	for queue := []costmap.Cell{start}; len(queue) > 0; queue = queue[1:] {
		for _, move := range p.router.model.Moves()[:4] {
			if next := queue[0].Add(move); !seen[next] && p.router.model.Open(next) {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return seen
}

func TestExplainAgreesWithFloodFills(t *testing.T) {
	const resolution = 0.1
	causes := map[Cause]int{}
	searchtest.Seeds(t, 4000, func(t *testing.T, random *rand.Rand) {
		grid := blank(30+random.IntN(20), 20+random.IntN(20), resolution)
		for range 2 + random.IntN(3) {
			x, y := random.IntN(grid.Width), random.IntN(grid.Height)
			wall(grid, x, 0, x+1+random.IntN(2), grid.Height)
			fill(grid, image.Rect(x-1, y, x+3, y+random.IntN(10)), []int8{0, 0, -1}[random.IntN(3)])
		}
		for range random.IntN(12) {
			grid.Data[random.IntN(len(grid.Data))] = []int8{100, -1}[random.IntN(2)]
		}
		body := costmap.DefaultOptions()
		body.RobotRadius = float64(5+random.IntN(30)) / 100
		body.FootprintPadding = []float64{costmap.HalfCell, 0, costmap.AutoPadding}[random.IntN(3)]
		body.InflateAroundUnknown, body.InflateUnknownAreas = random.IntN(5) == 0, random.IntN(2) == 0
		for _, name := range []string{"a", "b"}[:random.IntN(3)] {
			x, y := 4*random.Float64(), 2*random.Float64()-1
			body.Site.Zones = append(body.Site.Zones, keepOutBox(name, x, y, x+0.3, y+3))
		}
		allowed := !body.InflateAroundUnknown && random.IntN(5) == 0
		variant := func(body costmap.Options, allow bool) *Planner {
			return build(t, grid, body, func(o *Options) { o.AllowUnknown = allow })
		}
		p := variant(body, allowed)
		start, goal := searchtest.Cell(random, grid.Geometry), searchtest.Cell(random, grid.Geometry)
		reached := floodFrom(p, start)
		if !p.router.model.Open(start) || !p.router.model.Open(goal) || reached[goal] {
			return
		}
		from, to := grid.Centre(start), grid.Centre(goal)
		why := mustExplain(t, p, between(from.X, from.Y, to.X, to.Y))
		causes[why.Cause]++

		least := math.Inf(1)
		for cell := range reached {
			least = min(least, grid.Centre(cell).Distance(to))
		}
		if cell, _ := grid.CellAt(why.Nearest); !reached[cell] || why.Nearest.Distance(to) > least+1e-9 {
			t.Errorf("a reachable point is %v m from the goal: %s", least, why.Message)
		}
		fits := func(width float64) bool {
			smaller := body
			smaller.RobotRadius, smaller.FootprintPadding = width/2, costmap.HalfCell
			return floodFrom(variant(smaller, allowed), start)[goal]
		}
		lifted := body
		lifted.Site = costmap.Site{}
		if opens := floodFrom(variant(lifted, allowed), start)[goal]; opens != (why.Cause == CauseKeepOut) {
			t.Errorf("lifting keep-outs opens a route: %v; but %s", opens, why.Message)
		}
		trusting := body
		trusting.InflateAroundUnknown = false
		unknownOpens := floodFrom(variant(trusting, true), start)[goal]
		right := !unknownOpens && !fits(0)
		switch why.Cause { //nolint:exhaustive // the rest claim that no one change helps
		case CauseGap:
			// The width is the true one. Cell centres can lose a robot up to a cell's diagonal of it.
			right = (why.Width < why.Needed) != strings.Contains(why.Message, "too coarse") && fits(max(0, why.Width-1.5*resolution)) && !fits(why.Width+0.01)
		case CauseUnknown:
			right = unknownOpens
		case CauseKeepOut:
			right = true
		}
		if !right {
			t.Errorf("flood fills contradict %q", why.Message)
		}
	})
	for _, cause := range []Cause{CauseGap, CauseUnknown, CauseKeepOut, CauseWalled, CauseSeveral} {
		if causes[cause] < 5 {
			t.Errorf("too few cases of %s: %v", cause, causes)
		}
	}
}
