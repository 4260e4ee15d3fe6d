"""A round robot with a laser in a room, driven by move_base under simulated time.

Usage: robot.py SCENARIO. It prints a line for each step that passes.
"""

from __future__ import annotations

import contextlib
import math
import os
import pathlib
import signal
import sys
import threading
import time
import xmlrpc.client
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import actionlib
import rosgraph
import rospy
import tf2_ros
from actionlib_msgs.msg import GoalStatus
from dynamic_reconfigure.client import Client
from geometry_msgs.msg import PoseStamped, TransformStamped, Twist
from move_base_msgs.msg import MoveBaseAction, MoveBaseGoal
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from nav_msgs.srv import GetPlan
from rosgraph_msgs.msg import Clock, Log
from sensor_msgs.msg import LaserScan
from visualization_msgs.msg import MarkerArray

T = TypeVar("T")


class Point(NamedTuple):
    x: float
    y: float


COLUMNS, ROWS, CELL = 120, 80, 0.05
RADIUS, STEP, BEAMS, FAR = 0.3, 0.1, 360, 4.5
HOME, AWAY, BARREL, BARREL_RADIUS = Point(1, 2), Point(5, 2), Point(3, 2), 0.3
BY_THE_WALL = Point(0.25, 2)  # too near for the robot
LOG_INTERVAL = 2  # the plugin's, in seconds


class Robot:
    """The simulation: its clock, the robot's motion and the laser."""

    def __init__(self) -> None:
        self.position, self.yaw, self.twist = HOME, 0.0, Twist()
        self.trail: list[Point] = []
        self.sense: Callable[[float], float] | None = None  # the range at an angle
        self.epoch = 1000.0  # lowering it resets the clock
        self.clock = rospy.Publisher("clock", Clock, queue_size=1)
        self.tf = tf2_ros.TransformBroadcaster()
        self.scans = rospy.Publisher("scan", LaserScan, queue_size=1)
        self.odometry = rospy.Publisher("odom", Odometry, queue_size=1)
        rospy.Subscriber("cmd_vel", Twist, lambda twist: setattr(self, "twist", twist))
        threading.Thread(target=self.run, daemon=True).start()

    def run(self) -> None:
        while not rospy.is_shutdown():
            self.move()
            self.publish(rospy.Time.from_sec(self.epoch + STEP * len(self.trail)))
            time.sleep(STEP)

    def move(self) -> None:
        x, y = self.position
        distance = self.twist.linear.x * STEP
        self.position = Point(x + distance * math.cos(self.yaw), y + distance * math.sin(self.yaw))
        self.yaw += self.twist.angular.z * STEP
        self.trail.append(self.position)

    def publish(self, now: rospy.Time) -> None:
        self.clock.publish(now)
        pose = TransformStamped(child_frame_id="base_link")
        pose.header.frame_id, pose.header.stamp = "map", now
        pose.transform.translation.x, pose.transform.translation.y = self.position
        pose.transform.rotation.z, pose.transform.rotation.w = math.sin(self.yaw / 2), math.cos(self.yaw / 2)
        self.tf.sendTransform(pose)
        odometry = Odometry(header=pose.header, child_frame_id="base_link")
        odometry.twist.twist = self.twist
        self.odometry.publish(odometry)
        if self.sense:
            scan = LaserScan(angle_increment=math.tau / BEAMS, angle_max=math.tau * (1 - 1 / BEAMS), range_max=10)
            scan.header.frame_id, scan.header.stamp = "base_link", now
            scan.ranges = [self.sense(self.yaw + beam * scan.angle_increment) for beam in range(BEAMS)]
            self.scans.publish(scan)

    def range_to_barrel(self, angle: float) -> float:
        dx, dy = BARREL.x - self.position.x, BARREL.y - self.position.y
        along, across = dx * math.cos(angle) + dy * math.sin(angle), dy * math.cos(angle) - dx * math.sin(angle)
        if along > 0 and abs(across) < BARREL_RADIUS:
            return along - math.sqrt(BARREL_RADIUS**2 - across**2)
        return FAR


class MoveBase:
    """A client of move_base. It makes every connection at its start, and then needs no master."""

    def __init__(self) -> None:
        self.plans: list[list[Point]] = []
        self.log: list[str] = []
        self.labels: list[str] = []
        self.action = actionlib.SimpleActionClient("move_base", MoveBaseAction)
        rospy.wait_for_service("move_base/make_plan")
        self.action.wait_for_server()
        self.make_plan = rospy.ServiceProxy("move_base/make_plan", GetPlan, persistent=True)
        subscribers = [
            rospy.Subscriber("move_base/GridstarPlanner/plan", Path, lambda path: self.plans.append(points(path))),
            rospy.Subscriber("move_base/GridstarPlanner/markers", MarkerArray, self.draw),
        ]
        until(lambda: all(subscriber.get_num_connections() for subscriber in subscribers))
        rospy.Subscriber("rosout", Log, lambda log: self.log.append(log.msg))
        node: Any = xmlrpc.client.ServerProxy(rosgraph.Master("/robot").lookupNode("/move_base"))
        self.pid: int = node.getPid("/robot")[2]

    def draw(self, array: MarkerArray) -> None:
        self.labels = [marker.text for marker in array.markers if marker.ns == "label"]

    def plan(self, start: Point, goal: Point, frame: str = "map") -> list[Point]:
        return points(self.make_plan(stamped(start), stamped(goal, frame), 0).plan)

    def send(self, goal: Point) -> None:
        self.plans.clear()
        self.action.send_goal(MoveBaseGoal(stamped(goal)))

    def wait(self, status: int) -> None:
        until(lambda: self.action.simple_state == actionlib.SimpleGoalState.DONE)
        assert self.action.get_state() == status, self.action.get_goal_status_text()

    def logged(self, text: str) -> int:
        return sum(line.startswith("GridstarPlanner: ") and text in line for line in self.log)

    def refuses(self, goal: Point, reason: str, frame: str = "map") -> None:
        """Asks for a goal until the reason for its refusal is logged anew."""
        self.log.clear()
        while not self.logged(reason):
            assert not self.plan(HOME, goal, frame)
            time.sleep(STEP)

    def child(self) -> int:
        (pid,) = until(lambda: [pid for pid, parent in running().items() if parent == self.pid])
        return pid

    def kill_child(self) -> None:
        pid = self.child()
        os.kill(pid, signal.SIGKILL)
        until(lambda: pid not in running())


def until(condition: Callable[[], T | None]) -> T:
    while True:
        result = condition()
        if result:
            return result
        time.sleep(0.05)


def running() -> dict[int, int]:
    """Returns the parent of each process that has not ended."""
    parents = {}
    for folder in pathlib.Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            state, parent = (folder / "stat").read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                parents[int(folder.name)] = int(parent)
    return parents


def connections_opened() -> int:
    """Returns how many TCP connections have been opened in this network namespace."""
    lines = pathlib.Path("/proc/net/snmp").read_text().splitlines()
    names, counts = (line.split() for line in lines if line.startswith("Tcp:"))
    return int(counts[names.index("ActiveOpens")])


def stamped(point: Point, frame: str = "map") -> PoseStamped:
    pose = PoseStamped()
    pose.header.frame_id, pose.pose.orientation.w = frame, 1
    pose.pose.position.x, pose.pose.position.y = point
    return pose


def points(path: Path) -> list[Point]:
    return [Point(pose.pose.position.x, pose.pose.position.y) for pose in path.poses]


def gap(trail: Sequence[Point]) -> float:
    """Returns the least distance from the robot's body to the barrel, in metres."""
    return min(math.dist(point, BARREL) for point in trail) - BARREL_RADIUS - RADIUS


def start(unknown_columns: range = range(0)) -> tuple[Robot, MoveBase]:
    room = OccupancyGrid()
    room.header.frame_id, room.info.origin.orientation.w = "map", 1
    room.info.width, room.info.height, room.info.resolution = COLUMNS, ROWS, CELL
    row = [100] + [-1 if x in unknown_columns else 0 for x in range(1, COLUMNS - 1)] + [100]
    room.data = [100] * COLUMNS + row * (ROWS - 2) + [100] * COLUMNS
    rospy.Publisher("map", OccupancyGrid, queue_size=1, latch=True).publish(room)
    return Robot(), MoveBase()


def set_off_round_the_barrel(robot: Robot, move_base: MoveBase) -> None:
    robot.sense = robot.range_to_barrel
    until(lambda: gap(move_base.plan(HOME, AWAY) or [BARREL]) > -0.3)
    move_base.send(AWAY)
    until(lambda: robot.position != HOME)
    plan = move_base.plans[-1]
    clearance = gap([point for point in plan if point.x <= BARREL.x - 0.1])
    assert clearance > 0, plan
    assert math.dist(plan[-1], AWAY) < 1e-6, plan
    print(f"detour: the plan clears the barrel's visible side by {clearance:.2f} m")


def arrive(robot: Robot, move_base: MoveBase, goal: Point) -> None:
    move_base.wait(GoalStatus.SUCCEEDED)
    assert math.dist(robot.position, goal) < 0.3, robot.position
    assert gap(robot.trail) > 0, robot.trail
    print(f"arrived at {goal.x}, {goal.y}: the robot cleared the barrel by {gap(robot.trail):.2f} m")


def obstacles() -> None:
    robot, move_base = start()
    assert gap(move_base.plan(HOME, AWAY)) < -0.5
    print("straight through where the barrel will be")
    set_off_round_the_barrel(robot, move_base)
    arrive(robot, move_base, AWAY)

    # At planner_frequency 0, move_base retries a failed plan without a pause. Its costmap must still be updated.
    Client("move_base").update_configuration({"planner_frequency": 0})
    robot.sense = lambda _: 0.7
    began = time.monotonic()
    until(lambda: not move_base.plan(robot.position, HOME))
    until(lambda: move_base.labels and not move_base.plans[-1])
    opened = connections_opened()
    move_base.send(HOME)
    until(lambda: len(move_base.plans) > 200)
    assert not any(move_base.plans)
    assert connections_opened() == opened
    lines = until(lambda: move_base.logged("no_path"))
    assert lines <= 1 + (time.monotonic() - began) / LOG_INTERVAL, move_base.log
    print(f"walled in: {len(move_base.plans)} empty plans, no new connection, and {lines} in the log")

    move_base.kill_child()
    robot.sense = robot.range_to_barrel
    until(lambda: any(move_base.plans) and not move_base.labels)
    move_base.action.cancel_goal()
    move_base.wait(GoalStatus.PREEMPTED)
    print("reopened")


def requests() -> None:
    _, move_base = start()
    assert move_base.plan(HOME, AWAY)
    move_base.refuses(AWAY, "the goal is in the frame 'odom'", frame="odom")
    assert not move_base.plan(HOME, Point(math.nan, 2))
    print("other frame refused")

    # The tail is far longer than the inscribed radius, so the inflation layer's costs do not tell of it.
    costmap, tail_in_the_wall = Client("move_base/global_costmap"), Point(0.5, 2)
    assert move_base.plan(AWAY, tail_in_the_wall)
    costmap.update_configuration({"footprint": "[[0.2, 0.2], [0.2, -0.2], [-0.7, -0.2], [-0.7, 0.2]]"})
    assert not move_base.plan(AWAY, tail_in_the_wall)
    assert move_base.plan(AWAY, HOME)
    print("footprint grown")
    costmap.update_configuration({"footprint": "[[0.1, 0.1], [0.1, -0.1], [-0.1, -0.1], [-0.1, 0.1]]"})
    until(lambda: move_base.plan(AWAY, BY_THE_WALL))
    print("footprint shrunk")


def faults() -> None:
    robot, move_base = start()
    assert gap(move_base.plan(HOME, AWAY)) < -0.5
    move_base.refuses(BY_THE_WALL, "goal_blocked")
    robot.epoch = 0
    until(lambda: rospy.get_time() < 1000)
    move_base.refuses(BY_THE_WALL, "goal_blocked")
    print("clock reset")
    set_off_round_the_barrel(robot, move_base)
    arrive(robot, move_base, AWAY)

    input("waiting for the master's death\n")
    assert not rosgraph.is_master_online()
    move_base.kill_child()
    assert move_base.plan(AWAY, HOME)
    print("child killed between goals")

    move_base.send(HOME)
    until(lambda: robot.position.x < AWAY.x - 0.5)
    move_base.kill_child()
    move_base.plans.clear()
    until(lambda: len(move_base.plans) > 1)
    assert all(move_base.plans)
    print("child killed during a goal")
    arrive(robot, move_base, HOME)

    child = move_base.child()
    os.kill(move_base.pid, signal.SIGKILL)
    until(lambda: child not in running())
    print("no child left")


def settings() -> None:
    _, move_base = start(unknown_columns=range(50, 70))
    goals = {"free": Point(1.5, 2), "wall": BY_THE_WALL, "unknown": AWAY}

    def reached() -> list[str]:
        return [name for name, goal in goals.items() if move_base.plan(HOME, goal)]

    names = reached()
    if names:
        move_base.kill_child()
        assert reached() == names, "the next child has other settings"
    print("plans to:", names)


if __name__ == "__main__":
    rospy.init_node("robot")
    {"obstacles": obstacles, "requests": requests, "faults": faults, "settings": settings}[sys.argv[1]]()
