"""A round robot with a laser in an empty room, driven by move_base. It prints a line for each step that passes."""
import math
import os
import signal
import xmlrpc.client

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
from rosgraph_msgs.msg import Log
from sensor_msgs.msg import LaserScan

RADIUS, STEP, BEAMS, FAR = 0.3, 0.1, 360, 4.5
HOME, AWAY, BARREL, BARREL_RADIUS = (1.0, 2.0), (5.0, 2.0), (3.0, 2.0), 0.3


def barrel_range(angle):
    dx, dy = BARREL[0] - robot.x, BARREL[1] - robot.y
    along, across = dx * math.cos(angle) + dy * math.sin(angle), dy * math.cos(angle) - dx * math.sin(angle)
    return along - math.sqrt(BARREL_RADIUS**2 - across**2) if along > 0 and abs(across) < BARREL_RADIUS else FAR


class Robot:
    def __init__(self):
        (self.x, self.y), self.yaw, self.twist, self.trail = HOME, 0, Twist(), []
        self.sense = lambda angle: FAR
        self.tf = tf2_ros.TransformBroadcaster()
        self.scans = rospy.Publisher("scan", LaserScan, queue_size=1)
        self.odometry = rospy.Publisher("odom", Odometry, queue_size=1)
        rospy.Subscriber("cmd_vel", Twist, lambda twist: setattr(self, "twist", twist))

    def step(self, _):
        self.x += self.twist.linear.x * STEP * math.cos(self.yaw)
        self.y += self.twist.linear.x * STEP * math.sin(self.yaw)
        self.yaw += self.twist.angular.z * STEP
        self.trail.append((self.x, self.y))
        pose = TransformStamped(child_frame_id="base_link")
        pose.header.frame_id, pose.header.stamp = "map", rospy.Time.now()
        pose.transform.translation.x, pose.transform.translation.y = self.x, self.y
        pose.transform.rotation.z, pose.transform.rotation.w = math.sin(self.yaw / 2), math.cos(self.yaw / 2)
        self.tf.sendTransform(pose)
        odometry = Odometry(header=pose.header, child_frame_id="base_link")
        odometry.twist.twist = self.twist
        self.odometry.publish(odometry)
        scan = LaserScan(angle_increment=math.tau / BEAMS, angle_max=math.tau * (1 - 1 / BEAMS), range_max=10)
        scan.header.frame_id, scan.header.stamp = "base_link", pose.header.stamp
        scan.ranges = [self.sense(self.yaw + beam * scan.angle_increment) for beam in range(BEAMS)]
        self.scans.publish(scan)


def until(condition):
    while not (result := condition()):
        rospy.sleep(0.05)
    return result


def at(point):
    stamped = PoseStamped()
    stamped.header.frame_id, stamped.pose.orientation.w = "map", 1
    stamped.pose.position.x, stamped.pose.position.y = point
    return stamped


def points(path):
    return [(stamped.pose.position.x, stamped.pose.position.y) for stamped in path.poses]


def gap(trail):
    """The least distance from the robot's body to the barrel, in metres."""
    return min(math.dist(point, BARREL) for point in trail) - BARREL_RADIUS - RADIUS


def plan_to(point):
    return points(make_plan(at((robot.x, robot.y)), at(point), 0).plan)


def warned(text):
    return any(text in line for line in warnings)


rospy.init_node("robot")
room = OccupancyGrid(data=[100 if x in (0, 119) or y in (0, 79) else 0 for y in range(80) for x in range(120)])
room.header.frame_id, room.info.origin.orientation.w = "map", 1
room.info.width, room.info.height, room.info.resolution = 120, 80, 0.05
maps = rospy.Publisher("map", OccupancyGrid, queue_size=1, latch=True)
maps.publish(room)
robot, plans, warnings = Robot(), [], []
rospy.Timer(rospy.Duration(STEP), robot.step)
rospy.Subscriber("move_base/GridstarPlanner/plan", Path, lambda path: plans.append(points(path)))
rospy.Subscriber("rosout", Log, lambda log: warnings.append(log.msg))
move_base = actionlib.SimpleActionClient("move_base", MoveBaseAction)
move_base.wait_for_server()
make_plan = rospy.ServiceProxy("move_base/make_plan", GetPlan)

assert gap(until(lambda: plan_to(AWAY))) < -0.5
print("straight through where the barrel will be")

robot.sense = barrel_range
until(lambda: (path := plan_to(AWAY)) and gap(path) > -0.3)
until(lambda: plans)
plans.clear()
move_base.send_goal(MoveBaseGoal(at(AWAY)))
first = until(lambda: next(filter(None, plans), None))
seen_side = [point for point in first if point[0] <= BARREL[0] - 0.1]
assert gap(seen_side) > 0 and math.dist(first[-1], AWAY) < 1e-6, first
print(f"detour: the plan clears the barrel's visible side by {gap(seen_side):.2f} m")

move_base.wait_for_result()
assert move_base.get_state() == GoalStatus.SUCCEEDED, move_base.get_goal_status_text()
assert gap(robot.trail) > 0 and math.dist(robot.trail[-1], AWAY) < 0.3, robot.trail
print(f"arrived: the robot cleared the barrel by {gap(robot.trail):.2f} m")

# At planner_frequency 0, move_base retries a failed plan without a pause. Its costmap must still get through.
Client("move_base").update_configuration({"planner_frequency": 0})
robot.sense = lambda angle: 0.7
until(lambda: not plan_to(HOME))
plans.clear()
move_base.send_goal(MoveBaseGoal(at(HOME)))
until(lambda: len(plans) > 20)
assert not any(plans)
print("walled in")
robot.sense = barrel_range
until(lambda: any(plans))
move_base.cancel_goal()
move_base.wait_for_result()
print("reopened")

costmap = Client("move_base/global_costmap")
costmap.update_configuration({"publish_frequency": 0})
until(lambda: not plan_to(HOME) and warned("publish_frequency is below"))
costmap.update_configuration({"publish_frequency": 100})
until(lambda: plan_to(HOME))
print("stale costmap refused")

node = xmlrpc.client.ServerProxy(rosgraph.Master("/robot").lookupNode("/gridstar"))
os.kill(node.getPid("/robot")[2], signal.SIGKILL)
assert not plan_to(HOME)
until(lambda: plan_to(HOME))
print("respawned")
