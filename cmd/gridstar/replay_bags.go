package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gridstar/ros/bag"
)

// bagFiles are the paths of one recording, sorted so that no output depends on the order of the arguments.
type bagFiles []string

func newBagFiles(paths []string) bagFiles { return slices.Sorted(slices.Values(paths)) }

// String names the recording in a message.
func (b bagFiles) String() string {
	if len(b) > 1 {
		return fmt.Sprintf("%s and %d more", b[0], len(b)-1)
	}
	return strings.Join(b, "")
}

// checkBagArguments requires a bag, and tells a mistyped ROS argument from a missing file.
func checkBagArguments(paths []string) error {
	if len(paths) == 0 {
		return errors.New("only ROS arguments are given; name a ROS 1 bag file too")
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil && strings.Contains(path, "=") {
			return fmt.Errorf("%q is not a ROS argument or a file; give bags, from:=to, _param:=value or --set KEY=VALUE", path)
		}
	}
	return nil
}

// expandPatterns replaces each name that is no file by the files that it matches, if there are any. It drops empty names.
func expandPatterns(names []string) (paths []string) {
	for _, name := range names {
		_, err := os.Stat(name)
		matches, _ := filepath.Glob(name) // a malformed pattern is reported as a missing file
		if err != nil && len(matches) > 0 {
			paths = append(paths, matches...)
		} else if name != "" {
			paths = append(paths, name)
		}
	}
	return paths
}

// openBags reads the files as one bag, and notes what each has lost.
func (r *replayRun) openBags(ctx context.Context, paths bagFiles) (*bag.Reader, error) {
	var opened []fs.FileInfo
	parts := map[string]*bag.Reader{}
	for _, path := range paths {
		file, info, err := openBagFile(path)
		if err != nil {
			return nil, err
		}
		r.files = append(r.files, file)
		if i := slices.IndexFunc(opened, func(other fs.FileInfo) bool { return os.SameFile(info, other) }); i >= 0 {
			return nil, fmt.Errorf("%s and %s are the same file; give each bag once, and quote a pattern after --expect", paths[i], path)
		}
		opened = append(opened, info)
		reader, err := bag.NewReader(ctx, file, info.Size())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, loss := range reader.Losses() {
			r.notes = append(r.notes, fmt.Sprintf("warning: %s: %s", path, loss))
		}
		parts[path] = reader
	}
	return bag.Join(parts)
}

func openBagFile(path string) (file *os.File, info fs.FileInfo, err error) {
	info, err = os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("%s: not a regular file; name a ROS 1 bag file", path)
	}
	if err == nil {
		file, err = os.Open(path)
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, nil, fmt.Errorf("%s: %w; name a ROS 1 bag file", path, pathError.Err)
	}
	return file, info, err
}
