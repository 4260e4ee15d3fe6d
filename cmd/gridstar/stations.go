package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"gridstar/costmap"
	"gridstar/planner"
)

// station is a named place.
type station struct {
	name string
	at   costmap.Point
}

var stationTable = tableKind{
	form:         "write name,x,y",
	columns:      []column{{name: "name", isText: true}, {name: "x"}, {name: "y"}},
	leastCells:   3,
	looksLikeRow: regexp.MustCompile(`^[^#]*([,;|\t]|\s[-+\x{2212}]?[\d.]+\s+)[-+\x{2212}]?[\d.]+[,;|\s]*$`),
	columnOf: func(title string) int {
		if title == "station" || title == "stationname" {
			return 0
		}
		return slices.Index([]string{"name", "x", "y"}, title)
	},
	withoutHeader: func(_ []string, used int) []int {
		if used != 3 {
			return nil
		}
		return []int{0, 1, 2}
	},
}

// readStations reads a CSV of stations. It returns at least one, and their names differ.
func readStations(path string) ([]station, error) {
	return readList(path, errors.New("the file holds no stations; "+stationTable.form), parseStations)
}

func parseStations(text string) (stations []station, err error) {
	taken := map[string]bool{}
	err = stationTable.parse(text, func(name string, numbers []float64) error {
		switch {
		case name == "":
			return errors.New("the station has no name; " + stationTable.form)
		case taken[asText(name)]:
			return fmt.Errorf("an earlier station is named %.80q too; rename one", name)
		case len(stations) == planner.MaxStations:
			return fmt.Errorf("there are more stations than the limit of %d; split the file", planner.MaxStations)
		}
		taken[asText(name)] = true
		stations = append(stations, station{name, costmap.Point{X: numbers[1], Y: numbers[2]}})
		return nil
	})
	return stations, err
}
