"""Stands in for move_base's global costmap, and prints what gridstar will plan through."""
import rospy
from map_msgs.msg import OccupancyGridUpdate
from nav_msgs.msg import OccupancyGrid
from nav_msgs.srv import GetPlan, GetPlanRequest

SIDE, CELL, WALL = 100, 0.05, 50
rospy.init_node("move_base")
grids = rospy.Publisher("~global_costmap/costmap", OccupancyGrid, queue_size=1, latch=True)
patches = rospy.Publisher("~global_costmap/costmap_updates", OccupancyGridUpdate, queue_size=10)
grid = OccupancyGrid(data=[0] * SIDE * SIDE)
grid.header.frame_id = "map"
grid.info.width, grid.info.height, grid.info.resolution = SIDE, SIDE, CELL
grid.info.origin.orientation.w = 1
grids.publish(grid)
rospy.wait_for_service("gridstar/make_plan")
make_plan = rospy.ServiceProxy("gridstar/make_plan", GetPlan)


def crosses():
    request = GetPlanRequest()
    for stamped, x in (request.start, 1), (request.goal, 4):
        stamped.header.frame_id = "map"
        stamped.pose.position.x, stamped.pose.position.y = x, 2.5
    return bool(make_plan(request).plan.poses)


def until(condition):
    while not condition():
        rospy.sleep(0.01)


def crosses_wall(column):
    """Patches in a wall, and waits for its cells to show in gridstar's own costmap."""
    patches.publish(OccupancyGridUpdate(header=grid.header, x=WALL, y=0, width=1, height=SIDE, data=column))

    def arrived():
        seen = rospy.wait_for_message("gridstar/costmap", OccupancyGrid).data[WALL::SIDE]
        return all((a == mark) == (b == mark) for a, b in zip(seen, column) for mark in (100, -1))

    until(arrived)
    return crosses()


def door(width):
    half = round(width / CELL / 2)
    return [0 if SIDE // 2 - half <= y < SIDE // 2 + half else 100 for y in range(SIDE)]


until(lambda: patches.get_num_connections() and crosses())
assert not crosses_wall([99] * (SIDE - 1) + [100]), "crossed move_base's inscribed band"
doors = [str(width) for width in (0.3, 0.7, 1.2) if crosses_wall(door(width))]
print("doors: {}; unknown: {}".format(" ".join(doors), "crossed" if crosses_wall([-1] * SIDE) else "refused"))
