package tiles

import (
	"math/rand/v2"
	"testing"

	"gridstar/planner/internal/searchtest"
)

func randomLines(random *rand.Rand, lines []line) {
	scale := []uint32{20_000, 200_000, unreached}[random.IntN(3)]
	for i := range lines {
		for j := range lines[i] {
			lines[i][j] = min(unreached, random.Uint32N(scale)+uint32(random.IntN(2))*unreached)
		}
	}
}

// capped makes all blocked steps equal: the kernels leave anything in their low bits.
func capped(s steps) steps {
	for i := range s {
		for _, l := range []*line{&s[i].straight, &s[i].rising, &s[i].falling} {
			for j := range l {
				l[j] = min(l[j], unreached)
			}
		}
	}
	return s
}

func TestTileKernelsMatchTheirPlainTwins(t *testing.T) {
	searchtest.Seeds(t, 500, func(t *testing.T, random *rand.Rand) {
		rules, _ := searchtest.Rules(random)
		fast, plain := newSolver(rules), newSolver(rules)
		const stride = 21
		cells := make([]uint8, size*stride)
		for range random.IntN(2) * random.IntN(600) {
			cells[random.IntN(len(cells))] = uint8(min(255, random.IntN(280)))
		}
		free := gather(&fast.bytes, cells, stride, &fast.metric)
		if free != gatherPlain(&plain.bytes, cells, stride, &plain.metric) || fast.bytes != plain.bytes {
			t.Fatal("gather differs")
		}
		weighSteps(&fast.weighs[byRow], &fast.bytes[byRow], &fast.metric)
		weighStepsPlain(&plain.weighs[byRow], &plain.bytes[byRow], &plain.metric)
		if capped(fast.weighs[byRow]) != plain.weighs[byRow] {
			t.Fatal("weighSteps differs")
		}
		var border [4]line
		randomLines(random, border[:])
		around := sides{&border[0], &border[1], &border[2], &border[3]}
		surround(&fast.costs[byRow], &around)
		surroundPlain(&plain.costs[byRow], &around)
		for round := range 5 {
			if fast.costs != plain.costs {
				t.Fatalf("costs differ after %d rounds", round)
			}
			if sweep(&fast.costs[byRow], &fast.weighs[byRow], &fast.weighs[byColumn]) != sweepPlain(&plain.costs[byRow], &plain.weighs[byRow], &plain.weighs[byColumn]) {
				t.Fatal("sweep reports a different change")
			}
			transpose(&fast.costs[byColumn], &fast.costs[byRow])
			transposePlain(&plain.costs[byColumn], &plain.costs[byRow])
		}
	})
}

func TestCrossingAFreeTileGivesTheSidesThatSweepsDo(t *testing.T) {
	searchtest.Seeds(t, 500, func(t *testing.T, random *rand.Rand) {
		rules, _ := searchtest.Rules(random)
		crossed, swept := newSolver(rules), newSolver(rules)
		var border [4]line
		randomLines(random, border[:])
		swept.loadFree()
		swept.border = sides{&border[0], &border[1], &border[2], &border[3]}
		swept.begin()
		swept.solve()
		fallen := uint8(random.IntN(16))
		for side := range border { // as neighbours would leave them
			border[side] = unreachedLine
			for i, cost := range swept.side(side) {
				if fallen>>side&1 != 0 {
					border[side][i] = min(unreached, cost+uint32(side*side)*diagonalUnit)
				}
			}
		}
		swept.begin()
		swept.solve()
		crossed.border = swept.border
		crossed.cross(fallen)
		for side := range border {
			for i, want := range swept.side(side) {
				if got := min(crossed.side(side)[i], border[side][i]); got != want {
					t.Fatalf("lane %d of side %d costs %d, want %d", i, side, got, want)
				}
			}
		}
	})
}

func TestCrossFromMatchesItsPlainTwin(t *testing.T) {
	searchtest.Seeds(t, 500, func(t *testing.T, random *rand.Rand) {
		rules, _ := searchtest.Rules(random)
		var fast [4]line
		randomLines(random, fast[:])
		plain, m, reversed := fast, newMetric(rules), random.IntN(2) == 0
		crossFrom(&fast[0], &fast[1], &fast[2], &fast[3], &m, reversed)
		crossFromPlain(&plain[0], &plain[1], &plain[2], &plain[3], &m, reversed)
		if fast != plain {
			t.Fatalf("got %v, want %v", fast, plain)
		}
	})
}

func TestMergeMatchesItsPlainTwin(t *testing.T) {
	searchtest.Seeds(t, 500, func(t *testing.T, random *rand.Rand) {
		_, heuristic := searchtest.Rules(random)
		e := newEstimate(heuristic)
		var marks [8]line
		var lines [2]line
		randomLines(random, marks[:])
		randomLines(random, lines[:])
		e.landmarks = random.Uint32N(4)
		for k := range e.landmarks {
			e.offsets[k], e.atTarget[k] = random.Uint32N(8), random.Uint32N(unreached)
			e.floors[k], e.ceilings[k] = e.atTarget[k]*random.Uint32N(2), max(e.atTarget[k], unreached*random.Uint32N(2))
		}
		fast, plain := lines[0], lines[0]
		along, across := random.IntN(80)-40, random.IntN(1<<random.IntN(17))-30
		for range 2 { // the second time nothing falls
			got, want := merge(&fast, &lines[1], &e, along, across, marks[:]), mergePlain(&plain, &lines[1], &e, along, across, marks[:])
			if got != want || fast != plain {
				t.Fatalf("got key %d and %v, want %d and %v", got, fast, want, plain)
			}
		}
	})
}
