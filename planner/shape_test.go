package planner

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gridstar/costmap"
	"gridstar/planner/internal/searchtest"
)

// walls lists the centres of a planner's lethal cells.
type walls []costmap.Point

func wallsOf(p *Planner) (w walls) {
	g := p.costs.Geometry()
	for i := range g.Width * g.Height {
		if cell := image.Pt(i%g.Width, i/g.Width); p.costs.At(cell) == costmap.Lethal {
			w = append(w, g.Centre(cell))
		}
	}
	return w
}

// clearance is the distance from a polyline to the nearest wall.
func (w walls) clearance(poses ...costmap.Pose) float64 {
	least := math.Inf(1)
	for i, pose := range poses {
		a, b := pose.Point(), poses[min(i+1, len(poses)-1)].Point()
		along := b.Sub(a)
		for _, wall := range w {
			if to := wall.Sub(a); to.Dot(to) < 2*(least*least+along.Dot(along)) {
				t := min(1, max(0, to.Dot(along)/max(along.Dot(along), 1e-30)))
				least = min(least, wall.Distance(a.Lerp(b, t)))
			}
		}
	}
	return least
}

func sampledCost(p *Planner, poses []costmap.Pose) float64 {
	cost := 0.0
	for i := 1; i < len(poses); i++ {
		const steps = 40
		a, b := poses[i-1].Point(), poses[i].Point()
		for step := range steps {
			cell, _ := p.costs.Geometry().CellAt(a.Lerp(b, (float64(step)+0.5)/steps))
			weight := 1.0 // of a blocked cell beside an end
			if p.router.model.Open(cell) {
				weight = p.router.model.Weight[p.costs.At(cell)]
			}
			cost += weight * a.Distance(b) / steps
		}
	}
	return cost
}

func sharpestTurn(poses []costmap.Pose) float64 {
	sharpest := 0.0
	for i := 1; i < len(poses)-1; i++ {
		sharpest = max(sharpest, angleBetween(poses[i-1].Yaw, poses[i].Yaw))
	}
	return sharpest
}

// randomWorld returns a map at any place, with a disc robot of any size.
func randomWorld(random *rand.Rand) (*costmap.Grid, costmap.Options) {
	grid := searchtest.Grid(random, 60, random.IntN(3) == 0)
	grid.Resolution = 0.05
	if random.IntN(2) == 0 {
		grid.Origin = costmap.Pose{X: random.NormFloat64() * 100, Y: random.NormFloat64() * 100, Yaw: random.NormFloat64()}
	}
	body := unpadded(float64(random.IntN(3))*random.Float64()*0.1, random.Float64()*0.5)
	body.CostScalingFactor, body.InflateAroundUnknown = random.Float64()*12, random.IntN(8) == 0
	return grid, body
}

// randomPose returns a pose anywhere in a cell, and often on its border.
func randomPose(random *rand.Rand, g costmap.Geometry) costmap.Pose {
	within := func() float64 { return []float64{0, 0.5, random.Float64(), random.Float64()}[random.IntN(4)] }
	cell := searchtest.Cell(random, g)
	at := g.Frame().ToWorld(costmap.Point{X: float64(cell.X) + within(), Y: float64(cell.Y) + within()})
	return costmap.Pose{X: at.X, Y: at.Y, Yaw: random.Float64()*6 - 3}
}

func TestRandomPathsAreSafeAndFoundWheneverAFloodFillFindsOne(t *testing.T) {
	paths, unsmoothed := 0, 0
	searchtest.Seeds(t, 3000, func(t *testing.T, random *rand.Rand) {
		grid, body := randomWorld(random)
		allowUnknown := !body.InflateAroundUnknown && random.IntN(4) == 0
		p := build(t, grid, body, func(o *Options) { o.AllowUnknown = allowUnknown })
		rough := build(t, grid, body, func(o *Options) { o.AllowUnknown, o.Smooth = allowUnknown, false })
		walls := wallsOf(p)
		for range 4 {
			request := Request{Start: randomPose(random, grid.Geometry), Goal: randomPose(random, grid.Geometry)}
			start, startOnMap := grid.CellAt(request.Start.Point())
			goal, goalOnMap := grid.CellAt(request.Goal.Point())
			if !startOnMap || !goalOnMap || !p.router.model.Open(start) || !p.router.model.Open(goal) ||
				min(walls.clearance(request.Start), walls.clearance(request.Goal)) < body.RobotRadius+1e-6 {
				continue
			}
			if !flood(p, start)[goal] {
				_ = mustFail(t, p, request, ErrNoPath)
				continue
			}
			path, route := mustPlan(t, p, request), mustPlan(t, rough, request)
			poses := path.Poses
			paths++
			if len(poses) > 20 && slices.Equal(poses, route.Poses) && sharpestTurn(poses[2:len(poses)-2]) > 0.5 {
				unsmoothed++
			}
			if poses[0].Point().Distance(request.Start.Point()) > 1e-6 || poses[len(poses)-1] != request.Goal {
				t.Fatalf("%+v: the path runs from %v to %v", request, poses[0], poses[len(poses)-1])
			}
			clearance := walls.clearance(poses...)
			if least := body.RobotRadius; clearance < least-1e-6 {
				t.Fatalf("%+v: clearance %v, want at least %v", request, clearance, least)
			}
			if want := min(clearance, float64(p.costs.Reach())*0.05); math.Abs(path.MinClearance-want) > 1e-6 {
				t.Fatalf("%+v: reported clearance %v, want %v", request, path.MinClearance, want)
			}
			inUnknown := slices.ContainsFunc(route.Cells, func(c costmap.Cell) bool { return p.costs.At(c) == costmap.Unknown })
			if got, most := sampledCost(p, poses), sampledCost(p, route.Poses); got > most*1.002+0.005 && !inUnknown {
				t.Fatalf("%+v: smoothing raised the cost from %v to %v", request, most, got)
			}
			for i := 1; i < len(poses) && len(poses) > 2; i++ {
				step := poses[i].Point().Sub(poses[i-1].Point())
				if step == (costmap.Point{}) && angleBetween(poses[i-1].Yaw, poses[i].Yaw) > 1.5 {
					continue // half of a half turn
				}
				if length := math.Hypot(step.X, step.Y); length < 0.001 || length > 0.076 || angleBetween(poses[i-1].Yaw, math.Atan2(step.Y, step.X)) > 1e-3 {
					t.Fatalf("%+v: step %d is %v m from %v to %v", request, i, length, poses[i-1], poses[i])
				}
			}
		}
	})
	if paths < 3000 || unsmoothed > 0 {
		t.Errorf("of %d paths, %d failed the check when smoothed", paths, unsmoothed)
	}
}

func TestEndsAreExactWithNoHook(t *testing.T) {
	p := build(t, blank(8, 8, 1), unpadded(0, 0))
	request := between(0.9, 0.2, 3.2, 4.9)
	request.Tolerance = 0.01
	poses := mustPlan(t, p, request).Poses
	if poses[0].Point() != request.Start.Point() || poses[len(poses)-1] != request.Goal || sharpestTurn(poses) > 1e-9 {
		t.Errorf("the path is not the straight line: %v", poses)
	}
}

func TestCornersAreRoundAndSpacingIsEven(t *testing.T) {
	grid := blank(200, 160, 0.05)
	wall(grid, 98, 0, 102, 110)
	for spacing, want := range map[float64]float64{0: 0.05, 0.02: 0.02, 0.1: 0.1} {
		poses := mustPlan(t, build(t, grid, costmap.DefaultOptions(), func(o *Options) { o.PoseSpacing = spacing }), between(4, 1, 6, 1)).Poses
		for i := 1; i < len(poses); i++ {
			if step := poses[i].Point().Distance(poses[i-1].Point()); math.Abs(step-want) > 0.02*want {
				t.Fatalf("spacing %v: step %d is %v m", spacing, i, step)
			}
		}
		if turn := sharpestTurn(poses); turn > 0.1+want/0.25 {
			t.Errorf("spacing %v: a turn of %v rad is tighter than a circle of 0.25 m", spacing, turn)
		}
	}
}

func TestShortCutsDoNotGrazeACornerThereIsRoomToAvoid(t *testing.T) {
	grid := blank(800, 400, 0.05)
	wall(grid, 400, 0, 402, 204)
	if path := mustPlan(t, build(t, grid, unpadded(0.2, 0.6)), between(1, 3, 39, 17.5)); path.MinClearance < 0.3 {
		t.Errorf("the path passes the corner at %v m", path.MinClearance)
	}
}

func TestLastHeadingIsTheGoalsOrTheApproach(t *testing.T) {
	grid := blank(100, 40, 0.05)
	wall(grid, 90, 0, 100, 40)
	for _, x := range []float64{3, 4.4} { // the second is too close to the wall, and is moved
		request := Request{Start: costmap.Pose{X: 1, Y: 1.025}, Goal: costmap.Pose{X: x, Y: 1.025, Yaw: 2}, Tolerance: 0.3}
		for approach, want := range map[bool]float64{false: 2, true: 0} {
			p := build(t, grid, costmap.DefaultOptions(), func(o *Options) { o.UseFinalApproachOrientation = approach })
			if poses := mustPlan(t, p, request).Poses; angleBetween(poses[len(poses)-1].Yaw, want) > 1e-6 {
				t.Errorf("goal at x = %v, approach %v: the last pose is %v", x, approach, poses[len(poses)-1])
			}
		}
	}
}

func TestCheckSweepsAPolygon(t *testing.T) {
	grid := blank(100, 100, 0.05)
	wall(grid, 60, 50, 61, 51)
	long := unpadded(0, 0)
	long.Footprint = []costmap.Point{{X: 0.8, Y: 0.1}, {X: -0.1, Y: 0.1}, {X: -0.1, Y: -0.1}, {X: 0.8, Y: -0.1}}
	p := build(t, grid, long)
	turn := func(from, to float64) error {
		return p.Check([]costmap.Pose{{X: 2.5, Y: 2.4, Yaw: from}, {X: 2.5, Y: 2.5, Yaw: to}})
	}
	if err := turn(math.Pi/2, math.Pi); err != nil {
		t.Errorf("turning away from the post: %v", err)
	}
	if err := turn(math.Pi/2, -1); !errors.Is(err, ErrNoPath) || !strings.Contains(err.Error(), "(3.03, 2.53)") {
		t.Errorf("turning through the post gave error %v", err)
	}
}

func TestPathTakesTheMiddleOfATightGap(t *testing.T) {
	grid := blank(160, 100, 0.05)
	wall(grid, 70, 0, 90, 44)
	wall(grid, 70, 56, 90, 100) // 0.6 m for a robot that needs 0.54 m, with no cell's centre in the middle
	for _, y := range []float64{1, 2.2, 4} {
		if path := mustPlan(t, build(t, grid, costmap.DefaultOptions()), between(1, y, 7, y+0.3)); path.BodyClearance < 0.07 {
			t.Errorf("from y = %v the clearance is %v of a possible 0.08", y, path.BodyClearance)
		}
	}
}
