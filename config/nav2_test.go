package config

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gridstar/costmap"
)

const nav2File = `
amcl:
  ros__parameters: {robot_base_frame: elsewhere, tolerance: 9}
local_costmap:
  local_costmap:
    ros__parameters: {robot_radius: 0.9, inflation_layer: {inflation_radius: 9.0}}
global_costmap:
  global_costmap:
    ros__parameters:
      robot_base_frame: base_footprint
      robot_radius: 0.3
      update_frequency: 1.0
      plugins: [walls, laser, halo]
      walls: {plugin: "nav2_costmap_2d::StaticLayer"}
      laser: {plugin: "nav2_costmap_2d::ObstacleLayer", enabled: True}
      halo: {plugin: "nav2_costmap_2d::InflationLayer", cost_scaling_factor: 3.0, inflation_radius: 0.7}
planner_server:
  ros__parameters:
    planner_plugins: [GridBased]
    GridBased: {plugin: "nav2_navfn_planner::NavfnPlanner", tolerance: 0.25, use_astar: false, allow_unknown: false}
`

func plannerFile(section string) string {
	return "planner_server: {ros__parameters: {" + section + "}}"
}

func costmapFile(section string) string {
	return "global_costmap: {global_costmap: {ros__parameters: {" + section + "}}}"
}

func TestNav2Files(t *testing.T) {
	const (
		whole    = "robot_base_frame=base_footprint robot_radius=0.3 cost_scaling_factor=3 inflation_radius=0.7 default_tolerance=0.25"
		defaults = "allow_unknown=true default_tolerance=0.5 "
	)
	for name, test := range map[string]struct{ text, want string }{
		"a whole file":   {nav2File, whole},
		"in a namespace": {"/robot1:" + strings.ReplaceAll(nav2File, "\n", "\n  "), whole},
		"wildcards and dots": {
			"/**: {ros__parameters: {robot_radius: 0.4}}\n/**/planner_server: {ros__parameters: {GridBased.smooth: false}}",
			defaults + "robot_radius=0.4 smooth=false",
		},
		"a footprint": {
			costmapFile(`footprint: "[ [0.4, 0.2], [0.4, -0.2], [-0.3, 0] ]", footprint_padding: 0.1, inflation_layer.inflation_radius: 1.0`),
			defaults + "footprint=[[0.4,0.2],[0.4,-0.2],[-0.3,0]] footprint_padding=0.1 padding_at_least_auto=true inflation_radius=1",
		},
		"a small padding": {costmapFile("robot_radius: 0.3, footprint_padding: 0.01"), defaults + "robot_radius=0.3 padding_at_least_auto=true"},
		"gridstar among others": {
			plannerFile(`planner_plugins: [A, B], A: {tolerance: 2}, B: {plugin: "gridstar_nav2::GridstarPlanner", tolerance: 1}`),
			defaults + "default_tolerance=1",
		},
		"Smac Hybrid": {
			plannerFile("GridBased: {motion_model_for_search: REEDS_SHEPP, minimum_turning_radius: 0.8, change_penalty: 0.1, cost_penalty: 2, " +
				"smooth_path: true, max_iterations: 1000, retrospective_penalty: 0.01, non_straight_penalty: 1.2, smoother: {tolerance: 1e-10}}"),
			defaults + "motion_model=reeds_shepp minimum_turning_radius=0.8",
		},
	} {
		want := load(t, Layers{Sets: strings.Fields(test.want)}).Settings
		if diff := cmp.Diff(want, load(t, file(t, test.text)).Settings); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestNav2FilesSayWhatIsLeftOutAndYieldToLaterSources(t *testing.T) {
	layers := file(t, nav2File)
	layers.Files, layers.Sets = append(layers.Files, file(t, "robot_radius: 0.5").Files...), []string{"default_tolerance=2"}
	c := load(t, layers)
	if c.Costmap.RobotRadius != 0.5 || c.DefaultTolerance != 2 {
		t.Errorf("the radius is %v and the tolerance %v", c.Costmap.RobotRadius, c.DefaultTolerance)
	}
	if !slices.ContainsFunc(c.Ignored, func(v Value) bool { return v.Key == "use_astar" && strings.HasSuffix(v.Source, ":20") }) ||
		len(c.Warnings) != 1 || !strings.Contains(c.Warnings[0], `["laser"]`) {
		t.Errorf("it ignores %v and warns %q", c.Ignored, c.Warnings)
	}
}

func TestNav2FilesThatAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"amcl: {ros__parameters: {alpha1: 0.2}}":                                     "no planner_server and no global_costmap",
		"a: {" + costmapFile("width: 1") + "}\nb: {" + costmapFile("width: 2") + "}": "keep one robot's",
		plannerFile("GridBased: {tolerancs: 1}"):                                     "did you mean tolerance?",
		plannerFile("GridBased: {minimum_turning_radius: 1}"):                        "motion_model is not set",
		plannerFile("GridBased: {motion_model_for_search: STATE_LATTICE}"):           "give grid, dubins, reeds_shepp or omni",
		costmapFile("robot_radius: $(var radius)"):                                   `robot.yaml:1: robot_radius is "$(var radius)", and only a launch file`,
	} {
		if _, err := Load(file(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestPluginParameters(t *testing.T) {
	strict := file(t, "allow_unknown: false\ndefault_tolerance: 0.3").Files
	for _, test := range []struct {
		host             Host
		files            []string
		parameters, want string
	}{
		{Nav2, nil, "plugin=x use_astar=true", "allow_unknown=true default_tolerance=0.5"},
		{Nav2, nil, "motion_model=grid motion_model_for_search=DUBIN tolerance=0", "allow_unknown=true"},
		{MoveBase, nil, "NavfnROS/default_tolerance=0.1", "allow_unknown=true default_tolerance=0.1"},
		{MoveBase, strict, "NavfnROS/default_tolerance=0.1 NavfnROS/allow_unknown=true", "default_tolerance=0.3"},
		{MoveBase, file(t, "GridstarPlanner: {allow_unknown: false, smooth: false}").Files, "", "smooth=false"},
		{MoveBase, nil, "NavfnROS/allow_unknown=false GlobalPlanner/allow_unknown=true allow_unknown=true", ""},
	} {
		got, err := test.host.Load(test.files, strings.Fields(test.parameters))
		if diff := cmp.Diff(load(t, Layers{Sets: strings.Fields(test.want)}).Settings, got.Settings); err != nil || diff != "" {
			t.Errorf("%s: %v %s", test.parameters, err, diff)
		}
	}
}

func TestAPluginTakesBackTheParametersThatItOffers(t *testing.T) {
	for _, host := range []Host{Nav2, MoveBase} {
		first, err := host.Load(nil, []string{"allow_unknown=false", "inflation_radius=0.8"})
		var offered []string
		for _, parameter := range host.Parameters(first.Settings) {
			offered = append(offered, parameter.Key+"="+parameter.Text)
		}
		second, again := host.Load(nil, offered)
		if diff := cmp.Diff(first.Settings, second.Settings); err != nil || again != nil || diff != "" || len(second.Warnings) > 0 || len(offered) != len(pluginKeys) {
			t.Errorf("%s offers %q: %v, %v, %q %s", host, offered, err, again, second.Warnings, diff)
		}
	}
}

func TestOnlyARoundFootprintBecomesADisc(t *testing.T) {
	ring := func(corners int, radius, ahead float64) (outline []costmap.Point) {
		for i := range corners {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
			outline = append(outline, costmap.Point{X: ahead + radius*cos, Y: radius * sin})
		}
		return outline
	}
	if disc := Defaults().InPlugin(ring(16, 0.3, 0), 0.05).Costmap; disc.Footprint != nil || math.Abs(disc.RobotRadius-0.3) > 1e-9 || disc.Body(0.05).Margin != 0 {
		t.Errorf("a round robot is %+v", disc)
	}
	for _, outline := range [][]costmap.Point{ring(16, 0.3, 0.05), ring(16, 2, 0), ring(4, 0.05, 0)} {
		if got := Defaults().InPlugin(outline, 0.05).Costmap.Footprint; !slices.Equal(got, outline) {
			t.Errorf("%v became %v", outline, got)
		}
	}
}
