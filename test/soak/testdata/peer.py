"""A rospy node for the soak to kill. Its first argument is its name.

With topics as further arguments it publishes what stdin gives: lines of "whole|half TOPIC BASE64".
With none it listens to the planner and calls make_plan. It prints "ready" once it is connected.
"""
import base64
import struct
import sys
import threading
import time
import warnings

import rospy
from geometry_msgs.msg import PoseStamped
from map_msgs.msg import OccupancyGridUpdate
from nav_msgs.msg import OccupancyGrid
from nav_msgs.srv import GetPlan, GetPlanRequest
from std_msgs.msg import Empty
from tf2_msgs.msg import TFMessage

TYPES = {
    "/map": OccupancyGrid,
    "/map_updates": OccupancyGridUpdate,
    "/move_base_simple/goal": PoseStamped,
    "/gridstar/cancel": Empty,
    "/tf": TFMessage,
}


def relay(topics):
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


def listen():
    heard = threading.Event()
    rospy.Subscriber("/gridstar/costmap", OccupancyGrid, lambda _: heard.set())
    for topic in "costmap_updates", "plan", "status", "markers":
        rospy.Subscriber("/gridstar/" + topic, rospy.AnyMsg, lambda _: None)
    request = GetPlanRequest()
    request.goal.header.frame_id = "map"
    request.goal.pose.position.x, request.goal.pose.position.y = 9, 3
    rospy.wait_for_service("/gridstar/make_plan")
    make_plan = rospy.ServiceProxy("/gridstar/make_plan", GetPlan, persistent=True)
    make_plan(request)
    heard.wait()
    print("ready")
    while True:
        make_plan(request)
        time.sleep(0.2)


rospy.init_node(sys.argv[1], disable_rosout=True)
if sys.argv[2:]:
    relay(sys.argv[2:])
else:
    listen()
