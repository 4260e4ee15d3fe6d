package costmap_test

import (
	"fmt"
	"log"

	"gridstar/costmap"
)

func ExampleNew() {
	grid := &costmap.Grid{
		Geometry: costmap.Geometry{Width: 8, Height: 1, Resolution: 0.1},
		Data:     []int8{100, 0, 0, 0, 0, 0, 0, -1},
	}
	costs, err := costmap.New(grid, costmap.DefaultOptions())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d\n", costs.Row(0))
	// Output: [254 253 253 186 68 25 9 255]
}
