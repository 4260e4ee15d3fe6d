package mapfile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gridstar/test/prereq"
)

func TestRealMapsLoad(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(prereq.Data(t, "maps"), "*", "*.yaml"))
	if len(paths) == 0 {
		t.Fatal("no maps")
	}
	for _, path := range paths {
		m, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if err := m.Grid.Validate(); err != nil {
			t.Errorf("%s: %v", path, err)
		}
		if first := m.Grid.Data[0]; !slices.ContainsFunc(m.Grid.Data, func(v int8) bool { return v != first }) {
			t.Errorf("%s: every cell is %d", path, first)
		}
	}
}

func mapServerFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(prereq.Data(t, "map_server_tests/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestMapServerExpectations(t *testing.T) {
	for name, formats := range map[string][]string{
		"ros1/testmap": {".bmp"}, "ros1/testmap2": nil, "nav2/testmap": {".bmp", ".pgm"},
	} {
		var want []int8
		for word := range strings.FieldsSeq(mapServerFile(t, name+".expected.txt")) {
			v, err := strconv.ParseInt(word, 10, 8)
			if err != nil {
				t.Fatal(err)
			}
			want = append(want, int8(v))
		}
		m, err := Load(prereq.Data(t, "map_server_tests/"+name+".yaml"))
		wantCells(t, m, err, want...)
		for _, format := range formats {
			m, err := loadImage(saverYAML, mapServerFile(t, name+format))
			wantCells(t, m, err, want...)
		}
	}
	_, err := Load(prereq.Data(t, "map_server_tests/nav2/invalid_image.yaml"))
	wantError(t, err, "image: invalid.png")
}

func TestMapServerSpectrum(t *testing.T) {
	picture := mapServerFile(t, "ros1/spectrum.png")
	for line := range strings.Lines(mapServerFile(t, "ros1/spectrum.expected.txt")) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		var mode string
		var low, high uint8
		var want, got int
		if _, err := fmt.Sscan(line, &mode, &low, &high, &want); err != nil {
			t.Fatal(err)
		}
		m, err := loadImage(edit("0.196", "0.1")+"mode: "+mode, picture)
		if err != nil {
			t.Fatal(err)
		}
		for _, v := range m.Grid.Data {
			if uint8(v) >= low && uint8(v) <= high {
				got++
			}
		}
		if got != want {
			t.Errorf("%s: %d cells from %d to %d, want %d", mode, got, low, high, want)
		}
	}
}
