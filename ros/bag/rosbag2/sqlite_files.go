package rosbag2

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"strings"

	_ "modernc.org/sqlite" // the driver
	"modernc.org/sqlite/vfs"
)

const (
	databaseName = "bag"  // the only one that SQLite is told, so no path needs escaping
	walSuffix    = "-wal" // of the log in which a recorder with the resilient preset has its latest messages
)

// database is a sqlite3 file that SQLite can read, with its log, but can neither change nor add files to.
type database struct {
	*sql.DB
	files *vfs.FS
	cut   bool // the file is not as long as its header says, so it may end within a message
	whole bool // it is not cut, and has no log
}

// openDatabase takes a nil log if there is none.
func openDatabase(file, log *io.SectionReader) (*database, error) {
	pageSize, pages := pagesOf(file)
	if pageSize == 0 {
		return nil, errors.New("the database's header is damaged")
	}
	if log == nil {
		log = io.NewSectionReader(strings.NewReader(""), 0, 0)
	}
	// SQLite would fill up a page that is cut off with zeros.
	wholePages := io.NewSectionReader(file, 0, file.Size()-file.Size()%pageSize)
	name, files, err := vfs.Register(readOnlyFiles{databaseName: wholePages, databaseName + walSuffix: log})
	if err != nil {
		return nil, err
	}
	// The exclusive lock, which no other process sees, does without a -shm file. With writable_schema,
	// SQLite opens a file that is shorter than its header says.
	db, err := sql.Open("sqlite", "file:"+databaseName+"?vfs="+name+
		"&_pragma=locking_mode(exclusive)&_pragma=writable_schema(on)&_pragma=trusted_schema(off)&_pragma=cell_size_check(on)")
	if err != nil {
		return nil, errors.Join(err, files.Close())
	}
	db.SetMaxOpenConns(1)
	cut := file.Size() != pageSize*pages
	return &database{DB: db, files: files, cut: cut, whole: !cut && log.Size() == 0}, nil
}

// pagesOf returns the size and the number of pages that a database's header states, or zeros.
func pagesOf(file io.ReaderAt) (size, count int64) {
	var header [32]byte
	if _, err := file.ReadAt(header[:], 0); err != nil {
		return 0, 0
	}
	size = int64(binary.BigEndian.Uint16(header[16:]))
	if size == 1 {
		size = 1 << 16
	}
	return size, int64(binary.BigEndian.Uint32(header[28:]))
}

// Close implements [io.Closer].
func (d *database) Close() error { return errors.Join(d.DB.Close(), d.files.Close()) }

// readOnlyFiles implements [vfs.VFS] with files by name.
type readOnlyFiles map[string]*io.SectionReader

func (f readOnlyFiles) Open(name string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if f[name] == nil {
		return nil, 0, fs.ErrNotExist
	}
	return readOnlyFile{f[name]}, flags, nil
}

func (f readOnlyFiles) Access(name string, _ vfs.AccessFlag) (bool, error) {
	return f[name] != nil && f[name].Size() > 0, nil
}

func (readOnlyFiles) Delete(string, bool) error                { return fs.ErrPermission }
func (readOnlyFiles) FullPathname(name string) (string, error) { return name, nil }

// readOnlyFile implements [vfs.File].
type readOnlyFile struct{ *io.SectionReader }

func (f readOnlyFile) Size() (int64, error)             { return f.SectionReader.Size(), nil }
func (readOnlyFile) WriteAt([]byte, int64) (int, error) { return 0, fs.ErrPermission }
func (readOnlyFile) Truncate(int64) error               { return fs.ErrPermission }
func (readOnlyFile) Sync(vfs.SyncFlag) error            { return nil }
func (readOnlyFile) Close() error                       { return nil }
