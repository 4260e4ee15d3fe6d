package mapfile

import (
	"strings"
	"testing"
	"testing/fstest"

	"gridstar/costmap"
)

func loadText(text string) (*Map, error) {
	return LoadFS(fstest.MapFS{"map.txt": {Data: []byte(text)}}, "map.txt")
}

const movingAI = "type octile\nheight 2\nwidth 3\nmap\n.@G\nS.T\n"

var sameMaze = []string{
	"010\n001\n",
	"\ufeff\r\n010 \r\n001\r\n\r\n",
	"010\r001",
	utf16("010\r\n001"),
	"  0 1 0\n  0 0 1",
	"0,1,0,\n0,0,1,\n,,,\n",
	"0;1;0\n0\t0\t1",
	"[[0,1,0],[0,0,1]]",
	"[[0. 1. 0.]\n [0. 0. 1.]]",
	"0.000e+00 1.000e+00 0.000e+00\n0.0 0.0 1.0",
	"[0, 1, 0],\n[0, 0, 1]",
	"[\n [\n  0,\n  1,\n  0\n ],\n [\n  0,\n  0,\n  1\n ]\n]",
	"# rooms [1]\nmaze: list[list[int]] = [\n  [0, 1, 0],  # 1 is a wall\n  [0, 0, 1],\n]",
	"grid2 = np.array([[0, 1, 0], [0, 0, 1]])",
	"((0, 1, 0), (0, 0, 1))",
	`["010", "001"]`,
	`[['.', '#', '.'], ['.', '.', '#']]`,
	"maze = [\n'.#.',\n'..#']",
	".#.\n..#",
	". # .\n. . #",
	movingAI,
	"\ufeff" + strings.ReplaceAll(movingAI, "\n", "\r\n"),
	strings.Replace(movingAI, "height 2\nwidth 3", "width 3\nheight 2", 1),
}

func TestTextMapsAsPeopleTypeThem(t *testing.T) {
	for _, text := range sameMaze {
		t.Run(text, func(t *testing.T) {
			m, err := loadText(text)
			wantCells(t, m, err, 0, 100, 0, 0, 0, 100)
			if centre := m.Grid.Centre(costmap.Cell{X: 2, Y: 1}); m.Grid.Width != 3 || centre != (costmap.Point{X: 2, Y: 1}) {
				t.Errorf("width = %d, centre of (2, 1) = %v", m.Grid.Width, centre)
			}
			if !m.Text || m.Start != nil || m.Goal != nil {
				t.Errorf("map = %+v, want a text map with no marks", m)
			}
		})
	}
}

func TestBadTextMaps(t *testing.T) {
	for text, words := range map[string]string{
		" \n":                       "holds no map",
		"010\r\n\r\n01\r\n":         "map.txt: line 3: the row has 2 cells, but the first has 3",
		"m = [\n[0,1],\n[0]]":       "line 3: the row has 1",
		"[[0,1],[0,":                "closing bracket",
		"012":                       `'2' is not a maze's cell`,
		"1,,1\n1,,1":                "a cell is empty",
		",1\n1,":                    "a cell is empty",
		"[[0.0, 0.1]]":              "mixes",
		"0,100\n0,100":              "one character a cell",
		"#S  G#\n#S  G#":            "one character a cell",
		"S.\n.S":                    "line 2: a second S",
		strings.Repeat("0", 70_000): "limit",
		strings.Repeat("0\n", 7e4):  "limit",
		"type octile\nmap\n..":      "starts with the lines",
		movingAI + "...":            "3 rows, but the header says height 2",
		movingAI + "..":             "row 2 has 2 cells",
		movingAI + ".x.":            "cell (1, 2) is 'x'",
		"type octile\nheight 999999999\nwidth 999999999\nmap\n": "limit",
	} {
		_, err := loadText(text)
		wantError(t, err, words)
	}
}

func FuzzTextMap(f *testing.F) {
	for _, text := range append(sameMaze, "S#\n.G") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := loadText(text)
		if err != nil {
			return
		}
		if err := m.Grid.Validate(); err != nil {
			t.Fatal(err)
		}
		for _, mark := range []*costmap.Cell{m.Start, m.Goal} {
			if mark != nil && (!mark.In(m.Grid.Bounds()) || m.Grid.Data[mark.Y*m.Grid.Width+mark.X] != 0) {
				t.Errorf("mark %v is not on a free cell", mark)
			}
		}
	})
}
