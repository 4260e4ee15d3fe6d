package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"gridstar/costmap"
	"gridstar/planner"
)

func load(t *testing.T, layers Layers) Config {
	t.Helper()
	c, err := Load(layers)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// file returns the layers of one robot.yaml that holds text.
func file(t *testing.T, text string) Layers {
	t.Helper()
	path := filepath.Join(t.TempDir(), "robot.yaml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return Layers{Files: []string{path}}
}

func TestEachKeyReachesItsField(t *testing.T) {
	want := Settings{
		Costmap: costmap.Options{
			RobotRadius: 0.31, Footprint: []costmap.Point{{X: 1}, {X: -1, Y: 0.5}, {X: -1, Y: -0.5}}, FootprintPadding: 0.2,
			InflationRadius: 1.5, CostScalingFactor: 3, LethalCostThreshold: 90, Trinary: true, PaddingAtLeastAuto: true,
		},
		Planner: planner.Options{
			Algorithm: "classic", Connectivity: 4, Heuristic: "manhattan", CostTravelMultiplier: 4, AllowUnknown: true,
			UnknownCost: 17, Landmarks: 5, MaxSearchMB: 64, PoseSpacing: 0.15, UseFinalApproachOrientation: true, KeepoutEscapeDistance: 0.7,
			MotionModel: "grid", Reversing: "freely", MinimumTurningRadius: 0.9, ReversePenalty: 3.5, DirectionChangePenalty: 1.25, MaxReverseDistance: 7, OneDirectionAtATime: true,
		},
		KeepoutMask: "/site/mask.yaml", Zones: "/site/no go.geojson", KeepoutTopic: "map_keepout", MapTopic: "/site",
		DefaultTolerance: 0.4, MaxPlanningTime: 6, PlannerFrequency: 7, ReplanMargin: 0.2, XYGoalTolerance: 0.25,
		YawGoalTolerance: 0.35, RobotBaseFrame: "robot1/base", PoseTopic: "~odom", TransformTolerance: 0.45, PoseTimeout: 8,
		FailureFolder: "/log/failures", FailureFolderMB: 2.5, PlannerPatience: 9,
		ScanTopic: "scan", ObstacleTopic: "/local", ScanRange: 4.5, ObstacleLifetime: 12, SensorTimeout: 0.6, DetourPatience: 3,
	}
	sets := []string{
		"robot_radius=0.31", "footprint=[[1,0],[-1,0.5],[-1,-0.5]]", "footprint_padding=0.2", "padding_at_least_auto=true", "inflate_around_unknown=false", "reversing=freely",
		"inflation_radius=1.5",
		"cost_scaling_factor=3", "lethal_cost_threshold=90", "trinary_costmap=true",
		"algorithm=classic", "connectivity=4", "heuristic=manhattan", "cost_travel_multiplier=4", "allow_unknown=true",
		"unknown_cost=17", "landmarks=5", "smooth=false", "default_tolerance=0.4", "max_planning_time=6", "planner_frequency=7",
		"replan_margin=0.2", "xy_goal_tolerance=0.25", "yaw_goal_tolerance=0.35", "robot_base_frame=robot1/base",
		"pose_topic=~odom", "transform_tolerance=0.45", "pose_timeout=8", "pose_spacing=0.15", "escape=false",
		"use_final_approach_orientation=true", "keepout_escape_distance=0.7", "keepout_mask=/site/mask.yaml",
		"zones=/site/no go.geojson", "keepout_topic=map_keepout", "map_topic=/site",
		"minimum_turning_radius=0.9", "reverse_penalty=3.5", "direction_change_penalty=1.25", "max_reverse_distance=7", "one_direction_at_a_time=true",
		"failure_folder=/log/failures", "failure_folder_mb=2.5", "planner_patience=9", "max_search_mb=64",
		"scan_topic=scan", "obstacle_topic=/local", "scan_range=4.5", "obstacle_lifetime=12", "sensor_timeout=0.6", "detour_patience=3",
	}
	got := load(t, Layers{Sets: sets})
	if diff := cmp.Diff(want, got.Settings); diff != "" {
		t.Error(diff)
	}
	if !load(t, Layers{Sets: []string{"map_is_costmap=true"}}).Costmap.MapIsCostmap ||
		!load(t, Layers{Sets: []string{"inflate_around_unknown=true"}}).Costmap.InflateAroundUnknown {
		t.Error("map_is_costmap or inflate_around_unknown did not reach its field")
	}

	var printed strings.Builder
	for _, v := range got.Values() {
		printed.WriteString(v.Key + ": " + v.Text + "\n")
	}
	if diff := cmp.Diff(want, load(t, file(t, printed.String())).Settings); diff != "" {
		t.Errorf("the printed values do not load back: %s", diff)
	}
}

func TestLaterLayersWinAndAreRemembered(t *testing.T) {
	first := file(t, "inflation_radius: 1\nreplan_margin: 0.1\nplanner_frequency: 2\n").Files[0]
	second := file(t, "\nreplan_margin: 0.3\nplanner_frequency: 3\nlandmarks: 1\n").Files[0]
	c := load(t, Layers{
		Base:   TextMap(),
		Files:  []string{first, second},
		Params: Params("/gridstar", map[string]any{"planner_frequency": int32(4), "landmarks": 2}),
		Sets:   []string{"landmarks=3", "landmarks=4"},
	})
	got := map[string]Value{}
	for _, v := range c.Values() {
		got[v.Key] = v
	}
	for _, want := range []Value{
		{"connectivity", "8", "default"},
		{"robot_radius", "0", "default for text maps"},
		{"footprint_padding", "0", "default for text maps"},
		{"smooth", "false", "default for text maps"},
		{"inflation_radius", "1", first + ":1"},
		{"replan_margin", "0.3", second + ":2"},
		{"planner_frequency", "4", "ROS parameter /gridstar/planner_frequency"},
		{"landmarks", "4", "--set"},
	} {
		if got[want.Key] != want {
			t.Errorf("got %+v, want %+v", got[want.Key], want)
		}
	}
}

func TestFilesAsPeopleWriteThem(t *testing.T) {
	const clean = "robot_radius: 1.0\nallow_unknown: true\nalgorithm: classic\nfootprint: [[1, 0], [-1, 0.5], [-1, -0.5]]\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	want := load(t, file(t, clean)).Settings
	for name, text := range map[string]string{
		"byte order mark":       "\ufeff" + clean,
		"UTF-16":                utf16,
		"CRLF":                  strings.ReplaceAll(clean, "\n", "\r\n"),
		"Latin-1 comment":       "# 90\xb0\n" + clean,
		"int for a float":       clean + "robot_radius: 1\n",
		"quoted number":         clean + "robot_radius: '1e0'\n",
		"YAML 1.1 boolean":      clean + "allow_unknown: Yes\n",
		"capitals":              clean + "algorithm: Classic\n",
		"float for an int":      clean + "lethal_cost_threshold: 65.0\n",
		"footprint as a string": clean + "footprint: \"[[1,0], [-1,.5], [-1,-.5]]\"\n",
		"footprint as a block":  clean + "footprint:\n  - [1, 0]\n  - [-1, 0.5]\n  - [-1, -0.5]\n",
		"last equal key wins":   "robot_radius: wide\n" + clean,
		"several documents":     "---\nrobot_radius: 3\n---\n" + clean + "---\n",
		"empty topic":           clean + "pose_topic:\n",
	} {
		if got := load(t, file(t, text)).Settings; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %s", name, cmp.Diff(want, got))
		}
	}
}

func TestErrorsNameSourceKeyAndFix(t *testing.T) {
	set := func(s ...string) Layers { return Layers{Sets: s} }
	for _, c := range []struct {
		layers Layers
		want   []string
	}{
		{file(t, "smooth: true\nrobot_raduis: 1\n"), []string{"robot.yaml:2", `"robot_raduis"`, "did you mean robot_radius?"}},
		{file(t, "Robot-Radius: 1\n"), []string{"did you mean robot_radius?"}},
		{file(t, "frequency: 1\n"), []string{"did you mean planner_frequency?"}},
		{file(t, "colour: red\n"), []string{`"colour" is not a setting`, "docs/settings.md"}},
		{file(t, "gridstar:\n  smooth: true\n"), []string{"top level"}},
		{file(t, "robot_radius: 0,3\n"), []string{"robot.yaml:1", "robot_radius", "not a comma"}},
		{file(t, "robot_radius: .nan\n"), []string{"robot_radius", "a number from 0 to"}},
		{file(t, "robot_radius:\n"), []string{"robot_radius has no value"}},
		{file(t, "robot_radius:0.3\n"), []string{"robot.yaml:1", `"key: value"`}},
		{file(t, "smooth: true\n\trobot_radius: 1\n"), []string{"robot.yaml", "line 2", "no tabs"}},
		{file(t, "robot_base_frame: “base”\n"), []string{"robot_base_frame", "a frame name"}},
		{file(t, "footprint: [[1, 0], [0, 1]]\n"), []string{"footprint", "three or more corners"}},
		{file(t, "footprint: [[0,5, 0], [0, 1], [1, 1]]\n"), []string{"footprint", "[[x, y], ...]"}},
		{file(t, strings.Repeat("#\n", maxFileBytes)), []string{"robot.yaml", "larger than 1 MiB"}},
		{Layers{Files: []string{"absent.yaml"}}, []string{"absent.yaml: no such file"}},
		{set("robot_radius"), []string{"KEY=VALUE"}},
		{set("robot_radius=-1"), []string{"--set: robot_radius", `"-1"`}},
		{set("landmarks=2.5"), []string{"auto or a whole number"}},
		{set("connectivity=6"), []string{"4 or 8"}},
		{set("smooth=maybe"), []string{"true or false"}},
		{set("pose_topic=my pose"), []string{"a topic name"}},
		{set("heuristic=manhattan"), []string{"manhattan", "heuristic is from --set"}},
		{set("allow_unknown=1", "inflate_around_unknown=1"), []string{"allow_unknown is from --set", "turn one of them off"}},
		{Layers{Params: Params("/p", map[string]any{"smoth": true})}, []string{"did you mean smooth?", "rosparam delete /p/smoth"}},
	} {
		_, err := Load(c.layers)
		for _, want := range c.want {
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
				t.Errorf("got error %v, want one line with %q", err, want)
			}
		}
	}
}

func TestPreloadReadsFilesOnceAndLeavesCombinationsOpen(t *testing.T) {
	layers := file(t, "heuristic: manhattan\n")
	path := layers.Files[0]
	if err := layers.Preload(); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	layers.Params = Params("/p", map[string]any{"connectivity": 4})
	if got := load(t, layers).Planner; got.Heuristic != "manhattan" || got.Connectivity != 4 {
		t.Errorf("got %+v", got)
	}
	if layers = file(t, "heuristic: taxi\n"); layers.Preload() == nil {
		t.Error("a wrong value passed")
	}
}

func TestAFileThatWasCutOffIsAnError(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "holds no settings",
		"# The robot\n":                 "holds no settings",
		"robot_radius: 0.3\nfootprint:": "robot.yaml:2: footprint has no value",
		"global_costmap:\n  footprint:": "robot.yaml:2: footprint has no value",
		"zones:":                        "zones has no value",
		"keepout_mask:":                 "keepout_mask has no value",
		"keepout_topic:":                "keepout_topic has no value",
		"footprint: [[1, 1], [1, -1], [-1, 1], [-1, -1]]": "crosses itself",
	} {
		if _, err := Load(file(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got error %v, want %q", text, err, want)
		}
	}
	load(t, file(t, "footprint: []\nzones: ''\npose_topic:\nfailure_folder:"))
}
