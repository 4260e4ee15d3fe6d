package node

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"gridstar/internal/wholefile"
	"gridstar/planner"
)

// ownName matches the files that a bagFolder may remove: its bags, and drafts that a crash has left.
// Their number gives their order, since a robot's clock may start anew at each boot. The random part
// keeps apart the bags of nodes that share a folder.
var ownName = regexp.MustCompile(`^gridstar-(\d{6,18})-\d{8}T\d{6}Z-[a-z_]+-[A-Z2-7]{6}\.bag(\.part)?$`)

// bagFolder keeps the newest bags that fit a limit, in bytes.
type bagFolder struct {
	path  string
	limit int64
}

type ownFile struct {
	path         string
	number, size int64
}

// add stores a bag whole or not at all. Older ones are removed only once it is written.
func (b bagFolder) add(status planner.Status, write func(io.WriteSeeker) error) (path string, err error) {
	if err := os.MkdirAll(b.path, 0o777); err != nil {
		return "", err
	}
	older, err := b.list()
	if err != nil {
		return "", err
	}
	number := int64(1)
	if len(older) > 0 {
		number += older[0].number
	}
	path = filepath.Join(b.path, fmt.Sprintf("gridstar-%06d-%s-%s-%.6s.bag", number, time.Now().UTC().Format("20060102T150405Z"), status, rand.Text()))
	err = wholefile.Write(path, path+".part", 0o666, func(draft *os.File) error {
		err := cmp.Or(write(draft), draft.Sync())
		info, statErr := draft.Stat()
		if err != nil || statErr != nil {
			return cmp.Or(err, statErr)
		}
		return b.makeRoom(info.Size(), older)
	})
	if err != nil {
		return "", err
	}
	return path, nil
}

func (b bagFolder) makeRoom(size int64, older []ownFile) error {
	if size > b.limit {
		return fmt.Errorf("its %d bytes are more than failure_folder_mb allows", size)
	}
	for _, file := range older {
		if size += file.size; size <= b.limit {
			continue
		}
		if err := os.Remove(file.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// list returns our own files, the newest first.
func (b bagFolder) list() ([]ownFile, error) {
	entries, err := os.ReadDir(b.path)
	var files []ownFile
	for _, entry := range entries {
		match := ownName.FindStringSubmatch(entry.Name())
		if match == nil {
			continue
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			number, _ := strconv.ParseInt(match[1], 10, 64) // 18 digits fit
			files = append(files, ownFile{filepath.Join(b.path, entry.Name()), number, info.Size()})
		}
	}
	slices.SortFunc(files, func(a, b ownFile) int { return cmp.Compare(b.number, a.number) })
	return files, err
}
