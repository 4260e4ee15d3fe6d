package config

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"gridstar/costmap"
	"gridstar/costmap/mapfile"
	"gridstar/planner"
	"gridstar/test/prereq"
)

// robots lists each robot's files in the order of its launch file. A + marks one that it loads
// under both costmaps, and a > one that it loads under global_costmap.
var robots = []struct {
	folder, files, want string
	radius              float64 // on a map of 5 cm cells
}{
	{"turtlebot3", "+costmap_common_params_burger global_costmap_params move_base_params",
		"footprint=[[-0.105,-0.105],[-0.105,0.105],[0.041,0.105],[0.041,-0.105]] inflation_radius=1 cost_scaling_factor=3 " +
			"robot_base_frame=base_footprint transform_tolerance=0.5 planner_frequency=5 planner_patience=5", 0.12425},
	{"turtlebot3", "+costmap_common_params_waffle global_costmap_params move_base_params",
		"footprint=[[-0.205,-0.155],[-0.205,0.155],[0.077,0.155],[0.077,-0.155]] inflation_radius=1 cost_scaling_factor=3 " +
			"robot_base_frame=base_footprint transform_tolerance=0.5 planner_frequency=5 planner_patience=5", 0.20475},
	{"turtlebot2", "+costmap_common_params global_costmap_params move_base_params global_planner_params navfn_global_planner_params",
		"robot_radius=0.2 inflation_radius=0.5 cost_scaling_factor=5 robot_base_frame=base_footprint transform_tolerance=0.5 planner_patience=5", 0.275},
	{"husky", "planner +costmap_common >costmap_global_static",
		"footprint=[[-0.5,-0.33],[-0.5,0.33],[0.5,0.33],[0.5,-0.33]] inflation_radius=1 map_topic=/map transform_tolerance=0.5 " +
			"allow_unknown=true default_tolerance=0.1 padding_at_least_auto=true", 0.405},
	{"jackal", "+costmap_common_params map_nav_params/global_costmap_params move_base_params",
		"footprint=[[-0.21,-0.165],[-0.21,0.165],[0.21,0.165],[0.21,-0.165]] footprint_padding=0.1 padding_at_least_auto=true inflation_radius=0.3 " +
			"transform_tolerance=0.5 planner_frequency=20 planner_patience=5", 0.265},
	{"fetch", "move_base fetch/move_base +costmap_common +fetch/costmap_common >costmap_global >fetch/costmap_global",
		"robot_radius=0.3 inflation_radius=0.7 transform_tolerance=0.5 planner_frequency=0 allow_unknown=true planner_patience=5", 0.375},
}

func TestRealRobots(t *testing.T) {
	for _, robot := range robots {
		t.Run(robot.folder, func(t *testing.T) {
			var flat, nested Layers
			for name := range strings.FieldsSeq(robot.files) {
				path := prereq.Data(t, filepath.Join("configs", robot.folder, strings.TrimLeft(name, "+>")+".yaml"))
				flat.Files = append(flat.Files, path)
				text := contents(t, path)
				below := ":\n  " + strings.ReplaceAll(text, "\n", "\n  ") + "\n"
				switch name[0] {
				case '+':
					text = "global_costmap" + below + "local_costmap" + below
				case '>':
					text = "global_costmap" + below
				}
				nested.Files = append(nested.Files, file(t, text).Files...)
			}
			want := load(t, Layers{Sets: strings.Fields(robot.want)}).Settings
			for _, layers := range []Layers{flat, nested} {
				got := load(t, layers)
				if diff := cmp.Diff(want, got.Settings); diff != "" {
					t.Error(diff)
				}
				if warnings := strings.Join(got.Warnings, "\n"); strings.Contains(warnings, "neither") || strings.Contains(warnings, `" is not read`) {
					t.Error(warnings)
				}
			}
			crossesTheHospital(t, load(t, flat).Settings, robot.radius)
		})
	}
}

func crossesTheHospital(t *testing.T, s Settings, radius float64) {
	t.Helper()
	site, err := mapfile.Load(prereq.Data(t, "maps/aws_hospital/hospital.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	costs, err := costmap.New(site.Grid, s.Costmap)
	if err != nil {
		t.Fatal(err)
	}
	p, err := planner.New(costs, s.Planner)
	if err != nil {
		t.Fatal(err)
	}
	path, err := p.Plan(t.Context(), planner.Request{Start: costmap.Pose{Y: 10}, Goal: costmap.Pose{X: -5, Y: -20}})
	if err != nil {
		t.Fatal(err)
	}
	if math.Abs(costs.Radius()-radius) > 1e-9 || path.MinClearance < radius {
		t.Errorf("radius %v and clearance %v, want %v and no less", costs.Radius(), path.MinClearance, radius)
	}
}

const twoMaps = `plugins: [{name: zone, type: "costmap_2d::StaticLayer"}, {name: walls, type: "costmap_2d::StaticLayer"}]
zone: {map_topic: no_go}
keepout_topic: ""
robot_radius: 1`

func TestMoveBaseTrees(t *testing.T) {
	for _, c := range []struct{ text, want, warning string }{
		{"global_costmap: {robot_radius: 0.4}\nrobot_radius: 0.3\nlocal_costmap: {robot_radius: 0.1, inflation_radius: 9}", "robot_radius=0.4", ""},
		{"global_costmap/robot_radius: 0.4\nrobot_radius: 0.5", "robot_radius=0.4", "1 m wide"},
		{"global_costmap: {robot_radius: 0.4, inflation_radius: 2}\nglobal_costmap: {robot_radius: 0.5}", "robot_radius=0.5", ""},
		{"shared: &s {robot_radius: 0.4, inflation_radius: 2}\nglobal_costmap: {inflation_radius: 1, <<: *s}", "robot_radius=0.4 inflation_radius=1", ""},
		{"robot_radius: 1\nglobal_costmap: {inflation_layer: {inflation_radius: 2}}", "robot_radius=1 inflation_radius=2", ""},
		{"robot_radius: 1\nglobal_costmap: {puff: {inflation_radius: 2}}", "robot_radius=1", "plugins list"},
		{"robot_radius: 1\nbase_global_planner: global_planner/GlobalPlanner\nGlobalPlanner: {default_tolerance: 2}\nNavfnROS: {allow_unknown: yes}",
			"robot_radius=1 default_tolerance=2", ""},
		{"robot_radius: 1\nNavfnROS: {allow_unknown: On}", "robot_radius=1 allow_unknown=true", "unmapped"},
		{"robot_radius: 1\nTrajectoryPlannerROS: {xy_goal_tolerance: 0.3}", "robot_radius=1", "never report arrival"},
		{"global_costmap: {robot_radius: 1, footprint_padding: 0.01}", "robot_radius=1 padding_at_least_auto=true", ""},
		{"global_costmap: {robot_radius: 1, footprint_padding: 0.06}", "robot_radius=1 footprint_padding=0.06 padding_at_least_auto=true", ""},
		{"footprint_padding: 0.01", "footprint_padding=0.01", "touch a wall"},
		{"global_costmap: {robot_radius: 1, lethal_cost_threshold: 254}", "robot_radius=1 lethal_cost_threshold=100", "probably walls"},
		{"robot_radius: 1\ntrack_unknown_space: no", "robot_radius=1", "stay blocked"},
		{"robot_radius: 1\nrolling_window: true", "robot_radius=1", "needs a map"},
		{"robot_radius: 1\nrecovery_behaviour_enabled: true\ncontroller_patience: 5\ncolour: red", "robot_radius=1", `"colour" is a key of neither`},
		{"controller_frequency: 5", "robot_radius=0.46", "move_base's default"},
		{"global_costmap: {robot_radius: 1, inflation_radius: 2, cost_scaling_factor: 3, inflation_layer: {inflation_radius: 4, cost_scaling_factor: 5}}",
			"robot_radius=1 inflation_radius=2 cost_scaling_factor=3", ""},
		{"global_costmap: {robot_radius: 1, map_topic: a, lethal_cost_threshold: 50, static_layer: {map_topic: b, lethal_cost_threshold: 60}}",
			"robot_radius=1 map_topic=a lethal_cost_threshold=50", ""},
		{"robot_radius: 1\ninflation_radius: 2\nglobal_costmap: {inflation_layer: {inflation_radius: 4}}", "robot_radius=1 inflation_radius=2", ""},
		{"move_base: {planner_frequency: 3, global_costmap: {robot_radius: 0.6}, local_costmap: {width: 3}}", "robot_radius=0.6 planner_frequency=3", ""},
		{"global_costmap: {footprint: '[[1, 1] [1, -1][-1, 0]]'}", "footprint=[[1,1],[1,-1],[-1,0]]", ""},
		{twoMaps, "robot_radius=1 keepout_topic=no_go", ""},
		{"yaw_goal_tolerance: deg(180)\nxy_goal_tolerance: !radians (3 - 1) * pi / pi", "yaw_goal_tolerance=3.141592653589793 xy_goal_tolerance=2", ""},
	} {
		layers := []Layers{file(t, c.text)}
		if params := map[string]any{}; !strings.Contains(c.text, "!") && yaml.Unmarshal([]byte(c.text), params) == nil {
			layers = append(layers, Layers{Params: Params("/p", params)})
		}
		for _, l := range layers {
			got := load(t, l)
			if diff := cmp.Diff(load(t, Layers{Sets: strings.Fields(c.want)}).Settings, got.Settings); diff != "" {
				t.Errorf("%s\n%s", c.text, diff)
			}
			if all := strings.Join(got.Warnings, "\n"); !strings.Contains(all, c.warning) || len(got.Warnings) != min(1, len(c.warning)) {
				t.Errorf("%s\ngot warnings %q, want %q", c.text, all, c.warning)
			}
		}
	}
}

func TestMoveBasesPaddingIsNeverLowered(t *testing.T) {
	for _, radius := range []string{"0.01", "0.05", "0.3"} {
		for _, resolution := range []float64{0.005, 0.02, 0.05} {
			body := load(t, file(t, "global_costmap: {footprint_padding: 0.02, robot_radius: "+radius+"}")).Costmap.Body(resolution)
			if body.HalfSquare+body.Margin < 0.02-1e-12 {
				t.Errorf("a radius of %s on cells of %v is padded by %v", radius, resolution, body.HalfSquare+body.Margin)
			}
		}
	}
}

func TestAHigherSourceWinsOverAnySection(t *testing.T) {
	layers := file(t, "global_costmap: {robot_radius: 0.4, footprint_padding: 0.1}\npuff: {inflation_radius: 2}")
	layers.Sets = []string{"footprint_padding=0"}
	if err := layers.Preload(); err != nil {
		t.Fatal(err)
	}
	layers.Params = Params("/p", map[string]any{
		"robot_radius": 0.5, "plugins": []any{map[string]any{"name": "puff", "type": "costmap_2d::InflationLayer"}},
	})
	c := load(t, layers)
	if o := c.Costmap; o.RobotRadius != 0.5 || o.FootprintPadding != 0 || o.InflationRadius != 2 {
		t.Errorf("got %+v", o)
	}
	if !slices.ContainsFunc(c.Ignored, func(v Value) bool { return v.Key == "global_costmap/robot_radius" }) {
		t.Errorf("the replaced key is missing from %v", c.Ignored)
	}
}

func TestMoveBaseTreesThatAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"global_costmap: {robot_raduis: 1}":                                "did you mean robot_radius?",
		"controller_patience: 5\nfootprnt: []":                             "did you mean footprint?",
		"global_costmap: {inflation_layer: {inflation_raduis: 1}}":         "did you mean inflation_radius?",
		"local_costmap: {robot_radius: 0.6}":                               `given only as "local_costmap/robot_radius"`,
		"global_costmp: {footprint: [[1,1],[1,-1],[-1,0]], static_map: 1}": "given only as",
		"TebLocalPlannerROS: {footprint_model: {radius: 0.6}}":             "given only as",
		"gridstar: {robot_radius: 0.6}":                                    "top level",
		"global_costmap: {robot_radius: $(arg radius)}":                    "only a launch file fills in",
		"robot_base_frame: $(arg prefix)/base_link":                        "only a launch file fills in",
		"robot: {robot_radius: 0.6}":                                       "top level",
		"image: map.pgm\nresolution: 0.05":                                 `"image" is not a setting`,
		"a: &a {b: *a}":                                                    "levels",
		"yaw_goal_tolerance: rad(pi/0)":                                    "a number from",
		"static_map: true\nfootprint: {width: 1}":                          "footprint takes a value",
		"map_topic: ''": "a topic name",
	} {
		if _, err := Load(file(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot error %v, want %q", text, err, want)
		}
	}
}
