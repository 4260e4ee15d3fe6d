package mapfile_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"gridstar/costmap/mapfile"
)

func ExampleLoadFS() {
	files := fstest.MapFS{"maze.txt": {Data: []byte("S.#\n..G\n")}}
	m, err := mapfile.LoadFS(files, "maze.txt")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Grid.Width, m.Grid.Height, m.Grid.Data, m.Start, m.Goal)
	// Output: 3 2 [0 0 100 0 0 0] (0,0) (2,1)
}
