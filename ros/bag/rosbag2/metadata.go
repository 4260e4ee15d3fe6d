package rosbag2

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"
)

const metadataName = "metadata.yaml"

// MaxMetadataSize is the longest metadata.yaml, in bytes.
const MaxMetadataSize = 8 << 20

// metadata is what is used of metadata.yaml. Times and counts are taken from the storage files themselves.
type metadata struct {
	Storage     string   `yaml:"storage_identifier"`
	Compression string   `yaml:"compression_format"`
	Paths       []string `yaml:"relative_file_paths"`
	Topics      []struct {
		Topic struct {
			Name     string    `yaml:"name"`
			Profiles yaml.Node `yaml:"offered_qos_profiles"` // a list, or the text of one
		} `yaml:"topic_metadata"`
	} `yaml:"topics_with_message_count"`
}

func parseMetadata(text []byte) (metadata, error) {
	var document struct {
		Bag metadata `yaml:"rosbag2_bagfile_information"`
	}
	if yaml.Unmarshal(text, &document) != nil || len(document.Bag.Paths) == 0 {
		return metadata{}, errors.New(metadataName + " is cut off or damaged")
	}
	return document.Bag, nil
}

// check returns an error if the bag is of a kind that cannot be read.
func (m metadata) check() error {
	if m.Storage != "" && m.Storage != "mcap" && m.Storage != "sqlite3" {
		return fmt.Errorf("the bag's storage is %.40q, not mcap or sqlite3; convert it with ros2 bag convert", m.Storage)
	}
	if m.Compression != "" && m.Compression != "zstd" {
		return fmt.Errorf("the bag's compression is %.40q, not zstd; convert it with ros2 bag convert", m.Compression)
	}
	return nil
}

// files returns the names of the storage files. They are all in the bag's folder, which early versions put before each.
func (m metadata) files() map[string]bool {
	names := map[string]bool{}
	for _, p := range m.Paths {
		names[path.Base(strings.ReplaceAll(p, `\`, "/"))] = true
	}
	return names
}

// latched returns the topics that are transient local.
func (m metadata) latched() map[string]bool {
	topics := map[string]bool{}
	for _, entry := range m.Topics {
		if offersTransientLocal(&entry.Topic.Profiles) {
			topics[entry.Topic.Name] = true
		}
	}
	return topics
}

func offersTransientLocal(profiles *yaml.Node) bool {
	if profiles.Kind == yaml.ScalarNode {
		return transientLocal().MatchString(profiles.Value)
	}
	text, err := yaml.Marshal(profiles) // leaves aliases as they are
	return err == nil && transientLocal().Match(text)
}
