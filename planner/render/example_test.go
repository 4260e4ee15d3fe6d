package render_test

import (
	"fmt"
	"log"

	"gridstar/costmap"
	"gridstar/planner/render"
)

func ExampleMaze() {
	grid := &costmap.Grid{
		Geometry: costmap.Geometry{Width: 3, Height: 3, Resolution: 1},
		Data:     []int8{0, 100, 0, 0, 0, 0, -1, 0, 0},
	}
	options := costmap.DefaultOptions()
	options.RobotRadius, options.FootprintPadding, options.InflationRadius = 0, 0, 0
	costs, err := costmap.New(grid, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(render.Maze(costs, []costmap.Cell{{X: 0, Y: 0}, {X: 0, Y: 1}, {X: 1, Y: 1}, {X: 2, Y: 2}}))
	// Output:
	// S # .
	// * * .
	// ? . G
}
