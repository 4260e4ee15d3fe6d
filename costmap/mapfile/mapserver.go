package mapfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"gridstar/costmap"
)

const maxYAMLBytes = 1 << 20

// description is a map_server YAML file.
type description struct {
	image      string
	resolution float64
	origin     costmap.Pose
	shading
}

// decodeMapServer reads a YAML file that lies in dir, and its image.
func (s source) decodeMapServer(text []byte, dir string) (*Map, error) {
	d, err := parseDescription(text)
	if err != nil {
		return nil, err
	}
	data, err := s.readImage(d.image, dir)
	if err != nil {
		return nil, fmt.Errorf("image: %s: %w", d.image, err)
	}
	picture, err := decodeImage(data)
	if err != nil {
		return nil, fmt.Errorf("image: %s: %w", d.image, err)
	}
	size := picture.Bounds().Size()
	cells, unknownIsFree := d.convert(picture)
	m := &Map{Grid: &costmap.Grid{
		Geometry: costmap.Geometry{Width: size.X, Height: size.Y, Resolution: d.resolution, Origin: d.origin},
		Data:     cells,
	}}
	if err := m.Grid.Validate(); err != nil {
		return nil, err
	}
	if unknownIsFree {
		m.Warnings = append(m.Warnings, fmt.Sprintf("free_thresh %v makes the image's grey 205 free, though map savers "+
			"write it for unknown space; set free_thresh: 0.196 to keep it unknown", d.free))
	}
	if d.free > d.occupied && d.mode != modeRaw {
		m.Warnings = append(m.Warnings, fmt.Sprintf("free_thresh %v is above occupied_thresh %v, so no grey is unknown; "+
			"they may be swapped", d.free, d.occupied))
	}
	return m, nil
}

func (s source) readImage(name, dir string) ([]byte, error) {
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(dir, name)
	}
	data, err := s.readMap(path)
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrInvalid) && !errors.Is(err, fs.ErrPermission) {
		return data, err
	}
	// Map savers repeat the path that they were given, which rarely survives a copy.
	if beside := s.namesake(dir, name[strings.LastIndexAny(name, `/\`)+1:]); beside != "" {
		return nil, fmt.Errorf("%w; a file of that name lies beside the YAML, so write \"image: %s\"", err, beside)
	}
	if strings.ContainsRune(name, utf8.RuneError) {
		return nil, fmt.Errorf("%w; save the YAML as UTF-8, or the name's accents are lost", err)
	}
	return nil, fmt.Errorf("%w; a relative path starts at the YAML's folder", err)
}

// namesake returns the entry of dir that has this name or, failing that, one that Windows or macOS would
// open for it: they ignore case, and macOS also how an accent is encoded.
func (s source) namesake(dir, name string) (found string) {
	file, err := s(dir)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	if folder, ok := file.(fs.ReadDirFile); ok {
		entries, _ := folder.ReadDir(-1) // a partial list still serves as a hint
		for _, entry := range entries {
			if found != name && strings.EqualFold(norm.NFC.String(entry.Name()), norm.NFC.String(name)) {
				found = entry.Name()
			}
		}
	}
	return found
}

func parseDescription(text []byte) (description, error) {
	if len(text) > maxYAMLBytes {
		return description{}, fmt.Errorf("the file is over a map YAML's limit of %d MiB", maxYAMLBytes>>20)
	}
	f, err := parseFields(text)
	if err != nil {
		return description{}, err
	}
	d := description{
		image:      field(&f, "image", "the image's path, such as map.pgm", parseName),
		resolution: field(&f, "resolution", "a positive number of metres a cell, such as 0.05", parsePositive),
		origin:     field(&f, "origin", "three numbers [x, y, yaw], such as [-10.0, -10.0, 0.0]", parsePose),
		shading: shading{
			negate:   field(&f, "negate", "0 or 1", parseFlag),
			occupied: field(&f, "occupied_thresh", "a number from 0 to 1, such as 0.65", parseShare),
			free:     field(&f, "free_thresh", "a number from 0 to 1, such as 0.196", parseShare),
			mode:     modeTrinary,
		},
	}
	if _, given := f.nodes["mode"]; given {
		d.mode = field(&f, "mode", "trinary, scale or raw", parseMode)
	}
	return d, f.err
}

// fields holds a YAML mapping and the first fault found in it.
type fields struct {
	nodes map[string]yaml.Node
	err   error
}

// parseFields expands no alias, and takes time in proportion to the text.
func parseFields(text []byte) (fields, error) {
	const form = "write one \"key: value\" a line, with plain spaces, no ``` lines, and a Windows path in single quotes"
	f := fields{nodes: map[string]yaml.Node{}}
	var document yaml.Node
	if err := yaml.Unmarshal(bytes.ToValidUTF8(text, []byte(string(utf8.RuneError))), &document); err != nil {
		return f, fmt.Errorf("%s; %s", strings.Join(strings.Fields(err.Error()), " "), form)
	}
	for _, root := range document.Content {
		if root.Kind != yaml.MappingNode {
			return f, fmt.Errorf("line %d: this is not a map's description; %s", root.Line, form)
		}
		for pair := range slices.Chunk(root.Content, 2) {
			if first, repeated := f.nodes[pair[0].Value]; repeated {
				return f, fmt.Errorf("line %d: %.40q is already defined at line %d; keep one", pair[0].Line, pair[0].Value, first.Line)
			}
			f.nodes[pair[0].Value] = *pair[1]
		}
	}
	return f, nil
}

// field parses a required key. want tells a person what the value must be.
func field[T any](f *fields, key, want string, parse func(*yaml.Node) (T, bool)) T {
	node, given := f.nodes[key]
	value, ok := parse(&node)
	switch {
	case f.err != nil:
	case !given:
		f.err = fmt.Errorf("%s is missing; add it with %s", key, want)
	case !ok && node.Kind == yaml.ScalarNode:
		f.err = fmt.Errorf("line %d: %s is %.40q; it must be %s", node.Line, key, node.Value, want)
	case !ok:
		f.err = fmt.Errorf("line %d: %s must be %s", node.Line, key, want)
	}
	return value
}

// scalar returns a node's text, or nothing for a list or a mapping.
func scalar(node *yaml.Node) string {
	if node.Alias != nil {
		node = node.Alias
	}
	return strings.TrimSpace(node.Value)
}

func parseName(node *yaml.Node) (string, bool) { return scalar(node), scalar(node) != "" }

func parseNumber(node *yaml.Node) (float64, bool) {
	v, err := strconv.ParseFloat(scalar(node), 64)
	return v, err == nil && math.Abs(v) <= math.MaxFloat64
}

func parsePositive(node *yaml.Node) (float64, bool) {
	v, ok := parseNumber(node)
	return v, ok && v > 0
}

func parseShare(node *yaml.Node) (float64, bool) {
	v, ok := parseNumber(node)
	return v, ok && v >= 0 && v <= 1
}

func parseFlag(node *yaml.Node) (flag, ok bool) {
	if v, ok := parseNumber(node); ok {
		return v != 0, true
	}
	ok = scalar(node) != "" && node.Decode(&flag) == nil
	return flag, ok
}

// parsePose takes exactly three numbers: more are usually decimal commas.
func parsePose(node *yaml.Node) (costmap.Pose, bool) {
	if node.Kind != yaml.SequenceNode || len(node.Content) != 3 {
		return costmap.Pose{}, false
	}
	x, okX := parseNumber(node.Content[0])
	y, okY := parseNumber(node.Content[1])
	yaw, okYaw := parseNumber(node.Content[2])
	if strings.TrimLeft(strings.ToLower(scalar(node.Content[2])), "-.") == "nan" { // map_saver's, for a map with no orientation
		yaw, okYaw = 0, true
	}
	return costmap.Pose{X: x, Y: y, Yaw: yaw}, okX && okY && okYaw
}

func parseMode(node *yaml.Node) (mode, bool) {
	m := mode(strings.ToLower(scalar(node)))
	return m, m == modeTrinary || m == modeScale || m == modeRaw
}
