package e2e_test

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gridstar/test/prereq"
	"gridstar/test/realros"
)

func TestPublisherKilledMidMessageAndRespawned(t *testing.T) {
	core := start(t)
	node := core.Spawn(binary(), "node")
	robot := newPuppet(t, core).do("listen", "stand 1 1", "goal 9 1")
	mapper := newPuppet(t, core, "__name:=mapper").do("floor 200 120")
	robot.awaitPathTo(9, 1)

	mapper.do("stutter", "room").Await("half sent")
	mapper.Kill()
	node.Await("cut short")
	straight := func(p stampedPath) bool {
		return !slices.ContainsFunc(p.Poses, func(at [2]float64) bool { return at[1] > 3 })
	}
	if !straight(robot.do("goal 9 2").awaitPathTo(9, 2)) {
		t.Error("the path avoids a wall of the map that was cut short")
	}

	newPuppet(t, core, "__name:=mapper").do("room")
	robot.awaitPath("one round the new wall", func(p stampedPath) bool { return !straight(p) })
	robot.do("goal 9 1").awaitDetour()
}

func TestStalledSubscriberCostsBoundedMemory(t *testing.T) {
	const (
		rounds = 200       // of a costmap and a path, 1 MB each
		limit  = 170 << 20 // one full queue, and the collector's slack
	)
	core := start(t)
	node := core.Spawn(binary(), "node", "_pose_spacing:=0.005", "_planner_frequency:=0", "_max_planning_time:=60")
	stalled := newPuppet(t, core).do("weigh")
	healthy := newPuppet(t, core).do("stand 1 1", "floor 1000 1000", "goal 2 2")
	stalled.Await("costmap ")
	stalled.Await("plan ")
	stalled.Freeze()

	before := node.PeakMemory()
	healthy.do("flood " + strconv.Itoa(rounds))
	if growth := node.PeakMemory() - before; growth > limit {
		t.Errorf("the node grew by %d MiB", growth>>20)
	}

	// The stalled subscriber has lost old paths, but not its connection or the newest path.
	healthy.do("goal -9 -9")
	node.Await("goal_outside")
	stalled.Thaw()
	paths := 0
	stalled.next("plan", "an empty one after the flood", func(text string) bool {
		size, _ := strconv.Atoi(text)
		if size > 500_000 {
			paths++
		}
		return paths > 0 && size < 100
	})
	if paths >= rounds {
		t.Errorf("all %d paths were kept for a stalled subscriber", paths)
	}
}

func TestOneShotGoalIsRecordedInAReadableBag(t *testing.T) {
	prereq.Programs(t, "rosbag")
	core := start(t)
	node := core.Spawn(binary(), "node")
	robot := newPuppet(t, core).do("listen", "room", "stand 1 1")
	robot.awaitStatus("no goal has arrived yet")
	core.Spawn("rostopic", "pub", "-1", "/move_base_simple/goal", "geometry_msgs/PoseStamped",
		"{header: {frame_id: map}, pose: {position: {x: 9, y: 1}}}")
	robot.awaitDetour()

	bag := filepath.Join(core.Home, "plan.bag")
	core.Run("rosbag", "record", "--limit=1", "-O", bag, "/gridstar/plan")
	robot.stopsCleanly(node)

	// rosbag builds the message's class from the definition in the bag.
	const script = `
import json, sys, rosbag
from nav_msgs.msg import Path
for _, path, _ in rosbag.Bag(sys.argv[1]).read_messages():
    assert path._md5sum == Path._md5sum
    print(json.dumps({"frame": path.header.frame_id, "poses": [[p.pose.position.x, p.pose.position.y] for p in path.poses]}))`
	output := core.Python(script, bag).Succeed()
	parseRobotPath(t, output).roundsTheWall(t, 0.22)
	if strings.Contains(output, "WARN") {
		t.Errorf("rosbag doubts the definition:\n%.1000s", output)
	}
}

func TestTwoRobotsShareAMaster(t *testing.T) {
	core := start(t)
	join := func(name string) (node *realros.Process, robot *puppet) {
		node = core.Spawn(binary(), "node", "__ns:="+name, "_robot_base_frame:="+name+"/base_link")
		return node, newPuppet(t, core, "__ns:="+name, "_base:="+name+"/base_link")
	}
	firstNode, first := join("robot1")
	_, second := join("robot2")
	first.do("listen", "room", "stand 1 1", "goal 9 1")
	second.do("listen", "floor 400 400", "stand 2 15", "goal 15 15")
	first.awaitDetour()
	second.awaitPathTo(15, 15).joins(t, [2]float64{2, 15}, [2]float64{15, 15})

	firstNode.Interrupt()
	first.awaitStop()
	second.do("goal 3 3").awaitPath("one to the new goal", func(p stampedPath) bool {
		if len(p.Poses) == 0 || p.Poses[0] != [2]float64{2, 15} {
			t.Fatalf("the second robot got %v", p.Poses)
		}
		return p.Poses[len(p.Poses)-1] == [2]float64{3, 3}
	})
}
