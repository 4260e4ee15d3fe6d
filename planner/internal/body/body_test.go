package body

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"gridstar/costmap"
	"gridstar/planner/internal/curves"
	"gridstar/planner/internal/safety"
	"gridstar/planner/internal/search"
	"gridstar/planner/internal/searchtest"
	"gridstar/test/safetytest"
)

func newBody(t *testing.T, grid *costmap.Grid, robot costmap.Options) *Body {
	t.Helper()
	costs, err := costmap.New(grid, robot)
	if err != nil {
		t.Fatal(err)
	}
	return New(new(safety.NewRule(costs, search.NewModel(costs, search.Rules{Multiplier: 2, Unknown: costmap.Lethal}), costs.Body(), false)), true)
}

func TestBodyAndCheckAgreeWithBruteForce(t *testing.T) {
	safe, unsafe, narrowly := 0, 0, 0
	searchtest.Seeds(t, 500, func(t *testing.T, random *rand.Rand) {
		grid, robot := safetytest.World(random)
		resolution, whole := grid.Resolution, safetytest.Obstacles(grid)
		padded := whole
		if random.IntN(4) == 0 {
			robot.FootprintPadding = resolution * []float64{0, 0.2, 0.5, 1.3}[random.IntN(4)]
			padded.Half = min(robot.FootprintPadding, resolution/2)
		}
		b := newBody(t, grid, robot)
		margin, step := b.Rule.Margin*resolution, min(resolution, safetytest.Reach(robot))/40
		inMetres := func(p curves.Pose) costmap.Pose {
			return costmap.Pose{X: p.X * resolution, Y: p.Y * resolution, Yaw: p.Yaw}
		}
		for tries, tested := 0, 0; tries < 200 && tested < 6; tries++ {
			from := curves.Pose{X: random.Float64() * float64(grid.Width), Y: random.Float64() * float64(grid.Height), Yaw: 6 * random.Float64()}
			piece := curves.Piece{Length: float64(random.IntN(3)) * random.NormFloat64(), Turn: float64(random.IntN(2)) * random.NormFloat64() / 4}
			if piece.Glides = random.IntN(4) == 0; piece.Glides {
				piece.Aside = random.NormFloat64()
			}
			if gap := whole.Gap(robot, inMetres(from), margin+2*resolution); gap <= margin || gap == margin+2*resolution {
				continue // only motions that begin safe and near an obstacle tell anything
			}
			var poses []curves.Pose
			least, leastToWhole, baseBlocked := margin+resolution, 0.3, false
			for i, at := 1, from; i <= piece.Chords(); i++ {
				next := piece.Share(float64(i) / float64(piece.Chords())).From(from)
				for _, sample := range safetytest.Samples(robot, inMetres(at), inMetres(next), step) {
					least = padded.Gap(robot, sample, least)
					leastToWhole = whole.Gap(robot, sample, leastToWhole)
				}
				baseBlocked = baseBlocked || b.Rule.Walk(at.Point(), next.Point()).Blocked
				at, poses = next, append(poses, next)
			}
			if baseBlocked {
				continue
			}
			tested++
			_, bodyAllows := b.Sweep(from, piece, math.Inf(1))
			verdict := b.Rule.Check(from, poses)
			checkAllows, slack := verdict.Fault == safety.None, step/2+3*safety.Precision*resolution
			if bodyAllows && !checkAllows || checkAllows && (least == 0 || least < margin-3*safety.Precision*resolution) || least > margin+slack && !bodyAllows {
				t.Fatalf("%+v from %+v: the body allows it: %v; the check: %v; but the gap is %v of %v m", piece, from, bodyAllows, checkAllows, least, margin)
			}
			if got := min(0.3, verdict.BodyClearance*resolution); checkAllows && (got > leastToWhole+1e-9 || got < leastToWhole-slack) {
				t.Fatalf("%+v from %+v: a clearance of %v m, want %v", piece, from, got, leastToWhole)
			}
			switch {
			case !checkAllows:
				unsafe++
			case least < margin+resolution/4:
				narrowly++
			default:
				safe++
			}
		}
	})
	if min(safe, unsafe, narrowly) < 100 {
		t.Errorf("%d safe motions, %d narrowly safe and %d unsafe", safe, narrowly, unsafe)
	}
}

func TestFieldIsExactAtCornersAndFollowsPatches(t *testing.T) {
	searchtest.Seeds(t, 60, func(t *testing.T, random *rand.Rand) {
		grid, robot := safetytest.World(random)
		robot.InflateUnknownAreas = random.IntN(3) > 0
		b := newBody(t, grid, robot)
		costs, point := b.Rule.Costs, costmap.Options{}
		for range 4 {
			floor := safetytest.Walls(grid)
			if robot.InflateUnknownAreas {
				floor = safetytest.Obstacles(grid)
			}
			for i := range 60 {
				at := costmap.Point{X: random.Float64()*float64(grid.Width+2) - 1, Y: random.Float64()*float64(grid.Height+2) - 1}
				allowed := fieldError
				if i%2 == 0 {
					at, allowed = costmap.Point{X: math.Floor(at.X), Y: math.Floor(at.Y)}, 1e-6
				}
				want := floor.Gap(point, costmap.Pose{X: at.X * grid.Resolution, Y: at.Y * grid.Resolution}, float64(b.field.reach)*grid.Resolution) / grid.Resolution
				if got := b.field.distance(at); got > want+1e-6 || got < want-allowed {
					t.Fatalf("the distance at %v is %v, want %v", at, got, want)
				}
			}
			version := costs.Version()
			searchtest.Fill(grid, image.Rect(0, 0, 1+random.IntN(20), 1+random.IntN(20)).Add(searchtest.Cell(random, grid.Geometry)), []int8{100, 0, -1}[random.IntN(3)])
			if err := costs.Update(grid); err != nil {
				t.Fatal(err)
			}
			b.Forget(costs.ChangesSince(version).Area)
		}
	})
}

func TestAFewCirclesFillABodyOfAnySize(t *testing.T) {
	for _, resolution := range []float64{0.01, 0.05, 0.5} {
		car := costmap.DefaultOptions()
		car.Footprint = safetytest.Box(3.6, 0.9, 0.9, 0.9)
		if b := newBody(t, searchtest.Blank(10, 10, resolution), car); len(b.gaps) > 50 || b.uncovered > max(0.25, 0.02/resolution) {
			t.Errorf("on %v m cells, %d circles leave %v cells uncovered", resolution, len(b.gaps), b.uncovered)
		}
	}
}
