package bench_test

import (
	"context"
	"fmt"
	"log"

	"gridstar/costmap"
	"gridstar/planner"
	"gridstar/planner/bench"
)

func Example() {
	ctx, options := context.Background(), planner.DefaultOptions()
	costs, err := costmap.New(bench.Rooms(200, 1), costmap.DefaultOptions())
	if err != nil {
		log.Fatal(err)
	}
	requests, err := bench.Requests(ctx, costs, options, 5, 1)
	if err != nil {
		log.Fatal(err)
	}
	result, err := bench.Suite{Name: "rooms", Costs: costs, Options: options, Requests: requests}.Run(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Queries, "queries,", len(result.Disagreements), "disagreements")
	// Output: 5 queries, 0 disagreements
}
