package main

import (
	"slices"
	"strings"
	"testing"

	"gridstar/costmap"
	"gridstar/costmap/mapfile"
)

func TestQueryTablesAsPeopleSaveThem(t *testing.T) {
	want := []query{
		{costmap.Pose{X: -1.5, Y: 2}, costmap.Pose{X: 3, Y: 4}},
		{costmap.Pose{X: 5, Y: 6}, costmap.Pose{X: 7, Y: 8, Yaw: 0.25}},
	}
	for _, text := range []string{
		"start_x,start_y,start_yaw,goal_x,goal_y,goal_yaw\n-1.5,2,0,3,4,0\n5,6,0,7,8,0.25\n",
		"-1.5,2,3,4\n5,6,0,7,8,0.25",
		"-1.5,2,,3,4,\n,,,,,\n\n5,6,,7,8,2.5E-01,,\n",
		"# from the dock, 1, 2, 3, 4\n\u22121.5, 2, 3, 4\n# later\n5, 6, 0, 7, 8, +.25",
		"sep=;\nRoutes on floor 2;;;;;\n;;;;;\nStart X (m);Start Y (m);Goal X;Goal Y;Goal Yaw [rad]\n-1,5;2;3;4;\n5;6;7;8;0,25",
		"-1,5;2,0;0,0;3,0;4,0;0,0\n5;6;0;7;8;0,250",
		"2026-03-01 routes\n-1.5\t2\t\t3\t4\t\n5\t6\t0\t7\t8\t0.25",
		"sx sy syaw gx gy gyaw\n  -1.5   2  0  3  4  0 \n5 6 0 7 8 0.25",
		`"name","goal_x","goal_y","goal_yaw","start_x","start_y"` + "\n" + `"a, b","3","4","0","-1,5","2"` + "\n#2,7,8,0.25,5,6",
		",start_x,start_y,goal_x,goal_y,goal_yaw\n0,-1.5,2,3,4,0\n,start_x,start_y,goal_x,goal_y,goal_yaw\n1,5,6,7,8,0.25",
		"# start_x,start_y,start_yaw,goal_x,goal_y,goal_yaw\n-1.5,2,0,3,4,0\n5,6,0,7,8,0.25\n",
	} {
		if got, err := parseQueries(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestAmbiguousQueryTablesAreRefused(t *testing.T) {
	for text, words := range map[string]string{
		"1,2,3\n1,2,3,4":                      "line 1: the row has 3 cells",
		"title\n\n1,2,3,4\n1,2,0,3,4":         "line 4: the row has 5 cells",
		"a,b,c,d\n1,2,3,4":                    `start_x is "a"`,
		"title\n1,2,3,4\n1,2,\"3,4\n1,2,3,4":  "line 3: extraneous or missing",
		"#DIV/0!,2,3,4\n1,2,3,4":              `line 1: start_x is "#DIV/0!"`,
		"sx;sy;gx;gy\n1;2;3;4\n#N/A;2;3;4":    `line 3: start_x is "#N/A"`,
		"1,2,NaN,4":                           `goal_x is "NaN"`,
		"1,,3,4\n1,2,3,4":                     `line 1: start_y is ""`,
		"1,500\t2\t3\t4":                      "decimals or thousands",
		"sx,sy,gx,gy\n1,5,2,5,3,4":            "the header has 4",
		"sx,sy,syaw,gx,gy,gyaw\n1,2,3,4":      "ends before goal_y",
		"sx,sy,gx,height\n1,2,3,4":            "no column goal_y",
		"sx,sy,gx,gy,gx\n1,2,3,4,5":           "two columns",
		"sx,sy,gx,gy,goal_yaw_deg\n1,2,3,4,5": "in radians",
	} {
		if _, err := parseQueries(text); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%q gives %v, want %q", text, err, words)
		}
	}
}

func FuzzQueries(f *testing.F) {
	f.Add("title\nname;start x;start y;goal x;goal y\n#2;1,5;2;\"3\";4\n")
	f.Add("# note\n1 2 0 3 4 .5\n")
	f.Add("version 1\n0 a.map 4 4 0 0 3 3 4.2\n")
	w := world{file: &mapfile.Map{Grid: &costmap.Grid{Geometry: costmap.Geometry{Width: 4, Height: 4, Resolution: 1}}}}
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range []func(string) ([]query, error){parseQueries, w.parseScenarios} {
			queries, err := parse(lineEnds.Replace(text))
			if err != nil && !strings.HasPrefix(err.Error(), "line ") {
				t.Errorf("%v names no line", err)
			}
			for _, q := range queries {
				if !q.start.Finite() || !q.goal.Finite() {
					t.Errorf("%v is read", q)
				}
			}
		}
	})
}
