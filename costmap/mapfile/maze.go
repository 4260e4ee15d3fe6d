package mapfile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"gridstar/costmap"
)

// listStart matches what comes before the first bracket of a Python or JSON list: comment lines, then
// perhaps "maze =" and "np.array(".
var listStart = regexp.MustCompile(`^(?:\s*#[^\r\n]*[\r\n])*\s*(?:[A-Za-z_][^=\r\n]*=\s*)?(?:[A-Za-z_][\w.]*\(\s*)?[\[(]`)

// floatCell matches 0 and 1 as NumPy and spreadsheets write them: 1., 1.0 or 1.000e+00.
var floatCell = regexp.MustCompile(`\b([01])\.0*(?:[eE][-+]?0+)?([\s,;\])]|$)`)

// mazeScanner collects a maze's cells character by character.
type mazeScanner struct {
	maze          Map
	cells         []int8
	width, height int

	list             bool // rows end at brackets and not at line ends, and # outside quotes starts a comment
	quoted, comment  bool
	quoteStart       int  // len(cells) at the opening quote
	digits, drawn    bool // which alphabets the maze uses
	gap              bool // a separator came after the last cell
	commas           int  // separators since the last cell that cannot be mere spacing
	spaced, touching bool // how this row's cells follow each other
}

func decodeMaze(text []byte) (*Map, error) {
	if bytes.Contains(text, []byte("0.")) {
		text = floatCell.ReplaceAll(text, []byte("$1$2"))
	}
	prefix := listStart.Find(head(text))
	s := mazeScanner{list: prefix != nil}
	line := 1 + bytes.Count(prefix, []byte("\n"))
	previous := '\n'
	for _, c := range string(text[len(prefix):]) + "\n" {
		if err := s.scan(c); err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		if c == '\r' || c == '\n' && previous != '\r' {
			line++
		}
		previous = c
	}
	if s.column() > 0 {
		return nil, errors.New("the last row has no closing bracket")
	}
	if s.height == 0 {
		return nil, errors.New("the file holds no map; give a map_server YAML, a Moving AI map, or rows of 0 and 1")
	}
	s.maze.Text = true
	s.maze.Grid = &costmap.Grid{Geometry: textGeometry(s.width, s.height), Data: s.cells}
	return &s.maze, nil
}

func (s *mazeScanner) scan(c rune) error {
	if c == '\n' || c == '\r' {
		s.comment, s.gap = false, true
		if s.list {
			return nil
		}
		return s.endRow()
	}
	if s.comment = s.comment || c == '#' && s.list && !s.quoted; s.comment {
		return nil
	}
	switch c {
	case '0', '1':
		s.digits = true
		return s.add(c == '1')
	case '.', '#':
		s.drawn = true
		return s.add(c == '#')
	case 'S', 's':
		return s.mark(&s.maze.Start, c)
	case 'G', 'g':
		return s.mark(&s.maze.Goal, c)
	case '"', '\'':
		if s.quoted = !s.quoted; s.quoted {
			s.quoteStart = len(s.cells)
		} else if len(s.cells)-s.quoteStart > 1 { // "0110" is a row, "0" a cell
			return s.endRow()
		}
	case ']', ')':
		return s.endRow()
	case ',', ';':
		s.gap, s.commas = true, s.commas+1
	case ' ', '\t', '\u00a0', '[', '(':
		s.gap = true
	default:
		return fmt.Errorf("%q is not a maze's cell; use 0 and 1, or . and #, with an optional S and G", c)
	}
	return nil
}

func (s *mazeScanner) column() int { return len(s.cells) - s.width*s.height }

func (s *mazeScanner) mark(cell **costmap.Cell, letter rune) error {
	if *cell != nil {
		return fmt.Errorf("a second %c; keep only one", letter)
	}
	*cell = &costmap.Cell{X: s.column(), Y: s.height}
	return s.add(false)
}

// add appends a cell. It refuses what would be misread, such as "0.1", "0, 100", "1,,1" and spaces as floor.
func (s *mazeScanner) add(wall bool) error {
	if s.column() > 0 {
		s.spaced, s.touching = s.spaced || s.gap, s.touching || !s.gap
	}
	skipped := s.commas > 1 || s.commas == 1 && s.column() == 0 && !s.list
	s.gap, s.commas = false, 0
	switch {
	case skipped:
		return errors.New("a cell is empty; write 0 for floor")
	case s.digits && s.drawn:
		return errors.New("the maze mixes 0 and 1 with . and #; use one pair")
	case s.spaced && s.touching:
		return errors.New("only some of the row's cells are separated; write one character a cell, with 0 or . for floor")
	case s.column() == costmap.MaxSide:
		return fmt.Errorf("the row is over the limit of %d cells", costmap.MaxSide)
	case wall:
		s.cells = append(s.cells, costmap.OccupancyFull)
	default:
		s.cells = append(s.cells, costmap.OccupancyFree)
	}
	return nil
}

func (s *mazeScanner) endRow() error {
	length := s.column()
	s.commas = 0
	if length == 0 {
		return nil
	}
	if s.height > 0 && length != s.width {
		return fmt.Errorf("the row has %d cells, but the first has %d; make all rows equally long", length, s.width)
	}
	s.width, s.height, s.spaced, s.touching = length, s.height+1, false, false
	return checkSize(s.width, s.height)
}
