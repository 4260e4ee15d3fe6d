package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gridstar/costmap"
	"gridstar/planner"
)

func TestStationTablesAsPeopleSaveThem(t *testing.T) {
	want := []station{{"x", costmap.Point{X: -1.5, Y: 2}}, {"007", costmap.Point{X: 3, Y: 4.25}}}
	for _, text := range []string{
		"name,x,y\nx,-1.5,2\n007,3,4.25\n",
		"x,-1.5,2\n# later\n\n 007 , 3, 4.25,,",
		"Stations on floor 2\nx;-1,5;2\n007;3;4,25",
		"sep=;\nName of each station;;\nY (m);Station;X (m);yaw\n2;x;\u22121,5;0\n4,250;007;3;1",
		"x\t-1.5\t2\n007\t3\t4.25",
		"x  -1.5  2\n007  3  4.25",
		"name x y\nx -1.5 2\n007 3 4.25",
	} {
		if got, err := parseStations(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	if got, err := parseStations("name,x,y\n#1,5,6\n# a comment"); err != nil || len(got) != 1 || got[0].name != "#1" {
		t.Errorf("a name with a # gives %v, %v", got, err)
	}
}

func TestBadStationTablesAreRefused(t *testing.T) {
	var tooMany []byte
	for i := range planner.MaxStations + 1 {
		tooMany = fmt.Appendf(tooMany, "%d,1,2\n", i)
	}
	for text, words := range map[string]string{
		",1,2\nb,3,4":             "line 1: the station has no name",
		"a,1\nb,3,4":              "line 1: the row has 2 cells",
		"a,1,5,2,5":               "line 1: the row has 5 cells",
		"=a,1,2\n'=a,3,4":         "line 2: an earlier station",
		"name,lat,lon\na,1,2":     "no column x",
		"place,north,east\na,1,2": `x is "north"`,
		string(tooMany):           "line 5001: there are more stations than the limit",
	} {
		if _, err := parseStations(text); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%.40q gives %v, want %q", text, err, words)
		}
	}
}

func FuzzStations(f *testing.F) {
	f.Add("title\ny;name;x\n1,5;\"#2\";4\n")
	f.Add("# note\n=a 1 2\n")
	f.Fuzz(func(t *testing.T, text string) {
		stations, err := parseStations(lineEnds.Replace(text))
		if err != nil && !strings.HasPrefix(err.Error(), "line ") {
			t.Errorf("%v names no line", err)
		}
		for _, s := range stations {
			if s.name == "" || !(costmap.Pose{X: s.at.X, Y: s.at.Y}).Finite() {
				t.Errorf("%v is read", s)
			}
		}
	})
}
