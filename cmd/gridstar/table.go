package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"gridstar/costmap"
)

const rowForm = "write start_x,start_y,goal_x,goal_y or start_x,start_y,start_yaw,goal_x,goal_y,goal_yaw"

var columnNames = [...]string{"start_x", "start_y", "start_yaw", "goal_x", "goal_y", "goal_yaw"}

// columns says where each of columnNames stands in a row; -1 is nowhere.
type columns [len(columnNames)]int

var (
	withYaws    = columns{0, 1, 2, 3, 4, 5}
	withoutYaws = columns{0, 1, -1, 2, 3, -1}
)

func isYaw(column int) bool { return column%3 == 2 }

// table reads rows of queries as spreadsheets and people write them.
type table struct {
	separator rune
	header    []string // nil if there is none
	columns   columns  // of the header
	queries   []query
}

// parseTable reads a query CSV. Its first row of four or more cells sets the separator.
func parseTable(text string) ([]query, error) {
	if strings.Contains(text, "#") {
		text = formulaError.ReplaceAllString(text, `"$0"`) // or it would pass for a comment
	}
	var t table
	skipped := 0
	for line := range strings.Lines(text) {
		if t.separator = separatorOf(line); t.separator != 0 {
			break
		}
		text, skipped = text[len(line):], skipped+1
	}
	if t.separator == ' ' {
		text = strings.ReplaceAll(text, "\t", " ")
	}
	for reader := newRowReader(text, t.separator); text != ""; {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if parseError, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("line %d: %w; close or remove the quote", skipped+parseError.StartLine, parseError.Err)
		} else if err != nil {
			return nil, err
		}
		if err := t.add(row); err != nil {
			line, _ := reader.FieldPos(0)
			return nil, fmt.Errorf("line %d: %w", skipped+line, err)
		}
		if t.header != nil && !slices.Contains(t.columns[:], 0) {
			reader.Comment = 0 // the first column holds names, and "#2" may be one
		}
	}
	return t.queries, nil
}

func newRowReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.Comment = separator, '#'
	reader.FieldsPerRecord, reader.TrimLeadingSpace = -1, separator != '\t'
	return reader
}

var (
	startsWithNumber = regexp.MustCompile(`^[\s"(\[]*[-+\x{2212}]?\.?\d+([.eE][-+\d]*)*"?\s*([,;|\t]|\s[-+.\d]|$)`)
	columnNoise      = regexp.MustCompile(`[(\[](m|rad)[)\]]|[\s_.\-\x{a0}]`)
	columnName       = regexp.MustCompile(`^(?:(s|start)|g|goal)(?:(x)|(y)|yaw|theta|heading)$`)
	anyHeading       = regexp.MustCompile(`(?i)yaw|theta|heading`)
	formulaError     = regexp.MustCompile(`(?m)^#(N/A|[A-Z/0]+[!?])`)
	thousands        = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)
)

// separatorOf returns what separates the cells of a header or a query, or 0 for a title, comment or blank line.
func separatorOf(line string) rune {
	numeric := startsWithNumber.MatchString(line)
	for _, separator := range ";\t,| " {
		row, _ := newRowReader(line, separator).Read() // a comment has no cells
		row = slices.DeleteFunc(row, isBlank)
		if len(row) >= 4 && (separator != ' ' || numeric || columnOf(row[0]) >= 0) {
			return separator
		}
	}
	if numeric {
		return ',' // a damaged query must be reported, not skipped
	}
	return 0
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

// columnOf returns the index in columnNames that a header's cell stands for, or -1.
func columnOf(cell string) int {
	match := columnName.FindStringSubmatch(columnNoise.ReplaceAllString(strings.ToLower(cell), ""))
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

func (t *table) add(row []string) error {
	used := len(row)
	for used > 0 && isBlank(row[used-1]) {
		used--
	}
	switch {
	case used == 0 || t.isComment(row) || slices.Equal(row, t.header):
		return nil
	case t.header == nil && t.queries == nil && slices.ContainsFunc(row, func(cell string) bool { return columnOf(cell) >= 0 }):
		return t.setHeader(row)
	case t.header != nil && used > len(t.header):
		return fmt.Errorf("the row has %d cells, but the header has %d; write decimals with a point", used, len(t.header))
	case t.header != nil:
		return t.addQuery(row, t.columns)
	case used == 4:
		return t.addQuery(row, withoutYaws)
	case used == 6, used == 5 && len(row) > 5 && isBlank(row[2]):
		return t.addQuery(row, withYaws)
	}
	return fmt.Errorf("the row has %s; %s", count(used, "cell"), rowForm)
}

// isComment finds the comments that the CSV reader passes on: indented ones, and those among named rows.
func (t *table) isComment(row []string) bool {
	return strings.HasPrefix(row[0], "#") && len(row) != len(t.header) && !formulaError.MatchString(row[0])
}

func (t *table) setHeader(row []string) error {
	t.header, t.columns = row, columns{-1, -1, -1, -1, -1, -1}
	for at, cell := range row {
		switch column := columnOf(cell); {
		case column >= 0 && t.columns[column] >= 0:
			return fmt.Errorf("two columns are named %s; rename one", columnNames[column])
		case column >= 0:
			t.columns[column] = at
		case anyHeading.MatchString(cell):
			return fmt.Errorf("the column %.40q would be ignored; name it start_yaw or goal_yaw, in radians", cell)
		}
	}
	for column, at := range t.columns {
		if at < 0 && !isYaw(column) {
			return fmt.Errorf("the header has no column %s; %s", columnNames[column], rowForm)
		}
	}
	return nil
}

func (t *table) addQuery(row []string, where columns) error {
	var v [len(columnNames)]float64
	for column, at := range where {
		if at >= len(row) {
			return fmt.Errorf("the row ends before %s; give it a cell for each column of the header", columnNames[column])
		}
		if at < 0 || isYaw(column) && isBlank(row[at]) {
			continue
		}
		cell := strings.TrimSpace(row[at])
		if t.separator != ';' && strings.Contains(cell, ",") && thousands.MatchString(cell) {
			return fmt.Errorf("%s is %q, whose comma may mark decimals or thousands; write it as 1.5 or 1500", columnNames[column], cell)
		}
		var ok bool
		if v[column], ok = parseNumber(strings.Replace(cell, ",", ".", 1)); !ok {
			return fmt.Errorf("%s is %.40q, not a number; %s", columnNames[column], cell, rowForm)
		}
	}
	t.queries = append(t.queries, query{costmap.Pose{X: v[0], Y: v[1], Yaw: v[2]}, costmap.Pose{X: v[3], Y: v[4], Yaw: v[5]}})
	return nil
}
