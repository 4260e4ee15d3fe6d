package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxListBytes = 64 << 20

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readList returns the items that parse finds in a text file, or in stdin if the path is "-". Having none is an error.
func readList[T any](path string, ifEmpty error, parse func(text string) ([]T, error)) ([]T, error) {
	text, err := readText(path)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	var items []T
	if err == nil {
		items, err = parse(lineEnds.Replace(text))
	}
	if err == nil && len(items) == 0 {
		err = ifEmpty
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return items, nil
}

func readText(path string) (string, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return "", err
		}
		defer func() { _ = file.Close() }()
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxListBytes+1))
	if len(text) > maxListBytes {
		return "", fmt.Errorf("the file is over the limit of %d MiB; split it", maxListBytes>>20)
	}
	return string(text), err
}
