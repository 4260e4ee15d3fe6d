#!/usr/bin/python3
"""The test of replay.test: starts the paused player, and checks the planner's answers to the bag's goals."""
import queue
import unittest

import rospy
import rostest
from diagnostic_msgs.msg import DiagnosticStatus
from std_srvs.srv import SetBool


class Answers(unittest.TestCase):
    def test_each_goal_gets_its_answer(self):
        rospy.init_node("check_answers")
        statuses: queue.Queue[DiagnosticStatus] = queue.Queue()
        rospy.Subscriber("gridstar/status", DiagnosticStatus, statuses.put)
        statuses.get()  # the latched one: from here on none is missed
        rospy.wait_for_service("player/pause_playback")
        rospy.ServiceProxy("player/pause_playback", SetBool)(False)

        for number, expected in enumerate(rospy.get_param("~answers").split(","), start=1):
            while True:
                status = statuses.get()
                values = {pair.key: pair.value for pair in status.values}
                if int(values.get("goal_number", 0)) >= number and values["status"] != "waiting":
                    break
            self.assertEqual(int(values["goal_number"]), number, f"goal {number} was replaced before it had an answer")
            self.assertEqual(values["status"], expected.strip(), f"goal {number} got {status.message}")
            # Check more here, such as float(values["length"]) or float(values["body_clearance"]).


if __name__ == "__main__":
    rostest.rosrun("gridstar", "answers", Answers)
