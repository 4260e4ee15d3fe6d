package planner

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gridstar/costmap"
	"gridstar/planner/internal/searchtest"
	"gridstar/test/safetytest"
)

var fullSizeCar = box(0.9, 3.6, 0.9)

// carPark has two rows of bays on an aisle at y = 8, and a second aisle behind a wall.
func carPark() *costmap.Grid {
	grid := carved(42, 24, [4]float64{0.1, 0.1, 41.9, 23.9})
	wall(grid, 120, 322, 720, 326)
	for bay := range 12 {
		if bay != 3 && bay != 8 {
			wall(grid, 127+50*bay, 8, 163+50*bay, 98)
		}
		if bay != 5 {
			wall(grid, 127+50*bay, 226, 163+50*bay, 316)
		}
	}
	return grid
}

// legs returns the signed length of each stretch between cusps.
func legs(poses []costmap.Pose) (lengths []float64) {
	for i, to := range poses[1:] {
		step := to.Point().Sub(poses[i].Point())
		length := math.Copysign(math.Hypot(step.X, step.Y), step.X*math.Cos(to.Yaw)+step.Y*math.Sin(to.Yaw))
		if len(lengths) == 0 || lengths[len(lengths)-1]*length < 0 {
			lengths = append(lengths, 0)
		}
		lengths[len(lengths)-1] += length
	}
	return lengths
}

func TestReversingIsNeverDearerThanGoingForward(t *testing.T) {
	forward, reversing := newVehicle(t, carPark(), MotionDubins, 4.5, fullSizeCar), newVehicle(t, carPark(), MotionReedsShepp, 4.5, fullSizeCar)
	requests, random, compared := []Request{trip(20, 8, 0, 20, 19, math.Pi)}, rand.New(rand.NewPCG(1, 1)), 0
	for range 8 {
		end := func() costmap.Pose {
			return costmap.Pose{X: 8 + 26*random.Float64(), Y: []float64{8, 19.5}[random.IntN(2)], Yaw: math.Pi * float64(random.IntN(2))}
		}
		requests = append(requests, Request{Start: end(), Goal: end(), MaxWork: 20_000_000})
	}
	for _, request := range requests {
		path, _ := reversing.mustDrive(t, request)
		const perCusp = 3 * 4.5
		penalties := -perCusp
		for _, leg := range legs(path.Poses) {
			if penalties += perCusp - min(leg, 0); leg < -13.6 || math.Abs(leg) < 0.2 {
				t.Errorf("%+v has a leg of %v m", request, leg)
			}
		}
		if extra := path.Cost - path.Length - penalties; extra < -1e-6 || extra > 1 {
			t.Errorf("%+v costs %v, with a length of %v and penalties of %v", request, path.Cost, path.Length, penalties)
		}
		if ahead, err := forward.Plan(t.Context(), request); err == nil {
			if compared++; path.Cost > ahead.Cost+1e-9 {
				t.Errorf("%+v costs %v, and only %v going forward", request, path.Cost, ahead.Cost)
			}
		}
	}
	if compared < 3 {
		t.Errorf("only %d trips can be driven forward", compared)
	}
}

func TestAReversingCarFindsATightWayForwardIntoABay(t *testing.T) {
	request := trip(25.1, 19.5, math.Pi, 14.75, 4.2, -math.Pi/2)
	path, _ := newVehicle(t, carPark(), MotionReedsShepp, 4.5, fullSizeCar).mustDrive(t, request)
	if ahead := mustPlan(t, newVehicle(t, carPark(), MotionDubins, 4.5, fullSizeCar).Planner, request); path.Cost > ahead.Cost+1e-9 {
		t.Errorf("it costs %v, and only %v going forward", path.Cost, ahead.Cost)
	}
}

func TestACarsAnswerDoesNotDependOnTablesOrEarlierPlans(t *testing.T) {
	busy := newVehicle(t, carPark(), MotionReedsShepp, 4.5, fullSizeCar)
	if err := busy.Prepare(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, request := range []Request{trip(26.3, 19, 0, 14.8, 8, math.Pi), trip(30, 8, 0, 14.8, 8, math.Pi), trip(14.75, 4.2, -math.Pi/2, 30, 19.5, 0)} {
		alone := mustPlan(t, newVehicle(t, carPark(), MotionReedsShepp, 4.5, fullSizeCar).Planner, request)
		if again, err := busy.Replan(t.Context(), request, Path{}, 0); err != nil || !slices.Equal(again.Poses, alone.Poses) {
			t.Errorf("%+v is %v m alone, and %v m after others; %v", request, alone.Length, again.Length, err)
		}
	}
}

func TestTurningRoundInAStreetTakesFewCusps(t *testing.T) {
	street := blank(600, 80, 0.1)
	wall(street, 0, 0, 600, 10)
	wall(street, 0, 70, 600, 80)
	if _, found := newVehicle(t, street, MotionReedsShepp, 5, box(1, 3.7, 0.92)).mustDrive(t, trip(28, 2.5, 0, 32.47, 2.78, math.Pi)); found.cusps > 9 {
		t.Errorf("the turn has %d cusps", found.cusps)
	}
}

func TestTakingWallsAwayLosesNoPath(t *testing.T) {
	solved := 0
	for _, width := range []float64{0.7, 0.8, 0.9} {
		for _, aside := range []float64{0.5, 1, 2} {
			dogLeg := [][4]float64{{1, 9, 13, 9 + width}, {13 - width, 9, 13, 9 + aside + width}, {13 - width, 9 + aside, 24, 9 + aside + width}}
			rooms := append([][4]float64{{0.1, 0.1, 11, 19.9}, {14.3, 0.1, 24.9, 19.9}}, dogLeg...)
			request, long := trip(3, 9+width/2, 0, 22, 9+aside+width/2, 0), box(0.15, 0.65, 0.2)
			if _, err := newVehicle(t, carved(25, 20, dogLeg...), MotionReedsShepp, 0.8, long).Plan(t.Context(), request); err == nil {
				newVehicle(t, carved(25, 20, rooms...), MotionReedsShepp, 0.8, long).mustDrive(t, request)
				solved++
			}
		}
	}
	if solved < 6 {
		t.Errorf("only %d dog-legs were passed", solved)
	}
}

func TestAToleranceSparesACarALoop(t *testing.T) {
	for _, model := range []MotionModel{MotionDubins, MotionReedsShepp} {
		v, request := newVehicle(t, blank(200, 200, 0.05), model, 0.8, car), trip(5, 5, 0, 5.3, 5.04, 0)
		if exact, _ := v.mustDrive(t, request); exact.GoalOffset != 0 {
			t.Errorf("%s: with no tolerance it ends %v m off", model, exact.GoalOffset)
		}
		request.Tolerance = 0.25
		if path, _ := v.mustDrive(t, request); math.Abs(path.Length-0.3) > 0.01 || math.Abs(path.GoalOffset-0.04) > 0.005 || !strings.Contains(path.Message, "0.04 m from the goal") {
			t.Errorf("%s: %v m, ending %v m off: %s", model, path.Length, path.GoalOffset, path.Message)
		}
		request.Goal.X = 8
		if path, _ := v.mustDrive(t, request); path.GoalOffset != 0 {
			t.Errorf("%s: a goal that is easy to reach is missed by %v m", model, path.GoalOffset)
		}
	}
}

func TestWithRoomACarSteersGentlyAndWithoutJumps(t *testing.T) {
	searchtest.Seeds(t, 30, func(t *testing.T, random *rand.Rand) {
		const radius = 2
		v := newVehicle(t, blank(600, 600, 0.1), MotionReedsShepp, radius, box(0.4, 1.6, 0.5))
		path, _ := v.mustDrive(t, trip(15, 30, 2*random.Float64()-1, 45, 25+10*random.Float64(), 2*random.Float64()-1))
		var locks []float64
		for i, to := range path.Poses[1:] {
			locks = append(locks, radius*path.Poses[i].TurnTo(to)/path.Poses[i].Point().Distance(to.Point()))
		}
		if slices.Min(locks) < -0.6 || slices.Max(locks) > 0.6 {
			t.Errorf("it steers from %v to %v of full lock", slices.Min(locks), slices.Max(locks))
		}
		for i, lock := range locks[1:] {
			if math.Abs(lock-locks[i]) > 0.1 {
				t.Fatalf("at pose %d the steering goes from %v to %v of full lock", i, locks[i], lock)
			}
		}
	})
}

func TestANeckThatTheBodyCannotPassIsFoundOutOrGoneRound(t *testing.T) {
	halls := blank(1060, 1000, 0.05)
	for _, area := range [][4]int{{500, 0, 560, 480}, {536, 480, 560, 520}, {500, 491, 525, 531}, {500, 531, 560, 1000}} {
		wall(halls, area[0], area[1], area[2], area[3])
	}
	long, request := safetytest.Box(0.65, 0.15, 0.2, 0.2), trip(5, 25, 0, 48, 25, 0)
	request.MaxWork = 20_000_000
	v := newVehicle(t, halls, MotionGrid, 0, long)
	why, _ := v.Explain(t.Context(), request, mustFail(t, v.Planner, request, ErrNoPath))
	if why.Cause != CauseBody || why.Place.Distance(costmap.Point{X: 26.5, Y: 24.3}) > 0.8 {
		t.Errorf("the explanation is %+v", why)
	}
	fill(halls, image.Rect(500, 900, 560, 930), 0)
	newVehicle(t, halls, MotionGrid, 0, long).mustDrive(t, request)
}

func TestALongRobotSoonFindsThePlaceToTurnRoundOrTheNextDoor(t *testing.T) {
	corridor := carved(16, 6, [4]float64{1, 0.5, 15, 2.3}, [4]float64{1, 0.5, 4, 5})
	halls := blank(400, 440, 0.05)
	for _, area := range [][4]int{{200, 0, 260, 130}, {236, 130, 260, 170}, {200, 141, 225, 181}, {200, 181, 260, 400}} {
		wall(halls, area[0], area[1], area[2], area[3])
	}
	for name, test := range map[string]struct {
		vehicle
		request  Request
		mostWork int
	}{
		"turn": {newVehicle(t, corridor, MotionGrid, 0, safetytest.Box(1.3, 0.3, 0.3, 0.3)), trip(7, 1.4, math.Pi, 10, 1.4, 0), 1_500_000},
		"door": {newVehicle(t, halls, MotionGrid, 0, safetytest.Box(0.65, 0.15, 0.2, 0.2)), trip(7.5, 7, 0, 15.5, 8, 0), 700_000},
	} {
		if path, _ := test.mustDrive(t, test.request); path.Work > test.mostWork {
			t.Errorf("the %s took %d cells of work", name, path.Work)
		}
	}
}

func TestALongRobotBacksDownACorridorOnlyIfItCannotTurnRound(t *testing.T) {
	for width, most := range map[float64]float64{1.2: 45, 2: 8, 2.6: 8} {
		v := newVehicle(t, carved(50, 4, [4]float64{1, 0.5, 49, 0.5 + width}), MotionGrid, 0, safetytest.Box(1.3, 0.3, 0.3, 0.3))
		if _, found := v.mustDrive(t, trip(3, 0.5+width/2, math.Pi, 47.5, 0.5+width/2, math.Pi)); found.reversed > most {
			t.Errorf("in a corridor of %v m it reverses %v m", width, found.reversed)
		}
	}
}

func TestACarEdgesOutOfASlotThatIsBarelyLongerThanItIs(t *testing.T) {
	street := carved(24, 10, [4]float64{0.2, 3, 23.8, 9.8}, [4]float64{9.85, 0.8, 14.85, 3})
	car := newVehicle(t, street, MotionReedsShepp, 3, fullSizeCar)
	for _, request := range []Request{trip(4, 5, 0, 11, 1.95, 0), trip(11, 1.95, 0, 18, 5, 0)} {
		if path, _ := car.mustDrive(t, request); len(legs(path.Poses)) < 10 {
			t.Errorf("the slot is not tight: %d legs do", len(legs(path.Poses)))
		}
	}
}
