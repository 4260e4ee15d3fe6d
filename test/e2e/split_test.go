package e2e_test

import (
	"path/filepath"
	"slices"
	"testing"

	"gridstar/test/prereq"
)

// noisyRobot latches a map and a goal, and drives along its first path with noise in its pose.
const noisyRobot = `
import math, random, rospy
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Path

def pose(x, y):
    m = PoseStamped()
    m.header.frame_id, m.header.stamp = "map", rospy.Time.now()
    m.pose.position.x, m.pose.position.y, m.pose.orientation.w = x, y, 1
    return m

rospy.init_node("robot")
MAP, POSE, GOAL = (rospy.Publisher(topic, kind, queue_size=10, latch=True) for topic, kind in [
    ("map", OccupancyGrid), ("pose", PoseStamped), ("move_base_simple/goal", PoseStamped)])
while min(p.get_num_connections() for p in (MAP, POSE, GOAL)) < 2:  # the node and the recorder
    rospy.sleep(0.02)
grid = OccupancyGrid(data=[100 if x == 40 and y < 36 else 0 for y in range(60) for x in range(80)])
grid.header.frame_id, grid.info.resolution, grid.info.width, grid.info.height, grid.info.origin.orientation.w = "map", 0.05, 80, 60, 1
x, y = 0.6, 0.6
MAP.publish(grid)
POSE.publish(pose(x, y))
rospy.sleep(0.5)
GOAL.publish(pose(3.4, 0.6))
route = [p.pose.position for p in rospy.wait_for_message("gridstar/plan", Path).poses]
rospy.sleep(0.2)
random.seed(1)
for _ in range(300):
    while math.hypot(route[0].x - x, route[0].y - y) < 0.01:
        route.pop(0)
    heading = math.atan2(route[0].y - y, route[0].x - x)
    x, y = x + 0.01 * math.cos(heading), y + 0.01 * math.sin(heading)
    POSE.publish(pose(random.gauss(x, 0.012), random.gauss(y, 0.012)))
    rospy.sleep(0.02)
`

func TestASplitLiveRecordingReplaysAsOneAndAgreesWithItself(t *testing.T) {
	prereq.Programs(t, "rosbag")
	for _, option := range []string{"--lz4", "--repeat-latched"} {
		t.Run(option, func(t *testing.T) {
			core := start(t)
			settings := []string{"_pose_topic:=pose", "_planner_frequency:=5", "_max_planning_time:=0", "_pose_timeout:=60"}
			core.Spawn(binary(), append([]string{"node"}, settings...)...).Await("waiting: ")
			recorder := core.Spawn("rosbag", "record", "--split", "--duration=2", option, "-O", "run", "__name:=recorder",
				"/map", "/pose", "/move_base_simple/goal", "/gridstar/plan", "/gridstar/status")
			core.Python(noisyRobot).Succeed()
			core.Run("rosnode", "kill", "/recorder")
			recorder.Wait()

			parts, err := filepath.Glob(filepath.Join(core.Home, "run_*.bag"))
			if err != nil || len(parts) < 3 {
				t.Fatalf("got the parts %v: %v", parts, err)
			}
			replay := func(more ...string) string {
				return core.Run(binary(), slices.Concat([]string{"replay"}, parts[:1], settings, parts[1:], more)...)
			}
			printed := replay("--format=json")
			events := parseReplayed(t, printed)
			if len(events) < 20 || slices.ContainsFunc(events, func(e replayed) bool { return e.Goal != 1 || e.Status != "ok" }) {
				t.Errorf("got %v, want paths to one goal throughout", events)
			}
			slices.Reverse(parts)
			if replay("--format=json") != printed {
				t.Error("the order of the parts changes the output")
			}
			contains(t, replay("--expect", "run_*.bag"), "agrees", "1 goal")
		})
	}
}
