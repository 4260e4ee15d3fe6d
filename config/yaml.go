package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on one file. Aliases can make a small file stand for an endless tree.
const (
	maxFileBytes  = 1 << 20
	maxExpanded   = 16 << 20 // bytes of text with all aliases written out, and valueOverhead for each value
	valueOverhead = 16
	maxFileKeys   = 20_000
	maxDepth      = 16
)

func readFile(path string) (Layer, error) {
	text, err := readText(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; --config takes a YAML file of settings", path, err)
	}
	return (&treeReader{path: path, origin: origin{tierFiles, path}, remove: "remove it"}).read(text)
}

// Saved returns the layer of YAML that was stored with a recording, for Layers.Base: every file wins over it.
// Errors name the source, and give remove as the way to be rid of a key. The caller bounds the text's size.
func Saved(source string, text []byte, remove string) (Layer, error) {
	layer, err := (&treeReader{path: source, origin: origin{tier: tierSaved}, remove: remove}).read(text)
	return migrate(layer), err
}

func (r *treeReader) read(text []byte) (Layer, error) {
	var layer Layer
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return layer, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %s; %s", r.path, yamlProblem(err), yamlForm)
		}
		values, err := r.mapping(document.Content[0], "", 0)
		if err != nil {
			return nil, err
		}
		layer = append(layer, values...)
	}
}

const yamlForm = "write one \"key: value\" a line, with plain spaces and no tabs or ``` lines"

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
	origin
	path     string // names the text in errors
	remove   string // as in assignment
	keys     int    // read so far
	expanded int    // bytes so far
}

var errExpansion = fmt.Errorf("with its aliases written out, the YAML is over the limit of %d MiB or %d levels", maxExpanded>>20, maxDepth)

// spend counts a key or a value against the limits.
func (r *treeReader) spend(text string, depth int) error {
	if r.expanded += len(text) + valueOverhead; r.expanded > maxExpanded || depth > maxDepth {
		return errExpansion
	}
	return nil
}

// plain returns a value as YAML decodes it. The library's own guard starts anew for each value, and
// its search for repeated keys is quadratic.
func (r *treeReader) plain(node *yaml.Node, depth int) (raw any, err error) {
	node = cmp.Or(node.Alias, node)
	if err := r.spend(node.Value, depth); err != nil {
		return nil, err
	}
	if node.Kind == yaml.ScalarNode {
		if node.Tag == "!degrees" || node.Tag == "!radians" {
			return node.Tag[1:4] + "(" + node.Value + ")", nil
		}
		err = node.Decode(&raw)
		return raw, err
	}
	items := make([]any, len(node.Content))
	for i, child := range node.Content {
		if items[i], err = r.plain(child, depth+1); err != nil {
			return nil, err
		}
	}
	if node.Kind != yaml.MappingNode {
		return items, nil
	}
	section := map[string]any{}
	for pair := range slices.Chunk(items, 2) {
		section[fmt.Sprint(pair[0])] = pair[1]
	}
	return section, nil
}

// parseValue reads one value that is given as text, within the limits on a file.
func parseValue(text string) (any, error) {
	if len(text) > maxFileBytes {
		return nil, errExpansion
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		return nil, err
	}
	return new(treeReader).plain(document.Content[0], 0)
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
			key: prefix + strings.Trim(pair[0].Value, "/"), tier: r.tier, file: r.file,
			source: fmt.Sprintf("%s:%d", r.path, pair[0].Line), remove: r.remove,
		}
		if err := r.spend(a.key, depth); err != nil {
			return nil, fmt.Errorf("%s: %w", a.source, err)
		}
		if value := cmp.Or(pair[1].Alias, pair[1]); value.Kind == yaml.MappingNode {
			below, err := r.mapping(value, a.key+"/", depth+1)
			if err != nil {
				return nil, err
			}
			layer = append(layer, below...)
			continue
		}
		if a.raw, err = r.plain(pair[1], depth); err != nil {
			return nil, fmt.Errorf("%s: %.80q: %s; %s", a.source, a.key, yamlProblem(err), yamlForm)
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
	if r.keys += max(len(node.Content)/2, 1); r.keys > maxFileKeys || depth > maxDepth {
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
