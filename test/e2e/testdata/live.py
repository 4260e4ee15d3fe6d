#!/usr/bin/python3
"""Patches the map of a running node, tunes it with the stock client, and reads its diagnostics.

The map is 10 x 6 m. The robot is at (1, 1) and the goal at (9, 1). A patch adds a wall at x = 5 that ends at y = 4.
"""
import ast
import math
import time

import rospy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from dynamic_reconfigure import DynamicReconfigureCallbackException
from dynamic_reconfigure.client import Client
from geometry_msgs.msg import PoseStamped
from map_msgs.msg import OccupancyGridUpdate
from nav_msgs.msg import OccupancyGrid, Path

latest = {}


def until(what, condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, f"no {what}: {latest.get('diagnostics')}"
        time.sleep(0.01)


def follow(key, topic, kind):
    rospy.Subscriber(topic, kind, lambda message: latest.update({key: message}))


def latch(topic, message):
    publisher = rospy.Publisher(topic, type(message), queue_size=10, latch=True)
    publisher.publish(message)
    return publisher


def at(x, y):
    pose = PoseStamped()
    pose.header.frame_id, pose.pose.position.x, pose.pose.position.y = "map", x, y
    return pose


def clearance():
    """Of the path from the wall, or -1 if there is no path."""
    points = [p.pose.position for p in latest.get("plan", Path()).poses]
    return min((math.hypot(p.x - 5.025, max(0, p.y - 3.975)) for p in points), default=-1)


def diagnosed(part, level, **checks):
    def holds():
        for status in latest.get("diagnostics", DiagnosticArray()).status:
            values = {pair.key: pair.value for pair in status.values}
            if status.name == "gridstar: " + part and status.level == level:
                return all(key in values and check(float(values[key])) for key, check in checks.items())
        return False

    until(f"{part} at level {level}", holds)


rospy.init_node("tuner")
follow("plan", "gridstar/plan", Path)
follow("diagnostics", "/diagnostics", DiagnosticArray)
follow("costmap", "gridstar/costmap", OccupancyGrid)
follow("patch", "gridstar/costmap_updates", OccupancyGridUpdate)
diagnosed("map", DiagnosticStatus.WARN)

grid = OccupancyGrid(data=[0] * 200 * 120)
grid.header.frame_id, grid.header.stamp = "map", rospy.Time.now()
grid.info.resolution, grid.info.width, grid.info.height = 0.05, 200, 120
publishers = [latch("/slam/grid", grid), latch("move_base_simple/goal", at(9, 1))]
diagnosed("pose", DiagnosticStatus.ERROR)
publishers.append(latch("pose", at(1, 1)))
until("straight path", lambda: 0 <= clearance() < 0.1 and "costmap" in latest)
diagnosed("map", DiagnosticStatus.OK, map_age_s=lambda age: 0 < age < 60)
diagnosed("pose", DiagnosticStatus.OK, pose_age_s=lambda age: 0 < age < 60)
diagnosed("drops", DiagnosticStatus.OK, refused=lambda n: n == 0)
publishers[1].publish(at(9, 1))
diagnosed("latency", DiagnosticStatus.OK, latency_ms=lambda ms: 0 < ms < 1000, goals_answered=lambda n: n == 2)

wall = OccupancyGridUpdate(x=100, y=0, width=1, height=80, data=[100] * 80)
wall.header.frame_id, wall.header.stamp = "map", rospy.Time.now()
patches = latch("/slam/grid_updates", wall)
until("detour", lambda: 0.22 < clearance() < 0.8)
until("costmap patch", lambda: "patch" in latest)
assert latest["patch"].width < 40 and latest["patch"].data.count(100) == 80
wall.x = 200
patches.publish(wall)
diagnosed("drops", DiagnosticStatus.WARN, patches_refused=lambda n: n == 1)

client = Client("gridstar", timeout=30)
described = {p["name"]: p for p in client.get_parameter_descriptions(30)}
assert all(p["description"] for p in described.values()) and not {"pose_topic", "zones"} & described.keys()
threshold = described["lethal_cost_threshold"]
assert [threshold[key] for key in ("type", "min", "max", "default")] == ["int", 1, 100, 65], threshold
assert [c["value"] for c in ast.literal_eval(described["connectivity"]["edit_method"])["enum"]] == [4, 8]
before = client.get_configuration(30)
assert (before.planner_frequency, before.footprint_padding, before.robot_base_frame) == (0, -1, "base_link"), before
echoed = client.update_configuration({key: before[key] for key in described})
assert all(echoed[key] == before[key] for key in described) and not rospy.has_param("gridstar/robot_radius")

assert client.update_configuration({"robot_radius": 0.9, "algorithm": "classic"}).robot_radius == 0.9
until("wider detour", lambda: clearance() > 0.9)
until("wider costmap", lambda: latest["costmap"].data[115] == 99)
assert (rospy.get_param("gridstar/robot_radius"), rospy.get_param("gridstar/algorithm")) == (0.9, "classic")

for bad in {"inflation_radius": -3.0}, {"heuristic": "manhattan"}, {"footprint": "[[1, 1]]"}, {"inflation_radius": math.nan}:
    try:
        client.update_configuration({"robot_radius": 0.3, **bad})
    except DynamicReconfigureCallbackException:
        assert client.update_configuration({}).robot_radius == rospy.get_param("gridstar/robot_radius") == 0.9
    else:
        raise AssertionError(f"{bad} is accepted")

client.update_configuration({"footprint": "[[0.2, 2.5], [-0.2, 2.5], [-0.2, -2.5], [0.2, -2.5]]"})
until("stop", lambda: clearance() < 0)
client.update_configuration({"footprint": "[]", "footprint_padding": 0.1})
until("path", lambda: clearance() > 0.99)
client.update_configuration({"footprint_padding": -1, "pose_timeout": 0.01})
assert rospy.get_param("gridstar/footprint_padding") == "auto"
until("stop for a stale pose", lambda: clearance() < 0)
diagnosed("pose", DiagnosticStatus.ERROR)
print("all checked")
