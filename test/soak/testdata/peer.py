"""A rospy node for the soak to kill. Its first argument is its name.

With topics as further arguments it publishes what stdin gives: lines of "whole|half TOPIC BASE64".
Given the action, it is a client of that, and prints how each goal ends.
With none it listens to the planner and calls make_plan. It prints "ready" once it is connected.
"""
import base64
import os
import struct
import sys
import threading
import time
import warnings

import actionlib
import rospy
from actionlib_msgs.msg import GoalID, GoalStatus
from geometry_msgs.msg import PoseStamped
from map_msgs.msg import OccupancyGridUpdate
from move_base_msgs.msg import MoveBaseAction, MoveBaseActionResult, MoveBaseGoal
from nav_msgs.msg import OccupancyGrid
from nav_msgs.srv import GetPlan, GetPlanRequest
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Empty
from tf2_msgs.msg import TFMessage

ACTION = "/gridstar/navigate"
TYPES = {
    "/map": OccupancyGrid,
    "/map_updates": OccupancyGridUpdate,
    "/move_base_simple/goal": PoseStamped,
    "/gridstar/cancel": Empty,
    "/tf": TFMessage,
    "/scan": LaserScan,
}


def relay(topics: list[str]) -> None:
    # Without a queue rospy writes at once, and drops nothing.
    warnings.simplefilter("ignore", SyntaxWarning)
    publishers = {topic: rospy.Publisher(topic, TYPES[topic], tcp_nodelay=True) for topic in topics}
    while not all(p.get_num_connections() for p in publishers.values()):
        time.sleep(0.01)
    print("ready")
    for line in sys.stdin:
        share, topic, text = line.split(" ")
        data = base64.b64decode(text)
        if share == "whole":
            publishers[topic].publish(TYPES[topic]().deserialize(data))
            continue
        for connection in publishers[topic].impl.connections:
            connection.write_data(struct.pack("<I", len(data)) + data[: len(data) // 2])
        print("half sent")


def navigate() -> None:
    stamps: dict[str, rospy.Time] = {}  # by goal id
    handles: dict[str, actionlib.ClientGoalHandle] = {}  # actionlib forgets a goal whose handle is dropped
    sending = threading.Lock()

    def report(kind: str, status: GoalStatus) -> None:
        with sending:
            stamp = stamps.get(status.goal_id.id)
        if stamp is not None:
            state = actionlib.get_name_of_constant(GoalStatus, status.status)
            os.write(1, f"{kind} {stamp.secs}.{stamp.nsecs:09} {state}\n".encode())

    def on_transition(handle: actionlib.ClientGoalHandle) -> None:
        if handle.get_comm_state() == actionlib.CommState.DONE:
            goal_id = handle.comm_state_machine.action_goal.goal_id
            report("done", GoalStatus(goal_id, handle.get_goal_status(), ""))
            del handles[goal_id.id]

    rospy.set_param("actionlib_client_pub_queue_size", 0)  # no limit
    rospy.Subscriber(ACTION + "/result", MoveBaseActionResult, lambda result: report("result", result.status))
    client = actionlib.ActionClient(ACTION, MoveBaseAction)
    client.wait_for_server()
    print("ready")
    for line in sys.stdin:
        _, topic, text = line.split(" ")
        if topic == ACTION:
            pose = PoseStamped().deserialize(base64.b64decode(text))
            with sending:
                latest = client.send_goal(MoveBaseGoal(pose), on_transition)
                name = latest.comm_state_machine.action_goal.goal_id.id
                stamps[name], handles[name] = pose.header.stamp, latest
        else:
            # latest.cancel() would mark the goal LOST on any status that was sent before the server had it.
            client.pub_cancel.publish(GoalID(id=name))


def listen() -> None:
    heard = threading.Event()
    rospy.Subscriber("/gridstar/costmap", OccupancyGrid, lambda _: heard.set())
    for topic in "costmap_updates", "plan", "status", "markers":
        rospy.Subscriber("/gridstar/" + topic, rospy.AnyMsg, lambda _: None)
    request = GetPlanRequest()
    request.goal.header.frame_id = "map"
    request.goal.pose.position.x, request.goal.pose.position.y = 11, 3
    rospy.wait_for_service("/gridstar/make_plan")
    make_plan = rospy.ServiceProxy("/gridstar/make_plan", GetPlan, persistent=True)
    make_plan(request)
    heard.wait()
    print("ready")
    while True:
        make_plan(request)
        time.sleep(0.2)


rospy.init_node(sys.argv[1], disable_rosout=True)
if sys.argv[2:] == [ACTION]:
    navigate()
elif sys.argv[2:]:
    relay(sys.argv[2:])
else:
    listen()
