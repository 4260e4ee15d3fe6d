package mapfile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"gridstar/costmap"
)

var movingAIHeader = regexp.MustCompile(`^\s*type +\w+\s+(height|width)\s+(\d{1,9})\s+(height|width)\s+(\d{1,9})\s+map\s`)

// terrain holds the occupancy of each Moving AI letter, and unknown for other bytes.
// Swamp is passable; water is not, since it cannot be entered from land.
var terrain = func() (table [256]int8) {
	for i := range table {
		table[i] = costmap.OccupancyUnknown
	}
	for _, c := range ".GS" {
		table[c] = costmap.OccupancyFree
	}
	for _, c := range "@OTW" {
		table[c] = costmap.OccupancyFull
	}
	return table
}()

func decodeMovingAI(text []byte) (*Map, error) {
	header := movingAIHeader.FindSubmatch(head(text))
	if header == nil || bytes.Equal(header[1], header[3]) {
		return nil, errors.New(`a Moving AI map starts with the lines "type octile", "height N", "width N" and "map"`)
	}
	height, _ := strconv.Atoi(string(header[2])) // at most nine digits
	width, _ := strconv.Atoi(string(header[4]))
	if string(header[1]) == "width" {
		width, height = height, width
	}
	if err := checkSize(width, height); err != nil {
		return nil, err
	}
	body := text[len(header[0]):]
	cells := make([]int8, 0, min(width*height, len(body)))
	for row := range bytes.FieldsFuncSeq(body, func(r rune) bool { return r <= ' ' }) {
		y := len(cells) / width
		if len(row) != width {
			return nil, fmt.Errorf("row %d has %d cells, but the header says width %d", y, len(row), width)
		}
		for x, c := range row {
			if terrain[c] == costmap.OccupancyUnknown {
				return nil, fmt.Errorf("cell (%d, %d) is %q; use . G S for floor and @ O T W for walls", x, y, c)
			}
			cells = append(cells, terrain[c])
		}
	}
	if len(cells) != width*height {
		return nil, fmt.Errorf("the map has %d rows, but the header says height %d", len(cells)/width, height)
	}
	return &Map{Grid: &costmap.Grid{Geometry: textGeometry(width, height), Data: cells}, Text: true}, nil
}
