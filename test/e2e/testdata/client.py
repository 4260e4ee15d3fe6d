#!/usr/bin/python3
"""A robot written with rospy: publishes a map, tf and one goal, and prints the path as JSON.

The map is 10 x 6 m with a wall at x = 5 that ends at y = 4. The robot is at (1, 1) and the goal,
given in odom, is (9, 1) on the map.
"""
import json
import queue

import rospy
from geometry_msgs.msg import PoseStamped, TransformStamped
from nav_msgs.msg import OccupancyGrid, Path
from tf2_msgs.msg import TFMessage


def transform(parent, child, x, y):
    t = TransformStamped(child_frame_id=child)
    t.header.frame_id, t.header.stamp = parent, rospy.Time.now()
    t.transform.translation.x, t.transform.translation.y, t.transform.rotation.w = x, y, 1
    return TFMessage([t])


def latch(topic, message):
    publisher = rospy.Publisher(topic, type(message), queue_size=1, latch=True)
    publisher.publish(message)
    return publisher


rospy.init_node("rospy_robot")
paths = queue.Queue()
rospy.Subscriber("plan", Path, lambda path: path.poses and paths.put(path))

grid = OccupancyGrid()
grid.header.frame_id = "map"
grid.info.resolution, grid.info.width, grid.info.height = 0.05, 200, 120
grid.info.origin.orientation.w = 1
grid.data = [100 if x == 100 and y < 80 else 0 for y in range(120) for x in range(200)]

goal = PoseStamped()
goal.header.frame_id = "odom"
goal.pose.position.x, goal.pose.position.y, goal.pose.orientation.w = 4, 1, 1

tf = rospy.Publisher("/tf", TFMessage, queue_size=10)
rospy.Timer(rospy.Duration(0.05), lambda _: tf.publish(transform("odom", "base_link", -4, 1)))
publishers = [latch("/tf_static", transform("map", "odom", 5, 0)), latch("map", grid)]
while not all(p.get_num_connections() for p in [tf, *publishers]):
    rospy.sleep(0.02)
publishers.append(latch("goal", goal))

path = paths.get()
print(json.dumps({"frame": path.header.frame_id, "poses": [[p.pose.position.x, p.pose.position.y] for p in path.poses]}))
