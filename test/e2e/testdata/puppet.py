#!/usr/bin/python3
"""A rospy robot that obeys one command a line on stdin, and prints each path and status that it hears.

A command is the name of a method of Puppet, then numbers. The room is that of client.py.
"""
import json
import os
import sys
import threading
import time

import rospy
from diagnostic_msgs.msg import DiagnosticStatus
from geometry_msgs.msg import PoseStamped, TransformStamped
from nav_msgs.msg import OccupancyGrid, Path
from rosgraph_msgs.msg import Clock
from rospy.impl.tcpros_base import TCPROSTransport
from tf2_msgs.msg import TFMessage


def say(kind, text):
    os.write(1, f"{kind} {text}\n".encode())


def say_path(path):
    poses = [[p.pose.position.x, p.pose.position.y] for p in path.poses]
    say("path", json.dumps({"frame": path.header.frame_id, "stamp": path.header.stamp.to_sec(), "poses": poses}))


class Grid(OccupancyGrid):
    """An empty map whose cells are a bytearray, which is far quicker to send than a list."""

    def __init__(self, width, height):
        super().__init__()
        self.header.frame_id, self.info.origin.orientation.w = "map", 1
        self.info.resolution, self.info.width, self.info.height = 0.05, width, height
        self.cells = bytearray(width * height)

    def serialize(self, out):
        super().serialize(out)
        out.seek(-4, os.SEEK_CUR)
        out.write(len(self.cells).to_bytes(4, "little") + self.cells)


def transform(parent, child, x, y, stamp):
    t = TransformStamped(child_frame_id=child)
    t.header.frame_id, t.header.stamp = parent, stamp
    t.transform.translation.x, t.transform.translation.y, t.transform.rotation.w = x, y, 1
    return TFMessage([t])


class Puppet:
    def __init__(self):
        self.base = rospy.get_param("~base", "base_link")
        self.publishers = {}
        self.streaming = None

    def send(self, topic, kind, message):
        if topic not in self.publishers:
            self.publishers[topic] = rospy.Publisher(topic, kind, queue_size=100, latch=True)
        self.publishers[topic].publish(message)

    def listen(self):
        rospy.Subscriber("gridstar/plan", Path, say_path)
        rospy.Subscriber("gridstar/status", DiagnosticStatus, lambda status: say("status", status.message))

    def floor(self, width, height):
        self.send("map", OccupancyGrid, Grid(int(width), int(height)))

    def room(self):
        grid = Grid(200, 120)
        grid.cells[100:80 * 200:200] = [100] * 80
        self.send("map", OccupancyGrid, grid)

    def goal(self, x, y):
        goal = PoseStamped()
        goal.header.frame_id, goal.pose.position.x, goal.pose.position.y = "map", x, y
        self.send("move_base_simple/goal", PoseStamped, goal)

    def stand(self, x, y):
        """Fixes the robot on the map by a static transform, which cannot go stale on a busy machine."""
        self.send("/tf_static", TFMessage, transform("map", self.base, x, y, rospy.Time()))

    def anchor(self):
        self.send("/tf_static", TFMessage, transform("map", "odom", 5, 0, rospy.Time()))

    def odometry(self, x, y, seconds):
        """Reports a place on the map, by way of the anchor."""
        self.send("/tf", TFMessage, transform("odom", self.base, x - 5, y, rospy.Time.from_sec(seconds)))

    def clock(self, seconds):
        self.send("/clock", Clock, Clock(rospy.Time.from_sec(seconds)))

    def stream(self, action):
        self.streaming = stop = threading.Event()

        def repeat():
            while not stop.wait(0.02):
                action()

        threading.Thread(target=repeat, daemon=True).start()

    def stream_odometry(self, x, y):
        self.stream(lambda: self.odometry(x, y, time.time()))

    def stream_goals(self, x, y):
        """Sends goals near a place, each different from the last."""
        self.stream(lambda: self.goal(x - time.time() % 2, y))

    def silence(self):
        self.streaming.set()

    def stutter(self):
        """Makes rospy hang half way through the next large message."""
        write = TCPROSTransport.write_data

        def write_half(transport, data):
            if len(data) < 10000:
                return write(transport, data)
            write(transport, data[:len(data) // 2])
            say("half", "sent")
            threading.Event().wait()

        TCPROSTransport.write_data = write_half

    def flood(self, rounds):
        """Has the planner publish a new costmap and path, of about 1 MB each, and waits for both each round."""
        heard = threading.Semaphore(0), threading.Semaphore(0)
        for topic, count in zip(["gridstar/costmap", "gridstar/plan"], heard):
            rospy.Subscriber(topic, rospy.AnyMsg, lambda m, count=count: len(m._buff) > 500000 and count.release(), buff_size=1 << 22)
        for i in range(int(rounds)):
            grid = Grid(1000, 1000)
            grid.info.origin.position.x = -0.001 * (i + 1)  # a map that has moved is sent whole, not as a patch
            self.send("map", OccupancyGrid, grid)
            heard[0].acquire()
            self.goal(48, 48 - i % 2)
            heard[1].acquire()

    def weigh(self):
        """Prints the size of each costmap and path."""
        for topic in "costmap", "plan":
            rospy.Subscriber("gridstar/" + topic, rospy.AnyMsg, lambda m, topic=topic: say(topic, len(m._buff)), buff_size=1 << 22)


rospy.init_node("puppet", anonymous=True, disable_rostime=True)
puppet = Puppet()
for line in sys.stdin:
    name, *numbers = line.split()
    getattr(puppet, name)(*map(float, numbers))
    say("done", name)
