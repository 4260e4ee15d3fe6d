package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"gridstar/cmd/gridstar/internal/protocol"
	"gridstar/config"
	"gridstar/costmap"
	"gridstar/test/workload"
)

const exampleMap = "../../config/maps/warehouse.yaml"

// child is a running gridstar serve.
type child struct {
	t       *testing.T
	command *exec.Cmd
	in      io.WriteCloser
	out     io.Reader
	memory  *os.File
}

func startChild(t *testing.T, host config.Host, leaked ...*os.File) *child {
	t.Helper()
	c := &child{t: t, command: exec.CommandContext(t.Context(), "gridstar", "serve", "--memory=3", "--host="+string(host))}
	c.memory = workload.Must(os.Create(filepath.Join(t.TempDir(), "memory")))
	c.command.ExtraFiles, c.in, c.out = append([]*os.File{c.memory}, leaked...), workload.Must(c.command.StdinPipe()), workload.Must(c.command.StdoutPipe())
	if err := c.command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = c.command.Wait(), c.memory.Close() })
	if greeting := c.receive(); greeting.Text("protocol") != "1" {
		t.Fatalf("the greeting is %q", greeting)
	}
	return c
}

func call(name string) *protocol.Frame { return protocol.NewFrame(nil).Text("call", name) }

func (c *child) send(frames ...[]byte) { workload.Must(c.in.Write(slices.Concat(frames...))) }

func (c *child) receive() protocol.Fields {
	return workload.Must(protocol.Parse(workload.Must(protocol.Read(c.out))))
}

func (c *child) expect(status string, request *protocol.Frame) protocol.Fields {
	c.t.Helper()
	c.send(request.Bytes())
	reply := c.receive()
	if reply.Text("status") != status {
		c.t.Fatalf("got %s: %s; want %s", reply.Text("status"), reply.Text("message"), status)
	}
	return reply
}

func mapCall(g costmap.Geometry, encoding string) *protocol.Frame {
	return call("map").Text("encoding", encoding).Numbers("size", float64(g.Width), float64(g.Height)).Numbers("resolution", g.Resolution).Numbers("origin", 0, 0, 0)
}

func cellsOf(grid *costmap.Grid) string {
	cells := make([]byte, len(grid.Data))
	for i, value := range grid.Data {
		cells[i] = byte(value)
	}
	return string(cells)
}

// printedAnswer is the part of plan's JSON that repeats exactly.
type printedAnswer struct {
	Status, Message string
	Cost, Length    float64
	BodyClearance   float64 `json:"body_clearance"`
	Poses, Cells    [][]float64
}

func answerOf(reply protocol.Fields) printedAnswer {
	a := printedAnswer{Status: reply.Text("status"), Message: reply.Text("message")}
	a.Poses, a.Cells = workload.Must(reply.Rows("poses", 3)), workload.Must(reply.Rows("cells", 2))
	for name, field := range map[string]*float64{"cost": &a.Cost, "length": &a.Length, "body_clearance": &a.BodyClearance} {
		if numbers, err := reply.Numbers(name, 1); err == nil {
			*field = numbers[0]
		}
	}
	return a
}

func TestServeAnswersAsPlanDoes(t *testing.T) {
	for _, setting := range []string{"robot_radius=0.3", "footprint=[[0.5,0.2],[0.5,-0.2],[-0.2,0]]", "motion_model=reeds_shepp"} {
		c, random := startChild(t, ""), rand.New(rand.NewPCG(1, 2))
		c.expect("ok", call("map").Text("file", exampleMap))
		c.expect("ok", call("configure").Text("set", setting))
		compare := func(input string, arguments ...string) {
			command := exec.CommandContext(t.Context(), "gridstar", append([]string{"plan", "--map", exampleMap, "--set", setting, "--format=json"}, arguments...)...)
			command.Stdin = strings.NewReader(input)
			output, _ := command.Output() // some of the plans fail
			for line := range bytes.Lines(append(bytes.TrimSpace(output), '\n')) {
				var want printedAnswer
				if diff := fmt.Sprint(json.Unmarshal(line, &want), cmp.Diff(&want, new(answerOf(c.receive())), cmpopts.EquateEmpty())); diff != "<nil>" {
					t.Fatalf("%s %v: %.2000s", setting, arguments, diff)
				}
			}
		}
		table, batch := "", call("plan").Numbers("queries")
		for range 8 {
			q := []float64{21 * random.Float64(), 15 * random.Float64(), 1, 21 * random.Float64(), 15 * random.Float64(), -2}
			c.send(call("plan").Numbers("queries", q...).Bytes())
			compare("", "--start", string(appendNumbers(nil, q[:3]...)), "--goal", string(appendNumbers(nil, q[3:]...)))
			table += string(appendNumbers(nil, q...)) + "\n"
			batch.More(q...)
		}
		c.send(batch.Bytes())
		compare(table, "--queries", "-")
	}
}

func TestServeFollowsTheSharedMemoryAsItDoesANewMap(t *testing.T) {
	g, random := costmap.Geometry{Width: 150, Height: 130, Resolution: 0.05}, rand.New(rand.NewPCG(3, 4))
	live, fresh, cells := startChild(t, ""), startChild(t, ""), make([]byte, g.Width*g.Height)
	workload.Must(live.memory.Write(cells))
	live.expect("ok", mapCall(g, "costs"))
	statuses := map[string]int{}
	for round := range 60 {
		area := image.Rect(0, 0, 1+random.IntN(60), 1+random.IntN(30)).Add(image.Pt(random.IntN(90), random.IntN(100)))
		cost := []byte{0, 0, 100, 252, 253, 254, 255}[random.IntN(7)]
		for y := area.Min.Y; y < area.Max.Y; y++ {
			copy(cells[y*g.Width+area.Min.X:], bytes.Repeat([]byte{cost}, area.Dx()))
		}
		workload.Must(live.memory.WriteAt(cells, 0))
		change := call("refresh").Numbers("rows", 0, 0, float64(area.Min.Y), float64(area.Max.Y))
		if round%3 == 0 {
			change = call("patch").Numbers("area", float64(area.Min.X), float64(area.Min.Y), float64(area.Dx()), float64(area.Dy()))
			change.Text("cells", strings.Repeat(string([]byte{cost}), area.Dx()*area.Dy()))
		}
		live.expect("ok", change)
		fresh.expect("ok", mapCall(g, "costs").Text("cells", string(cells)))
		request := call("plan").Numbers("queries", 0.4, 6*random.Float64(), 0, 7, 6*random.Float64(), 0).Bytes()
		live.send(request)
		fresh.send(request)
		want := answerOf(fresh.receive())
		if diff := cmp.Diff(want, answerOf(live.receive())); diff != "" {
			t.Fatalf("round %d: %.2000s", round, diff)
		}
		statuses[want.Status]++
	}
	if statuses["ok"] < 20 || len(statuses) < 2 {
		t.Errorf("the answers were %v", statuses)
	}
}

func TestServeKeepsARouteForEachGoalUntilItIsBlocked(t *testing.T) {
	c := startChild(t, "")
	c.expect("ok", call("map").Text("file", exampleMap))
	kept := func(x, goalY float64) bool {
		return c.expect("ok", call("plan").Numbers("queries", x, 3.8, 0, 18, goalY, 0).Text("keep", "true")).Text("kept") == "true"
	}
	got := []bool{kept(9, 3.8), kept(9, 4), kept(9.5, 3.8), kept(9.5, 4)}
	c.expect("ok", call("patch").Numbers("area", 280, 70, 1, 14).Text("cells", strings.Repeat("d", 14)))
	if got = append(got, kept(10, 3.8), kept(10.5, 3.8)); !slices.Equal(got, []bool{false, false, true, true, false, true}) {
		t.Errorf("kept: %v", got)
	}
}

func TestServeCancelsWhatCameBeforeAndNothingAfter(t *testing.T) {
	c, grid := startChild(t, ""), workload.DogLegs()
	c.expect("ok", call("configure").Text("set", "footprint=[[0.65,0.2],[-0.15,0.2],[-0.15,-0.2],[0.65,-0.2]]").Text("set", "max_planning_time=0"))
	c.expect("ok", mapCall(grid.Geometry, "occupancy").Text("cells", cellsOf(grid)))
	hopeless, easy := []float64{5, 25, 0, 48, 25, 0}, []float64{5, 25, 0, 9, 25, 0}
	c.send(call("plan").Numbers("queries", hopeless...).Bytes(), call("plan").Numbers("queries", hopeless...).More(easy...).Bytes(),
		call("cancel").Bytes(), call("plan").Numbers("queries", easy...).Bytes())
	for i, want := range []string{"cancelled", "cancelled", "cancelled", "ok"} {
		if got := c.receive().Text("status"); got != want {
			t.Errorf("reply %d is %s, want %s", i, got, want)
		}
	}
	c.send(call("plan").Numbers("queries", hopeless...).Bytes())
	if err := errors.Join(c.in.Close(), c.command.Wait()); err != nil {
		t.Errorf("the end of the input gives %v", err)
	}
}

var smallMap = costmap.Geometry{Width: 40, Height: 30, Resolution: 0.1}

// badRequests gives what is said of each, once there is a smallMap.
var badRequests = map[string][]byte{
	"the call is \"\"":       {0, 0, 0, 0},
	"runs past the end":      []byte("\x06\x00\x00\x00\x09\x00\x00\x00a="),
	"has no =":               []byte("\x05\x00\x00\x00\x01\x00\x00\x00a"),
	"did you mean":           call("configure").Text("set", "robot_radios=1").Bytes(),
	"inflation would reach":  call("configure").Text("set", "robot_radius=90").Bytes(),
	"no such file":           call("map").Text("file", "absent.yaml").Bytes(),
	"occupancy or costs":     mapCall(smallMap, "jpeg").Bytes(),
	"holds 1 values":         mapCall(smallMap, "costs").Text("cells", "x").Bytes(),
	"does not hold":          mapCall(costmap.Geometry{Width: 20_000, Height: 20_000, Resolution: 1}, "costs").Bytes(),
	"give whole numbers of":  mapCall(smallMap, "costs").Numbers("size", 1e30, 0.5).Bytes(),
	"not within the map":     call("patch").Numbers("area", 39, 0, 2, 1).Text("cells", "dd").Bytes(),
	"in rising order":        call("refresh").Numbers("rows", 0, 5, 3, 31).Bytes(),
	"queries is empty":       call("plan").Bytes(),
	"rows of 6 numbers":      call("plan").Numbers("queries", 1, 1, 2, 2).Bytes(),
	"give finite numbers":    call("plan").Numbers("queries", 1, 1, 0, 2, math.NaN(), 0).Bytes(),
	"rows of 4 numbers":      call("plan").Numbers("queries", 1, 1, 0, 3, 2, 0).Numbers("via", 2, 2, 0).Bytes(),
	"for a single query":     call("plan").Numbers("queries", make([]float64, 12)...).Numbers("other_goals", 2, 2, 0).Bytes(),
	"the limit is 1000":      call("plan").Numbers("queries", 1, 1, 0, 3, 2, 0).Numbers("via", make([]float64, 4*1001)...).Bytes(),
	"rows of 2 numbers":      call("matrix").Numbers("stations", 1, 1, 0).Bytes(),
	"the shared memory does": call("refresh").Numbers("rows", 0, 5).Bytes(),
}

func TestServeRefusesBadRequestsAndLosesNothing(t *testing.T) {
	c, request := startChild(t, ""), call("plan").Numbers("queries", 1, 1, 0, 3, 2, 0)
	c.expect("error", request)
	c.expect("ok", mapCall(smallMap, "costs").Text("cells", string(make([]byte, 1200))))
	before := answerOf(c.expect("ok", request))
	for want, frame := range badRequests {
		c.send(frame)
		if reply := c.receive(); reply.Text("status") != "error" || !strings.Contains(reply.Text("message"), want) {
			t.Errorf("got %q, want %q", reply, want)
		}
		if diff := cmp.Diff(before, answerOf(c.expect("ok", request))); diff != "" {
			t.Errorf("after %q: %s", want, diff)
		}
	}
	c.send([]byte("GET / HTTP/1.1\r\n"))
	if reply := c.receive(); !strings.Contains(reply.Text("message"), "over the limit") || c.command.Wait() == nil || c.command.ProcessState.ExitCode() != exitFailed {
		t.Errorf("a huge frame gives %q and %v", reply, c.command.ProcessState)
	}
}

func TestServeExplainsAGapThatAHostHasInflatedShut(t *testing.T) {
	c, grid := startChild(t, config.MoveBase), &costmap.Grid{Geometry: smallMap, Data: make([]int8, 1200)}
	inflated := workload.Costs(workload.Fill(grid, image.Rect(20, 0, 21, 14), image.Rect(20, 17, 21, 30)))
	for y := range grid.Height {
		workload.Must(c.memory.Write(inflated.Row(y)))
	}
	c.expect("ok", mapCall(smallMap, "costs").Numbers("footprint", 0.3, 0.3, 0.3, -0.3, -0.3, -0.3, -0.3, 0.3))
	reply := c.expect("no_path", call("plan").Numbers("queries", 1, 1.5, 0, 3, 1.5, 0))
	if reply.Text("cause") != "gap" || !strings.Contains(reply.Text("message"), "is 0.30 m; the robot needs 0.60 m") {
		t.Errorf("got %q", reply)
	}
}

func TestServeWarnsOfSettingsThatDoNotSuitTheMap(t *testing.T) {
	c := startChild(t, "")
	c.expect("ok", call("map").Text("file", exampleMap))
	if warning := c.expect("ok", call("configure").Text("set", "inflation_radius=0.1")).Text("warning"); !strings.Contains(warning, "less than the padded robot") {
		t.Errorf("the warning is %q", warning)
	}
}

func TestServeClosesWhatItsParentLeaks(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	startChild(t, "", writer)
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := reader.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Error(err)
	}
}

// Whatever two frames hold, every reply is well formed and nothing panics.
func FuzzServe(f *testing.F) {
	setUp := mapCall(smallMap, "costs").Numbers("footprint", 0.2, 0.1, 0.2, -0.1, -0.2, 0).Bytes()[4:]
	plan := call("plan").Numbers("queries", 1, 1, 0, 3, 2, 0).Text("keep", "true").Bytes()[4:]
	for _, want := range slices.Sorted(maps.Keys(badRequests)) {
		f.Add(true, badRequests[want][4:], plan)
	}
	f.Add(false, setUp, call("patch").Numbers("area", 20, 15, 2, 1).Text("cells", "\xfe\xff").Bytes()[4:])
	trip := call("plan").Numbers("queries", 1, 1, 0, 3, 2, 0).Numbers("via", 1, 1, 2, 1, 2, 2, 0, 0).Numbers("other_goals", 3, 1, 0).Text("keep", "true").Bytes()[4:]
	f.Add(true, trip, trip)
	f.Add(false, trip, call("matrix").Numbers("stations", 1, 1, 3, 2, -1, 0).Bytes()[4:])
	memory := sharedMemory{file: workload.Must(os.Create(filepath.Join(f.TempDir(), "memory")))}
	workload.Must(memory.file.Write(make([]byte, 1200)))
	workload.Must(memory.cells(1200))
	f.Fuzz(func(t *testing.T, plugin bool, first, second []byte) {
		var replies bytes.Buffer
		s := &session{host: map[bool]config.Host{true: config.Nav2}[plugin], memory: memory, out: &replies}
		for _, body := range [][]byte{setUp, plan, first, second, plan} {
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			r := request{ctx: ctx}
			r.fields, r.err = protocol.Parse(body)
			if r.fields["file"] != nil || r.fields["config"] != nil || bytes.Contains(body, []byte("zones")) || bytes.Contains(body, []byte("mask")) {
				r.err = errors.New("this test reads no files")
			}
			err := s.answer(r)
			cancel()
			for first := true; first || replies.Len() > 0; first = false {
				if reply := workload.Must(protocol.Parse(workload.Must(protocol.Read(&replies)))); err != nil || reply.Text("status") == "" {
					t.Fatalf("%v %q", err, reply)
				}
			}
		}
	})
}
