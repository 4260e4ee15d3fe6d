// Package nav2_test builds the plugin with colcon against an installed Nav2, and runs it in the real servers with Nav2's
// own parameter file. GRIDSTAR_NAV2 names that Nav2's setup.bash; see docs/nav2.md.
package nav2_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"gridstar/costmap"
	"gridstar/costmap/mapfile"
	"gridstar/test/realros"
	"gridstar/test/workload"
)

var (
	workspace = flag.String("workspace", "", "a folder to build in and keep; by default a temporary one")
	seed      = flag.Uint64("seed", 1, "decides the benchmarks' queries and obstacles")
)

func TestMain(m *testing.M) {
	flag.Parse()
	if *workspace == "" {
		*workspace = workload.Must(os.MkdirTemp("", "gridstar-nav2"))
		defer func() { _ = os.RemoveAll(*workspace) }()
	}
	m.Run()
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// installation is the Nav2 under test.
type installation struct {
	branch     int    // 101 is Humble, 103 Jazzy and 105 Lyrical
	parameters string // as they ship
}

const humble, jazzy, lyrical = 101, 103, 105

var build = sync.OnceValues(func() (nav2 installation, err error) {
	const script = `set -e; . "$GRIDSTAR_NAV2"; mkdir -p "$1/src"; ln -sfn "$2" "$1/src/gridstar"; ln -sfn "$PWD/testdata/probe" "$1/src/probe"
		cd "$1"; colcon build --event-handlers console_stderr+ >&2
		for file in nav2_core/package.xml nav2_bringup/params/nav2_params.yaml; do
			for prefix in ${AMENT_PREFIX_PATH//:/ }; do if [ -f "$prefix/share/$file" ]; then cat "$prefix/share/$file"; break; fi; done
		done`
	var log strings.Builder
	command := exec.Command("bash", "-c", script, "-", *workspace, workload.Must(filepath.Abs("../..")))
	command.Stderr = &log
	output, err := command.Output()
	if err != nil || strings.Contains(log.String(), "warning:") {
		return nav2, fmt.Errorf("the build failed or warned: %v\n%s", command.ProcessState, &log)
	}
	manifest, parameters, _ := strings.Cut(string(output), "</package>")
	var major, minor int
	if _, err := fmt.Sscanf(regexp.MustCompile(`<version>.*`).FindString(manifest), "<version>%d.%d", &major, &minor); err != nil {
		return nav2, err
	}
	// Nav2's launch files fill in the placeholders and the clock.
	parameters = regexp.MustCompile(`\w+_ZONE_ENABLED|(use_sim_time: )True`).ReplaceAllString(parameters, "${1}false")
	return installation{100*major + minor, parameters}, nil
})

// rig is Nav2's servers, a map, and a robot that stays where it is put.
type rig struct {
	installation
	tb      testing.TB
	core    *realros.Core
	probe   *realros.Process
	replies *json.Decoder
	server  *realros.Process // the planner's
	grid    *costmap.Grid
}

func newRig(tb testing.TB, grid *costmap.Grid) *rig {
	tb.Helper()
	if os.Getenv("GRIDSTAR_NAV2") == "" {
		tb.Skip("GRIDSTAR_NAV2 is not set: it names the setup.bash of a ROS 2 that has Nav2")
	}
	for _, link := range workload.Must(net.Interfaces()) {
		if link.Flags&net.FlagUp != 0 && link.Flags&net.FlagLoopback == 0 {
			tb.Fatalf("%s is up, so a real robot could hear this test; run it in a network that has only loopback", link.Name)
		}
	}
	nav2, err := build()
	check(tb, err)
	r := &rig{installation: nav2, tb: tb, core: realros.Masterless(tb), grid: grid}
	fifo := filepath.Join(r.core.Home, "replies")
	check(tb, syscall.Mkfifo(fifo, 0o600))
	r.probe = r.core.Converse("bash", "-c", sourced+`exec gridstar_probe 3>replies`, *workspace)
	replies, err := os.Open(fifo)
	check(tb, err)
	tb.Cleanup(func() { _ = replies.Close() })
	r.replies = json.NewDecoder(replies)
	r.publishMap("map", grid)
	return r
}

const sourced = `. "$GRIDSTAR_NAV2"; . "$0/install/local_setup.bash"; `

// spawn runs a server with Nav2's parameter file, and then each of some others.
func (r *rig) spawn(pkg, server string, overrides ...string) *realros.Process {
	arguments := []string{"-c", sourced + `for prefix in ${AMENT_PREFIX_PATH//:/ }; do PATH=$PATH:$prefix/lib/` + pkg + `; done; exec "$@"`, *workspace, server, "--ros-args"}
	for i, text := range append([]string{r.parameters}, overrides...) {
		file := filepath.Join(r.core.Home, fmt.Sprint(server, i, ".yaml"))
		check(r.tb, os.WriteFile(file, []byte(text), 0o600))
		arguments = append(arguments, "--params-file", file)
	}
	return r.core.Spawn("bash", arguments...)
}

// Lifecycle transitions.
const configure, cleanUp, activate, deactivate = 1, 2, 3, 4

func (r *rig) transition(server string, steps ...int) {
	r.tb.Helper()
	for _, step := range steps {
		if !r.do(command{What: "transition", Name: server, Number: step}).OK {
			r.tb.Fatalf("%s failed transition %d", server, step)
		}
	}
}

func plannerParameters(yaml string) string {
	return "planner_server: {ros__parameters: {" + yaml + "}}"
}

func costmapParameters(yaml string) string {
	return "global_costmap: {global_costmap: {ros__parameters: {" + yaml + "}}}"
}

// oneName is the one change that a user makes.
var oneName = plannerParameters("GridBased: {plugin: 'gridstar_nav2::GridstarPlanner'}")

// startPlanner returns once the server's costmap has the map.
func (r *rig) startPlanner(robot costmap.Pose, overrides ...string) {
	r.tb.Helper()
	r.place(robot, costmap.Pose{}, nil)
	r.server = r.spawn("nav2_planner", "planner_server", append([]string{oneName}, overrides...)...)
	r.transition("planner_server", configure, activate)
	r.awaitCosts(func(costs []byte) bool { return showsWalls(costs, r.grid) })
}

// showsWalls reports whether a grid's full cells are the lethal ones.
func showsWalls(costs []byte, grid *costmap.Grid) bool {
	for i, cost := range costs {
		if len(costs) != len(grid.Data) || (cost == costmap.Lethal) != (grid.Data[i] == costmap.OccupancyFull) {
			return false
		}
	}
	return len(costs) > 0
}

func (r *rig) awaitCosts(condition func(costs []byte) bool) (costs []byte) {
	r.tb.Helper()
	file := filepath.Join(r.core.Home, "costs")
	realros.Eventually(r.tb, "the costmap", func() bool {
		time.Sleep(50 * time.Millisecond)
		r.do(command{What: "costmap", Name: file})
		costs = workload.Must(os.ReadFile(file))
		return condition(costs)
	})
	return costs
}

func (r *rig) index(at costmap.Point) int {
	cell, _ := r.grid.CellAt(at)
	return cell.Y*r.grid.Width + cell.X
}

func (r *rig) publishMap(topic string, grid *costmap.Grid) {
	cells := make([]byte, len(grid.Data))
	for i, value := range grid.Data {
		cells[i] = byte(value)
	}
	file := filepath.Join(r.core.Home, topic)
	check(r.tb, os.WriteFile(file, cells, 0o600))
	r.do(command{What: "map", Name: topic, Geometry: grid.Geometry, Value: file})
}

// place moves the robot, and has its laser see a world unless that is nil.
func (r *rig) place(pose, velocity costmap.Pose, world *costmap.Grid) reply {
	const beams, farthest = 360, 25
	c := command{What: "robot", Poses: []costmap.Pose{pose, velocity}}
	if world != nil {
		for _, distance := range workload.Sweep(world, pose, beams, nil).Ranges {
			c.Ranges = append(c.Ranges, math.Min(float64(distance), farthest))
		}
	}
	return r.do(c)
}

// command and reply are what testdata/probe reads and writes.
type (
	command struct {
		What, Name string
		Number     int
		Value      any // a parameter's may be of any type
		Poses      []costmap.Pose
		Ranges     []float64
		Geometry   costmap.Geometry
	}
	reply struct {
		OK             bool
		State, Code    int // of an action, and Nav2's error code
		Message, Frame string
		Seconds        float64
		Poses          []costmap.Pose
		Markers        map[string]string
	}
)

// The states in which an action ends.
const succeeded, cancelled, aborted = 4, 5, 6

func (r *rig) do(c command) (answer reply) {
	r.tb.Helper()
	r.probe.Say(string(workload.Must(json.Marshal(c))))
	check(r.tb, r.replies.Decode(&answer))
	return answer
}

func (r *rig) ask(poses ...costmap.Pose) reply {
	r.tb.Helper()
	return r.do(command{What: "plan", Name: "GridBased", Poses: poses})
}

func (r *rig) path(poses ...costmap.Pose) []costmap.Pose {
	r.tb.Helper()
	answer := r.ask(poses...)
	if answer.State != succeeded || answer.Frame != "map" {
		r.tb.Fatalf("no path through %v: %+v", poses, answer)
	}
	return answer.Poses
}

func (r *rig) set(key string, value any) {
	r.tb.Helper()
	if answer := r.do(command{What: "set", Name: "GridBased." + key, Value: value}); !answer.OK {
		r.tb.Fatalf("%s was refused: %s", key, answer.Message)
	}
}

func exampleMap() *costmap.Grid {
	return workload.Must(mapfile.Load("../../config/maps/warehouse.yaml")).Grid
}
