package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on one file. Aliases can make a small file stand for an endless tree.
const (
	maxFileBytes = 1 << 20
	maxFileKeys  = 20_000
	maxDepth     = 16
)

// Layer is a set of values from one place, not yet checked against the schema.
type Layer []assignment

// tier is a kind of source. A higher one wins, wherever in its tree a key stands.
type tier int

const (
	tierDefaults tier = iota
	tierFiles
	tierParams
	tierSets
)

// assignment is one leaf of a tree of values.
type assignment struct {
	key    string // its sections and its name, joined by slashes as on the parameter server
	raw    any
	tier   tier
	file   string // empty unless it is from one
	source string // where the user can find it
	remove string // how the user gets rid of it
}

// name returns the key without its sections.
func (a assignment) name() string { return a.key[strings.LastIndex(a.key, "/")+1:] }

// leaves returns a itself or, if it holds a section, every value below it.
func (a assignment) leaves() Layer {
	section, isSection := a.raw.(map[string]any)
	if !isSection {
		return Layer{a}
	}
	var layer Layer
	for _, key := range slices.Sorted(maps.Keys(section)) {
		child := a
		child.key, child.raw = strings.TrimPrefix(a.key+"/"+key, "/"), section[key]
		layer = append(layer, child.leaves()...)
	}
	return layer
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
	layer := assignment{raw: tree, tier: tierParams}.leaves()
	for i, a := range layer {
		param := namespace + "/" + a.key
		// The master keeps a parameter after the command line that set it has been corrected.
		layer[i].source, layer[i].remove = "ROS parameter "+param, "remove it with: rosparam delete "+param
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
		layer = append(layer, assignment{key: strings.TrimSpace(key), raw: text, tier: tierSets, source: "--set", remove: "leave it out"})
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
	reader := treeReader{path: path}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return layer, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %s; %s", path, yamlProblem(err), yamlForm)
		}
		values, err := reader.mapping(document.Content[0], "", 0)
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

// treeReader walks a file's nodes itself, to keep line numbers and to allow repeated keys.
type treeReader struct {
	path string
	keys int // read so far
}

// mapping returns the leaves below node. As with rosparam, the last of two equal keys replaces the
// first with all that is below it, and a key that is written out replaces one merged in by <<.
func (r *treeReader) mapping(node *yaml.Node, prefix string, depth int) (Layer, error) {
	if node.Tag == "!!null" {
		return nil, nil
	}
	pairs, err := r.pairs(node, depth)
	if err != nil {
		return nil, err
	}
	last := map[string]int{}
	for i, pair := range pairs {
		last[pair[0].Value] = i
	}
	var layer Layer
	for i, pair := range pairs {
		if last[pair[0].Value] != i {
			continue
		}
		a := assignment{
			key: prefix + strings.Trim(pair[0].Value, "/"), tier: tierFiles, file: r.path,
			source: fmt.Sprintf("%s:%d", r.path, pair[0].Line), remove: "remove it",
		}
		switch value := cmp.Or(pair[1].Alias, pair[1]); {
		case value.Kind == yaml.MappingNode:
			below, err := r.mapping(value, a.key+"/", depth+1)
			if err != nil {
				return nil, err
			}
			layer = append(layer, below...)
			continue
		case value.Tag == "!degrees" || value.Tag == "!radians":
			a.raw = value.Tag[1:4] + "(" + value.Value + ")"
		default:
			if err := value.Decode(&a.raw); err != nil {
				return nil, fmt.Errorf("%s: %q: %s; %s", a.source, a.key, yamlProblem(err), yamlForm)
			}
		}
		layer = append(layer, a)
	}
	return layer, nil
}

// pairs returns a mapping's keys and values, the merged ones first.
func (r *treeReader) pairs(node *yaml.Node, depth int) ([][]*yaml.Node, error) {
	if node = cmp.Or(node.Alias, node); node.Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s:%d: this is not a list of settings; %s", r.path, node.Line, yamlForm)
	}
	if r.keys += len(node.Content) / 2; r.keys > maxFileKeys || depth > maxDepth {
		return nil, fmt.Errorf("%s:%d: more than %d keys or %d levels; --config takes a YAML file of settings", r.path, node.Line, maxFileKeys, maxDepth)
	}
	var merged, written [][]*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Tag != "!!merge" {
			written = append(written, pair)
			continue
		}
		bases := pair[1:]
		if pair[1].Kind == yaml.SequenceNode {
			bases = pair[1].Content
		}
		for _, base := range slices.Backward(bases) {
			more, err := r.pairs(base, depth+1)
			if err != nil {
				return nil, err
			}
			merged = append(merged, more...)
		}
	}
	return append(merged, written...), nil
}

// yamlProblem returns the parser's complaint on one line.
func yamlProblem(err error) string {
	return strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "yaml: ")), " ")
}
