package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gridstar/costmap"
)

const maxQueryBytes = 64 << 20

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readQueries reads a CSV or a Moving AI scenario file. It returns at least one query.
func (w *world) readQueries(path string) ([]query, error) {
	text, err := readQueryText(path)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	var queries []query
	if err == nil {
		parse := parseTable
		if strings.HasPrefix(strings.TrimSpace(text), "version ") {
			parse = w.parseScenarios
		}
		queries, err = parse(lineEnds.Replace(text))
	}
	if err == nil && len(queries) == 0 {
		err = errors.New("the file holds no queries; " + rowForm)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return queries, nil
}

func readQueryText(path string) (string, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return "", err
		}
		defer func() { _ = file.Close() }()
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxQueryBytes+1))
	if len(text) > maxQueryBytes {
		return "", fmt.Errorf("the file is over the limit of %d MiB; split it", maxQueryBytes>>20)
	}
	return string(text), err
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
