// Package mapfile reads occupancy grids from map_server YAML files with their images,
// Moving AI maps and text mazes, and zones from GeoJSON.
package mapfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gridstar/costmap"
)

// maxFileBytes leaves room for a 16-bit PGM of costmap.MaxCells.
const maxFileBytes = 1 << 30

// Map is the content of a map file.
type Map struct {
	Grid *costmap.Grid
	// Text is set for a maze or a Moving AI map. Its grid's row 0 is the top row of the text, and whole
	// coordinates are cell centres: the resolution is 1 and the origin (-0.5, -0.5).
	Text        bool
	Start, Goal *costmap.Cell // a maze's S and G, if it has them
	Warnings    []string      // for a person; each names the file
}

// Load reads the map at path. The content tells the format. An error is one line that names the file.
func Load(path string) (*Map, error) {
	return source(openFile).load(path)
}

func openFile(name string) (fs.File, error) { return os.Open(name) }

// LoadFS is Load for a map in fsys.
func LoadFS(fsys fs.FS, name string) (*Map, error) {
	return source(func(name string) (fs.File, error) { return fsys.Open(filepath.ToSlash(name)) }).load(name)
}

// source opens files by name.
type source func(name string) (fs.File, error)

var (
	imageSignature = regexp.MustCompile(`^(P[1-6]\s|.PNG|BM|..?.?.?.?\x00.(JFIF|Exif))`)
	yamlKey        = regexp.MustCompile(`\b(image|resolution|origin)["']?\s*:`)
)

func (s source) load(name string) (*Map, error) {
	m, err := s.decode(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	m.Warnings = inFile(name, m.Warnings)
	return m, nil
}

// inFile puts a file's name before each warning.
func inFile(name string, warnings []string) []string {
	for i, warning := range warnings {
		warnings[i] = name + ": " + warning
	}
	return warnings
}

func (s source) decode(name string) (*Map, error) {
	data, err := s.readMap(name)
	if err != nil {
		return nil, err
	}
	if imageSignature.Match(head(data)) {
		return nil, errors.New("an image has no resolution or origin; give the map's YAML file instead")
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("type ")):
		return decodeMovingAI(text)
	case extension == ".yaml" || extension == ".yml" || yamlKey.Match(head(text)):
		return s.decodeMapServer(text, filepath.Dir(name))
	default:
		return decodeMaze(text)
	}
}

// head returns as much of a file as tells its format.
func head(data []byte) []byte { return data[:min(len(data), 4096)] }

func (s source) readMap(name string) ([]byte, error) {
	return s.read(name, maxFileBytes, "crop the map or save its image as PNG")
}

// read returns a whole file of at most limit bytes. Its errors leave the name to the caller.
func (s source) read(name string, limit int64, fix string) (data []byte, err error) {
	defer func() {
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		}
	}()
	file, err := s(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() <= limit {
		buffer := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if n, err := buffer.ReadFrom(io.LimitReader(file, limit+1)); n <= limit {
			return buffer.Bytes(), err
		}
	}
	return nil, fmt.Errorf("the file is over the limit of %d MiB; %s", limit>>20, fix)
}

// checkSize refuses a grid past costmap's limits before anything is allocated for it.
func checkSize(width, height int) error {
	return textGeometry(width, height).Validate()
}

func textGeometry(width, height int) costmap.Geometry {
	return costmap.Geometry{Width: width, Height: height, Resolution: 1, Origin: costmap.Pose{X: -0.5, Y: -0.5}}
}
