package ros_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"gridstar/ros"
	"gridstar/ros/master"
	"gridstar/ros/msg"
	"gridstar/ros/param"
	"gridstar/test/realros"
)

const rospyPeer = `
import rospy
from nav_msgs.msg import OccupancyGrid, Path
from nav_msgs.srv import GetMap, GetPlan
rospy.init_node('peer')
grid = OccupancyGrid(data=[-1, 0, 100] * 1000)
maps = rospy.Publisher('/site_map', OccupancyGrid, latch=True, queue_size=1)
maps.publish(grid)
rospy.Service('/static_map', GetMap, lambda request: [grid])
rospy.Subscriber('/robot1/p/plan', Path, lambda path: print('path in ' + path.header.frame_id))
plan = rospy.ServiceProxy('/robot1/p/make_plan', GetPlan, persistent=True)
rospy.get_param_cached('/robot1/p/robot_radius')
rospy.set_param('/robot1/p/zones', {'a<b': [1, 2.5, True, '', 'é"&', {}], 'far': float('inf')})
print(f'poses {[len(plan().plan.poses) for _ in range(3)]}')  # one write, since the callback prints too
while rospy.get_param_cached('/robot1/p/robot_radius') != 0.25:
    rospy.sleep(0.01)
print('radius changed')
rospy.spin()
`

// TestRealTools runs a node as roslaunch would start it among rospy and the command-line tools, on both masters.
func TestRealTools(t *testing.T) {
	t.Run("roscore", func(t *testing.T) {
		t.Parallel()
		core := realros.Start(t)
		useRealTools(t, core, core.URI)
	})
	t.Run("embedded", func(t *testing.T) {
		t.Parallel()
		core, m := realros.New(t), must(master.Start(t.Context(), master.Conf{}))
		t.Cleanup(m.Close)
		core.Setenv("ROS_MASTER_URI", m.URI())
		useRealTools(t, core, m.URI())
	})
}

func useRealTools(t *testing.T, core *realros.Core, uri string) {
	env := environment(map[string]string{"ROS_MASTER_URI": uri, "ROS_HOSTNAME": "localhost", "ROS_NAMESPACE": "robot1"})
	n := joinAs(t, must(ros.ParseArgs("planner", []string{"__name:=p", "/robot1/map:=/site_map", "_robot_radius:=1"}, env)))
	equal[param.Value](t, must(n.GetParam(t.Context(), "~robot_radius")), param.Int(1))
	maps, _ := listen[msg.OccupancyGrid](n, "map")
	goals, _ := listen[msg.PoseStamped](n, "goal")
	plans := must(ros.NewPublisher(ros.PublisherConf[msg.Path]{Node: n, Topic: "~plan", Latch: true}))
	plans.Publish(&msg.Path{Header: msg.Header{FrameID: "site"}, Poses: make([]msg.PoseStamped, 2)})
	provide(n, straightLine)

	peer := core.Python(rospyPeer)
	equal(t, receive(t, maps).Data[:3], []int8{-1, 0, 100})
	peer.Await("path in site")
	peer.Await("poses [2, 2, 2]")
	equal[param.Value](t, must(n.GetParam(t.Context(), "~zones")).(param.Dict)["a<b"],
		param.List{param.Int(1), param.Float(2.5), param.Bool(true), param.String(""), param.String(`é"&`), param.Dict{}})
	check(n.SetParam(t.Context(), "~robot_radius", param.Float(0.25)))
	peer.Await("radius changed")
	var served msg.GetMapResponse
	check(n.CallService(t.Context(), "/static_map", msg.GetMap, new(msg.GetMapRequest), &served))
	equal(t, len(served.Map.Data), 3000)

	core.Spawn("rostopic", "pub", "-1", "/robot1/goal", "geometry_msgs/PoseStamped", "{header: {frame_id: once}}")
	equal(t, receive(t, goals).Header.FrameID, "once")
	contains(t, core.Run("rostopic", "echo", "-n1", "/robot1/p/plan"), `frame_id: "site"`)
	contains(t, core.Run("rostopic", "list", "-v"), "/robot1/p/plan [nav_msgs/Path] 1 publisher")
	contains(t, core.Run("rosservice", "call", "/robot1/p/make_plan", "{goal: {pose: {position: {x: 4.5}}}}"), "x: 4.5")
	contains(t, core.Run("rosparam", "get", "/robot1/p"), "robot_radius: 0.25", "far: .inf")
	contains(t, core.Run("rosnode", "ping", "-c1", "/robot1/p"), "reply from http://localhost:")
	contains(t, core.Run("rosnode", "info", "/robot1/p"), "/site_map [nav_msgs/OccupancyGrid]", "to: /peer", "direction: inbound", "Pid: ")
	n.Logger().Error("seen by rostopic")
	core.Spawn("rostopic", "echo", "/rosout/msg").Await("seen by rostopic")

	// Bag readers build their class from the definition in the header, like this.
	core.Python(`
import genpy.dynamic, rospy
rospy.init_node('reader')
raw = rospy.wait_for_message('/robot1/p/plan', rospy.AnyMsg)
header = raw._connection_header
Path = genpy.dynamic.generate_dynamic(header['type'], header['message_definition'])[header['type']]
assert Path._md5sum == header['md5sum'] and len(Path().deserialize(raw._buff).poses) == 2
`).Succeed()

	contains(t, core.Run("rosnode", "kill", "/robot1/p"), "killed")
	receive(t, n.Done())
	equal(t, errors.Is(n.Err(), ros.ErrShutdown), true)
}

// TestRoscppRecordsAndPlays uses rosbag, whose recorder and player are roscpp nodes.
func TestRoscppRecordsAndPlays(t *testing.T) {
	t.Parallel()
	core := realros.Start(t)
	n := join(t, core.URI, "n")
	latch(n, "count", 42).Publish(tick(43))
	core.Run("rosbag", "record", "--limit=1", "-O", "count.bag", "/count")
	must(os.Stat(filepath.Join(core.Home, "count.bag")))
	inbox, _ := listen[msg.Clock](n, "again")
	core.Spawn("rosbag", "play", "--wait-for-subscribers", "--keep-alive", "count.bag", "/count:=/again")
	equal(t, receive(t, inbox), tick(43))
}

func TestRealMasterFaults(t *testing.T) {
	t.Parallel()
	core := realros.Start(t)
	n, log := joinLogged(t, core.URI, "n")
	check(n.SetParam(t.Context(), "~radius", param.Float(0.3)))
	latch(n, "before", 1)
	leaving := join(t, core.URI, "leaving")

	core.FreezeMaster()
	leaving.Close()
	_, err := n.GetParam(t.Context(), "/other")
	equal(t, errors.Is(err, context.DeadlineExceeded), true)
	log.await(t, "lost the ROS master")
	latch(n, "during", 2)
	core.ThawMaster()
	contains(t, core.Run("rostopic", "echo", "-n1", "/during"), "secs: 2")

	core.RestartMaster()
	contains(t, core.Run("rostopic", "echo", "-n1", "/before"), "secs: 1")
	contains(t, core.Run("rosparam", "get", "/n/radius"), "0.3")

	namesake := core.Python("import rospy; rospy.init_node('n'); print('up'); rospy.spin()")
	namesake.Await("up")
	receive(t, n.Done())
	n.Close()
	contains(t, core.Run("rosnode", "ping", "-c1", "/n"), "xmlrpc reply")
	equal(t, namesake.Exited(), false)
}
