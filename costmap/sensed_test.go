package costmap

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMarksCostAsWallsDoAndSnapshotsFollowWithoutMoving(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 9))
		grid, options := randomWorld(random)
		c, marks := mustNew(t, grid, options), map[Cell]bool{}
		someCells := func() (cells []Cell) {
			for range random.IntN(6) {
				cells = append(cells, image.Pt(random.IntN(grid.Width+2)-1, random.IntN(grid.Height+2)-1))
			}
			return cells
		}
		snapshot := c.Snapshot(nil)
		for range 10 {
			frozen := slices.Clone(snapshot.raster.Cells)
			if random.IntN(3) == 0 {
				scribble(random, grid.Data, grid.Width, grid.Height)
				if err := c.Update(grid); err != nil {
					t.Fatal(err)
				}
			}
			marked, cleared := someCells(), slices.DeleteFunc(c.SensedCells(), func(Cell) bool { return random.IntN(3) > 0 })
			c.Sense(marked, cleared)
			for i, cell := range slices.Concat(cleared, marked) {
				marks[cell] = i >= len(cleared)
			}
			if !slices.Equal(frozen, snapshot.raster.Cells) {
				t.Fatalf("seed %d: the snapshot has changed", seed)
			}
			walled := grid.clone()
			for cell, on := range marks {
				if on && cell.In(grid.Bounds()) {
					walled.Data[cell.Y*grid.Width+cell.X] = OccupancyFull
				}
			}
			snapshot = c.Snapshot(snapshot)
			want := mustNew(t, walled, options)
			if c.areaSide > 1 { // a wall joins unknown cells into an area, and a mark does not
				want = mustNew(t, grid, options)
				want.Sense(c.SensedCells(), nil)
			}
			for _, got := range []*Costmap{c, snapshot} {
				if !slices.Equal(got.raster.Cells, want.raster.Cells) ||
					!slices.Equal(got.AppendObstacles(nil, grid.Bounds(), false), want.AppendObstacles(nil, grid.Bounds(), false)) {
					t.Fatalf("seed %d: the costs or obstacles differ from those of walls; snapshot: %v; %+v", seed, got == snapshot, options)
				}
			}
		}
	}
}
