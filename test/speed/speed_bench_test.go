// Package speed_test measures the built node, with default settings, from a roscpp client on a real roscore.
// roscpp listens on every interface, so run it as root in a network that has only loopback:
//
//	go mod download
//	unshare --net --pid --fork --kill-child --mount-proc bash -c 'ip link set lo up && "$@"; exit $?' _ \
//		go test ./test/speed -bench . -benchtime 1x -v -map "$PWD/config/maps/warehouse.yaml"
//
// The client first times -goals seeded, reachable goals, from publishing each to its decoded Path. Then for -busy
// it repeats them, resends a barely different map every second and subscribes to ~costmap.
package speed_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"gridstar/config"
	"gridstar/costmap/mapfile"
	"gridstar/planner/bench"
	"gridstar/ros/bridge"
	"gridstar/test/prereq"
	"gridstar/test/realros"
	"gridstar/test/workload"
)

var (
	mapPath  = flag.String("map", "", "the absolute path of a map_server YAML")
	goals    = flag.Int("goals", 100, "how many goals to time")
	seed     = flag.Uint64("seed", 1, "decides the goals")
	busyTime = flag.Duration("busy", 30*time.Second, "how long to keep the node busy afterwards")
)

func BenchmarkNode(b *testing.B) {
	if *mapPath == "" {
		b.Skip("give -map FILE")
	}
	prereq.Programs(b, "g++", "pkg-config")
	core := realros.Start(b)
	writeInputs(b, core.Home)
	if output, err := exec.Command("go", "build", "-o", core.Home, "gridstar/cmd/gridstar").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	core.Run("sh", "-c", `g++ -std=c++17 -O2 -w "$0" -o client $(pkg-config --cflags --libs roscpp)`, workload.Must(filepath.Abs("testdata/client.cpp")))
	node := core.Spawn("sh", "-c", `echo "pid $$ runs"; exec ./gridstar node`)
	node.Await("runs")
	pid := int(numbersAfter("pid", node.Output())[0])
	megabytes := func(key string) float64 {
		values := numbersAfter(key+":", string(workload.Must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))))
		return values[0] * 1024 / 1e6
	}

	client := core.Spawn(filepath.Join(core.Home, "client"), "grid", "queries", fmt.Sprint(busyTime.Seconds()))
	var resident []float64
	for ; !client.Exited() && !node.Exited(); time.Sleep(time.Second) {
		resident = append(resident, megabytes("VmRSS"))
	}
	output := client.Succeed()
	b.Logf("resident MB, each second: %.0f", resident)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(megabytes("VmHWM"), "peak-MB")
	b.ReportMetric(resident[len(resident)-1], "last-MB")
	for _, phase := range []string{"quiet", "busy"} {
		if times := slices.Sorted(slices.Values(numbersAfter(phase, output))); len(times) > 0 {
			b.ReportMetric(stat.Quantile(0.5, stat.Empirical, times, nil), phase+"-p50-ms")
			b.ReportMetric(stat.Quantile(0.95, stat.Empirical, times, nil), phase+"-p95-ms")
		}
	}
}

// writeInputs writes the client's files "grid" and "queries".
func writeInputs(b *testing.B, folder string) {
	file, err := mapfile.Load(*mapPath)
	if err != nil {
		b.Fatal(err)
	}
	// Goals within the tolerance of their start get no path, so some more are drawn.
	settings, left := config.Defaults(), *goals
	var queries []byte
	for _, r := range workload.Must(bench.Requests(b.Context(), workload.Costs(file.Grid), settings.Planner, 2*left, *seed)) {
		if left > 0 && r.Start.Point().Distance(r.Goal.Point()) > 2*settings.XYGoalTolerance {
			queries, left = fmt.Appendln(queries, r.Start.X, r.Start.Y, r.Goal.X, r.Goal.Y), left-1
		}
	}
	if len(queries) == 0 {
		b.Fatal("there are no goals to time")
	}
	for name, data := range map[string][]byte{"queries": queries, "grid": bridge.GridMessage(file.Grid, "map", time.Now()).Encode(nil)} {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			b.Fatal(err)
		}
	}
}

// numbersAfter returns the number on each line that starts with a word.
func numbersAfter(word, text string) (numbers []float64) {
	for _, match := range regexp.MustCompile(`(?m)^`+word+`\s+([\d.]+)`).FindAllStringSubmatch(text, -1) {
		numbers = append(numbers, workload.Must(strconv.ParseFloat(match[1], 64)))
	}
	return numbers
}
