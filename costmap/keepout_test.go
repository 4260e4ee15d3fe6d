package costmap_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gridstar/costmap"
	"gridstar/costmap/mapfile"
	"gridstar/planner"
	"gridstar/test/prereq"
)

func plannerWith(t *testing.T, grid *costmap.Grid, masks ...*costmap.Grid) (*planner.Planner, *costmap.Costmap) {
	t.Helper()
	options := costmap.DefaultOptions()
	options.Site.Masks = masks
	costs, err := costmap.New(grid, options)
	if err != nil {
		t.Fatal(err)
	}
	p, err := planner.New(costs, planner.DefaultOptions())
	if err != nil {
		t.Fatal(err)
	}
	return p, costs
}

// distanceToMask returns how near a path comes to the square of an occupied mask cell, up to limit metres.
func distanceToMask(path planner.Path, mask *costmap.Grid, limit float64) float64 {
	nearest, reach := limit, int(limit/mask.Resolution)+2
	for i := 1; i < len(path.Poses); i++ {
		for _, share := range []float64{0, 0.25, 0.5, 0.75, 1} {
			p := mask.Frame().ToGrid(path.Poses[i-1].Point().Lerp(path.Poses[i].Point(), share))
			for y := max(0, int(p.Y)-reach); y < min(mask.Height, int(p.Y)+reach); y++ {
				for x := max(0, int(p.X)-reach); x < min(mask.Width, int(p.X)+reach); x++ {
					if mask.Data[y*mask.Width+x] == costmap.OccupancyFull {
						d := p.Sub(costmap.Middle(costmap.Cell{X: x, Y: y}))
						nearest = min(nearest, mask.Resolution*math.Hypot(max(0, math.Abs(d.X)-0.5), max(0, math.Abs(d.Y)-0.5)))
					}
				}
			}
		}
	}
	return nearest
}

var robotRadius = costmap.DefaultOptions().RobotRadius

func TestTheWholeBodyPassesAMasksCorner(t *testing.T) {
	grid := &costmap.Grid{Geometry: costmap.Geometry{Width: 120, Height: 120, Resolution: 0.05}, Data: make([]int8, 120*120)}
	for _, yaw := range []float64{0, 0.4} {
		mask := &costmap.Grid{
			Geometry: costmap.Geometry{Width: 50, Height: 50, Resolution: 0.08, Origin: costmap.Pose{X: 3.013, Y: -1.027, Yaw: yaw}},
			Data:     slices.Repeat([]int8{costmap.OccupancyFull}, 50*50),
		}
		request := planner.Request{Start: costmap.Pose{X: 1, Y: 1}, Goal: costmap.Pose{X: 4, Y: 5}}
		if yaw == 0 {
			request.Start.X, request.Goal.Y = 2, 3.6
		}
		p, _ := plannerWith(t, grid, mask)
		path, err := p.Plan(t.Context(), request)
		if got := distanceToMask(path, mask, 1); err != nil || got < robotRadius || got > 0.7 {
			t.Errorf("yaw %v: the path passes %.3f m from the mask (error %v), want a little over %v", yaw, got, err, robotRadius)
		}
	}
}

func TestRealSitesPlanAroundTheirMasks(t *testing.T) {
	for name, files := range map[string][2]string{
		"nav2_warehouse": {"warehouse.yaml", "warehouse_keepout.yaml"},
		"fetch_office":   {"3_1_16_localization.yaml", "3_1_16_keepout.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			var grids [2]*costmap.Grid
			for i, file := range files {
				m, err := mapfile.Load(prereq.Data(t, "maps/"+name+"/"+file))
				if err != nil {
					t.Fatal(err)
				}
				grids[i] = m.Grid
			}
			grid, mask := grids[0], grids[1]
			open, _ := plannerWith(t, grid)
			ruled, costs := plannerWith(t, grid, mask)
			random := rand.New(rand.NewPCG(1, 8))
			freePose := func() costmap.Pose {
				for {
					if cell := (costmap.Cell{X: random.IntN(grid.Width), Y: random.IntN(grid.Height)}); costs.At(cell) == costmap.Free {
						return costmap.Pose{X: grid.Centre(cell).X, Y: grid.Centre(cell).Y}
					}
				}
			}
			diverted := 0
			for range 30 {
				request := planner.Request{Start: freePose(), Goal: freePose()}
				path, err := ruled.Plan(t.Context(), request)
				if planner.StatusOf(err) == planner.StatusNoPath {
					continue
				}
				if got := distanceToMask(path, mask, robotRadius); err != nil || got < robotRadius {
					t.Errorf("%+v passes %.3f m from the mask (error %v)", request, got, err)
				}
				if direct, err := open.Plan(t.Context(), request); err == nil && distanceToMask(direct, mask, robotRadius) < robotRadius {
					diverted++
				}
			}
			if t.Logf("the mask diverts %d paths", diverted); diverted == 0 {
				t.Error("no path would have touched the mask")
			}
		})
	}
}
