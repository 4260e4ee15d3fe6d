#!/usr/bin/python3
"""An ordinary move_base mission script, in the room of puppet.py. It prints what becomes of each goal.

Its last goal is left for the node's shutdown to end. It then prints every result that came, with its goal's number.
"""
import queue

import actionlib
import rospy
from actionlib_msgs.msg import GoalStatus
from move_base_msgs.msg import (
    MoveBaseAction,
    MoveBaseActionResult,
    MoveBaseFeedback,
    MoveBaseGoal,
)


def go(client: actionlib.SimpleActionClient, x: float, y: float) -> None:
    """Sends a goal, and waits for its first feedback."""
    goal = MoveBaseGoal()
    goal.target_pose.header.frame_id, goal.target_pose.header.stamp = "map", rospy.Time.now()
    pose = goal.target_pose.pose
    pose.position.x, pose.position.y, pose.orientation.w = x, y, 1
    feedback: queue.Queue[MoveBaseFeedback] = queue.Queue()
    client.send_goal(goal, feedback_cb=feedback.put)
    base = feedback.get().base_position
    print(f"going to {x} {y} from {base.pose.position.x:g} {base.pose.position.y:g} in {base.header.frame_id}")


def finish(client: actionlib.SimpleActionClient) -> None:
    client.wait_for_result()
    print(actionlib.get_name_of_constant(GoalStatus, client.get_state()), client.get_goal_status_text())


def main() -> None:
    rospy.init_node("mission")
    results: queue.Queue[MoveBaseActionResult] = queue.Queue()
    # SimpleActionClient hides a second result, and that of a goal which it has replaced.
    rospy.Subscriber(rospy.remap_name("move_base") + "/result", MoveBaseActionResult, results.put)
    client = actionlib.SimpleActionClient("move_base", MoveBaseAction)
    client.wait_for_server()

    go(client, 9, 1)
    finish(client)

    go(client, 5, 2)  # in the wall
    finish(client)

    go(client, 1, 1)
    go(client, 2, 2)
    client.cancel_goal()
    finish(client)

    go(client, 3, 3)
    finish(client)

    number = ""
    while number != "5":
        status = results.get().status
        number = status.goal_id.id.split("-")[1]
        print("result", number, actionlib.get_name_of_constant(GoalStatus, status.status), status.text)


main()
