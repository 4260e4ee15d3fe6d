package main

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// sharedMemory is a file in which the parent keeps the map's cells.
type sharedMemory struct {
	file   *os.File // nil if none is shared
	mapped []byte
}

// cells returns so many of the first bytes. They are read-only, and valid for one request, since the parent may then shrink the file.
func (m *sharedMemory) cells(count int) ([]byte, error) {
	if m.file == nil {
		return nil, errors.New("the request has no cells, and no memory is shared; start serve with --memory")
	}
	info, err := m.file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() < int64(count) {
		return nil, fmt.Errorf("the shared memory does not hold %d cells, but %d", count, info.Size())
	}
	if len(m.mapped) < count {
		_ = unix.Munmap(m.mapped) // it fails only if there is none
		if m.mapped, err = unix.Mmap(int(m.file.Fd()), 0, count, unix.PROT_READ, unix.MAP_SHARED); err != nil {
			return nil, fmt.Errorf("mapping the shared memory: %w", err)
		}
	}
	return m.mapped[:count], nil
}
