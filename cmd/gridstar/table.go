package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// tableKind describes the tables of one use.
type tableKind struct {
	form         string // tells a person how to write a row
	columns      []column
	leastCells   int            // of a row
	looksLikeRow *regexp.Regexp // tells a line of data, even a damaged one, from a title

	columnOf      func(title string) int             // returns an index into columns, or -1; title is in lower case, with no spaces or units
	checkIgnored  func(title string) error           // may refuse a column that is none of them; it may be nil
	withoutHeader func(row []string, used int) []int // returns the places of the columns in a row with so many cells in use, or nil
}

// column is a column of numbers, or the one of text.
type column struct {
	name     string
	optional bool // it is 0 if it is absent or blank
	isText   bool
}

// table reads rows as spreadsheets and people write them.
type table struct {
	*tableKind
	separator rune
	header    []string  // nil if there is none
	places    []int     // where the header has each of the columns; -1 is nowhere
	numbers   []float64 // of the latest row; nil before the first
	take      func(text string, numbers []float64) error
}

// parse hands take each row's text cell, and a number for each column, which are valid until it returns.
// The first row that has enough cells sets the separator.
func (k *tableKind) parse(text string, take func(text string, numbers []float64) error) error {
	if strings.Contains(text, "#") {
		text = formulaError.ReplaceAllString(text, `"$0"`) // or it would pass for a comment
	}
	t := table{tableKind: k, take: take}
	skipped := 0
	for line := range strings.Lines(text) {
		if t.separator = k.separatorOf(line); t.separator != 0 {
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
			return fmt.Errorf("line %d: %w; close or remove the quote", skipped+parseError.StartLine, parseError.Err)
		} else if err != nil {
			return err
		}
		if err := t.add(row); err != nil {
			line, _ := reader.FieldPos(0)
			return fmt.Errorf("line %d: %w", skipped+line, err)
		}
		if first := slices.Index(t.places, 0); t.header != nil && (first < 0 || k.columns[first].isText) {
			reader.Comment = 0 // the first column holds names, and "#2" may be one
		}
	}
	return nil
}

func newRowReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.Comment = separator, '#'
	reader.FieldsPerRecord, reader.TrimLeadingSpace = -1, separator != '\t'
	return reader
}

var (
	titleNoise   = regexp.MustCompile(`[(\[](m|rad)[)\]]|[\s_.\-\x{a0}]`)
	formulaError = regexp.MustCompile(`(?m)^#(N/A|[A-Z/0]+[!?])`)
	thousands    = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)
)

// separatorOf returns what separates the cells of a header or a row, or 0 for a title, comment or blank line.
func (k *tableKind) separatorOf(line string) rune {
	isData := k.looksLikeRow.MatchString(line)
	for _, separator := range ";\t,| " {
		row, _ := newRowReader(line, separator).Read() // a comment has no cells
		row = slices.DeleteFunc(row, isBlank)
		if len(row) >= k.leastCells && (separator != ' ' || isData || k.isTitle(row[0]) && k.isTitle(row[1])) {
			return separator
		}
	}
	if isData {
		return ',' // a damaged row must be reported, not skipped
	}
	return 0
}

func isBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

// columnTitled returns the index in columns that a header's cell stands for, or -1.
func (k *tableKind) columnTitled(cell string) int {
	return k.columnOf(titleNoise.ReplaceAllString(strings.ToLower(cell), ""))
}

func (k *tableKind) isTitle(cell string) bool { return k.columnTitled(cell) >= 0 }

// isHeader reports whether a row names a column. With a pair of numbers in it, it is data that has such a name.
func (k *tableKind) isHeader(row []string) bool {
	numbers := 0
	for _, cell := range row {
		if _, ok := parseDecimal(cell); ok {
			numbers++
		}
	}
	return numbers < 2 && slices.ContainsFunc(row, k.isTitle)
}

func (t *table) add(row []string) error {
	used := len(row)
	for used > 0 && isBlank(row[used-1]) {
		used--
	}
	switch {
	case used == 0 || t.isComment(row) || slices.Equal(row, t.header):
		return nil
	case t.header == nil && t.numbers == nil && t.isHeader(row):
		return t.setHeader(row)
	case t.header != nil && used > len(t.header):
		return fmt.Errorf("the row has %d cells, but the header has %d; write decimals with a point", used, len(t.header))
	case t.header != nil:
		return t.addRow(row, t.places)
	}
	if places := t.withoutHeader(row, used); places != nil {
		return t.addRow(row, places)
	}
	return fmt.Errorf("the row has %s; %s", count(used, "cell"), t.form)
}

// isComment finds the comments that the CSV reader passes on: indented ones, and those among named rows.
func (t *table) isComment(row []string) bool {
	return strings.HasPrefix(row[0], "#") && len(row) != len(t.header) && !formulaError.MatchString(row[0])
}

func (t *table) setHeader(row []string) error {
	t.header, t.places = row, slices.Repeat([]int{-1}, len(t.columns))
	for at, cell := range row {
		switch i := t.columnTitled(cell); {
		case i >= 0 && t.places[i] >= 0:
			return fmt.Errorf("two columns are named %s; rename one", t.columns[i].name)
		case i >= 0:
			t.places[i] = at
		case t.checkIgnored != nil:
			if err := t.checkIgnored(cell); err != nil {
				return err
			}
		}
	}
	for i, at := range t.places {
		if at < 0 && !t.columns[i].optional {
			return fmt.Errorf("the header has no column %s; %s", t.columns[i].name, t.form)
		}
	}
	return nil
}

func (t *table) addRow(row []string, places []int) error {
	text := ""
	t.numbers = t.numbers[:0]
	for i, at := range places {
		column, number := t.columns[i], 0.0
		var err error
		switch {
		case at >= len(row):
			err = fmt.Errorf("the row ends before %s; give it a cell for each column of the header", column.name)
		case at < 0 || column.optional && isBlank(row[at]):
		case column.isText:
			text = strings.TrimSpace(row[at])
		default:
			number, err = t.number(column, strings.TrimSpace(row[at]))
		}
		if err != nil {
			return err
		}
		t.numbers = append(t.numbers, number)
	}
	return t.take(text, t.numbers)
}

func (t *table) number(of column, cell string) (float64, error) {
	if t.separator != ';' && strings.Contains(cell, ",") && thousands.MatchString(cell) {
		return 0, fmt.Errorf("%s is %q, whose comma may mark decimals or thousands; write it as 1.5 or 1500", of.name, cell)
	}
	number, ok := parseDecimal(cell)
	if !ok {
		return 0, fmt.Errorf("%s is %.40q, not a number; %s", of.name, cell, t.form)
	}
	return number, nil
}

// parseDecimal reads a number with a decimal point or comma.
func parseDecimal(cell string) (float64, bool) {
	return parseNumber(strings.Replace(cell, ",", ".", 1))
}
