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
	"gridstar/ros/bag/rosbag2"
	"gridstar/ros/replay"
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
		return errors.New("only ROS arguments are given; name a bag too")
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

// statAll describes those of the files that exist.
func statAll(lists ...[]string) (files []fs.FileInfo) {
	for _, path := range slices.Concat(lists...) {
		if info, err := os.Stat(path); err == nil {
			files = append(files, info)
		}
	}
	return files
}

func containsFile(files []fs.FileInfo, file fs.FileInfo) bool {
	return slices.ContainsFunc(files, func(other fs.FileInfo) bool { return os.SameFile(file, other) })
}

// openBags reads the paths as one bag, and notes what each has lost.
func (r *replayRun) openBags(ctx context.Context, paths bagFiles) (*bag.Reader, error) {
	var opened [][]fs.FileInfo // for each path
	parts := map[string]*bag.Reader{}
	for _, path := range paths {
		reader, files, err := r.openBag(ctx, path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if err := r.checkOutputs(files); err != nil {
			return nil, err
		}
		for i, earlier := range opened {
			if slices.ContainsFunc(files, func(file fs.FileInfo) bool { return containsFile(earlier, file) }) {
				return nil, fmt.Errorf("%s and %s are the same file; give each bag once, and quote a pattern after --expect", paths[i], path)
			}
		}
		opened = append(opened, files)
		for _, loss := range reader.Losses() {
			r.addNote(fmt.Sprintf("warning: %s: %s", path, loss))
		}
		parts[path] = reader
	}
	joined, err := bag.Join(parts)
	if err != nil {
		return nil, err
	}
	joined, retimed, err := replay.OnSimTime(joined, r.names)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", paths, err)
	}
	if retimed {
		r.addNote(fmt.Sprintf("%s was not recorded on the time of its /clock, and is put on it; /clock:=none turns that off", paths))
	}
	return joined, nil
}

// addNote says a thing once, even of a bag that is both the input and the baseline.
func (r *replayRun) addNote(text string) {
	if !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

// openBag opens a bag of ROS 1 or ROS 2 until the run ends, and returns the files that it is read from too.
func (r *replayRun) openBag(ctx context.Context, path string) (*bag.Reader, []fs.FileInfo, error) {
	if rosbag2.Is(path) {
		b, err := rosbag2.Open(ctx, path)
		if err != nil {
			return nil, nil, err
		}
		r.files = append(r.files, b)
		return b.Reader, b.Files, nil
	}
	file, info, err := openBagFile(path)
	if err != nil {
		return nil, nil, fmt.Errorf("%w; name a ROS 1 bag, or a ROS 2 bag's folder or file", err)
	}
	r.files = append(r.files, file)
	reader, err := bag.NewReader(ctx, file, info.Size())
	return reader, []fs.FileInfo{info}, err
}

func openBagFile(path string) (file *os.File, info fs.FileInfo, err error) {
	info, err = os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, nil, errors.New("not a regular file")
	}
	if err == nil {
		file, err = os.Open(path)
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, nil, pathError.Err
	}
	return file, info, err
}
