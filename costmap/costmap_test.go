package costmap

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func blank(width, height int, resolution float64) *Grid {
	return &Grid{Geometry{Width: width, Height: height, Resolution: resolution}, make([]int8, width*height)}
}

func mustNew(tb testing.TB, grid *Grid, options Options) *Costmap {
	tb.Helper()
	c, err := New(grid, options)
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

// scribble draws boxes and specks of every kind of occupancy.
func scribble(random *rand.Rand, data []int8, width, height int) {
	values := []int8{100, 100, 100, -1, -1, 0, 0, 30, 64, 65, 99, 101, -7, -2, -2, -2, -3, 126, 127, -128}
	if random.IntN(2) == 0 {
		values = values[:7]
	}
	for range random.IntN(14) {
		x, y, value := random.IntN(width), random.IntN(height), values[random.IntN(len(values))]
		box := image.Rect(x, y, x+1+random.IntN(1+random.IntN(90)), y+1+random.IntN(1+random.IntN(12)))
		box = box.Intersect(image.Rect(0, 0, width, height))
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				data[y*width+x] = value
			}
		}
	}
}

func randomWorld(random *rand.Rand) (*Grid, Options) {
	grid := blank(1+random.IntN(200), 1+random.IntN(90), 0.05)
	scribble(random, grid.Data, grid.Width, grid.Height)
	o := DefaultOptions()
	o.RobotRadius = float64(random.IntN(7)) * 0.05
	o.FootprintPadding = []float64{0, HalfCell, 0.01, 0.06, AutoPadding}[random.IntN(5)]
	o.InflateUnknownAreas = random.IntN(3) > 0
	o.InflationRadius = random.Float64() * random.Float64()
	o.CostScalingFactor = []float64{0, 3, 10, 40}[random.IntN(4)]
	o.Trinary, o.MapIsCostmap, o.InflateAroundUnknown = random.IntN(4) == 0, random.IntN(6) == 0, random.IntN(4) == 0
	return grid, o
}

// plainObstacles says which cells of a map are obstacles, by trying every square.
func plainObstacles(grid *Grid, o Options, own func(Cell) uint8) func(Cell) bool {
	const side = 3 // 0.15 m
	inArea := map[Cell]bool{}
	for i := range grid.Data {
		corner, full := image.Pt(i%grid.Width, i/grid.Width), o.InflateUnknownAreas
		for j := 0; full && j < side*side; j++ {
			cell := corner.Add(image.Pt(j%side, j/side))
			full = cell.In(grid.Bounds()) && own(cell) >= Lethal
		}
		for j := 0; full && j < side*side; j++ {
			inArea[corner.Add(image.Pt(j%side, j/side))] = true
		}
	}
	return func(c Cell) bool {
		cost := own(c)
		return cost == Lethal || cost == Unknown && (o.InflateAroundUnknown || o.InflateUnknownAreas && (inArea[c] || !c.In(grid.Bounds())))
	}
}

// plainCosts applies the cost model to each cell of a 5 cm map by looking at every cell in reach.
func plainCosts(grid *Grid, o Options) func(Cell) uint8 {
	own := func(c Cell) uint8 {
		if !c.In(grid.Bounds()) {
			return Unknown
		}
		return o.ownCost(int(grid.Data[c.Y*grid.Width+c.X]))
	}
	half, margin := min(o.FootprintPadding, 0.025), max(0, o.FootprintPadding-0.025)
	if o.FootprintPadding < 0 {
		half, margin = 0.025, map[float64]float64{AutoPadding: min(0.05, o.RobotRadius/4)}[o.FootprintPadding]
	}
	band, isObstacle := o.RobotRadius+half+margin, plainObstacles(grid, o, own)
	reach := int(math.Ceil(max(o.InflationRadius, band)/0.05 - 1e-6))
	graded := !o.MapIsCostmap
	return func(cell Cell) uint8 {
		cost := own(cell)
		if cost == Lethal || cost == Unknown && o.UnknownIsObstacle() {
			return cost
		}
		for dy := -reach; dy <= reach; dy++ {
			for dx := -reach; dx <= reach; dx++ {
				other := cell.Add(image.Pt(dx, dy))
				if own(other) < Lethal {
					continue
				}
				gap := math.Hypot(max(0, math.Abs(float64(dx))*0.05-half), max(0, math.Abs(float64(dy))*0.05-half)) - o.RobotRadius
				switch {
				case !isObstacle(other):
					if gap < -1e-6 && graded && o.InflateUnknownAreas && o.InflationRadius > band {
						cost = max(cost, speckCost)
					}
				case gap <= 1e-6 || gap < margin-1e-6:
					return Inscribed
				case graded && dx*dx+dy*dy <= reach*reach:
					cost = max(cost, uint8(252*math.Exp(-o.CostScalingFactor*max(0, gap-margin))+1e-9))
				}
			}
		}
		return cost
	}
}

func TestInflationIsExact(t *testing.T) {
	for seed := range uint64(100) {
		grid, options := randomWorld(rand.New(rand.NewPCG(seed, 1)))
		options.RawCosts = seed%4 == 0
		c, plainCost := mustNew(t, grid, options), plainCosts(grid, options)
		for y := -1; y < grid.Height+RasterMargin; y++ {
			for x := -1; x < grid.Width+RasterMargin-1; x++ {
				cell, want := image.Pt(x, y), Lethal
				if cell.In(grid.Bounds()) {
					want = plainCost(cell)
				}
				if got := c.raster.At(cell); got != want {
					t.Fatalf("seed %d, %+v: cell %v costs %d, want %d", seed, options, cell, got, want)
				}
			}
		}
	}
}

// checkUpdate holds an updated costmap to a fresh one, and its history to the costs that it had at a version.
func checkUpdate(c, fresh *Costmap, before []uint8, version uint64) error {
	if !slices.Equal(c.raster.Cells, fresh.raster.Cells) || !slices.Equal(c.walls.words, fresh.walls.words) || !slices.Equal(c.obstacles.words, fresh.obstacles.words) {
		return errors.New("differs from a rebuild")
	}
	change := c.ChangesSince(version)
	for i, now := range c.raster.Cells {
		if now != before[i] && !c.raster.Cell(i).In(change.Area) || now < before[i] && !change.Cheaper {
			return fmt.Errorf("%+v misses cell %v", change, c.raster.Cell(i))
		}
	}
	return nil
}

func TestUpdatesMatchARebuild(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 2))
		grid, options := randomWorld(random)
		options.RawCosts = seed%4 == 0
		grid.Resolution = []float64{0.05, 0.05, 0.02, 0.2}[random.IntN(4)]
		c := mustNew(t, grid, options)
		twin := c.WithoutUnknownAreas()
		for step := range 8 {
			before, version := slices.Clone(c.raster.Cells), c.Version()
			var err error
			if step%2 == 0 {
				scribble(random, grid.Data, grid.Width, grid.Height)
				err = c.Update(grid)
			} else {
				area := image.Rect(random.IntN(grid.Width), random.IntN(grid.Height), random.IntN(grid.Width), grid.Height)
				patch := make([]int8, area.Dx()*area.Dy())
				if len(patch) > 0 {
					scribble(random, patch, area.Dx(), area.Dy())
				}
				for y := range area.Dy() {
					copy(grid.Data[(area.Min.Y+y)*grid.Width+area.Min.X:], patch[y*area.Dx():][:area.Dx()])
				}
				err = c.Patch(area, patch)
			}
			if err = cmp.Or(err, checkUpdate(c, mustNew(t, grid, options), before, version)); err != nil {
				t.Fatalf("seed %d, step %d: %v", seed, step, err)
			}
			if twin.Options().InflateUnknownAreas || !slices.Equal(twin.raster.Cells, mustNew(t, grid, twin.Options()).raster.Cells) {
				t.Fatalf("seed %d, step %d: the costmap without unknown areas has not followed", seed, step)
			}
			if c.ChangesSince(version).Reshaped {
				t.Fatalf("seed %d, step %d: the same geometry counts as reshaped", seed, step)
			}
		}
	}
}

func TestHistory(t *testing.T) {
	grid := blank(300, 300, 0.05)
	c := mustNew(t, grid, DefaultOptions())
	first := c.Version()
	if err := c.Update(grid); err != nil || c.Version() != first {
		t.Errorf("the same map again gave version %d, want %d (error %v)", c.Version(), first, err)
	}
	for i := range 100 {
		if err := c.Patch(image.Rect(100+i, 100, 101+i, 101), []int8{100}); err != nil {
			t.Fatal(err)
		}
		if want := (Change{Area: image.Rect(88, 88, 113, 113)}); i == 0 && c.ChangesSince(first) != want {
			t.Errorf("one new obstacle gave %+v, want %+v", c.ChangesSince(first), want)
		}
	}
	if got, want := c.ChangesSince(first), (Change{Area: grid.Bounds()}); got != want {
		t.Errorf("more patches than the history holds gave %+v, want %+v", got, want)
	}
	grid.Origin.X = 1
	if err := c.Update(grid); err != nil || !c.ChangesSince(first).Reshaped {
		t.Errorf("a moved origin is not reported (error %v)", err)
	}
}

func TestKernelsMatchTheirPlainTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	noise := func(n int, choices ...uint8) []uint8 {
		out := make([]uint8, n)
		for i := range out {
			out[i] = choices[random.IntN(len(choices))]
		}
		return out
	}
	for range 500 {
		width, height, over := 1+random.IntN(50), 1+random.IntN(5), []uint8{Inscribed, Unknown}[random.IntN(2)]
		got, halo := noise(400, 0, 7, 200, 253, 254, 255), noise(400, 0, 9, 252, 253)
		want := slices.Clone(got)
		stamp(got, 70, halo, 61, width, height, over)
		stampPlain(want, 70, halo, 61, width, height, over)
		if !slices.Equal(got, want) {
			t.Fatalf("stamp of %d x %d differs", width, height)
		}

		values, others := (*[wordBits]uint8)(noise(wordBits, 0, 100, 255)), (*[wordBits]uint8)(noise(wordBits, 0, 100, 254))
		if matches(values, others) != matchesPlain(values, others) {
			t.Fatalf("the matches of %v and %v differ", values, others)
		}
		values[random.IntN(wordBits)] = uint8(random.IntN(256) * random.IntN(2))
		var fast, plain [wordBits]uint8
		lethal, unknown, ok := translateTrinary(&fast, values)
		wantLethal, wantUnknown, wantOK := translateTrinaryPlain(&plain, values)
		if ok != wantOK || ok && (fast != plain || lethal != wantLethal || unknown != wantUnknown) {
			t.Fatalf("translation of %v differs", values)
		}
	}
}

func TestClearanceMatchesEveryWall(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 4))
		grid, options := randomWorld(random)
		c := mustNew(t, grid, options)
		a := Point{random.Float64() * float64(grid.Width), random.Float64() * float64(grid.Height)}
		b, limit := a.Add(Point{random.NormFloat64(), random.NormFloat64()}), random.Float64()*80
		want, fromCentre := limit, math.Inf(1)
		for i, cost := range c.raster.Cells {
			if cell := c.raster.Cell(i); cost == Lethal && cell.In(grid.Bounds()) {
				fromCentre = min(fromCentre, Middle(cell).Distance(Middle(a.Floor())))
				for step := range 101 {
					want = min(want, Middle(cell).Distance(a.Lerp(b, float64(step)/100)))
				}
			}
		}
		if got := c.Clearance(a, b, limit); got > want+1e-9 || got < want-0.02 {
			t.Fatalf("seed %d: clearance %v, want %v", seed, got, want)
		}
		if bound := c.ClearanceAtLeast(c.At(a.Floor())); bound > fromCentre {
			t.Fatalf("seed %d: the bound %v exceeds the clearance %v", seed, bound, fromCentre)
		}
	}
}

func TestOccupancyBecomesCost(t *testing.T) {
	graded := Options{LethalCostThreshold: 65}
	trinary, inflated := graded, graded
	trinary.Trinary, inflated.MapIsCostmap = true, true
	values := []int8{-1, 0, 1, 30, 64, 65, 70, 98, 99, 100, 101, -2}
	for name, test := range map[string]struct {
		options Options
		want    []uint8
	}{
		"graded":   {graded, []uint8{255, 0, 3, 117, 250, 254, 254, 254, 254, 254, 254, 254}},
		"trinary":  {trinary, []uint8{255, 0, 0, 0, 0, 254, 254, 254, 254, 254, 254, 254}},
		"inflated": {inflated, []uint8{255, 0, 1, 77, 165, 167, 180, 252, 253, 254, 254, 254}},
	} {
		grid := blank(len(values), 1, 1)
		grid.Data = values
		if got := mustNew(t, grid, test.options).Row(0); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
	for value := -1; value <= 100; value++ {
		if got := PublishedValue(inflated.ownCost(value)); int(got) != value {
			t.Errorf("the published value %d comes back as %d", value, got)
		}
	}
}

func TestBadInputIsRefusedAndLosesNothing(t *testing.T) {
	c := mustNew(t, blank(10, 10, 0.05), DefaultOptions())
	short, nowhere := blank(10, 10, 0.05), blank(10, 10, 0.05)
	short.Data, nowhere.Origin.X = short.Data[1:], math.NaN()
	for want, err := range map[string]error{
		"holds 99 values": c.Update(short),
		"not finite":      c.Update(nowhere),
		"resolution is 0": c.Update(blank(10, 10, 0)),
		"limit is 500":    c.Update(blank(10, 10, 1e-4)),
		"a side":          c.Update(&Grid{Geometry: Geometry{Width: 1 << 30, Height: 1 << 30, Resolution: 1}}),
		"not within":      c.Patch(image.Rect(9, 9, 11, 10), []int8{100, 100}),
		"holds 1 values":  c.Patch(image.Rect(0, 0, 2, 1), []int8{100}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
	if c.Version() != 1 || c.Geometry() != blank(10, 10, 0.05).Geometry {
		t.Errorf("refused input changed the costmap: version %d, %+v", c.Version(), c.Geometry())
	}
}

func TestCellsRoundTripThroughARotatedWorld(t *testing.T) {
	g := Geometry{Width: 300, Height: 200, Resolution: 0.05, Origin: Pose{500_000.25, -4_000_000.5, 1}}
	for i := range g.Width * g.Height {
		cell := image.Pt(i%g.Width, i/g.Width)
		if got, ok := g.CellAt(g.Centre(cell)); !ok || got != cell {
			t.Fatalf("cell %v comes back as %v", cell, got)
		}
	}
}

func TestRawCostsKeepEveryGrade(t *testing.T) {
	grid := blank(256, 1, 0.05)
	for cost := range grid.Data {
		grid.Data[cost] = int8(cost)
	}
	c := mustNew(t, grid, Options{RawCosts: true, LethalCostThreshold: 65})
	for cost, got := range c.Row(0) {
		if int(got) != cost {
			t.Errorf("cost %d became %d", cost, got)
		}
	}
	if lethal := c.AppendLethal(nil, grid.Bounds(), false); !slices.Equal(lethal, []Cell{{X: int(Lethal)}}) {
		t.Errorf("the lethal cells are %v", lethal)
	}
}
