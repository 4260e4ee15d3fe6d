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
	options := costmap.DefaultOptions()
	options.InflateUnknownAreas = false // or the map's edge would block this single row
	costs, err := costmap.New(grid, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d\n", costs.Row(0))
	// Output: [254 253 253 253 113 41 15 255]
}
