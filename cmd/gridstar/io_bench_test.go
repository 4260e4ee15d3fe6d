package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gridstar/costmap"
	"gridstar/costmap/mapfile"
	"gridstar/planner/bench"
	"gridstar/test/workload"
)

func BenchmarkReadQueries(b *testing.B) {
	w := &world{file: &mapfile.Map{Grid: bench.Rooms(200, 1)}}
	for _, c := range []struct{ name, header, row string }{
		{"csv", "start_x,start_y,start_yaw,goal_x,goal_y,goal_yaw\n", "-1.525,2.075,0,3.125,4.875,1.57\n"},
		{"decimal commas", "", "-1,525;2,075;3,125;4,875\n"},
		{"scen", "version 1\n", "0\trooms.map\t200\t200\t10\t20\t130\t140\t169.7\n"},
	} {
		workload.Sizes(b, c.name, func(b *testing.B, n int) {
			path := filepath.Join(b.TempDir(), "queries")
			if err := os.WriteFile(path, []byte(c.header+strings.Repeat(c.row, n)), 0o600); err != nil {
				b.Fatal(err)
			}
			workload.Time(b, n, "query", func() error {
				_, err := w.readQueries(path)
				return err
			})
		}, 1000, 100_000)
	}
}

func BenchmarkOutput(b *testing.B) {
	for _, name := range []string{"json", "csv", "geojson"} {
		workload.Sizes(b, name, func(b *testing.B, side int) {
			a := answer{Path: workload.Path(b, workload.Costs(bench.Rooms(side, 1)))}
			f := (&report{world: &world{file: &mapfile.Map{Grid: new(costmap.Grid)}}}).format(name)
			text := f.appendAnswer(nil, &a)
			workload.Time(b, len(a.Poses), "pose", func() error {
				text = f.appendAnswer(text[:0], &a)
				return nil
			})
		}, 200, 2000)
	}
}
