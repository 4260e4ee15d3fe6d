package main

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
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
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() { // a pipe or a device must stay what it is
		return fill(path, 0, 0, write)
	}
	mode := fs.FileMode(0o666)
	if err == nil {
		mode = old.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	draft := filepath.Join(filepath.Dir(path), ".gridstar-"+rand.Text())
	if err = fill(draft, os.O_CREATE|os.O_EXCL, mode, write); err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}

func fill(path string, flags int, mode fs.FileMode, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, mode)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 1<<16)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	return errors.Join(err, file.Close())
}
