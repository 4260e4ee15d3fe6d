package main

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"gridstar/costmap"
)

// readQueries reads a CSV or a Moving AI scenario file. It returns at least one query.
func (w *world) readQueries(path string) ([]query, error) {
	return readList(path, errors.New("the file holds no queries; "+queryTable.form), func(text string) ([]query, error) {
		if strings.HasPrefix(strings.TrimSpace(text), "version ") {
			return w.parseScenarios(text)
		}
		return parseQueries(text)
	})
}

var queryTable = tableKind{
	form: "write start_x,start_y,goal_x,goal_y or start_x,start_y,start_yaw,goal_x,goal_y,goal_yaw",
	columns: []column{
		{name: "start_x"}, {name: "start_y"}, {name: "start_yaw", optional: true},
		{name: "goal_x"}, {name: "goal_y"}, {name: "goal_yaw", optional: true},
	},
	leastCells:   4,
	looksLikeRow: regexp.MustCompile(`^[\s"(\[]*[-+\x{2212}]?\.?\d+([.eE][-+\d]*)*"?\s*([,;|\t]|\s[-+.\d]|$)`),
	columnOf:     queryColumn,
	checkIgnored: func(title string) error {
		if anyHeading.MatchString(title) {
			return fmt.Errorf("the column %.40q would be ignored; name it start_yaw or goal_yaw, in radians", title)
		}
		return nil
	},
	withoutHeader: func(row []string, used int) []int {
		switch {
		case used == 4:
			return withoutYaws
		case used == 6, used == 5 && len(row) > 5 && isBlank(row[2]):
			return withYaws
		}
		return nil
	},
}

var (
	withYaws    = []int{0, 1, 2, 3, 4, 5}
	withoutYaws = []int{0, 1, -1, 2, 3, -1}

	queryTitle = regexp.MustCompile(`^(?:(s|start)|g|goal)(?:(x)|(y)|yaw|theta|heading)$`)
	anyHeading = regexp.MustCompile(`(?i)yaw|theta|heading`)
)

func queryColumn(title string) int {
	match := queryTitle.FindStringSubmatch(title)
	if match == nil {
		return -1
	}
	column := 0
	if match[1] == "" {
		column = 3
	}
	switch {
	case match[2] != "":
		return column
	case match[3] != "":
		return column + 1
	}
	return column + 2
}

func parseQueries(text string) (queries []query, err error) {
	err = queryTable.parse(text, func(_ string, numbers []float64) error {
		queries = append(queries, query{poseOf(numbers), poseOf(numbers[3:])})
		return nil
	})
	return queries, err
}

// parseScenarios reads the lines that follow "version 1". Their cells count rows from the top.
func (w *world) parseScenarios(text string) ([]query, error) {
	var queries []query
	for i, line := range strings.Split(text, "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0] == "version" {
			continue
		}
		var v [6]int // counted from the line's end, because the map's name may hold spaces
		ok := len(fields) >= 9
		for j := 0; ok && j < len(v); j++ {
			var err error
			v[j], err = strconv.Atoi(fields[len(fields)-7+j])
			ok = err == nil
		}
		if !ok {
			return nil, fmt.Errorf("line %d: a scenario is: bucket, map, width, height, start x and y, goal x and y, length", i+1)
		}
		if g := w.file.Grid; v[0] != g.Width || v[1] != g.Height {
			return nil, fmt.Errorf("line %d: the scenario is for a map of %d x %d cells, not %d x %d; give its own map as --map",
				i+1, v[0], v[1], g.Width, g.Height)
		}
		queries = append(queries, query{
			w.poseAt(costmap.Cell{X: v[2], Y: w.imageRow(v[3])}),
			w.poseAt(costmap.Cell{X: v[4], Y: w.imageRow(v[5])}),
		})
	}
	return queries, nil
}
