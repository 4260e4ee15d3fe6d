package planner_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"gridstar/costmap"
	"gridstar/planner"
)

func Example() {
	// An empty room of 5 x 2 m. Package mapfile loads real maps.
	grid := &costmap.Grid{Geometry: costmap.Geometry{Width: 100, Height: 40, Resolution: 0.05}, Data: make([]int8, 100*40)}
	costs, err := costmap.New(grid, costmap.DefaultOptions())
	if err != nil {
		log.Fatal(err)
	}
	p, err := planner.New(costs, planner.DefaultOptions())
	if err != nil {
		log.Fatal(err)
	}

	path, err := p.Plan(context.Background(), planner.Request{Start: costmap.Pose{X: 1, Y: 1}, Goal: costmap.Pose{X: 4, Y: 1}})
	fmt.Printf("%s, %.1f m\n", planner.StatusOf(err), path.Length)

	_, err = p.Plan(context.Background(), planner.Request{Start: costmap.Pose{X: 1, Y: 1}, Goal: costmap.Pose{X: 8, Y: 1}})
	fmt.Println(errors.Is(err, planner.ErrGoalOutside), err)
	// Output:
	// ok, 3.0 m
	// true the goal (8.00, 1.00) is off the map, which runs from (0.00, 0.00) to (5.00, 2.00)
}
