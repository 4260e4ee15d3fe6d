package bench

import (
	"slices"
	"testing"
	"time"

	"gridstar/costmap"
	"gridstar/planner"
)

func TestEnginesAgreeOnEachGeneratedMap(t *testing.T) {
	for name, generate := range map[string]func(int, uint64) *costmap.Grid{"rooms": Rooms, "warehouse": Warehouse, "clutter": Clutter, "maze": Maze} {
		t.Run(name, func(t *testing.T) {
			if a := generate(300, 1).Data; !slices.Equal(a, generate(300, 1).Data) || slices.Equal(a, generate(300, 2).Data) {
				t.Error("the seed alone must decide the map")
			}
			costs, err := costmap.New(generate(MinSize, 1), costmap.DefaultOptions())
			if err != nil {
				t.Fatal(err)
			}
			suite := Suite{Name: name, Costs: costs, Options: planner.DefaultOptions(), ReplanMargin: 0.05, GonumTime: time.Hour}
			if suite.Requests, err = Requests(t.Context(), costs, suite.Options, 4, 1); err != nil {
				t.Fatal(err)
			}
			result, err := suite.Run(t.Context())
			if err != nil || len(result.Disagreements) > 0 || len(result.Rows) != len(jobs) {
				t.Fatalf("got %+v and error %v", result, err)
			}
			if search := result.Rows[slices.Index(jobs, jobSearch)]; search.Classic.Runs != 4 || search.Gonum.Runs != 4 {
				t.Errorf("both baselines must run each query, got %+v", search)
			}
		})
	}
}

func TestDisagreementIsReported(t *testing.T) {
	ok := func(cost float64) outcome { return outcome{planner.Path{Cost: cost}, planner.StatusOK} }
	for _, c := range []struct {
		got, classic outcome
		want         int
	}{
		{ok(100.05), ok(100), 0}, {ok(100.2), ok(100), 1}, {ok(99.8), ok(100), 1}, {outcome{status: planner.StatusNoPath}, ok(0), 1},
	} {
		var r run
		if r.compare(jobSearch, planner.Request{}, c.got, c.classic); len(r.result.Disagreements) != c.want {
			t.Errorf("%v against %v: got %q", c.got.Cost, c.classic.Cost, r.result.Disagreements)
		}
	}
}

func TestRatiosUseOnlyPairedRuns(t *testing.T) {
	const ms = time.Millisecond
	got := summarise("job", []sample{{6 * ms, 12 * ms, 0}, {1 * ms, 3 * ms, 50 * ms}, {2 * ms, 3 * ms, 0}})
	if want := (Row{"job", 3, 3, 2, 6, 6, Ratio{2, 3, 6}, Ratio{50, 1, 50}}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
