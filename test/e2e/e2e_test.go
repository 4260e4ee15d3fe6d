// Package e2e_test runs the built binary among real ROS programs.
package e2e_test

import (
	"encoding/json"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"

	"gridstar/test/prereq"
	"gridstar/test/realros"
)

// checkout holds what roslaunch needs of a checkout, and the binaries in bin. The first test fills it.
var checkout string

func TestMain(m *testing.M) {
	var err error
	if checkout, err = os.MkdirTemp("", "gridstar"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(checkout) }()
	m.Run()
}

func binary() string { return filepath.Join(checkout, "bin", "gridstar") }

var build = sync.OnceValues(func() ([]byte, error) {
	// go test caches a result until a folder that the test itself has listed changes.
	err := filepath.WalkDir("../..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	const script = `cp -r package.xml launch config cmd "$0" && go build -o "$0/bin/" ./cmd/gridstar ./cmd/pure-pursuit`
	cmd := exec.Command("sh", "-c", script, checkout)
	cmd.Dir = "../.."
	return cmd.CombinedOutput()
})

// prepare returns a graph that has the package on its path, and no master yet.
func prepare(t *testing.T) *realros.Core {
	t.Helper()
	prereq.Programs(t, "roslaunch", "rostopic", "rosservice", "rosnode")
	t.Parallel()
	core := realros.New(t)
	if output, err := build(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	core.Setenv("ROS_PACKAGE_PATH", checkout)
	return core
}

func start(t *testing.T) *realros.Core {
	t.Helper()
	core := prepare(t)
	core.StartMaster()
	return core
}

func testdata(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func exampleMap() string { return filepath.Join(checkout, "config", "maps", "warehouse.yaml") }

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

// path is a frame and positions, as the robots in testdata print them.
type path struct {
	Frame string
	Poses [][2]float64
}

// printedPath is a nav_msgs/Path as rostopic and rosservice print it.
type printedPath struct {
	Header struct {
		Frame string `yaml:"frame_id"`
	}
	Poses []struct {
		Pose struct{ Position struct{ X, Y float64 } }
	}
}

func (printed printedPath) path() path {
	p := path{Frame: printed.Header.Frame}
	for _, stamped := range printed.Poses {
		p.Poses = append(p.Poses, [2]float64{stamped.Pose.Position.X, stamped.Pose.Position.Y})
	}
	return p
}

func parseYAML[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%.3000s", err, text)
	}
	return value
}

func parseRobotPath(t *testing.T, output string) (p path) {
	t.Helper()
	if err := json.NewDecoder(strings.NewReader(output[max(0, strings.Index(output, `{"frame"`)):])).Decode(&p); err != nil {
		t.Fatalf("%v in:\n%.3000s", err, output)
	}
	return p
}

func (p path) joins(t *testing.T, start, goal [2]float64) {
	t.Helper()
	if p.Frame != "map" || len(p.Poses) < 2 {
		t.Fatalf("got %d poses in the frame %q", len(p.Poses), p.Frame)
	}
	first, last := p.Poses[0], p.Poses[len(p.Poses)-1]
	if math.Hypot(first[0]-start[0], first[1]-start[1]) > 1e-6 || math.Hypot(last[0]-goal[0], last[1]-goal[1]) > 1e-6 {
		t.Errorf("the path joins %v and %v, want %v and %v", first, last, start, goal)
	}
}

// roundsTheWall checks the path of the robots in testdata against the centres of their wall's cells.
func (p path) roundsTheWall(t *testing.T, radius float64) {
	t.Helper()
	p.joins(t, [2]float64{1, 1}, [2]float64{9, 1})
	for i := 1; i < len(p.Poses); i++ {
		a, b := p.Poses[i-1], p.Poses[i]
		for share := 0.0; share <= 1; share += 1.0 / 64 {
			x, y := a[0]+share*(b[0]-a[0]), a[1]+share*(b[1]-a[1])
			if clearance := math.Hypot(x-5.025, max(0, y-3.975)); clearance < radius {
				t.Fatalf("(%.2f, %.2f) is %.2f m from the wall, want at least %v", x, y, clearance, radius)
			}
		}
	}
}
