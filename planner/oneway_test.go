package planner

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gridstar/costmap"
	"gridstar/planner/internal/searchtest"
	"gridstar/test/safetytest"
)

var lane = searchtest.Lane

func setZones(tb testing.TB, p *Planner, zones ...costmap.Zone) {
	tb.Helper()
	if err := p.costs.SetSite(costmap.Site{Zones: zones}); err != nil {
		tb.Fatal(err)
	}
}

func mustKeepToLanes(tb testing.TB, p *Planner, poses []costmap.Pose) {
	tb.Helper()
	for i, pose := range poses[1:] {
		if searchtest.WrongWay(p.costs.Options().Site.Zones, poses[i].Point(), pose.Point()) {
			tb.Fatalf("step %d of %d, from %+v to %+v, goes the wrong way", i+1, len(poses)-1, poses[i], pose)
		}
	}
}

// pointRobot is a planner on random cells of 1 m, half of the time with one-way zones, and the plain search to hold it to.
type pointRobot struct {
	*Planner
	oracle searchtest.Oracle
	random *rand.Rand
}

func newPointRobot(t *testing.T, random *rand.Rand, lanes bool) pointRobot {
	t.Helper()
	grid := searchtest.Grid(random, 70, random.IntN(2) == 0)
	p := build(t, grid, costmap.Options{LethalCostThreshold: 65}, func(o *Options) {
		o.Algorithm = []Algorithm{AlgorithmAuto, AlgorithmTiled, AlgorithmTiled, AlgorithmClassic}[random.IntN(4)]
		o.Connectivity, o.Landmarks = []int{8, 8, 8, 4}[random.IntN(4)], random.IntN(8)
	})
	for range 2 { // tables from before the zones, or after
		if random.IntN(2) == 0 && p.Prepare(t.Context()) != nil {
			t.Fatal("no tables")
		}
		if lanes {
			searchtest.AddLanes(t, random, p.costs)
		}
		lanes = false
	}
	return pointRobot{p, searchtest.NewOracle(p.costs, p.options.rules()), random}
}

// place returns the centre of a cell, which is seldom blocked.
func (r pointRobot) place() (pose costmap.Pose) {
	for range 8 {
		at := costmap.Middle(searchtest.Cell(r.random, r.costs.Geometry()))
		pose = costmap.Pose{X: at.X, Y: at.Y}
		if r.router.model.Open(at.Floor()) {
			break
		}
	}
	return pose
}

func (r pointRobot) optimum(from, to costmap.Pose) float64 {
	if !r.router.model.Open(from.Point().Floor()) || !r.router.model.Open(to.Point().Floor()) {
		return math.Inf(1)
	}
	return r.oracle.To(to.Point().Floor())(from.Point().Floor())
}

// mustCost fails unless a plan has the given cost, or fails if that is infinite.
func (r pointRobot) mustCost(t *testing.T, request Request, want float64) (Path, bool) {
	t.Helper()
	if !r.router.model.Open(request.Start.Point().Floor()) { // it may escape
		return Path{}, false
	}
	path, err := r.Plan(t.Context(), request)
	if (err != nil) != math.IsInf(want, 1) || err == nil && math.Abs(path.Cost-want) > want/1000 {
		t.Fatalf("%+v costs %v, with error %v; want %v", request, path.Cost, err, want)
	}
	if err == nil {
		mustKeepToLanes(t, r.Planner, path.Poses)
	}
	return path, err == nil
}

func TestOneWayRoutesAreThoseOfADirectedDijkstra(t *testing.T) {
	detours, cutOff := 0, 0
	searchtest.Seeds(t, 300, func(t *testing.T, random *rand.Rand) {
		r := newPointRobot(t, random, true)
		for range 5 {
			request := Request{Start: r.place(), Goal: r.place()}
			there, back := r.optimum(request.Start, request.Goal), r.optimum(request.Goal, request.Start)
			if _, found := r.mustCost(t, request, there); found && there > back+1 {
				detours++
			} else if !found && !math.IsInf(back, 1) {
				cutOff++
				if why := mustExplain(t, r.Planner, request); why.Cause != CauseOneWay {
					t.Fatalf("%+v: %+v", request, why)
				}
			}
		}
	})
	if min(detours, cutOff) < 30 {
		t.Errorf("only %d detours, and %d goals cut off", detours, cutOff)
	}
}

// randomVehicle returns any robot on any floor at the origin, and a source of poses at which it has its margin.
func randomVehicle(t *testing.T, random *rand.Rand, changes ...func(*Options)) (vehicle, func() costmap.Pose) {
	t.Helper()
	grid, body := safetytest.World(random)
	grid.Origin = costmap.Pose{}
	model, radius := []MotionModel{MotionGrid, MotionGrid, MotionDubins, MotionReedsShepp, MotionOmni}[random.IntN(5)], 0.0
	if model.isCar() {
		radius = (0.5 + random.Float64()) * safetytest.Reach(body)
	}
	v := vehicle{judge: judge{grid, body, radius, model != MotionDubins, model == MotionOmni}}
	v.Planner = build(t, grid, body, append(changes, func(o *Options) { o.MotionModel, o.MinimumTurningRadius = model, max(radius, MinTurningRadius) })...)
	obstacles := safetytest.Obstacles(grid)
	_, margin := v.size()
	return v, func() (pose costmap.Pose) {
		for range 50 {
			pose = randomPose(random, grid.Geometry)
			if room := margin + 2*grid.Resolution; obstacles.Gap(body, pose, room) >= room {
				break
			}
		}
		return pose
	}
}

// mayDrive returns a path that the judge accepts, if there is one. The check never has to refuse what the stages before it made.
func (v vehicle) mayDrive(t *testing.T, request Request) (Path, bool) {
	t.Helper()
	request.MaxWork = 1_000_000
	path, err := v.Plan(t.Context(), request)
	if _, refused := errors.AsType[*unsafeError](err); refused {
		t.Fatalf("%+v: %v", request, err)
	}
	if err != nil || path.EscapeLength > 0 {
		return path, false
	}
	if _, err := v.verdict(request.Start, path.Poses); err != nil {
		t.Fatalf("%+v: %v", request, err)
	}
	return path, true
}

func TestEveryRobotKeepsToOneWayZones(t *testing.T) {
	solved := map[MotionModel]int{}
	searchtest.Seeds(t, 150, func(t *testing.T, random *rand.Rand) {
		v, pose := randomVehicle(t, random)
		searchtest.AddLanes(t, random, v.costs)
		for range 3 {
			request := Request{Start: pose(), Goal: pose()}
			path, found := v.mayDrive(t, request)
			if !found {
				continue
			}
			solved[v.options.MotionModel]++
			if a := path.basis.allowances; a.start.AnyWay+a.goal.AnyWay > 0 {
				continue
			}
			mustKeepToLanes(t, v.Planner, path.Poses)
			request.Start, request.MaxWork = path.Poses[len(path.Poses)/3], 1_000_000
			request.Start.X += v.grid.Resolution * random.NormFloat64() / 2
			if kept, err := v.Replan(t.Context(), request, path, 0.5); err == nil && kept.Kept && kept.basis.allowances.goal.AnyWay == 0 {
				mustKeepToLanes(t, v.Planner, kept.Poses)
			}
		}
	})
	if min(solved[MotionGrid], solved[MotionDubins], solved[MotionReedsShepp], solved[MotionOmni]) < 15 {
		t.Errorf("too few cases were solved: %v", solved)
	}
}

func everyDrive(t *testing.T, grid *costmap.Grid, test func(*testing.T, vehicle), changes ...func(*Options)) {
	t.Helper()
	for name, v := range map[string]vehicle{
		"disc":        newVehicle(t, grid, MotionGrid, 0, nil, changes...),
		"rectangle":   newVehicle(t, grid, MotionGrid, 0, box(0.5, 0.5, 0.33), changes...),
		"omni":        newVehicle(t, grid, MotionOmni, 0, box(0.4, 0.4, 0.3), changes...),
		"reeds_shepp": newVehicle(t, grid, MotionReedsShepp, 0.8, box(0.15, 0.65, 0.2), changes...),
	} {
		t.Run(name, func(t *testing.T) { test(t, v) })
	}
}

func TestTwoLanesSideBySideKeepRight(t *testing.T) {
	everyDrive(t, walled(20, 4, 0.05), func(t *testing.T, v vehicle) {
		setZones(t, v.Planner, lane("east", 4, 0, 16, 2, 0), lane("west", 4, 2, 16, 4, 180))
		for request, side := range map[*Request]float64{new(trip(1.5, 3, 0, 18.5, 3, 0)): -1, new(trip(18.5, 1, math.Pi, 1.5, 1, math.Pi)): 1} {
			path, _ := v.mustDrive(t, *request)
			mustKeepToLanes(t, v.Planner, path.Poses)
			if middle := path.Poses[len(path.Poses)/2]; (middle.Y-2)*side <= 0 || path.Length > 18 {
				t.Errorf("it passes %v, in %v m", middle, path.Length)
			}
		}
	})
}

func TestARobotInAnAisleGoesRoundTheBlockForAGoalBehindIt(t *testing.T) {
	everyDrive(t, walled(14, 7, 0.05, [4]float64{3, 2, 11, 5}), func(t *testing.T, v vehicle) {
		request := trip(8.01, 1.02, 0, 6, 1, 0)
		direct, _ := v.mustDrive(t, request)
		setZones(t, v.Planner, lane("aisle 1", 3, 0, 11, 2, 0))
		if err := v.Track(direct).Check(); err == nil || !strings.Contains(err.Error(), `against the one-way zone "aisle 1"`) {
			t.Errorf("the earlier path's check gives %v", err)
		}
		round, _ := v.mustDrive(t, request)
		mustKeepToLanes(t, v.Planner, round.Poses)
		if round.Length < 20 || round.Length > 28 {
			t.Errorf("the way round is %v m", round.Length)
		}

		setZones(t, v.Planner, lane("aisle 1", 3, 0, 11, 2, 0), lane("aisle 2", 3, 5, 11, 7, 0))
		if why := mustExplain(t, v.Planner, trip(12.5, 1, 0, 1.5, 1, 0)); why.Cause != CauseOneWay || !strings.Contains(why.Message, `"aisle 1"`) {
			t.Errorf("got %+v", why)
		}
	})
}

func TestARobotThatOvershootsInAnAisleDoesNotGoRoundAgain(t *testing.T) {
	v := newVehicle(t, walled(14, 7, 0.05, [4]float64{3, 2, 11, 5}), MotionGrid, 0, nil)
	setZones(t, v.Planner, lane("", 3, 0, 11, 2, 0))
	request := trip(5.9, 1, 0, 6, 1, 2)
	held, _ := v.mustDrive(t, request)
	request.Start.X, request.CuspTolerance = 6.04, 0.1
	if path, err := v.Replan(t.Context(), request, held, 0.1); err != nil || path.Length > 0.01 {
		t.Errorf("it is to drive %v m, with error %v", path.Length, err)
	}
}

func TestAZoneThatOnlyStopsAManoeuvreIsNamed(t *testing.T) {
	v := newVehicle(t, carved(12, 8, [4]float64{0.2, 4, 11.8, 7.8}, [4]float64{5.5, 0.2, 6.5, 4}), MotionDubins, 1, car)
	request := trip(6.1, 1, math.Pi/2+0.1, 10, 6, 0)
	v.mustDrive(t, request)
	setZones(t, v.Planner, lane("bay", 5, 0, 7, 4, 0))
	if why := mustExplain(t, v.Planner, request); why.Cause != CauseOneWay || !strings.Contains(why.Message, `went against the one-way zone "bay"`) {
		t.Errorf("got %+v", why)
	}
}

func TestAPolygonThatOvershootsInAnAisleFinishesItsTurn(t *testing.T) {
	v := newVehicle(t, walled(14, 9, 0.05, [4]float64{3, 3, 11, 6}), MotionGrid, 0, box(0.2, 0.4, 0.2))
	setZones(t, v.Planner, lane("", 3, 0, 11, 3, 0))
	request := trip(5, 1.5, 0, 6, 1.5, 2)
	held, _ := v.mustDrive(t, request)
	request.Start.X, request.CuspTolerance = 6.04, 0.1
	for ; request.Start.Yaw < 2; request.Start.Yaw += 0.3 {
		var err error
		if held, err = v.Replan(t.Context(), request, held, 0.1); err != nil || held.Length > 0.01 {
			t.Fatalf("with heading %v it is to drive %v m, with error %v", request.Start.Yaw, held.Length, err)
		}
	}
}
