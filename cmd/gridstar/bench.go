package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/costmap/mapfile"
	"gridstar/planner"
	"gridstar/planner/bench"
)

const (
	defaultBenchSize, maxBenchSize   = 512, 10_000
	defaultBenchCount, maxBenchCount = 30, 100_000
)

type benchCommand struct {
	Map string `placeholder:"FILE" help:"Time this map, not the generated ones."`
	settingsFlags
	Queries   string        `placeholder:"FILE" help:"A CSV or a Moving AI .scen for --map. Default: random reachable ones."`
	Size      int           `placeholder:"CELLS" help:"The side of each generated map. Default: 512."`
	Seed      uint64        `default:"1" help:"Decides the generated maps and the random queries."`
	Count     int           `placeholder:"N" help:"Queries on each map. Default: 30, or all of --queries."`
	GonumTime time.Duration `default:"500ms" help:"What gonum's A* may spend on each map's queries, and again on its unreachable goals."`
	Format    string        `enum:"text,json" default:"text" help:"text or json."`
	PNG       string        `name:"png" placeholder:"FILE" help:"Also plot the results."`
}

// generatedMap is one of the maps that bench makes for itself.
type generatedMap struct {
	name     string
	generate func(side int, seed uint64) *costmap.Grid
	defaults config.Layer
}

func (c *benchCommand) check() error {
	switch {
	case c.Queries != "" && c.Map == "":
		return errors.New("--queries needs the map that they are for; give --map")
	case c.Size != 0 && c.Map != "":
		return errors.New("--size is for generated maps; leave it out, or --map")
	case c.Size != 0 && (c.Size < bench.MinSize || c.Size > maxBenchSize):
		return fmt.Errorf("--size is %d; it must be from %d to %d", c.Size, bench.MinSize, maxBenchSize)
	case c.Count < 0 || c.Count > maxBenchCount:
		return fmt.Errorf("--count is %d; it must be from 1 to %d", c.Count, maxBenchCount)
	case c.GonumTime < 0:
		return fmt.Errorf("--gonum-time is %v; it must be 0 or more", c.GonumTime)
	}
	return nil
}

func (c *benchCommand) Run(ctx context.Context) error {
	if err := c.check(); err != nil {
		return err
	}
	suites, err := c.suites(ctx)
	if err != nil {
		return err
	}
	var results []bench.Result
	var disagreements []string
	for _, suite := range suites {
		result, err := suite.Run(ctx)
		if err != nil {
			return err
		}
		if c.Format == textFormat {
			err = result.WriteTable(os.Stdout)
		} else {
			err = json.NewEncoder(os.Stdout).Encode(result)
		}
		if err != nil {
			return err
		}
		results, disagreements = append(results, result), append(disagreements, result.Disagreements...)
	}
	if c.PNG != "" {
		if err := writeFile(c.PNG, func(w io.Writer) error { return bench.WritePNG(w, results) }); err != nil {
			return err
		}
	}
	if len(disagreements) > 0 {
		return failure{fmt.Errorf("the engines disagree on %s, first on %s", count(len(disagreements), "plan"), disagreements[0])}
	}
	return nil
}

// suites loads or generates everything, so that bad input shows before any result.
func (c *benchCommand) suites(ctx context.Context) ([]bench.Suite, error) {
	if c.Map != "" {
		w, err := mapFlags{Map: c.Map, settingsFlags: c.settingsFlags}.load()
		if err != nil {
			return nil, err
		}
		suite, err := c.suite(ctx, c.Map, w)
		return []bench.Suite{suite}, err
	}
	var suites []bench.Suite
	for _, m := range []generatedMap{
		{"rooms", bench.Rooms, nil}, {"warehouse", bench.Warehouse, nil}, {"clutter", bench.Clutter, nil}, {"maze", bench.Maze, config.TextMap()},
	} {
		w, err := c.generate(m)
		if err != nil {
			return nil, err
		}
		suite, err := c.suite(ctx, m.name, w)
		if err != nil {
			return nil, err
		}
		suites = append(suites, suite)
	}
	return suites, nil
}

func (c *benchCommand) generate(m generatedMap) (*world, error) {
	layers := c.layers()
	layers.Base = m.defaults
	return newWorld("the generated map", &mapfile.Map{Grid: m.generate(cmp.Or(c.Size, defaultBenchSize), c.Seed)}, layers)
}

func (c *benchCommand) suite(ctx context.Context, name string, w *world) (bench.Suite, error) {
	s := bench.Suite{Name: name, Costs: w.costs, Options: w.settings.Planner, ReplanMargin: w.settings.ReplanMargin, GonumTime: c.GonumTime}
	if c.Queries == "" {
		var err error
		if s.Requests, err = bench.Requests(ctx, s.Costs, s.Options, cmp.Or(c.Count, defaultBenchCount), c.Seed); err != nil {
			return s, fmt.Errorf("%s: %w", name, err)
		}
		return s, nil
	}
	queries, err := w.readQueries(c.Queries)
	n := min(cmp.Or(c.Count, len(queries)), len(queries))
	for i := range n { // spread over the file, since a .scen runs from short to long
		q := queries[(2*i+1)*len(queries)/(2*n)]
		s.Requests = append(s.Requests, planner.Request{Start: q.start, Goal: q.goal, Tolerance: w.settings.DefaultTolerance})
	}
	return s, err
}
