// Package wholefile writes a file whole or not at all.
package wholefile

import (
	"cmp"
	"io/fs"
	"os"
)

// Write has write fill a new file named draft, which then takes the place of path. After an error there is no draft,
// and path is as it was.
func Write(path, draft string, mode fs.FileMode, write func(*os.File) error) error {
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	err = cmp.Or(write(file), file.Close())
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}
