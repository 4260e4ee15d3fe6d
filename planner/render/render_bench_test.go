package render_test

import (
	"io"
	"testing"

	"gridstar/costmap"
	"gridstar/planner/render"
	"gridstar/test/workload"
)

func BenchmarkPicture(b *testing.B) {
	workload.Rooms(b, "png", func(b *testing.B, grid *costmap.Grid) {
		costs := workload.Costs(grid)
		scene := render.Plan(costs, workload.Across(grid), workload.Path(b, costs))
		workload.Time(b, len(grid.Data), "cell", func() error { return scene.WritePNG(io.Discard) })
	})
}
