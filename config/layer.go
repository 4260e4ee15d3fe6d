package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileBytes = 1 << 20

// Layer is a set of values from one place, not yet checked against the schema.
type Layer []assignment

type assignment struct {
	key    string
	raw    any
	source string // where the user can find it
	remove string // how the user gets rid of it
	folder string // where a relative path starts; empty for the working directory
}

// TextMap returns the defaults for mazes and Moving AI maps: a point robot, and no padding,
// inflation or smoothing.
func TextMap() Layer {
	const source = "default for text maps"
	return Layer{
		{key: "robot_radius", raw: 0, source: source},
		{key: "footprint_padding", raw: 0, source: source},
		{key: "inflation_radius", raw: 0, source: source},
		{key: "smooth", raw: false, source: source},
	}
}

// Params returns the layer of a node's private ROS parameters: the tree found at namespace.
func Params(namespace string, tree map[string]any) Layer {
	var layer Layer
	for _, key := range slices.Sorted(maps.Keys(tree)) {
		param := namespace + "/" + key
		// The master keeps a parameter after the command line that set it has been corrected.
		layer = append(layer, assignment{key: key, raw: tree[key], source: "ROS parameter " + param, remove: "remove it with: rosparam delete " + param})
	}
	return layer
}

// commandLine returns the layer of KEY=VALUE arguments. Every kind of value reads its own text.
func commandLine(arguments []string) (Layer, error) {
	var layer Layer
	for _, argument := range arguments {
		key, text, found := strings.Cut(argument, "=")
		if !found {
			return nil, fmt.Errorf("--set %q has no value; write --set KEY=VALUE", argument)
		}
		layer = append(layer, assignment{key: strings.TrimSpace(key), raw: text, source: "--set", remove: "leave it out"})
	}
	return layer, nil
}

func readFile(path string) (Layer, error) {
	text, err := readText(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; --config takes a YAML file of settings", path, err)
	}
	var layer Layer
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return layer, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %s; %s", path, yamlProblem(err), yamlForm)
		}
		values, err := readMapping(path, document.Content[0])
		if err != nil {
			return nil, err
		}
		layer = append(layer, values...)
	}
}

const yamlForm = `write one "key: value" a line, with plain spaces and no tabs`

func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoded := transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, maxFileBytes+1))
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("larger than %d MiB", maxFileBytes>>20)
	}
	return text, err
}

// readMapping walks the nodes itself, to keep line numbers and to allow repeated keys.
func readMapping(path string, mapping *yaml.Node) (Layer, error) {
	if mapping.Tag == "!!null" {
		return nil, nil
	}
	if mapping.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s:%d: this is not a list of settings; %s", path, mapping.Line, yamlForm)
	}
	var layer Layer
	for pair := range slices.Chunk(mapping.Content, 2) {
		a := assignment{key: pair[0].Value, source: fmt.Sprintf("%s:%d", path, pair[0].Line), remove: "remove it", folder: filepath.Dir(path)}
		if err := pair[1].Decode(&a.raw); err != nil {
			return nil, fmt.Errorf("%s: %q: %s; %s", a.source, a.key, yamlProblem(err), yamlForm)
		}
		layer = append(layer, a)
	}
	return layer, nil
}

// yamlProblem returns the parser's complaint on one line.
func yamlProblem(err error) string {
	return strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " ")
}
