package planner

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/paulmach/orb"

	"gridstar/costmap"
	"gridstar/planner/internal/searchtest"
	"gridstar/test/safetytest"
)

func box(back, front, side float64) []costmap.Point { return safetytest.Box(front, back, side, side) }

// vehicle is a planner and its judge.
type vehicle struct {
	*Planner
	judge
}

func newVehicle(tb testing.TB, grid *costmap.Grid, model MotionModel, radius float64, outline []costmap.Point, changes ...func(*Options)) vehicle {
	tb.Helper()
	body := costmap.DefaultOptions()
	body.Footprint = outline
	j := judge{grid, body, radius, model != MotionDubins, model == MotionOmni}
	if model == MotionGrid {
		j.radius = 0
	}
	return vehicle{build(tb, grid, body, append(changes, func(o *Options) { o.MotionModel, o.MinimumTurningRadius = model, max(radius, 0.1) })...), j}
}

func neverReversing(o *Options) { o.Reversing = ReversingNever }

func trip(x0, y0, yaw0, x1, y1, yaw1 float64) Request {
	return Request{Start: costmap.Pose{X: x0, Y: y0, Yaw: yaw0}, Goal: costmap.Pose{X: x1, Y: y1, Yaw: yaw1}}
}

// mustDrive returns a path that the judge accepts, and what the judge found.
func (v vehicle) mustDrive(tb testing.TB, request Request) (Path, findings) {
	tb.Helper()
	path := mustPlan(tb, v.Planner, request)
	found, err := v.verdict(request.Start, path.Poses)
	if end := path.Poses[len(path.Poses)-1]; err != nil || end != request.Goal && request.Tolerance == 0 && !v.options.UseFinalApproachOrientation {
		tb.Fatalf("%+v: the path ends at %v; %v", request, end, err)
	}
	if path.BodyClearance > found.leastGap+1e-6 && found.leastGap < 0.3 || path.BodyClearance < found.leastGap-v.grid.Resolution/5 {
		tb.Fatalf("%+v: a body clearance of %v m, want %v", request, path.BodyClearance, found.leastGap)
	}
	return path, found
}

// carved returns a solid map of 5 cm cells with free boxes, given in metres.
func carved(width, height float64, boxes ...[4]float64) *costmap.Grid {
	cells := func(metres float64) int { return int(math.Round(metres / 0.05)) }
	grid := blank(cells(width), cells(height), 0.05)
	fill(grid, grid.Bounds(), 100)
	for _, b := range boxes {
		fill(grid, image.Rect(cells(b[0]), cells(b[1]), cells(b[2]), cells(b[3])), 0)
	}
	return grid
}

var car = box(0.2, 0.8, 0.25)

func TestParallelParking(t *testing.T) {
	street := carved(10, 4, [4]float64{0.2, 1.2, 9.8, 3}, [4]float64{4, 0.5, 5.7, 1.2})
	request := trip(1, 2, 0, 4.55, 0.85, 0)
	if _, found := newVehicle(t, street, MotionReedsShepp, 1, car).mustDrive(t, request); found.cusps == 0 {
		t.Error("it parked without reversing")
	}
	_ = mustFail(t, newVehicle(t, street, MotionDubins, 1, car).Planner, request, ErrNoPath)
}

func TestThreePointTurn(t *testing.T) {
	lane, request := carved(10, 3, [4]float64{0.2, 0.4, 9.8, 2.5}), trip(4, 0.9, 0, 2, 2, math.Pi)
	if _, found := newVehicle(t, lane, MotionReedsShepp, 1, car).mustDrive(t, request); found.cusps != 2 {
		t.Errorf("the turn has %d cusps, want 2", found.cusps)
	}
	_ = mustFail(t, newVehicle(t, lane, MotionDubins, 1, car).Planner, request, ErrNoPath)
}

func bayAndTrip() (*costmap.Grid, Request) {
	return carved(8, 5, [4]float64{0.2, 2, 7.8, 4.8}, [4]float64{3.6, 0.3, 4.4, 2}), trip(1, 3, 0, 4, 0.7, math.Pi/2)
}

func TestReversingIntoABay(t *testing.T) {
	yard, request := bayAndTrip()
	path, found := newVehicle(t, yard, MotionReedsShepp, 1, car).mustDrive(t, request)
	if last := len(path.Poses) - 1; found.cusps != 1 || path.Poses[last-1].Y <= path.Poses[last].Y {
		t.Errorf("%d cusps, and it arrives from %v", found.cusps, path.Poses[last-1])
	}
}

func TestWideSlowCarSidestepsAndFindsANarrowAisle(t *testing.T) {
	floor := carved(16, 12, [4]float64{0.1, 0.1, 15.9, 11.9})
	for _, model := range []MotionModel{MotionDubins, MotionReedsShepp} {
		newVehicle(t, floor, model, 1.8, box(1.01, 0.215, 0.42)).mustDrive(t, trip(8, 6, 0, 8, 7, 0))
		aisle := carved(18, 8, [4]float64{0.1, 0.1, 6, 7.9}, [4]float64{6, 4.5, 12, 5.6}, [4]float64{12, 0.1, 17.9, 7.9})
		newVehicle(t, aisle, model, 1.8, box(0.45, 0.45, 0.31)).mustDrive(t, trip(1.5, 2, 0.5, 16.5, 2, -0.7))
		newVehicle(t, aisle, model, 1.8, box(0.31, 0.31, 0.45)).mustDrive(t, trip(1.5, 2, 0.5, 16.5, 2, -0.7))
	}
}

func TestLongRobotAtATightCorner(t *testing.T) {
	long, request := box(0.75, 0.75, 0.2), trip(1.2, 1, 0, 6, 6, math.Pi/2)
	corner := func(width float64) *costmap.Grid {
		return carved(8, 8, [4]float64{0.2, 1 - width/2, 6 + width/2, 1 + width/2}, [4]float64{6 - width/2, 1, 6 + width/2, 7.8})
	}
	v := newVehicle(t, corner(1), MotionGrid, 0, long)
	if plain := mustPlan(t, build(t, v.grid, unpadded(0.225, 0.55)), request); v.Check(plain.Poses) == nil {
		t.Error("the path of a disc would have done")
	}
	v.mustDrive(t, request)
	err := mustFail(t, newVehicle(t, corner(0.7), MotionGrid, 0, long).Planner, request, ErrNoPath)
	if !strings.Contains(err.Error(), "body does not fit near (") {
		t.Errorf("%q does not name the place", err)
	}
}

func TestOffCentreBodyAtANarrowDoor(t *testing.T) {
	waffle := box(0.205, 0.077, 0.155)
	rooms := func(door float64) *costmap.Grid {
		return carved(4, 3, [4]float64{0.1, 0.1, 1.95, 2.9}, [4]float64{1.9, 1.3, 2.1, 1.3 + door}, [4]float64{2.05, 0.1, 3.9, 2.9})
	}
	request := trip(1.6, 0.5, 1.5, 2.4, 0.5, -1.5)
	newVehicle(t, rooms(0.45), MotionGrid, 0, waffle).mustDrive(t, request)
	_ = mustFail(t, newVehicle(t, rooms(0.35), MotionGrid, 0, waffle).Planner, request, ErrNoPath)
}

func TestTurnsOnTheSpotAtBothEndsAreSwept(t *testing.T) {
	nose := box(0.1, 0.6, 0.15)
	corridor := carved(8, 4, [4]float64{0.1, 1.7, 5, 2.3}, [4]float64{5, 0.1, 7.9, 3.9})
	v := newVehicle(t, corridor, MotionGrid, 0, nose, neverReversing)
	if path, _ := v.mustDrive(t, trip(3, 2, 0, 2, 2, math.Pi)); path.Length < 5 {
		t.Errorf("a path of %v m did not go to the room to turn", path.Length)
	}
	_ = mustFail(t, v.Planner, trip(3, 2, math.Pi, 6, 2, 0), ErrNoPath)
	_ = mustFail(t, v.Planner, trip(6, 2, math.Pi, 3, 2, math.Pi/2), ErrGoalBlocked)

	post := blank(100, 100, 0.05)
	wall(post, 58, 50, 59, 51) // in the way of the shorter turn
	newVehicle(t, post, MotionGrid, 0, nose).mustDrive(t, trip(2.5, 2.5, 1, 2.5, 2.5, -1))
}

func TestBodyThatTouchesAWallMovesOffIt(t *testing.T) {
	room := carved(8, 6, [4]float64{0.5, 0.5, 7.5, 5.5})
	for model, start := range map[MotionModel]costmap.Pose{
		MotionGrid: {X: 0.69, Y: 3}, MotionDubins: {X: 0.69, Y: 3}, MotionReedsShepp: {X: 6.71, Y: 3},
	} {
		v := newVehicle(t, room, model, 1, car)
		path, err := v.Plan(t.Context(), Request{Start: start, Goal: costmap.Pose{X: 4, Y: 2}})
		if err != nil || !strings.Contains(path.Message, "escape") {
			t.Fatalf("%s: %q, with error %v", model, path.Message, err)
		}
		if _, err := v.verdict(path.Poses[2], path.Poses[2:]); err != nil {
			t.Errorf("%s: %v", model, err)
		}
		_ = mustFail(t, v.Planner, trip(7, 3, 0, 4, 2, 0), ErrStartBlocked)
	}
}

func TestBodyStaysOutOfZones(t *testing.T) {
	v := newVehicle(t, blank(200, 120, 0.05), MotionDubins, 1, car)
	zone := orb.Bound{Min: orb.Point{4, 0}, Max: orb.Point{6, 4}}
	if err := v.costs.SetSite(costmap.Site{Zones: []costmap.Zone{{KeepOut: true, Area: orb.MultiPolygon{zone.ToPolygon()}}}}); err != nil {
		t.Fatal(err)
	}
	wall(v.grid, 80, 0, 120, 80) // for the judge alone
	v.mustDrive(t, trip(2.5, 1, 1.5, 7, 1, -1.5))
}

func TestGoalHeadingThatCannotBeEnteredFailsAtOnce(t *testing.T) {
	field := blank(2000, 2000, 0.05)
	wall(field, 1000, 900, 1004, 1100)
	v, request := newVehicle(t, field, MotionDubins, 1, nil), trip(90, 50, math.Pi, 50.6, 50, 0)
	path, err := v.Plan(t.Context(), request)
	if !errors.Is(err, ErrNoPath) || !strings.Contains(err.Error(), "cannot enter the goal") || path.Work > len(field.Data)/10 {
		t.Errorf("work %d, with error %v", path.Work, err)
	}
	request.Tolerance = 1.2
	if path, _ = v.mustDrive(t, request); path.GoalOffset > 1.2 || path.GoalOffset < 0.5 || path.Poses[len(path.Poses)-1].Yaw != 0 {
		t.Errorf("it ends at %v, %v m off", path.Poses[len(path.Poses)-1], path.GoalOffset)
	}
	request.MaxWork = path.Work / 2
	_ = mustFail(t, v.Planner, request, ErrTimeout)
}

func TestCarKeepsItsPathAndIsGivenOneDirectionAtATime(t *testing.T) {
	yard, request := bayAndTrip()
	v := newVehicle(t, yard, MotionReedsShepp, 1, car, func(o *Options) { o.OneDirectionAtATime = true })
	request.CuspTolerance = 0.1
	held, random, parts := mustPlan(t, v.Planner, request), rand.New(rand.NewPCG(1, 1)), 1
	for step := 0; held.Partial || len(held.Poses) > 8; step++ {
		if found, err := v.verdict(held.Poses[0], held.Poses); found.cusps > 0 || err != nil || step > 50 {
			t.Fatalf("step %d: %d cusps; %v", step, found.cusps, err)
		}
		on := held.Poses[min(5, len(held.Poses)-1)]
		request.Start = costmap.Pose{X: on.X + 0.01*random.NormFloat64(), Y: on.Y + 0.01*random.NormFloat64(), Yaw: on.Yaw + 0.02*random.NormFloat64()}
		path, err := v.Replan(t.Context(), request, held, 0.05)
		if err != nil || !path.Kept {
			t.Fatalf("step %d: kept is %v, with error %v", step, path.Kept, err)
		}
		if held.Partial != path.Partial {
			parts++
		}
		held = path
	}
	if parts != 2 || held.Poses[len(held.Poses)-1] != request.Goal {
		t.Errorf("%d parts end at %v", parts, held.Poses[len(held.Poses)-1])
	}
}

func TestRandomRobotsCanDriveTheirPathsWithinTheRule(t *testing.T) {
	solved, tight := map[MotionModel]int{}, 0
	searchtest.Seeds(t, 250, func(t *testing.T, random *rand.Rand) {
		grid, body := safetytest.World(random)
		grid.Origin = costmap.Pose{X: random.NormFloat64(), Y: random.NormFloat64(), Yaw: float64(random.IntN(2)) * random.NormFloat64()}
		model, radius := []MotionModel{MotionGrid, MotionGrid, MotionDubins, MotionReedsShepp, MotionOmni}[random.IntN(5)], 0.0
		if model.isCar() {
			radius = (0.5 + 2*random.Float64()) * safetytest.Reach(body)
		}
		reversing := Reversings()[random.IntN(3)]
		v := vehicle{judge: judge{grid, body, radius, model != MotionDubins && (model != MotionGrid || reversing != ReversingNever), model == MotionOmni}}
		v.Planner = build(t, grid, body, func(o *Options) {
			o.MotionModel, o.MinimumTurningRadius, o.Reversing = model, max(radius, MinTurningRadius), reversing
			o.Smooth, o.PoseSpacing, o.UseFinalApproachOrientation = random.IntN(6) != 0, []float64{0, 0, 0.02, 0.3}[random.IntN(4)], random.IntN(6) == 0
		})
		for range 4 {
			request := Request{Start: randomPose(random, grid.Geometry), Goal: randomPose(random, grid.Geometry), MaxWork: 2_000_000}
			request.Tolerance = 0.4 * float64(random.IntN(2))
			path, err := v.Plan(t.Context(), request)
			if _, refused := errors.AsType[*unsafeError](err); refused {
				t.Fatalf("%s %+v: the drive's path failed the check: %v", model, request, err)
			}
			if err != nil || strings.Contains(path.Message, "escape") {
				continue
			}
			v.mustDrive(t, request)
			if err := errors.Join(v.Check(append([]costmap.Pose{request.Start}, path.Poses...)), v.Track(path).Check()); err != nil {
				t.Fatalf("%s %+v: the published path fails a later check: %v", model, request, err)
			}
			solved[model]++
			if path.BodyClearance < v.costs.Body().Margin*0.9 {
				tight++
			}
		}
	})
	if min(solved[MotionGrid], solved[MotionDubins], solved[MotionReedsShepp], solved[MotionOmni], tight) < 25 {
		t.Errorf("too few cases were solved: %v, of which %d had a tight end", solved, tight)
	}
}

func TestMoreToleranceNeverMovesTheGoalFurther(t *testing.T) {
	field := blank(200, 120, 0.05)
	wall(field, 60, 0, 64, 120)
	v, request := newVehicle(t, field, MotionDubins, 1, car), trip(8, 3, math.Pi, 3.7, 3, 0)
	for _, request.Tolerance = range []float64{1.5, 50, math.Inf(1)} {
		if path, _ := v.mustDrive(t, request); path.GoalOffset > 1.5 {
			t.Errorf("with a tolerance of %v m it ends %v m off", request.Tolerance, path.GoalOffset)
		}
	}
}

func TestCarWithAFreeHeadingDrivesStraightToAGoalInLine(t *testing.T) {
	for model, distances := range map[MotionModel][]float64{MotionDubins: {0, 0.05, 0.3, 3}, MotionReedsShepp: {-0.3, 0, 0.05, 0.3, 3}} {
		v := newVehicle(t, blank(200, 200, 0.05), model, 1, car, func(o *Options) { o.UseFinalApproachOrientation = true })
		for _, ahead := range distances {
			path, _ := v.mustDrive(t, trip(5.01, 5.01, 0.1, 5.01+ahead*math.Cos(0.1), 5.01+ahead*math.Sin(0.1), 3))
			if math.Abs(path.Length-math.Abs(ahead)) > 1e-4 {
				t.Errorf("%s drives %v m to a goal %v m ahead", model, path.Length, ahead)
			}
		}
	}
}

func TestRobotWithItsNoseAtAWallIsToldToBackAway(t *testing.T) {
	room, request := carved(6, 6, [4]float64{0.5, 0.5, 5.5, 5.5}), trip(4.97, 3, 0, 2, 2, 0)
	for _, model := range []MotionModel{MotionGrid, MotionDubins} {
		if err := mustFail(t, newVehicle(t, room, model, 1, box(0.5, 0.5, 0.33), neverReversing).Planner, request, ErrNoPath); !strings.Contains(err.Error(), "back it away") {
			t.Errorf("%s: %q gives no remedy", model, err)
		}
	}
}

func TestHopelessSearchGivesItsMemoryBack(t *testing.T) {
	halls := carved(60, 30, [4]float64{0, 0, 27, 30}, [4]float64{27, 10, 30.6, 10.6}, [4]float64{30, 10, 30.6, 15}, [4]float64{30, 14.4, 33, 15}, [4]float64{33, 0, 60, 30})
	v, request := newVehicle(t, halls, MotionGrid, 0, box(0.75, 0.75, 0.2)), trip(15, 15, 0, 45, 15, 0)
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc >> 20)
	}
	before := live()
	request.MaxWork = 100_000_000
	_ = mustFail(t, v.Planner, request, ErrTimeout)
	if held := live() - before; held > 20 {
		t.Errorf("%d MB are still held", held)
	}
	runtime.KeepAlive(v)
}
