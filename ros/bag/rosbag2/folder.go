package rosbag2

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gridstar/ros/bag"
	"gridstar/ros/bag/internal/stream"
)

const zstdSuffix = ".zstd"

// openFolder joins the files that the metadata lists or, without that, all storage files.
func (b *Bag) openFolder(ctx context.Context, folder string) (*bag.Reader, error) {
	m, losses, err := b.readMetadata(folder)
	if err != nil {
		return nil, err
	}
	present, err := namesIn(folder)
	if err != nil {
		return nil, err
	}
	names, mismatches := chooseFiles(present, m.files())
	losses = append(losses, mismatches...)
	if len(names) == 0 {
		return nil, fmt.Errorf("the folder holds no ROS 2 bag, which has .mcap or .db3 files%s", strings.Join(slices.Insert(mismatches, 0, ""), "; "))
	}
	parts, latched := map[string]*bag.Reader{}, m.latched()
	for _, name := range names {
		if parts[name], err = b.openStorage(ctx, filepath.Join(folder, name), latched); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	joined, err := bag.Join(parts)
	if err != nil {
		return nil, err
	}
	return joined.WithLosses(losses...), nil
}

// readMetadata returns empty metadata and a loss if the folder has none that can be used.
func (b *Bag) readMetadata(folder string) (m metadata, losses []string, err error) {
	const instead = "; reading all of the folder's storage files"
	file, err := b.openFile(filepath.Join(folder, metadataName))
	if errors.Is(err, fs.ErrNotExist) {
		return m, []string{"the folder has no " + metadataName + ", so its recording did not end cleanly" + instead}, nil
	}
	if err != nil {
		return m, nil, fmt.Errorf("%s: %w", metadataName, err)
	}
	if err := stream.CheckLimit("a "+metadataName, file.Size(), MaxMetadataSize); err != nil {
		return m, nil, err
	}
	text, err := io.ReadAll(file)
	if err != nil {
		return m, nil, err
	}
	m, damage := parseMetadata(text)
	if damage != nil {
		losses = []string{damage.Error() + instead}
	}
	return m, losses, m.check()
}

func namesIn(folder string) (map[string]bool, error) {
	entries, err := os.ReadDir(folder)
	names := map[string]bool{}
	for _, entry := range entries {
		names[entry.Name()] = true
	}
	return names, withoutPath(err)
}

// chooseFiles returns the files to read, and says where the folder differs from its list, which may be empty.
func chooseFiles(present, listed map[string]bool) (names, mismatches []string) {
	for name := range present {
		plain := strings.TrimSuffix(name, zstdSuffix)
		isStorage := slices.Contains([]string{".mcap", ".db3"}, filepath.Ext(plain)) && !strings.HasPrefix(name, ".")
		switch {
		case listed[name]:
			names = append(names, name)
		case !isStorage:
		case name != plain && present[plain]: // the recorder was still compressing it
		case listed[name+zstdSuffix] && present[name+zstdSuffix]: // ros2 bag play has left it expanded
		case len(listed) == 0, listed[plain], listed[name+zstdSuffix]:
			names = append(names, name)
		default:
			mismatches = append(mismatches, fmt.Sprintf("%q is not read, since %s does not list it", name, metadataName))
		}
	}
	for name := range listed {
		if plain := strings.TrimSuffix(name, zstdSuffix); !present[plain] && !present[plain+zstdSuffix] {
			mismatches = append(mismatches, fmt.Sprintf("%.200q is missing, though %s lists it", name, metadataName))
		}
	}
	slices.Sort(names)
	slices.Sort(mismatches)
	const most = 10
	if len(mismatches) > most {
		mismatches = append(mismatches[:most], fmt.Sprintf("%d more files differ from that list", len(mismatches)-most))
	}
	return names, mismatches
}
