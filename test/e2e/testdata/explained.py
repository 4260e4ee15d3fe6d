#!/usr/bin/python3
"""Publishes an empty map, a goal and then a keep-out mask across the way, and prints what the planner says."""
import queue

import rospy
from diagnostic_msgs.msg import DiagnosticStatus
from geometry_msgs.msg import PoseStamped, TransformStamped
from nav_msgs.msg import OccupancyGrid
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

publishers = []


def latch(topic, message):
    publishers.append(rospy.Publisher(topic, type(message), queue_size=1, latch=True))
    publishers[-1].publish(message)


def grid(resolution, side, wall):
    m = OccupancyGrid(data=[100 * (x == wall) for _ in range(side) for x in range(side)])
    m.header.frame_id, m.info.origin.orientation.w = "map", 1
    m.info.resolution, m.info.width, m.info.height = resolution, side, side
    return m


def await_status(part):
    while part not in (message := statuses.get().message):
        pass
    print(message)


rospy.init_node("rospy_robot")
statuses = queue.Queue()
rospy.Subscriber("gridstar/status", DiagnosticStatus, statuses.put)

robot = TransformStamped(child_frame_id="base_link")
robot.header.frame_id = "map"
robot.transform.translation.x = robot.transform.translation.y = robot.transform.rotation.w = 1
goal = PoseStamped()
goal.header.frame_id, goal.pose.position.x, goal.pose.position.y = "map", 4, 1
latch("/tf_static", TFMessage([robot]))
latch("map", grid(0.05, 100, None))
latch("move_base_simple/goal", goal)
await_status("no keep-out mask")

latch("keepout", grid(0.25, 20, 10))
await_status("closed")
for marker in rospy.wait_for_message("gridstar/markers", MarkerArray).markers:
    print("marker", marker.header.frame_id, marker.ns, marker.type, marker.text)
