package planner

import (
	"context"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gridstar/costmap"
	"gridstar/planner/internal/searchtest"
)

func TestShortCutsMatchAFreshClassicSearch(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	searchtest.Seeds(t, 120, func(t *testing.T, random *rand.Rand) {
		grid, body := randomWorld(random)
		algorithm := AlgorithmAuto
		if random.IntN(3) == 0 {
			grid, body = searchtest.Grid(random, 60, false), unpadded(0, 0)
			algorithm = []Algorithm{AlgorithmAuto, AlgorithmJPS}[random.IntN(2)]
		}
		p := build(t, grid, body, func(o *Options) { o.Algorithm, o.Landmarks = algorithm, random.IntN(6)-1 })
		request := Request{Goal: randomPose(random, grid.Geometry)}
		var path Path
		for range 30 {
			switch random.IntN(10) {
			case 0, 1:
				corner := searchtest.Cell(random, grid.Geometry)
				area := image.Rectangle{corner, corner.Add(image.Pt(random.IntN(20), random.IntN(20)))}.Intersect(grid.Bounds())
				value := []int8{0, 0, 40, 100, 100, -1}[random.IntN(6)]
				fill(grid, area, value)
				if err := p.costs.Patch(area, slices.Repeat([]int8{value}, area.Dx()*area.Dy())); err != nil {
					t.Fatal(err)
				}
			case 2, 3:
				if err := p.Prepare(t.Context()); err != nil {
					t.Fatal(err)
				}
			case 4:
				_ = p.Prepare(stopped)
			case 5:
				request.Goal = randomPose(random, grid.Geometry)
			case 6:
				p = p.Fork()
			}
			if request.Start = randomPose(random, grid.Geometry); len(path.Poses) > 0 && random.IntN(2) == 0 {
				request.Start = path.Poses[random.IntN(len(path.Poses))]
			}
			want, wantErr := build(t, grid, body, func(o *Options) { o.Algorithm = AlgorithmClassic }).Plan(t.Context(), request)
			var err error
			if path, err = p.Replan(t.Context(), request, path, 0); StatusOf(err) != StatusOf(wantErr) || math.Abs(path.Cost-want.Cost) > want.Cost*1e-3 {
				t.Fatalf("%+v: cost %v and error %v, want %v and %v", request, path.Cost, err, want.Cost, wantErr)
			}
		}
	})
}

func TestKnownMapAnswersWithLittleWork(t *testing.T) {
	grid := blank(400, 400, 0.05)
	wall(grid, 200, 0, 202, 350)
	wall(grid, 0, 380, 400, 382)
	p := build(t, grid, costmap.DefaultOptions())
	if err := p.Prepare(t.Context()); err != nil {
		t.Fatal(err)
	}
	if path, err := p.Plan(t.Context(), between(1, 1, 1, 19.6)); StatusOf(err) != StatusNoPath || path.Work > 0 {
		t.Errorf("a sealed goal took work %d, with error %v", path.Work, err)
	}
	request := between(5, 1, 15, 1)
	fresh := mustPlan(t, p, request)
	moved := grid.Centre(fresh.Cells[30])
	request.Start = costmap.Pose{X: moved.X, Y: moved.Y}
	if path, err := p.Replan(t.Context(), request, fresh, 0); err != nil || path.Work > fresh.Work/10 {
		t.Errorf("a moved robot took work %d after %d, with error %v", path.Work, fresh.Work, err)
	}
}

func TestLandmarksOutliveObstaclesThatComeAndGo(t *testing.T) {
	grid := blank(400, 400, 0.05)
	wall(grid, 200, 0, 202, 350)
	p, request := build(t, grid, costmap.DefaultOptions()), between(9, 1, 11, 1)
	withNone := mustPlan(t, p, request).Work
	for round := range 8 {
		crowded := blank(400, 400, 0.05)
		wall(crowded, 200, 0, 202, 350)
		wall(crowded, 150, 40*round, 160, 40*round+10)
		if err := p.costs.Update(crowded); err != nil {
			t.Fatal(err)
		}
		if round < 3 {
			_ = p.Prepare(t.Context()) // the work shows it
		} else if work := mustPlan(t, p, request).Work; work > withNone/2 {
			t.Errorf("round %d took work %d, and %d with no tables", round, work, withNone)
		}
	}
	door := image.Rect(200, 10, 202, 40)
	if err := p.costs.Patch(door, make([]int8, door.Dx()*door.Dy())); err != nil || mustPlan(t, p, request).Length > 3 || p.router.tables.landmarks != nil {
		t.Errorf("a new door is missed, or leaves the landmarks: %v", err)
	}
}

func TestSurveysFollowEachOtherAtFirstAndThenTakeAHundredth(t *testing.T) {
	const survey, hours = 100 * time.Millisecond, 10
	start := time.Unix(1e9, 0)
	now, due, surveys := start, time.Time{}, 0
	for ; now.Before(start.Add(hours * time.Hour)); surveys++ {
		due = NextPrepare(due, now, now.Add(survey))
		now = now.Add(survey)
		if due.After(now) {
			now = due
			if surveys < 10 {
				t.Fatalf("survey %d is followed by a rest", surveys+1)
			}
		}
	}
	if spent := time.Duration(surveys) * survey; spent != hours*time.Hour/100+time.Second {
		t.Errorf("surveys took %v of %d hours", spent, hours)
	}
}

func TestJumpsAreRefusedOnGradedCosts(t *testing.T) {
	grid := blank(40, 40, 0.05)
	wall(grid, 20, 20, 21, 21)
	options := DefaultOptions()
	options.Algorithm = AlgorithmJPS
	if _, err := New(build(t, grid, costmap.DefaultOptions()).costs, options); err == nil || !strings.Contains(err.Error(), "graded costs") {
		t.Errorf("got error %v", err)
	}
}

func TestRecycledPlansAllocateNothing(t *testing.T) {
	grid := blank(200, 200, 0.05)
	wall(grid, 100, 0, 102, 150)
	p := build(t, grid, costmap.DefaultOptions())
	allocations := testing.AllocsPerRun(5, func() {
		path, err := p.Plan(t.Context(), between(1, 1, 9, 1))
		if err != nil {
			t.Fatal(err)
		}
		p.Recycle(path)
	})
	if allocations > 0 {
		t.Errorf("a plan makes %v allocations", allocations)
	}
}
