package main

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"gridstar/internal/wholefile"
)

// writeFile gives path the content that write produces: all of it or, on an error, none.
func writeFile(path string, write func(io.Writer) error) error {
	err := replaceFile(path, write)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w; name a file in a folder that you can write to", path, pathError.Err)
	}
	return err
}

func replaceFile(path string, write func(io.Writer) error) error {
	fill := func(file *os.File) error {
		buffered := bufio.NewWriterSize(file, 1<<16)
		return cmp.Or(write(buffered), buffered.Flush())
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() { // a pipe or a device must stay what it is
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(fill(file), file.Close())
	}
	mode := fs.FileMode(0o666)
	if err == nil {
		mode = old.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	return wholefile.Write(path, filepath.Join(filepath.Dir(path), ".gridstar-"+rand.Text()), mode, fill)
}
