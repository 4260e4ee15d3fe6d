// Package rosbag2 reads ROS 2 bags as a [bag.Reader]: folders and single files of MCAP or sqlite3, split or not,
// whose files, messages or chunks may be compressed. Package bag's limits and its treatment of damage apply.
//
// Nothing is written to or beside a bag. A file that is compressed as a whole is expanded into [os.TempDir].
package rosbag2

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gridstar/ros/bag"
)

// Bag is an open recording.
type Bag struct {
	*bag.Reader
	Files   []fs.FileInfo // all that it is read from
	closers []io.Closer
}

// Is reports whether a path is for [Open]: a folder, its metadata.yaml, or a file that starts as a storage file does.
func Is(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return err == nil && info.IsDir()
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return info.Name() == metadataName || magicOf(file) != ""
}

// Open reads the indexes of a bag's files. One that has none is scanned instead, until ctx ends.
// Errors and losses name the files within a folder, but not the path itself.
func Open(ctx context.Context, path string) (*Bag, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	b := new(Bag)
	switch {
	case info.IsDir():
		b.Reader, err = b.openFolder(ctx, path)
	case info.Name() == metadataName:
		b.Reader, err = b.openFolder(ctx, filepath.Dir(path))
	default:
		b.Reader, err = b.openStorage(ctx, path, nil)
	}
	if err != nil {
		_ = b.Close() // it has only been read
		return nil, err
	}
	return b, nil
}

// Close releases the bag's files. Its messages cannot be read afterwards.
func (b *Bag) Close() (err error) {
	for _, c := range slices.Backward(b.closers) {
		err = errors.Join(err, c.Close())
	}
	b.closers = nil
	return err
}

// openFile opens a regular file until the bag is closed.
func (b *Bag) openFile(path string) (*io.SectionReader, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	b.Files = append(b.Files, info)
	b.closers = append(b.closers, file)
	return io.NewSectionReader(file, 0, info.Size()), nil
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// The first bytes of each kind of storage file.
const (
	mcapMagic   = "\x89MCAP0\r\n"
	sqliteMagic = "SQLite format 3\x00"
	zstdMagic   = "\x28\xb5\x2f\xfd"
)

// magicOf returns the magic with which a file starts, or "".
func magicOf(file io.ReaderAt) string {
	first := make([]byte, len(sqliteMagic))
	n, _ := file.ReadAt(first, 0) // what cannot be read matches nothing
	return magicIn(first[:n])
}

func magicIn(first []byte) string {
	for _, magic := range [...]string{mcapMagic, sqliteMagic, zstdMagic} {
		if strings.HasPrefix(string(first), magic) {
			return magic
		}
	}
	return ""
}

// openStorage opens one storage file. The topics in latched are transient local, whatever the file says.
func (b *Bag) openStorage(ctx context.Context, path string, latched map[string]bool) (*bag.Reader, error) {
	file, err := b.openFile(path)
	if err != nil {
		return nil, err
	}
	var losses []string
	if magicOf(file) == zstdMagic {
		if file, losses, err = b.expandFile(ctx, file); err != nil {
			return nil, err
		}
	}
	var s storage
	switch magic := magicOf(file); {
	case magic == mcapMagic:
		s, err = openMCAP(ctx, file)
	case magic == sqliteMagic:
		s, err = b.openSQLite(ctx, file, path)
	case file.Size() == 0:
		return new(bag.Reader).WithLosses(append(losses, "the file is empty")...), nil
	default:
		err = errNotStorage
	}
	if err != nil {
		return nil, err
	}
	index := s.index()
	index.Expand = expandMessage
	for _, c := range index.Connections {
		c.Latching = c.Latching || latched[c.Topic]
	}
	return index.Reader(s).WithLosses(losses...), nil
}

var errNotStorage = errors.New("this is neither an MCAP nor a sqlite3 file")

func (b *Bag) openSQLite(ctx context.Context, file *io.SectionReader, path string) (storage, error) {
	log, err := b.openFile(path + walSuffix)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("its %s file: %w", walSuffix, err)
	}
	db, err := openDatabase(file, log)
	if err != nil {
		return nil, err
	}
	b.closers = append(b.closers, db)
	return readSQLite(ctx, db)
}
