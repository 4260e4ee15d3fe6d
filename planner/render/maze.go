package render

import (
	"bytes"

	"gridstar/costmap"
)

// The largest maze that Maze draws, in cells.
const (
	mazeWidth  = 80
	mazeHeight = 60
)

// Maze draws a small map and a route on it as lines of text, with grid row 0 first: # is a wall, + too close to one,
// ? unknown, and * the route from S to G. It returns "" for a map of more than 80 x 60 cells.
func Maze(costs *costmap.Costmap, route []costmap.Cell) string {
	g := costs.Geometry()
	if g.Width > mazeWidth || g.Height > mazeHeight {
		return ""
	}
	pitch := 1
	if 2*g.Width <= mazeWidth {
		pitch = 2 // makes cells about square
	}
	stride := (g.Width-1)*pitch + 2
	text := bytes.Repeat([]byte{' '}, stride*g.Height)
	for y := range g.Height {
		for x, cost := range costs.Row(y) {
			text[y*stride+x*pitch] = letterOf(cost)
		}
		text[(y+1)*stride-1] = '\n'
	}
	for i, cell := range route {
		letter := byte('*')
		switch i {
		case 0:
			letter = 'S'
		case len(route) - 1:
			letter = 'G'
		}
		text[cell.Y*stride+cell.X*pitch] = letter
	}
	return string(text)
}

func letterOf(cost uint8) byte {
	switch cost {
	case costmap.Lethal:
		return '#'
	case costmap.Inscribed:
		return '+'
	case costmap.Unknown:
		return '?'
	}
	return '.'
}
