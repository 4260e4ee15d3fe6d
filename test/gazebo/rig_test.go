package gazebo_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"

	"gridstar/ros"
	"gridstar/ros/msg"
	"gridstar/test/realros"
)

const (
	legTimeout = 120.0 // seconds of sim time
	settling   = 0.4   // seconds of sim time for the robot to stop

	// gridstar's default tolerances, and the little that the robot moves while it hears of its arrival.
	xyTolerance, yawTolerance = 0.1 + 0.02, 0.1 + 0.05
)

var errContact = errors.New("the robot touched an obstacle")

type goal struct{ x, y, yaw float64 }

// rig is gazebo.launch with the bridge as its simulator, and the measures of a run.
type rig struct {
	*bridge
	goals   *ros.Publisher[msg.PoseStamped]
	patches *ros.Publisher[msg.OccupancyGridUpdate]
	grid    atomic.Pointer[msg.MapMetaData]
	path    atomic.Pointer[msg.Path]
	status  atomic.Pointer[msg.DiagnosticStatus]

	boxes                  []r2.Box // everything solid
	sent                   int      // goals
	driven                 float64  // metres
	reversed               float64  // metres of the last leg
	leastGap, leastPathGap float64  // of the last leg, in metres
}

func start(t *testing.T, robot robot) *rig {
	prefix, pkg := os.Getenv("GRIDSTAR_GAZEBO"), os.Getenv("GRIDSTAR_PACKAGE")
	if prefix == "" || pkg == "" {
		t.Skip("needs Gazebo: run test/gazebo/run")
	}
	core := realros.Start(t)
	core.Setenv("ROS_PACKAGE_PATH", pkg)
	node, err := ros.NewNode(t.Context(), ros.NodeConf{Name: "gazebo", MasterURI: core.URI, Host: realros.Host})
	check(t, err)
	t.Cleanup(node.Close)
	core.Spawn("roslaunch", "gridstar", "gazebo.launch", "simulator:=false", "model:="+robot.model, "laser:="+strconv.FormatBool(robot.senses))

	world := filepath.Join(pkg, "config/maps/warehouse.world")
	r := &rig{bridge: startGazebo(t, core, node, prefix, world, robot), boxes: readBoxes(t, world)}
	r.goals = advertise[msg.PoseStamped](t, node, "move_base_simple/goal")
	r.patches = advertise[msg.OccupancyGridUpdate](t, node, "map_updates")
	r.path.Store(new(msg.Path))
	subscribe(t, node, "map_metadata", r.grid.Store)
	subscribe(t, node, "gridstar/plan", r.path.Store)
	subscribe(t, node, "gridstar/status", r.status.Store)
	model, err := os.ReadFile(filepath.Join(pkg, "launch", robot.model+".sdf"))
	check(t, err)
	r.insert(model)
	realros.Eventually(t, "the nodes to connect", func() bool {
		r.step()
		return r.goals.Subscribers() > 0 && r.tf.Subscribers() == 2 && r.grid.Load() != nil && r.status.Load() != nil &&
			(!robot.senses || r.scans.Subscribers() > 0)
	})
	return r
}

// place puts a box in the world, but not on the map.
func (r *rig) place(box r2.Box) {
	r.insert(boxModel(box))
	r.boxes = append(r.boxes, box)
}

// patch gives the map's cells under a box one occupancy.
func (r *rig) patch(box r2.Box, occupancy int8) {
	realros.Eventually(r.t, "gridstar to take map_updates", func() bool { return r.patches.Subscribers() > 0 })
	grid := r.grid.Load()
	cells := func(metres float64) int { return int(math.Round(metres / float64(grid.Resolution))) }
	width, height := cells(box.Size().X), cells(box.Size().Y)
	r.patches.Publish(&msg.OccupancyGridUpdate{
		Header: r.header(),
		X:      int32(cells(box.Min.X - grid.Origin.Position.X)), Y: int32(cells(box.Min.Y - grid.Origin.Position.Y)),
		Width: uint32(width), Height: uint32(height), Data: slices.Repeat([]int8{occupancy}, width*height),
	})
}

// drive sends a goal, and runs the world until gridstar reports arrival and Gazebo agrees.
// It calls watch after every step.
func (r *rig) drive(to goal, watch func()) error {
	r.sent++
	r.goals.Publish(&msg.PoseStamped{
		Header: r.header(), Pose: msg.Pose{Position: msg.Point{X: to.x, Y: to.y}, Orientation: msg.QuaternionOf(to.yaw)},
	})
	r.leastGap, r.leastPathGap = math.Inf(1), math.Inf(1)
	r.reversed = 0
	var measured *msg.Path
	for deadline, stopped := r.Time+legTimeout, math.Inf(1); r.Time < stopped; {
		before := r.Position
		r.step()
		move := r2.Sub(r.Position, before)
		r.driven += r2.Norm(move)
		r.reversed += max(0, -r2.Dot(move, heading(r.Yaw)))
		r.leastGap = min(r.leastGap, r.robot.gap(r.Position, r.Yaw, r.boxes...))
		if path := r.path.Load(); path != measured {
			r.leastPathGap, measured = min(r.leastPathGap, r.robot.pathGap(path, r.boxes...)), path
		}
		watch()
		switch {
		case r.Contacts > 0:
			return fmt.Errorf("%w at %.2f, on a path that leaves %.3f m", errContact, r.Position, r.leastPathGap)
		case r.Time > deadline:
			return fmt.Errorf("still at %.2f after %v s, with the status %q", r.Position, legTimeout, r.status.Load().Message)
		case r.arrived():
			stopped = min(stopped, r.Time+settling)
		}
	}
	xy, yaw := math.Hypot(r.Position.X-to.x, r.Position.Y-to.y), math.Abs(math.Remainder(r.Yaw-to.yaw, 2*math.Pi))
	if xy > xyTolerance || yaw > yawTolerance {
		return fmt.Errorf("gridstar reports arrival, but the robot is %.3f m and %.3f rad off", xy, yaw)
	}
	return nil
}

func (r *rig) arrived() bool {
	values := r.status.Load().Values
	return slices.Contains(values, msg.KeyValue{Key: "status", Value: "arrived"}) &&
		slices.Contains(values, msg.KeyValue{Key: "goal_number", Value: strconv.Itoa(r.sent)})
}
