package node_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"

	"gridstar/costmap"
	"gridstar/ros"
	"gridstar/ros/bridge"
	"gridstar/ros/msg"
	"gridstar/test/realros"
)

// mirror is a copy of the costmap, kept as RViz keeps one. While it is locked, it reads nothing.
type mirror struct {
	sync.Mutex
	t            testing.TB
	grid         *msg.OccupancyGrid
	grids, cells int // how many whole grids and patched cells have come
}

func (r *rig) mirrorCostmap() *mirror {
	m := &mirror{t: r.t}
	viewer := r.join("viewer")
	must(ros.NewSubscriber(ros.SubscriberConf[msg.OccupancyGrid]{Node: viewer, Topic: "gridstar/costmap", Callback: func(grid *msg.OccupancyGrid) {
		m.Lock()
		defer m.Unlock()
		m.grid = grid
		m.grids++
	}}))(r.t)
	must(ros.NewSubscriber(ros.SubscriberConf[msg.OccupancyGridUpdate]{Node: viewer, Topic: "gridstar/costmap_updates", Callback: m.apply}))(r.t)
	return m
}

func (m *mirror) apply(p *msg.OccupancyGridUpdate) {
	m.Lock()
	defer m.Unlock()
	if m.grid == nil || uint32(p.X)+p.Width > m.grid.Info.Width || uint32(p.Y)+p.Height > m.grid.Info.Height {
		return
	}
	m.cells += len(p.Data)
	for y := range int(p.Height) {
		copy(m.grid.Data[(int(p.Y)+y)*int(m.grid.Info.Width)+int(p.X):], p.Data[y*int(p.Width):][:p.Width])
	}
}

func (m *mirror) await(what string, wanted func(*msg.OccupancyGrid) bool) {
	m.t.Helper()
	realros.Eventually(m.t, what, func() bool {
		m.Lock()
		defer m.Unlock()
		return m.grid != nil && wanted(m.grid)
	})
}

func (r *rig) patcher() *ros.Publisher[msg.OccupancyGridUpdate] {
	patches := must(ros.NewPublisher(ros.PublisherConf[msg.OccupancyGridUpdate]{Node: r.robot, Topic: "map_updates", QueueSize: 1000}))(r.t)
	realros.Eventually(r.t, "the patch topic", func() bool { return patches.Subscribers() > 0 })
	return patches
}

func block(x, y, width, height int, occupancy int8) *msg.OccupancyGridUpdate {
	return &msg.OccupancyGridUpdate{X: int32(x), Y: int32(y), Width: uint32(width), Height: uint32(height), Data: slices.Repeat([]int8{occupancy}, width*height)}
}

// awaitFigure returns once /diagnostics has given a wanted number under a key.
func awaitFigure(diagnostics *recording[msg.DiagnosticArray], key string, wanted func(int) bool) {
	diagnostics.t.Helper()
	diagnostics.await(key, func(m *msg.DiagnosticArray) bool {
		return slices.ContainsFunc(m.Status, func(s msg.DiagnosticStatus) bool {
			return slices.ContainsFunc(s.Values, func(pair msg.KeyValue) bool {
				n, err := strconv.Atoi(pair.Value)
				return pair.Key == key && err == nil && wanted(n)
			})
		})
	})
}

func TestCostmapPatchFollowsTheChangeNotTheMap(t *testing.T) {
	r := newRig(t)
	r.maps.Publish(message(floor(1000)))
	r.startPlanner()
	costs := r.mirrorCostmap()
	costs.await("the costmap", func(*msg.OccupancyGrid) bool { return true })
	r.patcher().Publish(block(500, 500, 2, 2, costmap.OccupancyFull))
	costs.await("the obstacle", func(m *msg.OccupancyGrid) bool {
		if costs.grids > 2 || costs.cells > 2000 { // the first map can follow the greeting
			t.Fatalf("got %d whole grids and %d patched cells", costs.grids, costs.cells)
		}
		return m.Data[500*1000+500] == costmap.OccupancyFull
	})
}

func TestStalledSubscriberEndsWithTheTrueCostmap(t *testing.T) {
	const side = 600
	r := newRig(t)
	r.maps.Publish(message(floor(side)))
	r.startPlanner()
	diagnostics := record[msg.DiagnosticArray](r, "/diagnostics")
	costs, patches := r.mirrorCostmap(), r.patcher()
	patches.Publish(block(100, side-100, 1, 1, 1))
	costs.await("a first patch", func(m *msg.OccupancyGrid) bool { return m.Data[(side-100)*side+100] != 0 })

	// Each patch must have its own turn of the loop, which a call for a plan waits for.
	var rounds int8
	flood := func(count int) {
		for range count {
			rounds = rounds%50 + 1
			patches.Publish(block(0, 0, side, side/2, rounds))
			must(r.makePlan(at(1.5, 1)))(t)
		}
	}
	costs.Lock()
	resume := sync.OnceFunc(costs.Unlock)
	defer resume()
	flood(150)
	patches.Publish(block(500, 500, 1, 1, costmap.OccupancyFull))
	flood(250)
	awaitFigure(diagnostics, "publishers_dropped", func(n int) bool { return n > 0 })
	awaitFigure(diagnostics, "patches", func(n int) bool { return n == 402 })
	resume()
	costs.await("the dropped obstacle and the last floor", func(m *msg.OccupancyGrid) bool {
		return m.Data[500*side+500] == costmap.OccupancyFull && m.Data[100*side+100] == costmap.PublishedValue(uint8(254*int(rounds)/65))
	})
}

func TestMapGrowsAndShiftsUnderAGoal(t *testing.T) {
	r := newRig(t)
	r.maps.Publish(message(floor(room)))
	r.startPlanner()
	diagnostics := record[msg.DiagnosticArray](r, "/diagnostics")
	costs := r.mirrorCostmap()
	r.goals.Publish(at(4, 1))
	r.awaitPathTo(4, 1)

	// The wall is that of divided(room, door), wherever the map lies.
	grown := func(origin costmap.Pose, door int) *msg.OccupancyGrid {
		grid := &costmap.Grid{Geometry: costmap.Geometry{Width: 200, Height: 150, Resolution: resolution, Origin: origin}, Data: make([]int8, 200*150)}
		zero, _ := grid.CellAt(costmap.Point{X: resolution / 2, Y: resolution / 2})
		for y := range grid.Height {
			if row := y - zero.Y; row < door || row >= door+20 {
				grid.Data[y*grid.Width+zero.X+room/2] = costmap.OccupancyFull
			}
		}
		return message(grid)
	}
	for _, step := range []struct {
		origin costmap.Pose
		door   int
	}{{costmap.Pose{X: -5, Y: -2}, 70}, {costmap.Pose{X: -3, Y: -1}, 30}} {
		r.maps.Publish(grown(step.origin, step.door))
		if path := r.awaitPathTo(4, 1); !usesDoor(path, room, step.door) || path.Poses[0].Pose.Position != at(1, 1).Pose.Position {
			t.Fatalf("with the origin at %v the path has moved", step.origin)
		}
		costs.await("the new geometry", func(m *msg.OccupancyGrid) bool { return bridge.PoseOf(m.Info.Origin) == step.origin })
	}

	published := len(r.plans.all())
	short := message(floor(room))
	short.Data = short.Data[:5]
	r.maps.Publish(short)
	r.patcher().Publish(block(199, 0, 2, 150, costmap.OccupancyFull))
	awaitFigure(diagnostics, "refused", func(n int) bool { return n == 2 })
	if len(r.plans.all()) != published {
		t.Error("a bad message changed the path")
	}
}

func TestMapGrowsDuringASearch(t *testing.T) {
	const side, goal, shift = 1200, 58.0, 100
	r := newRig(t)
	r.maps.Publish(message(floor(side)))
	r.startPlanner(slow...)
	r.goals.Publish(at(goal, goal))
	r.awaitSearch()
	grown := divided(side+2*shift, shift+40)
	grown.Origin = costmap.Pose{X: -shift * resolution, Y: -shift * resolution}
	r.maps.Publish(message(grown))
	r.plans.await("a path by the door", func(p *msg.Path) bool { return usesDoor(p, side, 40) })
	for _, p := range r.plans.all() {
		if len(p.Poses) > 0 && (!endsAt(p, goal, goal) || p.Poses[0].Pose.Position != at(1, 1).Pose.Position) {
			t.Error("a path has moved with the map")
		}
	}
}

func TestTablesAreBuiltWhileIdleAndYield(t *testing.T) {
	const side, survey = 2500, "(*Survey).Run"
	grid, random := floor(side), rand.New(rand.NewPCG(1, 2))
	for range side * side / 2000 {
		grid.Data[(room+random.IntN(side-room))*side+random.IntN(side)] = costmap.OccupancyFull
	}
	r := newRig(t)
	r.maps.Publish(message(grid))
	r.startPlanner("landmarks=16")
	patches := r.patcher()

	r.awaitCall(survey)
	r.goals.Publish(at(4, 1))
	r.awaitPathTo(4, 1)
	r.awaitCall(survey) // so the goal did not wait for the tables

	patches.Publish(block(room/2, 0, 1, 40, costmap.OccupancyFull))
	if !usesDoor(r.awaitPathTo(4, 1), room, 40) {
		t.Error("the path crosses the patch")
	}
	r.awaitCall(survey)
}
