package node_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"gridstar/config"
	"gridstar/costmap"
	"gridstar/ros"
	"gridstar/ros/msg"
	"gridstar/ros/node"
	"gridstar/ros/param"
	"gridstar/test/realros"
)

// room is the side of the small maps, in cells: 5 m.
const room = 100

// slow makes a search across a floor of slowSide cells last seconds.
var slow = []string{"algorithm=classic", "heuristic=none", "landmarks=0"}

const slowSide, far = 4000, 199.0

func TestGoalIsPlannedOnTheLatestMapWhoeverServesIt(t *testing.T) {
	r := newRig(t)
	r.startPlanner()
	costs := r.mirrorCostmap()
	for restart := range 4 {
		server := r.join("map_server")
		maps := latched[msg.OccupancyGrid](t, server, "map")
		for round := range 25 {
			door := 40 + 15*((restart*25+round)%3)
			maps.Publish(message(floor(room)))
			maps.Publish(message(divided(room, door)))
			costs.await("the new wall", func(m *msg.OccupancyGrid) bool {
				return m.Data[(door-1)*room+room/2] == costmap.OccupancyFull && m.Data[door*room+room/2] != costmap.OccupancyFull
			})
			y := 1 + float64(round)/10
			r.goals.Publish(at(4, y))
			if !usesDoor(r.awaitPathTo(4, y), room, door) {
				t.Fatalf("server %d, round %d: the path crosses the wall", restart, round)
			}
		}
		server.Close()
	}
}

func TestNewMapRechecksThePath(t *testing.T) {
	r := newRig(t)
	r.goals.Publish(at(4, 1))
	r.startPlanner()
	r.awaitStatus("waiting")
	r.maps.Publish(message(floor(room)))
	r.awaitPathTo(4, 1)

	r.maps.Publish(message(divided(room, 70)))
	if !usesDoor(r.awaitPathTo(4, 1), room, 70) {
		t.Error("the next path crosses the new wall")
	}
	r.maps.Publish(message(divided(room, room)))
	r.awaitEmptyPath()
	r.awaitStatus("no_path")
}

func TestMakePlanLeavesTheActiveGoalAlone(t *testing.T) {
	r := newRig(t)
	r.maps.Publish(message(divided(room, 70)))
	stop := r.startPlanner()
	r.goals.Publish(at(4, 1))
	active := r.awaitPathTo(4, 1)
	r.awaitStatus("ok")
	costmaps := record[msg.OccupancyGrid](r, "gridstar/costmap")
	before := costmaps.await("the costmap", func(*msg.OccupancyGrid) bool { return true })

	var calls errgroup.Group
	calls.SetLimit(8)
	for i := range 100 {
		calls.Go(func() error {
			x, y := []float64{2.9, 2.6}[i%2], 1+float64(i)/100 // beside the wall, and too close to it
			path, err := r.makePlan(at(x, y))
			if free := i%2 == 0; err == nil && ((free && (!endsAt(path, x, y) || !usesDoor(path, room, 70))) || (!free && len(path.Poses) > 0)) {
				return fmt.Errorf("the plan to (%v, %v) is wrong: %d poses", x, y, len(path.Poses))
			}
			return err
		})
	}
	if err := calls.Wait(); err != nil {
		t.Fatal(err)
	}

	costmaps.subscriber.Close()
	record[msg.OccupancyGrid](r, "gridstar/costmap").await("the same costmap", func(m *msg.OccupancyGrid) bool { return slices.Equal(m.Data, before.Data) })
	stop()
	r.awaitEmptyPath()
	if plans := r.plans.all(); plans[len(plans)-2] != active {
		t.Error("a path was published between the active one and the shutdown")
	}
}

func TestSearchYields(t *testing.T) {
	r := newRig(t)
	r.maps.Publish(message(floor(slowSide)))
	stop := r.startPlanner(slow...)

	r.goals.Publish(at(far, far))
	r.awaitSearch()
	r.goals.Publish(at(2, 1))
	r.awaitPathTo(2, 1)

	r.goals.Publish(at(far, far))
	r.awaitSearch()
	r.cancels.Publish(&msg.Empty{})
	r.awaitStatus("cancelled")

	r.goals.Publish(at(far, far))
	r.awaitSearch()
	stop()
	r.awaitStatus("cancelled")
	if slices.ContainsFunc(r.plans.all(), func(p *msg.Path) bool { return endsAt(p, far, far) }) {
		t.Error("a search ran to its end past a goal, a cancel or the shutdown")
	}
}

func TestStreamOfGoalsGetsAnswers(t *testing.T) {
	for name, drift := range map[string]float64{"the same goal": 0, "a moving goal": 1e-6} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.maps.Publish(message(floor(1000)))
			r.startPlanner(slow...)
			r.background(func(ctx context.Context) error {
				for y, ticks := 49.0, time.Tick(2*time.Millisecond); ctx.Err() == nil; y -= drift {
					r.goals.Publish(at(49, y))
					<-ticks
				}
				return nil
			})
			for range 2 {
				r.plans.await("a path", func(p *msg.Path) bool { return len(p.Poses) > 0 })
			}
		})
	}
}

func TestSiteFilesAreRead(t *testing.T) {
	r := newRig(t)
	zones := filepath.Join(t.TempDir(), "zones.geojson")
	const dock = `{"type": "Feature", "properties": {"keepout": true, "name": "dock"},
		"geometry": {"type": "Polygon", "coordinates": [[[3, 0], [5, 0], [5, 2], [3, 2], [3, 0]]]}}`
	if err := os.WriteFile(zones, []byte(dock), 0o600); err != nil {
		t.Fatal(err)
	}
	r.maps.Publish(message(floor(room)))
	r.goals.Publish(at(4, 1))
	r.startPlanner("zones=" + zones)
	r.statuses.await("the zone's name", func(s *msg.DiagnosticStatus) bool { return strings.Contains(s.Message, `"dock"`) })
}

func TestGoalGoesBeforeARunningServiceCall(t *testing.T) {
	r := newRig(t)
	r.maps.Publish(message(floor(slowSide)))
	r.goals.Publish(at(3, 1))
	stop := r.startPlanner(slow...)
	r.awaitPathTo(3, 1)

	answered := r.askInVain()
	r.goals.Publish(at(2, 1))
	r.awaitPathTo(2, 1)
	if len(answered) > 0 {
		t.Error("the call ended before the goal had its path")
	}
	stop()
	if <-answered == nil {
		t.Error("the call's search ran to its end past the shutdown")
	}
}

func TestMaxPlanningTimeEndsSearches(t *testing.T) {
	r := newRig(t)
	r.maps.Publish(message(floor(slowSide)))
	r.goals.Publish(at(far, far))
	r.startPlanner(append(slow, "max_planning_time=0.01")...)
	r.awaitStatus("timeout")
	r.awaitEmptyPath()
	if path := must(r.makePlan(at(far, far)))(t); len(path.Poses) > 0 {
		t.Error("make_plan outlasted max_planning_time")
	}
}

func TestLargeMapArrivesAndIsPlannedOn(t *testing.T) {
	const side, door = 5000, 300
	r := newRig(t)
	r.startPlanner()
	r.maps.Publish(message(divided(side, door)))
	r.goals.Publish(at(249, 1))
	if !usesDoor(r.awaitPathTo(249, 1), side, door) {
		t.Error("the path crosses the wall")
	}
}

func TestReplansByTheClock(t *testing.T) {
	r := newRig(t)
	r.maps.Publish(message(floor(room)))
	r.goals.Publish(at(4, 1))
	r.startPlanner("planner_frequency=50")
	for range 3 {
		r.awaitPathTo(4, 1)
	}
}

func TestReplansBySimTimeAndStopsWhilePaused(t *testing.T) {
	r := newRig(t)
	if err := r.robot.SetParam(t.Context(), "/use_sim_time", param.Bool(true)); err != nil {
		t.Fatal(err)
	}
	clock := latched[msg.Clock](t, r.robot, "/clock")
	clock.Publish(&msg.Clock{Clock: msg.Time{Sec: 100}})
	r.maps.Publish(message(floor(room)))
	r.goals.Publish(at(4, 1))
	stop := r.startPlanner("planner_frequency=0.01")
	for _, now := range []msg.Time{{Sec: 100}, {Sec: 200}, {Sec: 300}} {
		clock.Publish(&msg.Clock{Clock: now})
		r.plans.await("a path with the sim time", func(p *msg.Path) bool { return endsAt(p, 4, 1) && p.Header.Stamp == now })
	}
	stop()
	r.awaitEmptyPath()
}

func TestWrongTypeOfPoseIsNamedAndSurvived(t *testing.T) {
	r := newRig(t)
	r.startPlanner()
	logs := record[msg.Log](r, "/rosout")
	realros.Eventually(t, "both loggers", func() bool { return logs.subscriber.Publishers() == 2 })
	latched[msg.Empty](t, r.join("stranger"), "pose").Publish(&msg.Empty{})
	logs.await("the complaint", func(l *msg.Log) bool {
		return strings.Contains(l.Msg, "/stranger") && strings.Contains(l.Msg, "std_msgs/Empty") && strings.Contains(l.Msg, "nav_msgs/Odometry")
	})
	r.maps.Publish(message(floor(room)))
	r.goals.Publish(at(4, 1))
	r.awaitPathTo(4, 1)
}

func TestBadParametersStopTheStart(t *testing.T) {
	r := newRig(t)
	conf := r.conf("gridstar")
	conf.Params = param.Dict{"smoth": param.Bool(true)}
	if err := node.Run(t.Context(), conf, config.Layers{}); err == nil || !strings.Contains(err.Error(), "did you mean smooth") {
		t.Errorf("got %v", err)
	}
	if stored := must(r.robot.GetParam(t.Context(), "/gridstar/smoth"))(t); stored != nil {
		t.Error("the misspelt argument stays on the master, to stop the next start too")
	}

	if err := r.robot.SetParam(t.Context(), "/gridstar/robot_radius", param.Int(-1)); err != nil {
		t.Fatal(err)
	}
	if err := node.Run(t.Context(), r.conf("gridstar"), config.Layers{}); err == nil || !strings.Contains(err.Error(), "/gridstar/robot_radius") {
		t.Errorf("got %v", err)
	}
}

func TestInterruptAtAnyMomentOfTheStartIsClean(t *testing.T) {
	r := newRig(t)
	r.maps.Publish(message(floor(room)))
	r.goals.Publish(at(4, 1))
	for delay := time.Microsecond; delay < 50*time.Millisecond; delay += delay / 2 {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(delay, cancel)
		if err := node.Run(ctx, r.conf("gridstar"), config.Layers{}); err != nil {
			t.Errorf("after %v: %v", delay, err)
		}
	}
}

func TestServeMapOffersTopicsAndService(t *testing.T) {
	r := newRig(t)
	grid := divided(room, 70)
	conf := r.conf("map_server")
	conf.Params = param.Dict{"frame_id": param.String("world")}
	conf.Remaps = []ros.Remap{{From: "map", To: "site"}}
	r.background(func(ctx context.Context) error { return node.ServeMap(ctx, conf, grid) })

	m := record[msg.OccupancyGrid](r, "site").await("the map", func(*msg.OccupancyGrid) bool { return true })
	if m.Header.FrameID != "world" || m.Info.Width != room || !slices.Equal(m.Data, grid.Data) {
		t.Errorf("got a map with %+v and %+v", m.Header, m.Info)
	}
	record[msg.MapMetaData](r, "map_metadata").await("the metadata", func(info *msg.MapMetaData) bool { return *info == m.Info })
	var response msg.GetMapResponse
	if err := r.robot.CallService(t.Context(), "static_map", msg.GetMap, &msg.GetMapRequest{}, &response); err != nil || !slices.Equal(response.Map.Data, grid.Data) {
		t.Errorf("static_map gave %d cells and %v", len(response.Map.Data), err)
	}
}
